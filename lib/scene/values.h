// Validated JSON values as the types of scene.h.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scene/scene.h"

namespace ripplebake {

template <class T>
std::optional<T> optional_at(const nlohmann::json& object, const char* key) {
  return object.contains(key) ? std::optional<T>(object[key].get<T>()) : std::nullopt;
}

inline Vec2 to_vec2(const nlohmann::json& pair) { return {pair[0], pair[1]}; }

inline std::vector<Vec2> to_points(const nlohmann::json& list) {
  std::vector<Vec2> points(list.size());
  std::transform(list.begin(), list.end(), points.begin(), to_vec2);
  return points;
}

// A range means the same in either order.
inline Range to_range(const nlohmann::json& value) {
  const Vec2 ends = value.is_array() ? to_vec2(value) : Vec2{value, value};
  return {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
}

inline DropShape to_shape(const nlohmann::json& name) {
  return name == "gaussian" ? DropShape::gaussian : DropShape::crater;
}

inline Side to_side(const nlohmann::json& name) {
  return name == "west" ? Side::west : name == "east" ? Side::east : name == "south" ? Side::south : Side::north;
}

inline Channel to_channel(const std::string& name) {
  static const std::map<std::string, Channel> kChannels = {
      {"auto", Channel::automatic}, {"brightness", Channel::brightness},
      {"alpha", Channel::alpha},    {"a", Channel::alpha},
      {"red", Channel::red},        {"r", Channel::red},
      {"green", Channel::green},    {"g", Channel::green},
      {"blue", Channel::blue},      {"b", Channel::blue}};
  return kChannels.at(name);
}

inline MeshPlacement to_placement(const nlohmann::json& keys) {
  MeshPlacement placement{std::nullopt, optional_at<double>(keys, "units"), {}, keys.value("angle", 0.0)};
  if (keys.contains("up")) placement.up = keys["up"] == "y" ? UpAxis::y : UpAxis::z;
  if (keys.contains("position")) placement.position = to_vec2(keys["position"]);
  return placement;
}

}  // namespace ripplebake
