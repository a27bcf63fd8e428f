#pragma once

#include "scene/document.h"
#include "scene/scene.h"

namespace ripplebake {

// Fills `scene.sources` from a validated document, whose derived defaults it writes in, and adds to its problems.
// The scene's domain, land and timing must have been read.
void read_sources(Document& document, Scene& scene);

// The cause, for a message.
std::string outside_the_domain(Vec2 position, const Grid& domain);

}  // namespace ripplebake
