#include "preview/renderer.h"

#include "assets/detail.h"

namespace ripplebake {
namespace {

constexpr Vec3 kBackdrop{0.006f, 0.009f, 0.012f};
constexpr float kLift = 0.9f;  // radians, of the eye that sees a whole domain
constexpr Vec3 kToSun{-0.42f, 0.62f, 0.66f};

Vec3 to_vec3(const std::array<double, 3>& colour) {
  return {static_cast<float>(colour[0]), static_cast<float>(colour[1]), static_cast<float>(colour[2])};
}
float ease(float t) { return static_cast<float>(eased(t)); }

// exp(-x) for x >= 0, as near as the eye can tell.
float fading(float x) { return 1 / (1 + x * (1 + x * (0.5f + x * 0.25f))); }

}  // namespace

Cell oblique_size(const Baked& baked, int pixels) {
  const bool is_endless = baked.wraps.east_west && baked.wraps.north_south;
  const double aspect =
      is_endless ? 0.625
                 : std::clamp(0.92 * std::sin(kLift) * baked.world.size.y / baked.world.size.x + 0.04, 0.33, 0.75);
  const double width = std::sqrt(pixels / aspect);
  return {static_cast<int>(width), static_cast<int>(width * aspect)};
}

struct Renderer::Maps {
  const MapPicture* height;
  const MapPicture* displacement;
  const MapPicture* normal;
  const MapPicture* caustics;
  const MapPicture* foam;
  const MapPicture* flow;
  const MapPicture* flow_foam;
  const MapPicture* flow_noise;
  const MapPicture* shore_foam;
};

Renderer::Renderer(const BakeReader& reader, const Landscape& landscape, Cell size, Viewpoint viewpoint)
    : reader_(reader),
      landscape_(landscape),
      look_(default_look(reader.baked())),
      width_(static_cast<float>(reader.baked().world.size.x)),
      height_(static_cast<float>(reader.baked().world.size.y)) {
  const auto& tile = detail_tile();
  detail_ = {tabulate<Vec3>(kDetailTexels, kDetailTexels,
                            [&](int x, int y) {
                              return Vec3{tile[0].at(x, y), tile[1].at(x, y), tile[2].at(x, y)};
                            }),
             {true, true}};
  const Wraps wraps = reader.baked().wraps;
  const float middle = static_cast<float>(landscape.elevations.low + landscape.elevations.high) / 2;
  const Vec3 centre{width_ / 2, height_ / 2, middle};
  const float aspect = static_cast<float>(size.y) / static_cast<float>(size.x);

  // A tile fills the picture, so the eye comes down among its waves. Anything else is seen whole, from the south.
  const bool is_endless = wraps.east_west && wraps.north_south;
  const bool shows_bed = reader.baked().find("caustics").has_value();
  const float lift = !is_endless ? kLift : shows_bed || width_ < 4 ? 0.75f : 0.42f;
  const float spread = 0.85f / static_cast<float>(size.x);  // radians a pixel
  const Vec3 ahead{0, std::cos(lift), -std::sin(lift)};
  const Vec3 up{0, std::sin(lift), std::cos(lift)};
  const float distance =
      is_endless ? (lift > 0.5f ? 1.1f : 0.55f) * width_
                 : std::max(width_, height_ * std::sin(lift) / aspect * 0.9f) / 0.83f + height_ / 2 * std::cos(lift);
  const Vec3 eye = centre - distance * ahead - (is_endless ? 0 : 0.035f * height_) * up;
  sights_ = tabulate<Sight>(size.x, size.y, [&](int x, int y) {
    const float right = static_cast<float>(x - size.x / 2.0 + 0.5);
    const float above = static_cast<float>(size.y / 2.0 - y - 0.5);
    if (viewpoint == Viewpoint::oblique)
      return look(eye, unit(ahead + spread * (Vec3{right, 0, 0} + above * up)), spread);
    // From the same slant everywhere, so that the tiles are lit alike.
    const float pixel = 3 * width_ / static_cast<float>(size.x);
    const float far = 2 * static_cast<float>(landscape.elevations.high - landscape.elevations.low) + width_;
    const Vec3 ray{0, 0.5f, -0.866f};
    return look(centre + Vec3{right * pixel, above * pixel, 0} - far * ray, ray, pixel / far);
  });
}

Renderer::Sight Renderer::look(Vec3 eye, Vec3 ray, float spread) const {
  Sight sight{.ray = ray, .beside = ray.z >= 0 ? sky(ray) : kBackdrop};
  if (ray.z > -1e-3f) return sight;
  const Wraps wraps = reader_.baked().wraps;
  const auto is_within = [&](Vec3 at) {
    return (wraps.east_west || (at.x >= 0 && at.x <= width_)) && (wraps.north_south || (at.y >= 0 && at.y <= height_));
  };
  const auto gap_at = [&](float along) {
    const Vec3 at = eye + along * ray;
    const Vec3 levels = landscape_.levels.at(at.x / width_, at.y / height_);
    return is_within(at) ? at.z - std::max(levels.x, levels.z > 0 ? levels.y : levels.x) : INFINITY;
  };
  const float first = std::max((static_cast<float>(landscape_.elevations.high) - eye.z) / ray.z, 0.0f);
  const float last = (static_cast<float>(landscape_.elevations.low) - eye.z) / ray.z;
  const float step = std::max((last - first) / 48, 2 * spread * last);
  float along = first;
  while (along <= last + step && gap_at(along) > 0) along += step;
  if (along > last + step) return sight;
  const bool is_from_outside = std::isinf(gap_at(along - step));
  for (float half = step / 2; half > step / 40; half /= 2) along -= gap_at(along - half) <= 0 ? half : 0;

  const Vec3 at = eye + along * ray;
  sight.east = at.x / width_;
  sight.north = at.y / height_;
  sight.width = spread * along;
  sight.cover = ease(2 * landscape_.levels.at(sight.east, sight.north).z - 0.5f);
  if (landscape_.has_land && sight.cover < 1) sight.beside = land_colour(sight.east, sight.north, sight.width);
  // The cut face, where the domain ends.
  if (is_from_outside && gap_at(along) < -2 * sight.width) sight = {.ray = ray, .beside = Vec3{0.03f, 0.025f, 0.02f}};
  return sight;
}

Vec3 Renderer::land_colour(float east, float north, float step) const {
  step = std::max(step, width_ / static_cast<float>(landscape_.levels.values.width));
  const auto top = [&](float x, float y) {
    const Vec3 levels = landscape_.levels.at(east + x * step / width_, north + y * step / height_);
    return std::max(levels.x, levels.z > 0 ? levels.y : levels.x);
  };
  const Vec3 facing = unit({top(-1, 0) - top(1, 0), top(0, -1) - top(0, 1), 2 * step});
  const Vec3 kind = landscape_.kinds.at(east, north);
  const float grain = detail_.at(east * 5, north * 5 * height_ / width_).z;
  Vec3 colour{0.42f, 0.39f, 0.34f};
  if (landscape_.is_natural) {
    const float patches = detail_.at(east * 0.4f, north * 0.4f * height_ / width_).z;
    const Vec3 stone{0.17f, 0.16f, 0.145f};
    const Vec3 grass = mix(Vec3{0.045f, 0.09f, 0.02f}, Vec3{0.1f, 0.135f, 0.03f}, 0.5f + 0.5f * patches);
    const Vec3 sand = mix(Vec3{0.2f, 0.15f, 0.085f}, Vec3{0.42f, 0.33f, 0.19f}, ease(4 * kind.y));
    colour = mix(mix(sand, mix(stone, grass, ease(4 * facing.z - 2.2f)),
                     ease(2 * kind.y + 0.4f * grain + 0.5f * patches - 0.9f)),
                 stone, kind.x);
  }
  return (1 + 0.15f * grain) * (0.2f + 1.1f * std::max(dot(facing, kToSun), 0.0f)) * colour;
}

// Sand; in a built basin, tiles; and under a puddle, asphalt.
Vec3 Renderer::bed_colour(float east, float north, float width) const {
  const bool is_puddle = !landscape_.is_natural && reader_.baked().depth < 0.08;
  if (landscape_.is_natural || is_puddle || reader_.baked().depth > 2.5) {
    const float grain = detail_.at(east * 3, north * std::max(std::round(3 * height_ / width_), 1.0f)).z;
    return (1 + 0.3f * grain) *
           (is_puddle ? Vec3{0.025f, 0.027f, 0.03f} : Vec3{0.75f, 0.62f, 0.5f} * to_vec3(look_.bed));
  }
  const float across = 16;
  const float down = std::max(std::round(across * height_ / width_), 1.0f);
  const auto from_joint = [](float tiles) { return std::abs(tiles - std::floor(tiles + 0.5f)); };
  const float blur = 0.03f + width * across / width_;
  const float joint =
      0.05f / (0.02f + blur) * (1 - ease(std::min(from_joint(east * across), from_joint(north * down)) / blur));
  return (1 - 0.45f * joint) * Vec3{0.26f, 0.55f, 0.68f};
}

// With bright clouds, so that even a slight tilt shows.
Vec3 Renderer::sky(Vec3 ray) const {
  const float rise = std::abs(ray.z);
  const float near_sun = std::max(dot(ray, kToSun), 0.0f);
  const float glow = near_sun * near_sun * near_sun * near_sun;
  const float spread = 0.09f / (rise + 0.35f);
  const float cloud = ease(1.6f * detail_.at(spread * ray.x, 1.6f * spread * ray.y).z + 0.35f);
  return mix(to_vec3(look_.horizon), to_vec3(look_.sky), std::sqrt(rise)) +
         (cloud * (0.1f + 1.3f * rise) + 1.2f * glow * glow * glow) * Vec3{1, 0.98f, 0.95f};
}

Vec3 Renderer::ripples(const Maps& maps, float east, float north, float seconds) const {
  // A whole number of tiles to the domain, so that they add no seam of their own.
  const auto size = static_cast<float>(look_.detail.x);
  const Vec3 tiles{std::max(std::round(width_ / size), 1.0f), std::max(std::round(height_ / size), 1.0f), 0};
  if (maps.flow == nullptr)
    return detail_.at(east * tiles.x + (maps.normal != nullptr ? 0 : 0.25f * seconds), north * tiles.y);
  const auto period = static_cast<float>(look_.flow_period);
  const Vec3 reach = period / size * maps.flow->at(east, north);
  const float cycles = seconds / period + (maps.flow_noise != nullptr ? maps.flow_noise->at(east, north).x : 0);
  const auto layer = [&](float offset) {
    const float phase = cycles + offset - std::floor(cycles + offset) - 0.5f;
    return detail_.at(east * tiles.x - phase * reach.x + 0.74f * offset,
                      north * tiles.y - phase * reach.y + 1.22f * offset);
  };
  const float weight = std::abs(2 * (cycles - std::floor(cycles)) - 1);
  return 1 / std::sqrt(weight * weight + (1 - weight) * (1 - weight)) * mix(layer(0), layer(0.5f), weight);
}

Vec3 Renderer::shade(const Sight& sight, const Maps& maps, float seconds) const {
  // The water that is seen here came from a little way off, and stands a little nearer or farther.
  float east = sight.east;
  float north = sight.north;
  for (int round = 0; round < (maps.displacement != nullptr ? 2 : maps.height != nullptr ? 1 : 0); ++round) {
    const Vec3 moved =
        maps.displacement != nullptr ? maps.displacement->at(east, north) : Vec3{0, 0, maps.height->at(east, north).x};
    const float nearer = moved.z / std::min(sight.ray.z, -0.35f);
    east = sight.east + (nearer * sight.ray.x - moved.x) / width_;
    north = sight.north + (nearer * sight.ray.y - moved.y) / height_;
  }
  const auto read = [&](const MapPicture* map) { return map != nullptr ? map->at(east, north).x : 0.0f; };

  // Waves far finer than a pixel would only sparkle.
  const float texel = width_ / static_cast<float>(reader_.baked().world.width);
  const float footprint = sight.width / -sight.ray.z;
  const Vec3 ripple = ripples(maps, east, north, seconds);
  const Vec3 baked = maps.normal != nullptr ? maps.normal->at(east, north) : Vec3{0, 0, 1};
  const float sharp = std::min(std::sqrt(6 * texel / footprint), 1.0f) / std::max(baked.z, 0.2f);
  const float fine =
      static_cast<float>(look_.detail.y) * std::min(static_cast<float>(look_.detail.x) / (24 * footprint), 1.0f);
  const Vec3 facing = unit({sharp * baked.x - fine * ripple.x, sharp * baked.y - fine * ripple.y, 1});

  const float cosine = std::max(-dot(facing, sight.ray), 0.02f);
  const Vec3 reflected = sight.ray + 2 * cosine * facing;
  const Vec3 refracted = 0.75f * sight.ray + (0.75f * cosine - std::sqrt(1 - 0.5625f * (1 - cosine * cosine))) * facing;
  const Vec3 levels = landscape_.levels.at(east, north);
  const float path = std::max(levels.y - levels.x, 0.0f) / std::max(-refracted.z, 0.2f);
  const float optical = path / static_cast<float>(look_.clarity);
  Vec3 body = (1 + 1.5f * (facing.y * 0.6f - facing.x * 0.4f)) * to_vec3(look_.deep);
  if (optical < 8) {
    const float bed_east = east + path * refracted.x / width_;
    const float bed_north = north + path * refracted.y / height_;
    const Vec3 light = maps.caustics != nullptr ? maps.caustics->at(bed_east, bed_north) : Vec3{1, 1, 1};
    const Vec3 bed = bed_colour(bed_east, bed_north, footprint) * (Vec3{0.3f, 0.3f, 0.3f} + 0.7f * light);
    body = body + Vec3{fading(2.6f * optical), fading(optical), fading(0.8f * optical)} * (bed - body);
  }

  const float glancing = (1 - cosine) * (1 - cosine);
  const float glint = 30 * fading(900 * (1 - dot(reflected, kToSun) / std::sqrt(dot(kToSun, kToSun))));
  const Vec3 colour =
      mix(body, sky(reflected) + Vec3{glint, glint, glint}, 0.035f + 0.965f * glancing * glancing * (1 - cosine));
  const float foam = std::max({read(maps.foam), read(maps.flow_foam), 0.6f * read(maps.shore_foam)});
  const float whiteness =
      std::clamp(1.5f * foam - 0.25f + 0.6f * ripple.z * (1 - foam), 0.0f, 1.0f) * std::min(6 * foam, 1.0f);
  return mix(colour, (0.9f + 0.6f * dot(facing, kToSun) + 0.25f * ripple.z) * to_vec3(look_.foam), whiteness);
}

Picture Renderer::render(const MapFrame& frame, double seconds) const {
  const auto find = [&](const char* name) {
    const MapFrame& from = frame.contains(name) ? frame : reader_.singles();
    return from.contains(name) ? &from.at(name) : nullptr;
  };
  const Maps maps{find("height"), find("displacement"), find("normal"),     find("caustics"),  find("foam"),
                  find("flow"),   find("flow_foam"),    find("flow_noise"), find("shore_foam")};
  Picture picture(sights_.width, sights_.height);
  tbb::parallel_for(0, sights_.height, [&](int y) {
    for (int x = 0; x < sights_.width; ++x) {
      const Sight& sight = sights_.at(x, y);
      picture.expose(x, y,
                     sight.cover == 0
                         ? sight.beside
                         : mix(sight.beside, shade(sight, maps, static_cast<float>(seconds)), sight.cover));
    }
  });
  return picture;
}

}  // namespace ripplebake
