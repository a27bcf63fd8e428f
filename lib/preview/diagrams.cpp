#include "preview/diagrams.h"

#include "core/random.h"

namespace ripplebake {
namespace {

template <class ColourAt>
Picture paint(Cell size, const ColourAt& colour_at) {
  Picture picture(size.x, size.y);
  tbb::parallel_for(0, size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x)
      picture.set(x, y, colour_at(static_cast<float>((x + 0.5) / size.x), static_cast<float>(1 - (y + 0.5) / size.y)));
  });
  return picture;
}

// For a share from -1 to 1.
Vec3 signed_colour(float share) {
  return mix({0.96f, 0.96f, 0.95f}, share < 0 ? Vec3{0.1f, 0.28f, 0.6f} : Vec3{0.7f, 0.12f, 0.12f},
             std::min(std::abs(share), 1.0f));
}

float reach_of(const Baked& baked, const std::string& map) {
  const Range range = baked.range_of(map);
  return static_cast<float>(std::max({-range.low, range.high, 1e-20}));
}

}  // namespace

Cell fitted_size(const Baked& baked, int longest) {
  const Vec2 size = baked.world.size;
  const auto side = [&](double metres) {
    return std::max(1, static_cast<int>(std::lround(longest * metres / std::max(size.x, size.y))));
  };
  return {side(size.x), side(size.y)};
}

Picture map_picture(const Baked& baked, const std::string& name, const MapPicture& map, Cell size) {
  const Range range = baked.range_of(name);
  const float reach = reach_of(baked, name);
  const bool is_vector = baked.find(name, 1).has_value() && name != "caustics";
  // The root shows faint waves beside tall ones.
  const auto lifted = [&](float value) { return std::copysign(std::sqrt(std::abs(value) / reach), value); };
  return paint(size, [&](float east, float north) {
    const Vec3 value = map.at(east, north);
    if (name == "normal") return Vec3{0.5f, 0.5f, 0.5f} + 0.5f * unit({3 * value.x, 3 * value.y, value.z});
    if (is_vector) return Vec3{0.5f, 0.5f, 0.5f} + 0.5f * Vec3{lifted(value.x), lifted(value.y), lifted(value.z)};
    if (name == "caustics") return Vec3{value.x / (1 + value.x), value.y / (1 + value.y), value.z / (1 + value.z)};
    if (name == "height" || name == "sdf") return signed_colour(name == "sdf" ? -lifted(value.x) : lifted(value.x));
    const auto share = static_cast<float>((value.x - range.low) / std::max(range.high - range.low, 1e-20));
    return Vec3{share, share, share};
  });
}

Picture contour_picture(const Baked& baked, const MapPicture& sdf, Cell size) {
  const float reach = reach_of(baked, "sdf");
  const double decade = std::pow(10, std::floor(std::log10(reach / 6)));
  const auto spacing = static_cast<float>(decade * (reach / 6 >= 5 * decade ? 5 : reach / 6 >= 2 * decade ? 2 : 1));
  const auto pixel = static_cast<float>(baked.world.size.x / size.x);
  return paint(size, [&](float east, float north) {
    const float distance = sdf.at(east, north).x;
    const Vec3 fill = distance > 0 ? mix({0.72f, 0.9f, 0.94f}, {0.08f, 0.3f, 0.55f}, distance / reach)
                                   : mix({0.93f, 0.86f, 0.68f}, {0.45f, 0.36f, 0.22f}, -distance / reach);
    const float off_line = std::abs(distance - spacing * std::round(distance / spacing)) / pixel;
    const float ink = std::abs(distance) < spacing / 2 ? std::clamp(1.8f - off_line, 0.0f, 1.0f)
                                                       : 0.45f * std::clamp(1.1f - off_line, 0.0f, 1.0f);
    return mix(fill, {0.05f, 0.07f, 0.1f}, ink);
  });
}

// Noise, averaged along the streamline through each pixel (Cabral and Leedom, 1993).
Picture streamline_picture(const Baked& baked, const MapPicture& flow, const Landscape& landscape, Cell size) {
  constexpr int kSteps = 14;
  Random random(1);
  MapPicture noise{{size.x * 2 / 3 + 1, size.y * 2 / 3 + 1}, {}};
  for (Vec3& value : noise.values.values) value.x = static_cast<float>(random.uniform());
  std::vector<float> speeds{1e-6f};
  for (std::size_t i = 0; i < flow.values.values.size(); i += 7) {
    if (const float speed = std::hypot(flow.values.values[i].x, flow.values.values[i].y); speed > 0)
      speeds.push_back(speed);
  }
  std::sort(speeds.begin(), speeds.end());
  const float brisk = speeds[speeds.size() * 49 / 50];
  const Vec3 pixel{1.0f / static_cast<float>(size.x), 1.0f / static_cast<float>(size.y),
                   static_cast<float>(baked.world.size.x / size.x)};

  return paint(size, [&](float east, float north) {
    const auto ground = [&](float x, float y) {
      return landscape.levels.at(east + x * pixel.x, north + y * pixel.y).x;
    };
    const Vec3 facing = unit({ground(-1, 0) - ground(1, 0), ground(0, -1) - ground(0, 1), 2 * pixel.z});
    const Vec3 land = (0.45f + 0.65f * std::max(dot(facing, {-0.5f, 0.5f, 0.7f}), 0.0f)) * Vec3{0.72f, 0.69f, 0.58f};
    const float cover = landscape.levels.at(east, north).z;
    if (cover == 0) return land;
    float sum = 0;
    for (const float sign : {1.5f, -1.5f}) {
      Vec3 at{east, north, 0};
      for (int step = 0; step < kSteps; ++step) {
        sum += noise.at(at.x, at.y).x;
        const Vec3 velocity = flow.at(at.x, at.y);
        at = at +
             sign / (std::hypot(velocity.x, velocity.y) + 1e-9f) * Vec3{velocity.x * pixel.x, velocity.y * pixel.y, 0};
      }
    }
    const Vec3 velocity = flow.at(east, north);
    const float speed = std::min(std::hypot(velocity.x, velocity.y) / brisk, 1.0f);
    const Vec3 water = speed < 0.6f ? mix({0.1f, 0.17f, 0.42f}, {0.13f, 0.62f, 0.75f}, speed / 0.6f)
                                    : mix({0.13f, 0.62f, 0.75f}, {0.98f, 0.93f, 0.62f}, speed * 2.5f - 1.5f);
    return mix(land, (1 + 4.5f * (sum / (2 * kSteps) - 0.5f)) * water, cover);
  });
}

}  // namespace ripplebake
