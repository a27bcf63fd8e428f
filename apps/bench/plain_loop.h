// The baseline: the masked five-point leapfrog as anyone would first write it, one sweep a step.
#pragma once

#include <cstdint>

#include "core/raster.h"

namespace ripplebake {

struct PlainWater {
  // `mask` is 1 in water and 0 on land. Its outermost cells are treated as land.
  explicit PlainWater(const Raster<std::uint8_t>& mask);

  void step(float courant_squared, float decay);

  Raster<float> wet;
  Raster<float> current;
  Raster<float> previous;
};

}  // namespace ripplebake
