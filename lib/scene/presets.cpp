#include "scene/presets.h"

#include "core/embedded.h"
#include "core/text.h"

namespace ripplebake {

EmbeddedFiles embedded_presets();

std::vector<Preset> presets() {
  constexpr std::size_t kCommentMark = std::string_view("// ").size();
  std::vector<Preset> all;
  for (const EmbeddedFile& file : embedded_presets()) {
    const std::string_view first_line = file.bytes.substr(0, file.bytes.find_first_of("\r\n"));
    all.push_back({std::string(file.stem), std::string(first_line.substr(kCommentMark)), file.bytes});
  }
  return all;
}

std::optional<Preset> find_preset(std::string_view name) {
  for (const Preset& preset : presets()) {
    if (preset.name == lower_case(name)) return preset;
  }
  return std::nullopt;
}

std::string nearest_preset(std::string_view name) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  return nearest_name(name, names);
}

}  // namespace ripplebake
