// The one description of a scene's keys. Validation, defaults, the JSON Schema and docs/scene.md come from it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace ripplebake {

struct Key;

struct Type {
  enum class Kind { number, integer, boolean, text, path, choice, list, object, tagged, either };

  Kind kind = Kind::text;
  double low = 0;  // of a number, or of a list's length; both ends are allowed
  double high = 0;
  std::vector<std::string> names{};  // choice: the choices; tagged: each part's `type`
  std::vector<Type> parts{};         // list: the item; tagged and either: the alternatives
  std::vector<Key> keys{};           // object
};

struct Key {
  std::string name;
  Type type;
  // The default, as JSON text. kRequired has none; kDerived is worked out from other keys, or left out.
  std::string fallback;
  std::string meaning;

  static constexpr const char* kRequired = "required";
  static constexpr const char* kDerived = "";

  bool has_default() const { return fallback != kRequired && fallback != kDerived; }
};

const Type& scene_type();

// What a value of this type is, in words: "a number from 0 to 1".
std::string describe(const Type& type);

}  // namespace ripplebake
