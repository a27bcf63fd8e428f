#include "maps/river_maps.h"

#include "core/random.h"

namespace ripplebake {
namespace {

// Smooth noise from 0 to 1, with features one unit apart.
double noise_at(const Random& random, Vec2 at) {
  const auto corner = [&](int east, int north) {
    const auto whole = [](double value) {
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(value)));
    };
    return random.branch(std::uint64_t{whole(at.x + east)} << 32 | whole(at.y + north)).uniform();
  };
  const Vec2 share{eased(wrapped(at.x, 1.0)), eased(wrapped(at.y, 1.0))};
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), share.x), std::lerp(corner(0, 1), corner(1, 1), share.x),
                   share.y);
}

// The foam that each texel makes: where the surface falls steeply or the flow is past critical; where it shears; and
// where quick water meets a rock.
Raster<float> foam_made(const Scene& scene, const Stream& stream) {
  const Grid& texels = scene.texels;
  const double g = scene.water.gravity;
  const Random random = Random(scene.seed).branch(0x666f616d);
  return tabulate<float>(texels.width, texels.height, [&](int x, int y) -> double {
    const double depth = stream.depth.at(x, y);
    if (depth == 0) return 0;
    const auto gradient = [&](const Raster<float>& values) {
      const auto at = [&](int i, int j) {
        return values.at(std::clamp(i, 0, texels.width - 1), std::clamp(j, 0, texels.height - 1));
      };
      return Vec2{(at(x + 1, y) - at(x - 1, y)) / (2 * texels.dx()), (at(x, y - 1) - at(x, y + 1)) / (2 * texels.dy())};
    };
    const Vec2 velocity{stream.east.at(x, y), stream.north.at(x, y)};
    const double speed = length(velocity);
    const double fall = -dot(gradient(stream.surface), velocity) / (speed + 1e-6);
    const double drop =
        std::max(eased((std::abs(fall) - 0.08) / 0.25), 0.7 * eased(speed / std::sqrt(g * depth) - 1.2));
    const Vec2 east = gradient(stream.east);
    const Vec2 north = gradient(stream.north);
    // Beside a bank the water is slow and sheared, and too shallow to take in air.
    const double shear = 0.7 * eased((std::abs(north.x - east.y) * std::sqrt(depth / g) - 0.25) / 0.5);
    double rock = 0;
    for (int i = 0; i < 9; ++i) {
      if (stream.touches_wall.at(std::clamp(x + i % 3 - 1, 0, texels.width - 1),
                                 std::clamp(y + i / 3 - 1, 0, texels.height - 1)) != 0)
        rock = eased((length(east) + length(north)) * std::sqrt(depth / g) / 0.3) * eased(speed / 1.2);
    }
    // Air is taken in by fits, which the current draws out into streaks.
    const double fits = 0.55 + 0.6 * noise_at(random, 1 / std::max(0.05 * stream.width, 1.5 * texels.dx()) *
                                                          texels.to_world({x + 0.5, y + 0.5}));
    return std::min(fits * eased(speed / 0.5) *
                        std::max({scene.foam.crests * drop, scene.foam.shores * shear, scene.foam.contact * rock}),
                    1.0);
  });
}

}  // namespace

// HDRP takes a direction, which is east in still water, and in blue how much it counts.
void fill_flow(const Scene& scene, const Shore& shore, float* samples) {
  const std::size_t width = scene.texels.width;
  const bool is_direction = scene.output.flow_consumer == FlowConsumer::hdrp;
  tbb::parallel_for(0, scene.texels.height, [&](int y) {
    float* blue = samples + 3 * y * width;
    for (std::size_t x = 0; x < width; ++x) {
      Vec2 flow{shore.stream->east.row(y)[x], shore.stream->north.row(y)[x]};
      if (is_direction) flow = length(flow) > 1e-6 ? 1 / length(flow) * flow : Vec2{1, 0};
      blue[x] = is_direction ? 1 : 0;
      blue[width + x] = static_cast<float>(flow.y + 0.0);  // never negative zero
      blue[2 * width + x] = static_cast<float>(flow.x + 0.0);
    }
  });
}

void fill_surface(const Scene& /*scene*/, const Shore& shore, float* samples) {
  std::copy(shore.stream->surface.values.begin(), shore.stream->surface.values.end(), samples);
}

// Each texel looks back up its streamline for the most foam made there, faded by the time on the way.
void fill_flow_foam(const Scene& scene, const Shore& shore, float* samples) {
  const Stream& stream = *shore.stream;
  const Grid& texels = scene.texels;
  const Raster<float> made = foam_made(scene, stream);
  const auto upstream = [&](Vec2 at) {
    const Vec2 velocity = stream.velocity_at(at);
    return Vec2{-velocity.x / texels.dx(), velocity.y / texels.dy()};
  };
  tbb::parallel_for(0, texels.height, [&](int y) {
    for (int x = 0; x < texels.width; ++x) {
      if (stream.depth.at(x, y) == 0) continue;
      constexpr double kFaintest = 0.02;
      double foam = made.at(x, y);
      Vec2 at{x + 0.5, y + 0.5};
      for (double kept = 1;
           kept > std::max(foam, kFaintest) && at.x > 0 && at.y > 0 && at.x < texels.width && at.y < texels.height;) {
        const Vec2 rate = upstream(at);
        const double seconds = std::min(1.2 / (std::abs(rate.x) + std::abs(rate.y) + 1e-9), scene.foam.half_life / 2);
        at = at + seconds * upstream(at + seconds / 2 * rate);
        kept *= std::exp2(-seconds / scene.foam.half_life);
        foam = std::max(foam, kept * blend_at(made, at));
      }
      samples[static_cast<std::size_t>(y) * texels.width + x] =
          static_cast<float>(std::max(foam - kFaintest, 0.0) / (1 - kFaintest));
    }
  });
}

void fill_flow_noise(const Scene& scene, const Shore& shore, float* samples) {
  const Grid& texels = scene.texels;
  const Random random = Random(scene.seed).branch(0x6e6f6973);
  const double spacing = std::max(shore.stream->width / 2, 4 * texels.dx());
  // It is so smooth that a few samples to a feature, blended, are the same to the eye.
  const int step = static_cast<int>(std::clamp(spacing / 8 / std::max(texels.dx(), texels.dy()), 1.0, 64.0));
  const Raster<float> coarse = tabulate<float>(texels.width / step + 2, texels.height / step + 2, [&](int x, int y) {
    const Vec2 at = 1 / spacing * texels.to_world({x * step + 0.5, y * step + 0.5});
    return 0.7 * noise_at(random, at) +
           0.3 * noise_at(random.branch(1), {1.6 * at.x + 1.2 * at.y, 1.6 * at.y - 1.2 * at.x});
  });
  tbb::parallel_for(0, texels.height, [&](int y) {
    for (int x = 0; x < texels.width; ++x)
      samples[static_cast<std::size_t>(y) * texels.width + x] =
          static_cast<float>(blend_at(coarse, {1.0 * x / step + 0.5, 1.0 * y / step + 0.5}));
  });
}

}  // namespace ripplebake
