// The scenes of presets/, which the build puts into the program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ripplebake {

struct Preset {
  std::string name;
  std::string summary;  // its first line, a comment
  std::string_view text;
};

std::vector<Preset> presets();
// In any letter case.
std::optional<Preset> find_preset(std::string_view name);
std::string nearest_preset(std::string_view name);

}  // namespace ripplebake
