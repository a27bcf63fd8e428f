// A tile of small ripples, for shaders to add to what was baked.
#pragma once

#include <array>

#include "core/raster.h"

namespace ripplebake {

inline constexpr int kDetailTexels = 256;

// Slopes east and north, and a grain for foam, each from -1 to 1.
const std::array<Raster<float>, 3>& detail_tile();
// The same, stored about 128.
std::vector<std::byte> detail_png();

}  // namespace ripplebake
