// scene_type() for editors and for people.
#pragma once

#include <string>

namespace ripplebake {

std::string scene_json_schema();

// The tables of docs/scene.md.
std::string scene_reference_markdown();

}  // namespace ripplebake
