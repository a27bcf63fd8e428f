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
