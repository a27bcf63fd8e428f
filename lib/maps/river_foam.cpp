#include "maps/noise.h"
#include "maps/river_maps.h"

namespace ripplebake {
namespace {

// 1 within `reach` texels of the water that touches a rock.
Raster<std::uint8_t> collars_of(const Stream& stream, double reach) {
  const Raster<std::uint8_t>& touches = stream.touches_wall;
  Raster<std::uint8_t> collars(touches.width, touches.height);
  for (int y = 0; y < touches.height; ++y) {
    for (int x = 0; x < touches.width; ++x) {
      if (touches.at(x, y) == 0) continue;
      const int rows = static_cast<int>(std::min<double>(reach, touches.height));
      for (int j = std::max(y - rows, 0); j <= std::min(y + rows, touches.height - 1); ++j) {
        const int half = static_cast<int>(std::min<double>(std::sqrt(square(reach) - square(j - y)), touches.width));
        std::fill(collars.row(j) + std::max(x - half, 0), collars.row(j) + std::min(x + half + 1, touches.width), 1);
      }
    }
  }
  return collars;
}

// The foam that each texel makes: where the surface falls steeply or the flow is past critical; where it shears; and
// where quick water meets a rock.
Raster<float> foam_made(const Scene& scene, const Stream& stream) {
  const Grid& texels = scene.texels;
  const double g = scene.water.gravity;
  const Random random = Random(scene.seed).branch(0x666f616d);
  const Raster<std::uint8_t> is_by_rock = collars_of(stream, std::max(0.012 * stream.width / texels.dx(), 1.5));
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
    const double rock = is_by_rock.at(x, y) == 0
                            ? 0
                            : eased((length(east) + length(north)) * std::sqrt(depth / g) / 0.3) * eased(speed / 1.2);
    const double made =
        eased(speed / 0.5) * std::max({scene.foam.crests * drop, scene.foam.shores * shear, scene.foam.contact * rock});
    if (made == 0) return 0;
    // Air is taken in by fits, which the current draws out into streaks.
    const double fits = 0.55 + 0.6 * noise_at(random, 1 / std::max(0.05 * stream.width, 1.5 * texels.dx()) *
                                                          texels.to_world({x + 0.5, y + 0.5}));
    return std::min(fits * made, 1.0);
  });
}

// Columns [left, right) of a row.
struct Run {
  int y;
  int left;
  int right;
};

// They cover the wet texels, and all that a blend among those can read.
std::vector<Run> runs_near_water(const Raster<float>& depths) {
  constexpr int kLength = 16;
  constexpr int kRim = 2;
  const Raster<std::uint8_t> has_water =
      tabulate<std::uint8_t>(divide_up(depths.width, kLength), depths.height, [&](int run, int y) {
        return std::any_of(depths.row(y) + std::max(run * kLength - kRim, 0),
                           depths.row(y) + std::min((run + 1) * kLength + kRim, depths.width),
                           [](float depth) { return depth > 0; });
      });
  std::vector<Run> runs;
  for (int y = 0; y < depths.height; ++y) {
    for (int run = 0; run < has_water.width; ++run) {
      bool is_near = false;
      for (int row = std::max(y - kRim, 0); row <= std::min(y + kRim, depths.height - 1); ++row)
        is_near = is_near || has_water.at(run, row) != 0;
      if (is_near) runs.push_back({y, run * kLength, std::min((run + 1) * kLength, depths.width)});
    }
  }
  return runs;
}

// Up each texel's streamline, over some span of time.
struct WayBack {
  Raster<float> foam;    // the most that is left of any made on the way
  Raster<float> across;  // texels to its far end
  Raster<float> down;
};

}  // namespace

// Each texel looks back up its streamline for the most foam made there, faded by the time on the way. The way back over
// twice as long is one way joined to another, so a few rounds of that reach as far as any foam lasts.
void fill_flow_foam(const Scene& scene, const Shore& shore, float* samples) {
  constexpr double kFaintest = 0.02;
  constexpr int kOverlap = 4;
  const Stream& stream = *shore.stream;
  const Grid& texels = scene.texels;
  const auto upstream = [&](Vec2 at) {
    const Vec2 velocity = stream.velocity_at(at);
    return Vec2{-velocity.x / texels.dx(), velocity.y / texels.dy()};
  };
  const std::vector<Run> moving = runs_near_water(stream.depth);
  double quickest = 0;  // texels a second
  for (const Run& run : moving) {
    for (int x = run.left; x < run.right; ++x) {
      quickest = std::max(quickest, std::abs(stream.east.at(x, run.y)) / texels.dx() +
                                        std::abs(stream.north.at(x, run.y)) / texels.dy());
    }
  }
  const auto for_each_texel = [&](const auto& visit) {
    tbb::parallel_for(std::size_t{0}, moving.size(), [&](std::size_t i) {
      for (int x = moving[i].left; x < moving[i].right; ++x) visit(x, moving[i].y);
    });
  };

  double seconds = std::min(1.2 / (quickest + 1e-9), scene.foam.half_life / 2);
  const auto zeros = [&] { return Raster<float>(texels.width, texels.height); };
  const auto is_inside = [&](Vec2 at) { return at.x > 0 && at.y > 0 && at.x < texels.width && at.y < texels.height; };
  WayBack way{zeros(), zeros(), zeros()};
  WayBack longer{foam_made(scene, stream), zeros(), zeros()};
  for_each_texel([&](int x, int y) {
    Vec2 at{x + 0.5, y + 0.5};
    const Vec2 rate = upstream(at + seconds / 2 * upstream(at));
    way.across.at(x, y) = static_cast<float>(seconds * rate.x);
    way.down.at(x, y) = static_cast<float>(seconds * rate.y);
    // The foam is gathered from a few texels past the way's end. Ways then overlap, and leave no gap where they join.
    const double per_texel = std::min(1 / (length(rate) + 1e-9), scene.foam.half_life);
    const double fade = std::exp2(-per_texel / scene.foam.half_life);
    double foam = longer.foam.at(x, y);
    double kept = 1;
    for (int i = 0; i < kOverlap && is_inside(at = at + per_texel * rate); ++i)
      foam = std::max(foam, (kept *= fade) * blend_at(longer.foam, at));
    way.foam.at(x, y) = static_cast<float>(foam);
  });
  for (; std::exp2(-seconds / scene.foam.half_life) > kFaintest; seconds *= 2, std::swap(way, longer)) {
    const double kept = std::exp2(-seconds / scene.foam.half_life);
    for_each_texel([&](int x, int y) {
      const Vec2 at{x + 0.5 + way.across.at(x, y), y + 0.5 + way.down.at(x, y)};
      longer.foam.at(x, y) =
          std::max(way.foam.at(x, y), is_inside(at) ? static_cast<float>(kept * blend_at(way.foam, at)) : 0);
      longer.across.at(x, y) = way.across.at(x, y) + static_cast<float>(blend_at(way.across, at));
      longer.down.at(x, y) = way.down.at(x, y) + static_cast<float>(blend_at(way.down, at));
    });
  }
  for_each_texel([&](int x, int y) {
    if (stream.depth.at(x, y) == 0) return;
    samples[static_cast<std::size_t>(y) * texels.width + x] =
        static_cast<float>(std::max(way.foam.at(x, y) - kFaintest, 0.0) / (1 - kFaintest));
  });
}

}  // namespace ripplebake
