#include "maps/sunlight.h"

#include <algorithm>

namespace ripplebake {
namespace {

Sunbeam sunbeam(const Light& light, double depth, double ior) {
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
          depth * (1 - turn_ratio) / square(cos_out)};
}

}  // namespace

std::vector<Sunbeam> sunbeams(const Light& light, double depth) {
  if (light.chromatic == 0) return {sunbeam(light, depth, light.ior)};
  // Water's index less 1 is about 1.1% higher at 465 nm, and 0.6% lower at 610 nm, than at 550 nm.
  const auto shifted = [&](double share) {
    return sunbeam(light, depth, 1 + (light.ior - 1) * (1 + light.chromatic * share));
  };
  return {shifted(0.011), shifted(0), shifted(-0.006)};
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
