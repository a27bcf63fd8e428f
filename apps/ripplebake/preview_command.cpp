#include "bake/output_folder.h"
#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/threads.h"
#include "preview/preview.h"

namespace ripplebake {

void run_preview(const PreviewOptions& options) {
  with_threads(options.threads, [&] {
    const BakeReader reader(options.folder);
    const std::vector<std::string> files = preview_files(reader.baked());
    OutputFolder folder(options.output.value_or((std::filesystem::path(options.folder) / "preview").string()));
    folder.expect(files);
    folder.open();
    const std::vector<std::string> warnings = make_preview(
        reader, [&](const std::string& file, std::span<const std::byte> bytes) { folder.write(file, bytes); });
    for (const std::string& warning : warnings) print_message("warning: ", warning);
    if (options.json) {
      print_report({{"ok", true}, {"output", folder.path().string()}, {"files", files}, {"warnings", warnings}});
    } else if (!options.quiet) {
      print_result((folder.path() / files[0]).string() + "\n");
    }
  });
}

}  // namespace ripplebake
