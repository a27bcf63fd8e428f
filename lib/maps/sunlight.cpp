#include "maps/sunlight.h"

#include <algorithm>

namespace ripplebake {
namespace {

Sunbeam sunbeam(const Light& light, double depth, double ior, double absorption) {
  const double sin_in = std::cos(radians(light.elevation));
  const double cos_in = std::sin(radians(light.elevation));
  const double sin_out = sin_in / ior;
  const double cos_out = std::sqrt(1 - square(sin_out));
  const Vec2 towards{std::cos(radians(light.azimuth)), std::sin(radians(light.azimuth))};

  // The image is an ellipse: these are the derivatives of the landing by the sun's place, along and across.
  const double sun_radius = radians(light.sun_size) / 2;
  const double turn_ratio = cos_in / (ior * cos_out);
  const double along = sun_radius * depth * turn_ratio / square(cos_out);
  const double across = sun_radius * depth / (ior * cos_out);
  return {ior,
          -sin_out / cos_out * towards,
          {std::hypot(along * towards.x, across * towards.y), std::hypot(along * towards.y, across * towards.x)},
          depth * (1 - turn_ratio) / square(cos_out),
          absorption};
}

}  // namespace

std::vector<Sunbeam> sunbeams(const Light& light, double depth) {
  if (!light.has_colour()) return {sunbeam(light, depth, light.ior, light.absorption[0])};
  // Water's index less 1 is about 1.1% higher at 465 nm, and 0.6% lower at 610 nm, than at 550 nm.
  const auto shifted = [&](double share, int colour) {
    return sunbeam(light, depth, 1 + (light.ior - 1) * (1 + light.chromatic * share), light.absorption[colour]);
  };
  return {shifted(0.011, 2), shifted(0, 1), shifted(-0.006, 0)};
}

// The top of the shadow is carried away from the sun a line of texels at a time, falling as it goes. Round a tile it is
// carried twice, so that the first lines get the last ones' shadows.
Raster<float> sunlit_shares(const Scene& scene, const Raster<float>& depths) {
  const Grid& texels = scene.texels;
  const Vec2 sun = towards(radians(scene.light.azimuth));
  const Vec2 to_sun{sun.x / texels.dx(), -sun.y / texels.dy()};  // texels for each metre
  const bool by_columns = std::abs(to_sun.x) >= std::abs(to_sun.y);
  const int lines = by_columns ? texels.width : texels.height;
  const int length = by_columns ? texels.height : texels.width;
  const double ahead = by_columns ? to_sun.x : to_sun.y;
  const double aside = (by_columns ? to_sun.y : to_sun.x) / std::abs(ahead);
  const double fall = std::tan(radians(std::min(scene.light.elevation, 89.99))) / std::abs(ahead);
  const bool wraps_ahead = by_columns ? scene.wraps.east_west : scene.wraps.north_south;
  const bool wraps_aside = by_columns ? scene.wraps.north_south : scene.wraps.east_west;

  Raster<float> shares(texels.width, texels.height);
  std::vector<double> tops(length);
  std::vector<double> next(length);
  for (int done = 0; done < (wraps_ahead ? 2 : 1) * lines; ++done, tops.swap(next)) {
    const int line = ahead > 0 ? lines - 1 - done % lines : done % lines;
    for (int i = 0; i < length; ++i) {
      const int beside = i + (aside > 0 ? 1 : -1);
      const double carried = std::lerp(
          tops[i], tops[wraps_aside ? wrapped(beside, length) : std::clamp(beside, 0, length - 1)], std::abs(aside));
      const Cell at = by_columns ? Cell{line, i} : Cell{i, line};
      const double top = done == 0 ? -fall : carried - fall;
      shares.at(at.x, at.y) = static_cast<float>(std::clamp(-top / fall, 0.0, 1.0));
      next[i] = std::max({top, -1.0 * depths.at(at.x, at.y), 0.0});
    }
  }
  return shares;
}

std::vector<float> disc_taps(double radius, int size) {
  if (radius == 0) return {1};
  // A disc too small to sample gets three taps with its variance, radius^2 / 4.
  if (radius <= 1) return {static_cast<float>(1 - square(radius) / 4), static_cast<float>(square(radius) / 8)};
  radius = std::min<double>(radius, 2 * size + 1);  // beyond the mirror's period it is an even wash
  // The share of a disc to one side of a line, less a half.
  const auto share_within = [&](double offset) {
    const double x = std::min(offset / radius, 1.0);
    return (x * std::sqrt(1 - x * x) + std::asin(x)) / kPi;
  };
  std::vector<float> taps{static_cast<float>(2 * share_within(0.5))};
  for (int i = 1; i - 0.5 < radius; ++i)
    taps.push_back(static_cast<float>(share_within(i + 0.5) - share_within(i - 0.5)));
  return taps;
}

}  // namespace ripplebake
