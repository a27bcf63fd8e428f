// The one description of a scene's keys. Validation, defaults, the JSON Schema and docs/scene.md come from it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace ripplebake {

// Type and Key hold each other. As a template, Type is complete only once Key is too.
template <class KeyType>
struct TypeOver {
  enum class Kind { number, integer, boolean, text, path, choice, list, object, tagged, either };

  Kind kind = Kind::text;
  double low = 0;  // of a number, or of a list's length; both ends are allowed
  double high = 0;
  std::vector<std::string> names{};  // choice: the choices; tagged: each part's `type`
  std::vector<TypeOver> parts{};     // list: the item; tagged and either: the alternatives
  bool is_by_map = false;            // object: it has a key for each map
  std::vector<KeyType> keys{};       // object
};

struct Key {
  std::string name;
  TypeOver<Key> type;
  // The default, as JSON text. kRequired has none; kDerived is worked out from other keys, or left out.
  std::string fallback;
  std::string meaning;

  static constexpr const char* kRequired = "required";
  static constexpr const char* kDerived = "";

  bool has_default() const { return fallback != kRequired && fallback != kDerived; }
};

using Type = TypeOver<Key>;

const Type& scene_type();

const std::vector<std::string>& map_names();
// The maps that need the wave solver. The others come from the shoreline alone.
const std::vector<std::string>& wave_map_names();

// What a value of this type is, in words: "a number from 0 to 1".
std::string describe(const Type& type);

}  // namespace ripplebake
