// The words in which keys.cpp and source_keys.cpp describe a scene.
#pragma once

#include "core/limits.h"
#include "scene/keys.h"

namespace ripplebake::key_types {

using Kind = Type::Kind;
inline constexpr const char* kRequired = Key::kRequired;
inline constexpr const char* kDerived = Key::kDerived;

inline Type number(double low, double high) { return {.kind = Kind::number, .low = low, .high = high}; }
inline Type integer(double low, double high) { return {.kind = Kind::integer, .low = low, .high = high}; }
inline Type boolean() { return {.kind = Kind::boolean}; }
inline Type text() { return {.kind = Kind::text}; }
inline Type path() { return {.kind = Kind::path}; }
inline Type choice(std::vector<std::string> names) { return {.kind = Kind::choice, .names = std::move(names)}; }
inline Type object(std::vector<Key> keys) { return {.kind = Kind::object, .keys = std::move(keys)}; }
inline Type either(Type first, Type second) {
  return {.kind = Kind::either, .parts = {std::move(first), std::move(second)}};
}
inline Type list(Type item, double fewest, double most = limits::kSources) {
  return {.kind = Kind::list, .low = fewest, .high = most, .parts = {std::move(item)}};
}
inline Type pair(Type item) { return list(std::move(item), 2, 2); }
inline Type one_or_pair(const Type& item) { return either(item, pair(item)); }

// An object whose key `type` says which keys it has, besides those that are `shared`.
inline Type tagged(const std::vector<std::pair<std::string, std::vector<Key>>>& forms,
                   const std::vector<Key>& shared = {}) {
  Type type{.kind = Kind::tagged};
  for (auto [name, keys] : forms) {
    keys.insert(keys.begin(), {"type", choice({name}), kRequired, ""});
    keys.insert(keys.end(), shared.begin(), shared.end());
    type.names.push_back(name);
    type.parts.push_back(object(std::move(keys)));
  }
  return type;
}

inline Type point() { return pair(number(-1e9, 1e9)); }
inline Type extent() { return number(1e-5, 1e9); }
inline Type seconds() { return number(0, 1e7); }
inline Type amplitude() { return number(-1e4, 1e4); }

inline Type elevation() { return number(-1e7, 1e7); }
inline Type degrees() { return number(-3600, 3600); }

// One item of `sources`.
Type source();
Type flow();
Type output();

}  // namespace ripplebake::key_types
