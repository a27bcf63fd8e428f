#include "bake/run.h"
#include "core/error.h"
#include "core/threads.h"
#include "ripplebake/ripplebake.h"

namespace ripplebake::api {

Result bake(const Options& options) noexcept {
  Result result;
  try {
    Backends backends({options.backend});
    BakeListener listener;
    listener.on_warning = [&](const std::string& warning) { result.warnings.push_back(warning); };
    listener.on_progress = [&](Progress progress) {
      if (options.on_progress && !options.on_progress(progress.share)) throw Failure("stopped by the caller");
    };
    with_threads(options.threads > 0 ? std::optional(options.threads) : std::nullopt, [&] {
      Scene scene = load_scene(options.scene, options.settings);
      const std::string path = options.output.empty() ? default_output(scene) : options.output;
      const Report report = bake_scene(std::move(scene), path, {.reuse = options.force ? Reuse::never : Reuse::by_time},
                                       backends, listener);
      result.manifest = report["manifest"];
      result.was_up_to_date = report["up_to_date"];
    });
  } catch (const std::exception& error) {
    result.status = status_of(error);
    result.error = message_of(error);
  }
  return result;
}

std::string version() { return RIPPLEBAKE_VERSION; }

}  // namespace ripplebake::api
