#pragma once

#include <string>

#include "image/image.h"
#include "scene/scene.h"
#include "shore/ring.h"

namespace ripplebake {

// The water in a mask's image. Adds a line to `notes` that says how it was read.
Shoreline trace_mask(const Image& image, const MaskBoundary& mask, bool invert, const Scene& scene,
                     std::vector<std::string>& notes);

}  // namespace ripplebake
