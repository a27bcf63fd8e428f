#include "support/workspace.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/error.h"

namespace ripplebake::test {

Workspace::Workspace() {
  std::string name = (fs::temp_directory_path() / "ripplebake-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw Failure("cannot make {}", name);
  root_ = name;
  folder_ = root_ / "work";
  fs::create_directory(folder_);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Workspace::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return (folder_ / name).string();
}

std::string Workspace::read(const std::string& name) const { return read_file(folder_ / name); }

std::vector<std::string> Workspace::files(const std::string& below) const {
  std::vector<std::string> found;
  if (!fs::exists(folder_ / below)) return found;
  for (const auto& entry : fs::recursive_directory_iterator(folder_ / below)) {
    if (!entry.is_directory()) found.push_back(entry.path().lexically_relative(folder_ / below).string());
  }
  std::sort(found.begin(), found.end());
  return found;
}

Run Workspace::shell(const std::string& command) const {
  const std::string line = fmt::format("cd '{}' && ({}) >../out 2>../err", folder_.string(), command);
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(root_ / "out"), read_file(root_ / "err")};
}

Run Workspace::run(const std::string& arguments, const std::string& before) const {
  return shell(fmt::format("{} '{}' {}", before, RIPPLEBAKE_PROGRAM, arguments));
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

Scene scene_of(const json& scene) {
  const Workspace workspace;
  return load_scene(workspace.write("scene.json", scene.dump()));
}

std::string refusal(const std::function<void()>& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace ripplebake::test
