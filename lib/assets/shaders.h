// Fills the files in templates/ with a bake's constants.
#pragma once

#include "assets/baked.h"

namespace ripplebake {

enum class Dialect { web, godot, godot3, unity, unreal };

// The values that the shaders' templates take. `variant` is "water", "clear", "mobile" or "sprite".
nlohmann::json shader_values(const Baked& baked, Dialect dialect, const std::string& variant);

// What scripts need to know of a bake.
nlohmann::json script_values(const Baked& baked);

// For each variant, the text of its "vertex" and "fragment" stages, less their main functions.
nlohmann::json web_shaders(const Baked& baked, const std::vector<std::string>& variants);

// A template, by its file's stem. Nothing is escaped, so users' text must come through `as_literal`.
std::string fill_template(const std::string& stem, const nlohmann::json& values);

// A value as JSON, which JavaScript, GDScript and C# read too. It has no "<", so it cannot end an HTML script.
std::string as_literal(const nlohmann::json& value);

// The bake's name, with only letters, digits and underscores.
std::string identifier_of(const Baked& baked);
std::string detail_file(const Baked& baked);

struct Look {
  Vec2 detail;     // its tile's size in metres, and its strength
  double clarity;  // m of water through which 1 / e of the green passes
  double flow_period;
  std::array<double, 3> deep{0.006, 0.055, 0.085};
  std::array<double, 3> bed{0.42, 0.4, 0.3};
  std::array<double, 3> foam{0.85, 0.88, 0.88};
  std::array<double, 3> sky{0.17, 0.36, 0.75};
  std::array<double, 3> horizon{0.75, 0.85, 0.95};
};

// What suits the bake's scale, until an artist says otherwise.
Look default_look(const Baked& baked);

}  // namespace ripplebake
