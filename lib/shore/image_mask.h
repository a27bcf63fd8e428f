#pragma once

#include <string>

#include "core/raster.h"
#include "image/image.h"
#include "scene/scene.h"
#include "shore/ring.h"

namespace ripplebake {

// The water in a mask's image. Adds a line to `notes` that says how it was read.
Shoreline trace_mask(const Image& image, const MaskBoundary& mask, bool invert, const Scene& scene,
                     std::vector<std::string>& notes);

// A mask's values from 0 to 1, at the centres of a grid over it. Throws InputError if it cannot be read.
Raster<float> read_weights(const std::filesystem::path& file, int width, int height);

}  // namespace ripplebake
