// Defaults that follow the scene. docs/defaults.md gives each rule.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace ripplebake {

// A domain whose longer side is under this many metres is a pond, unless a swell or a wind makes it a piece of sea.
inline constexpr double kSmallDomain = 10;
inline constexpr double kPondDepth = 0.5;    // m
inline constexpr double kPondDamping = 0.5;  // 1/s

// Rounded to two significant digits, so that a chosen value is easy to read and to copy.
double two_digits(double value);

// The note that tells the user of a choice: "water.depth is 25 m by default: ...".
std::string default_note(const std::string& pointer, const std::string& value, const std::string& reason);

// The values that are chosen once the land is known, for keys that loading the scene left open.
class DefaultChoices {
 public:
  // `scene` must outlive it.
  explicit DefaultChoices(Scene& scene) : scene_(scene) {}

  bool is_open(const std::string& pointer) const;
  // With no reason it is the plain default, which is not noted.
  void choose(const std::string& pointer, double value, const std::string& unit, const std::string& reason);
  // Writes them all in the scene's resolved JSON.
  void apply();

 private:
  Scene& scene_;
  std::vector<std::pair<std::string, double>> values_;
};

// So that 20 and 20.0 give one manifest and one fingerprint.
void make_whole_numbers_integers(nlohmann::json& value);

}  // namespace ripplebake
