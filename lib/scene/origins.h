// Which file each part of a scene came from, and the list of problems that names them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ripplebake {

struct Origin {
  std::string label;             // a path as the user wrote it, "preset pool", or "--set seed=2"
  std::filesystem::path folder;  // what paths in it are relative to
};

class Origins {
 public:
  // Everything at and below a JSON pointer now comes from `origin`.
  void assign(const std::string& pointer, const Origin& origin);
  const Origin& of(std::string pointer) const;
  // "scene.json: /water/depth", to begin a message with.
  std::string place(const std::string& pointer) const;

 private:
  std::map<std::string, Origin> by_pointer_{{"", {}}};
};

// Collects problems, so that one run reports them all.
class Problems {
 public:
  void add(const std::string& place, const std::string& cause);
  // Throws InputError if there are any.
  void throw_if_any() const;

 private:
  std::vector<std::string> lines_;
  std::size_t count_ = 0;
};

// `key` as a step of a JSON pointer, with its slash.
std::string pointer_step(const std::string& key);

}  // namespace ripplebake
