#pragma once

#include "scene/document.h"

namespace ripplebake {

// Checks each value against scene_type(), adding to the document's problems. It also fills in defaults, and
// rewrites values in their plain form: choices in lower case, 512.0 as 512, paths absolute.
void validate(Document& document);

// A top-level section as it is when a scene leaves it out.
nlohmann::json default_of(const std::string& section);

}  // namespace ripplebake
