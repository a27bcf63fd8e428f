#pragma once

#include "scene/document.h"
#include "scene/scene.h"

namespace ripplebake {

// From a validated document that has `flow`, to whose problems it adds. The scene's domain, water and terrain must
// have been read.
Flow read_flow(Document& document, const Scene& scene);

}  // namespace ripplebake
