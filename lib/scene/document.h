// A scene's JSON before validation: its file, what that extends, and --set, as one tree.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "scene/origins.h"

namespace ripplebake {

struct Document {
  nlohmann::json root = nlohmann::json::object();
  Origins origins;
  std::string stem;                           // of the file, or the preset's name
  std::vector<std::filesystem::path> layers;  // the scene's file, and those that it extends
  std::vector<std::filesystem::path> inputs;  // that its keys name, once it is validated
  Problems problems;
};

Document read_document(const std::string& file_or_preset, const std::vector<std::string>& settings);

// A scene's file, or a table that it names. Throws InputError if it cannot be read or is too large.
std::string read_text(const std::filesystem::path& path);

// A path as a scene writes it, with either slash, from the folder of the file that names it.
std::filesystem::path resolve_path(std::string written, const Origin& origin);

}  // namespace ripplebake
