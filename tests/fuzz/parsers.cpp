// For libFuzzer. An input's first letter picks a parser, and the rest is its file. Only InputError may come of it.
#include <unistd.h>

#include <fstream>

#include "assets/baked.h"
#include "core/error.h"
#include "image/read_raw.h"
#include "scene/csv_table.h"
#include "scene/obj_polyline.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace ripplebake;
  if (size == 0) return 0;
  // scripts/fuzz runs it in a scratch folder.
  static const std::filesystem::path kFolder = fmt::format("inputs-{}", getpid());
  const std::filesystem::path file = kFolder / kManifestFile;
  std::filesystem::create_directory(kFolder);
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes) + 1, static_cast<std::streamsize>(size - 1));
  try {
    if (bytes[0] == 's') load_scene(file.string());
    std::vector<std::string> notes;
    if (bytes[0] == 'c') read_csv(file, {{"x", -1e9, 1e9}, {"y", -1e9, 1e9}, {"time", 0, 1e9, 0}}, notes);
    if (bytes[0] == 'o') read_obj_polyline(file);
    if (bytes[0] == 'm') read_baked(read_manifest(kFolder), "manifest");
    if (bytes[0] == 'r')
      read_raw(file, size % 3 == 0 ? std::optional(Cell{bytes[size / 2] + 1, 2}) : std::nullopt, std::nullopt);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
