// Linear water waves over a level bed.
#pragma once

#include <cmath>

#include "scene/scene.h"

namespace ripplebake {

// rad/s, for a wavenumber k in rad/m.
inline double angular_frequency(const Water& water, double k) {
  if (water.model == WaveModel::classic) return water.speed * k;
  return std::sqrt((water.gravity * k + water.surface_tension / water.density * k * k * k) *
                   std::tanh(k * water.depth));
}

// m/s: how fast its energy travels.
inline double group_speed(const Water& water, double k) {
  return (angular_frequency(water, 1.001 * k) - angular_frequency(water, 0.999 * k)) / (0.002 * k);
}

// The inverse of angular_frequency. Newton's method on logarithms, in which the curve is nearly straight.
inline double wavenumber_of(const Water& water, double frequency) {
  double k = std::max(square(frequency) / water.gravity, frequency / std::sqrt(water.gravity * water.depth));
  for (int i = 0; i < 30; ++i) {
    const double tried = angular_frequency(water, k);
    if (std::abs(tried / frequency - 1) < 1e-9) break;
    k *= std::pow(frequency / tried, tried / (k * group_speed(water, k)));
  }
  return k;
}

inline Water with_depth(Water water, double depth) {
  water.depth = depth;
  return water;
}

// m: a wave moves the surface sideways by this times its slope.
inline double chop(const Water& water, double k) {
  return 1 / (k * (water.model == WaveModel::classic ? k * water.depth : std::tanh(k * water.depth)));
}

// 1/s: how fast viscosity takes a wave's amplitude (Lamb, Hydrodynamics, article 348).
inline double viscous_decay(const Water& water, double k) { return 2 * water.viscosity * k * k; }

// The transform of a drop of unit amplitude, over 2 pi.
inline double drop_spectrum(DropShape shape, double radius, double k) {
  const double s = square(k * radius) / 2;
  return radius * radius * std::exp(-s) * (shape == DropShape::crater ? s : 1);
}

// The share of a wave that a drop is given, on texels `texel` metres wide: all but 1% at five texels a
// wavelength, and none at two, where it would alias.
inline double texel_filter(double texel, double k) { return std::exp(-square(square(square(k * texel / 2.2)))); }

}  // namespace ripplebake
