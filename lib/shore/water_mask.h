// Where the water is.
#pragma once

#include <cstdint>

#include "core/raster.h"
#include "scene/scene.h"

namespace ripplebake {

// 1 for water and 0 for land.
using WaterMask = Raster<std::uint8_t>;

struct Shore {
  WaterMask wet;
  double water_share = 0;
  std::vector<std::string> notes;  // which channel each mask was read from
};

// A texel is water if every boundary leaves its centre as water. Land too thin to cover a centre takes the nearest
// texel wherever it parts two wet ones, so no resolution lets a wave through a wall.
//
// Throws InputError for a mask that cannot be read, a scene with no water, and an impulse on land.
Shore find_shore(const Scene& scene);

}  // namespace ripplebake
