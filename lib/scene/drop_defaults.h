// The default size of a drop, which follows the domain's.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "scene/scene.h"

namespace ripplebake {

// Fills in the `radius` and `amplitude` of each impulse and rain in `sources`, and a rain's `rate`, where they are left
// out. What differs from a pond's is noted in the scene, whose domain, water and flow must have been read.
void choose_drop_defaults(nlohmann::json& sources, bool names_depth, Scene& scene);

}  // namespace ripplebake
