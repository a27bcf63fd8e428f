#pragma once

#include "scene/document.h"
#include "scene/scene.h"

namespace ripplebake {

// All but `fade`, from a validated document, to whose problems it adds.
Output read_output(Document& document, const Grid& texels);

}  // namespace ripplebake
