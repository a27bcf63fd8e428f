#include <filesystem>

#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/platform.h"
#include "scene/presets.h"

namespace ripplebake {

void run_presets(bool json) {
  Report list = Report::array();
  std::string table;
  for (const Preset& preset : presets()) {
    list.push_back({{"name", preset.name}, {"summary", preset.summary}});
    table += fmt::format("{:<14}{}\n", preset.name, preset.summary);
  }
  json ? print_report({{"presets", list}}) : print_result(table);
}

void run_init(const InitOptions& options) {
  const std::optional<Preset> preset = find_preset(options.preset);
  if (!preset)
    throw InputError("{}: no such preset; did you mean \"{}\"?", options.preset, nearest_preset(options.preset));
  const std::string path = options.output.value_or(preset->name + ".json");
  if (path == "-") return print_result(preset->text);

  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
    throw InputError("{}: already exists, and is left as it is; name another file with -o", path);
  }
  OutputFile file(path, OutputFile::Mode::create_new);
  try {
    file.write(std::as_bytes(std::span(preset->text)));
    file.close();
  } catch (const Failure&) {
    std::filesystem::remove(path, ignored);
    throw;
  }
  print_result(path + "\n");
}

}  // namespace ripplebake
