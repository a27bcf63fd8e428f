// What the solver and the maps need to know of each cell's surroundings.
#pragma once

#include "shore/water_mask.h"

namespace ripplebake {

// The kLink bits of kernels/params.h. The mask's own edge is a wall.
Raster<std::uint8_t> links_of(const WaterMask& wet);

// 0 on land; in water, king's moves to the nearest land, or more than the mask is long if it has none.
Raster<float> clearance_of(const WaterMask& wet);

// A mask whose cell (i, j) is `wet`'s cell (columns[i], rows[j]).
WaterMask resampled(const WaterMask& wet, const std::vector<int>& columns, const std::vector<int>& rows);

// Each cell cut into `across` by `down`.
WaterMask refined(const WaterMask& wet, int across, int down);

}  // namespace ripplebake
