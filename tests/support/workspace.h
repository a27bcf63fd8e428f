// A scratch folder, and the built program run in it.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace ripplebake::test {

using nlohmann::json;
namespace fs = std::filesystem;

struct Run {
  int status;
  std::string out;
  std::string err;
};

class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  fs::path operator/(const std::string& name) const { return folder_ / name; }
  // Returns the full path.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  // Every file below a folder, hidden ones too, relative to it and sorted.
  std::vector<std::string> files(const std::string& below = "") const;

  // `arguments` and `before`, which comes ahead of the program's name, are shell text.
  Run run(const std::string& arguments, const std::string& before = "") const;
  Run shell(const std::string& command) const;

 private:
  fs::path root_;
  fs::path folder_;
};

std::string read_file(const fs::path& path);
bool has(const std::string& text, const std::string& part);

Scene scene_of(const json& scene);

// The message of the InputError that a call throws, or "".
std::string refusal(const std::function<void()>& call);

}  // namespace ripplebake::test
