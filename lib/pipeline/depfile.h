#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace ripplebake {

// Every file whose change may change the bake: the scene's own, those that it extends, and its inputs.
std::vector<std::filesystem::path> dependencies_of(const Scene& scene);

// A rule for Make or Ninja. Throws InputError for a path that neither can hold.
std::string depfile_rule(const std::filesystem::path& target, const std::vector<std::filesystem::path>& dependencies);

}  // namespace ripplebake
