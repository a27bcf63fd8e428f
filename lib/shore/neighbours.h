// What the solver and the maps need to know of each cell's surroundings.
#pragma once

#include "shore/water_mask.h"

namespace ripplebake {

// The kLink bits of kernels/params.h. The mask's own edge is a wall.
Raster<std::uint8_t> links_of(const WaterMask& wet);

// 0 on land; in water, king's moves to the nearest land, or more than the mask is long if it has none.
Raster<float> clearance_of(const WaterMask& wet);

}  // namespace ripplebake
