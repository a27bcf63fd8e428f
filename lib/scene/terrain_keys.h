#pragma once

#include "scene/document.h"
#include "scene/scene.h"

namespace ripplebake {

// Reads the validated `terrain` section, fills in the defaults that depend on the kind of file, and refuses keys
// that belong to another kind.
TerrainSource read_terrain(nlohmann::json& keys, Document& document);

}  // namespace ripplebake
