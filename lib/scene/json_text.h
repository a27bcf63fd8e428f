#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "scene/origins.h"

namespace ripplebake {

// Parses JSON with comments. A repeated key goes to `problems`. A syntax error, or nesting or a list past the
// limits, throws InputError. Messages begin with `label`.
nlohmann::json parse_json(std::string_view text, const std::string& label, Problems& problems);

}  // namespace ripplebake
