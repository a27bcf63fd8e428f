#include "scene/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "scene/keys.h"

namespace ripplebake {
namespace {

using nlohmann::json;
using Kind = Type::Kind;

// A value's place in the tree. It becomes text only for a message, since a scene may hold a million values.
struct Place {
  const Place* parent = nullptr;
  const std::string* key = nullptr;
  std::size_t index = 0;

  std::string pointer() const {
    if (parent == nullptr) return "";
    return parent->pointer() + pointer_step(key != nullptr ? *key : std::to_string(index));
  }
};

std::string show(const json& value) {
  constexpr std::size_t kLongestShown = 60;
  if (value.is_object()) return "an object";
  if (value.is_array()) return fmt::format("a list of {}", value.size());
  const std::string text = value.dump(-1, ' ', false, json::error_handler_t::replace);
  return text.size() <= kLongestShown ? text : "a long text";
}

bool has_form(const Type& type, const json& value) {
  switch (type.kind) {
    case Kind::number:
    case Kind::integer:
      return value.is_number();
    case Kind::boolean:
      return value.is_boolean();
    case Kind::list:
      return value.is_array();
    case Kind::object:
    case Kind::tagged:
      return value.is_object();
    case Kind::either:
      return has_form(type.parts[0], value) || has_form(type.parts[1], value);
    default:
      return value.is_string();
  }
}

class Validator {
 public:
  explicit Validator(Document& document) : document_(document) {}

  void check(const Type& type, json& value, const Place& place) {
    if (!has_form(type, value)) return reject(type, value, place);
    switch (type.kind) {
      case Kind::number:
      case Kind::integer:
        return check_number(type, value, place);
      case Kind::path:
        return check_path(value, place);
      case Kind::choice:
        find_choice(type, value, place);
        return;
      case Kind::list:
        return check_list(type, value, place);
      case Kind::object:
        return check_object(type, value, place);
      case Kind::tagged:
        return check_tagged(type, value, place);
      case Kind::either:
        return check(type.parts[has_form(type.parts[0], value) ? 0 : 1], value, place);
      default:
        return;
    }
  }

 private:
  void report(const Place& place, const std::string& cause) {
    document_.problems.add(document_.origins.place(place.pointer()), cause);
  }

  void reject(const Type& type, const json& value, const Place& place, const std::string& advice = "") {
    report(place, fmt::format("expected {}, not {}{}", describe(type), show(value), advice));
  }

  void check_number(const Type& type, json& value, const Place& place) {
    const double number = value;
    if (number > type.high) return reject(type, value, place, ", which is past the limit");
    if (number < type.low || (type.kind == Kind::integer && number != std::floor(number)))
      return reject(type, value, place);
    if (type.kind == Kind::integer) value = static_cast<std::int64_t>(number);
  }

  void check_path(json& value, const Place& place) {
    const std::string& written = value.get_ref<const std::string&>();
    if (written.empty()) return report(place, "expected a path, not empty text");
    // Not made normal: a ".." after a symbolic link leads where the system says, not where the text does.
    value = std::filesystem::absolute(resolve_path(written, document_.origins.of(place.pointer()))).string();
    document_.inputs.emplace_back(value.get<std::string>());
  }

  // The index of the choice, or the number of choices.
  std::size_t find_choice(const Type& type, json& value, const Place& place) {
    const std::string name = lower_case(value.get_ref<const std::string&>());
    const std::size_t index = std::find(type.names.begin(), type.names.end(), name) - type.names.begin();
    if (index < type.names.size()) {
      value = name;
    } else {
      reject(type, value, place,
             type.names.size() > 1 ? fmt::format("; the nearest is \"{}\"", nearest_name(name, type.names)) : "");
    }
    return index;
  }

  void check_list(const Type& type, json& value, const Place& place) {
    const auto size = static_cast<double>(value.size());
    if (size > type.high && type.high > type.low)
      return report(place, fmt::format("there are {} of them, more than the limit of {}", size, type.high));
    if (size < type.low || size > type.high) return reject(type, value, place);
    for (std::size_t i = 0; i < value.size(); ++i) check(type.parts[0], value[i], {&place, nullptr, i});
  }

  void check_object(const Type& type, json& value, const Place& place) {
    for (const auto& item : value.items()) {
      const auto is_it = [&](const Key& key) { return key.name == item.key(); };
      if (std::any_of(type.keys.begin(), type.keys.end(), is_it)) continue;
      std::vector<std::string> names;
      names.reserve(type.keys.size());
      for (const Key& key : type.keys) names.push_back(key.name);
      report({&place, &item.key()}, fmt::format("unknown key; the nearest is \"{}\", among {}",
                                                nearest_name(item.key(), names), list_choices(names)));
    }
    for (const Key& key : type.keys) {
      if (!value.contains(key.name)) {
        if (key.fallback == Key::kRequired)
          report({&place, &key.name}, "missing; expected " + describe_required(key.type));
        if (!key.has_default()) continue;
        value[key.name] = json::parse(key.fallback);
      }
      check(key.type, value[key.name], {&place, &key.name});
    }
  }

  static std::string describe_required(const Type& type) {
    const auto needed =
        std::find_if(type.keys.begin(), type.keys.end(), [](const Key& key) { return key.fallback == Key::kRequired; });
    return needed == type.keys.end() ? describe(type) : fmt::format("an object with \"{}\"", needed->name);
  }

  void check_tagged(const Type& type, json& value, const Place& place) {
    static const std::string kTag = "type";
    const Type tags{.kind = Kind::choice, .names = type.names};
    const Place tag_place{&place, &kTag};
    if (!value.contains(kTag)) return report(tag_place, "missing; expected " + describe(tags));
    if (!value[kTag].is_string()) return reject(tags, value[kTag], tag_place);
    const std::size_t form = find_choice(tags, value[kTag], tag_place);
    if (form < type.parts.size()) check_object(type.parts[form], value, place);
  }

  Document& document_;
};

}  // namespace

json default_of(const std::string& section) {
  Document empty;
  validate(empty);
  return empty.root[section];
}

void validate(Document& document) { Validator(document).check(scene_type(), document.root, {}); }

}  // namespace ripplebake
