#include "bake/job.h"
#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/text.h"

namespace ripplebake {

bool run_check(const CheckOptions& options) {
  bool all_valid = true;
  Report scenes = Report::array();
  for (const std::string& scene : options.scenes) {
    try {
      const Job job = prepare_job(load_scene(scene, options.settings));
      for (const std::string& warning : job.scene.warnings) print_message("warning: ", warning);
      scenes.push_back({{"scene", scene},
                        {"ok", true},
                        {"water_share", job.shore.water_share},
                        {"notes", job.notes()},
                        {"warnings", job.scene.warnings}});
      if (options.quiet) continue;
      for (const std::string& note : job.notes()) print_message("", note);
      if (!options.json) print_result(fmt::format("{}: ok, {:.3g}% water\n", scene, 100 * job.shore.water_share));
    } catch (const InputError& error) {
      all_valid = false;
      print_message("error: ", error.what());
      scenes.push_back({{"scene", scene}, {"ok", false}, {"errors", split_lines(error.what())}});
    }
  }
  if (options.json) print_report({{"ok", all_valid}, {"scenes", scenes}});
  return all_valid;
}

}  // namespace ripplebake
