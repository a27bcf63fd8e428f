#pragma once

#include <cstdint>

#include "core/raster.h"

namespace ripplebake {

// 1 for water and 0 for land.
using WaterMask = Raster<std::uint8_t>;

}  // namespace ripplebake
