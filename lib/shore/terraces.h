// Takes the steps out of a heightmap that has only 256 codes.
#pragma once

#include <optional>

#include "image/image.h"
#include "scene/scene.h"

namespace ripplebake {

// One channel of an 8-bit image, as floats on the same scale. No sample moves by more than half a code, which is all
// that rounding can have moved it. Samples that equal `no_data` stay, and so do those that equal `water`, since a lake
// that is stored at the water's level really is flat.
Image without_terraces(const Image& image, Channel channel, std::optional<float> no_data, double water);

}  // namespace ripplebake
