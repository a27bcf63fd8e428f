// Exact solutions of linear water waves, written without the product's own formulas.
#pragma once

#include <cmath>
#include <vector>

#include "support/simulation.h"

namespace ripplebake::test {

inline double true_frequency(const Water& water, double k) {
  if (water.model == WaveModel::classic) return water.speed * k;
  return std::sqrt(k * (water.gravity + water.surface_tension * k * k / water.density) * std::tanh(k * water.depth));
}

// What is left at time t of a wave that began at rest with height 1.
inline double true_response(const Water& water, double k, double t) {
  return std::cos(true_frequency(water, k) * t) * std::exp(-(water.damping + 2 * water.viscosity * k * k) * t);
}

inline double drop_height(const Drop& drop, Vec2 at) {
  const double s = square(length(at - drop.position) / drop.radius) / 2;
  return drop.amplitude * std::exp(-s) * (drop.shape == DropShape::crater ? 1 - s : 1);
}

// A drop at `time`, by the Hankel integral, with its first reflections in the domain's walls if it has any.
inline Plane hankel_drop(const Scene& scene, const Drop& drop, double time) {
  const Grid& grid = scene.texels;
  const double dr = drop.radius / 16;
  const double farthest = 2 * length(grid.size);
  const double dk =
      0.25 / std::max(farthest, scene.has_open_side() ? time * std::sqrt(scene.water.gravity * scene.water.depth) : 0);
  std::vector<double> profile(static_cast<std::size_t>(farthest / dr) + 2);
  // From a table, which is within two millionths and ten times as quick.
  constexpr double kPerUnit = 256;
  std::vector<double> bessel(static_cast<std::size_t>((6.5 / drop.radius + dk) * (farthest + dr) * kPerUnit) + 2);
  for (std::size_t i = 0; i < bessel.size(); ++i) bessel[i] = j0(static_cast<double>(i) / kPerUnit);
  for (int n = 0; n * dk < 6.5 / drop.radius; ++n) {
    const double k = (n + 0.5) * dk;
    const double s = square(k * drop.radius) / 2;
    const double weight = drop.amplitude * square(drop.radius) * std::exp(-s) *
                          (drop.shape == DropShape::crater ? s : 1) * true_response(scene.water, k, time - drop.time) *
                          k * dk;
    for (int i = 0; i < std::ssize(profile); ++i) {
      const double at = k * dr * kPerUnit * i;
      const int whole = static_cast<int>(at);
      profile[i] += weight * (bessel[whole] + (at - whole) * (bessel[whole + 1] - bessel[whole]));
    }
  }
  const Vec2 low = grid.origin;
  const Vec2 high = grid.origin + grid.size;
  return sampled(grid, [&](Vec2 at) {
    double height = 0;
    for (const double x : {drop.position.x, 2 * low.x - drop.position.x, 2 * high.x - drop.position.x}) {
      for (const double y : {drop.position.y, 2 * low.y - drop.position.y, 2 * high.y - drop.position.y}) {
        if (scene.has_open_side() && (x != drop.position.x || y != drop.position.y)) continue;
        const double r = length(at - Vec2{x, y}) / dr;
        const auto i = static_cast<std::size_t>(r);
        height += std::lerp(profile.at(i), profile.at(i + 1), r - static_cast<double>(i));
      }
    }
    return height;
  });
}

// A box's standing mode with m half waves from west to east and n from south to north.
struct BoxMode {
  BoxMode(const Grid& grid, int m, int n)
      : k(kPi * std::hypot(m / grid.size.x, n / grid.size.y)), shape(sampled(grid, [&](Vec2 at) {
          return std::cos(m * kPi * (at.x - grid.origin.x) / grid.size.x) *
                 std::cos(n * kPi * (at.y - grid.origin.y) / grid.size.y);
        })) {}

  double amplitude_in(const Plane& heights) const {
    double overlap = 0;
    for (std::size_t i = 0; i < heights.values.size(); ++i)
      overlap += static_cast<double>(heights.values[i]) * shape.values[i];
    return overlap / square(rms(shape)) / static_cast<double>(heights.values.size());
  }

  double k;
  Plane shape;
};

}  // namespace ripplebake::test
