#include "pipeline/depfile.h"

#include "bake/fingerprint.h"
#include "core/error.h"

namespace ripplebake {
namespace {

std::string escaped(const std::filesystem::path& path) {
  std::string text;
  for (const char letter : path.string()) {
    if (std::string_view("\n\r\t;|=\\").find(letter) != std::string_view::npos)
      throw InputError("--depfile: {}: Make and Ninja cannot read a path with \"{}\" in it", path.string(), letter);
    text += letter == '$' ? "$" : letter == ' ' || letter == '#' || letter == ':' ? "\\" : "";
    text += letter;
  }
  return text;
}

}  // namespace

std::vector<std::filesystem::path> dependencies_of(const Scene& scene) {
  std::vector<std::filesystem::path> files = scene.layers;
  for (std::filesystem::path& input : input_files(scene)) files.push_back(std::move(input));
  return files;
}

// Each also gets a rule with nothing in it, so that Make goes on when a scene no longer has that file.
std::string depfile_rule(const std::filesystem::path& target, const std::vector<std::filesystem::path>& dependencies) {
  std::string rule = escaped(target) + ":";
  std::string empty_rules;
  for (const std::filesystem::path& file : dependencies) {
    rule += " \\\n  " + escaped(file);
    empty_rules += escaped(file) + ":\n";
  }
  return rule + "\n" + empty_rules;
}

}  // namespace ripplebake
