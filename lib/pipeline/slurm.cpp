#include "pipeline/slurm.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/text.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string quoted_for_shell(const std::string& word) { return "'" + replaced(word, "'", R"('\'')") + "'"; }

// Each task sets its own words, and then all run them alike.
std::string array_script(const std::vector<Words>& tasks, const SlurmRequest& request) {
  std::string script =
      fmt::format("#!/bin/sh\n# Made by ripplebake.\ncd {} || exit 1\ncase \"$SLURM_ARRAY_TASK_ID\" in\n",
                  quoted_for_shell(fs::current_path().string()));
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    script += fmt::format("  {}) set --", i);
    for (const std::string& word : tasks[i]) script += " " + quoted_for_shell(word);
    script += " ;;\n";
  }
  return script + fmt::format(R"(esac
{} "$@"
status=$?
# Bad input would be as bad on another node.
if [ "$status" -ne 0 ] && [ "$status" -ne 2 ] && [ "${{SLURM_RESTART_COUNT:-0}}" -lt {} ]; then
  scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
)",
                              quoted_for_shell(program_path().string()), request.retries);
}

struct Submission {
  std::string job;
  int status;  // of the job, if it was waited for
};

Submission submit(const fs::path& script, std::size_t tasks, const SlurmRequest& request, const Words& own_options) {
  Words words{"sbatch",
              "--parsable",
              "--requeue",
              "--open-mode=append",
              "--job-name=ripplebake-" + script.stem().string(),
              fmt::format("--array=0-{}", tasks - 1),
              "--output=" + replaced(script.parent_path().string(), "%", "%%") + "/%A_%a.log"};
  if (request.threads) words.push_back(fmt::format("--cpus-per-task={}", *request.threads));
  for (const Words* more : {&request.sbatch_options, &own_options})
    words.insert(words.end(), more->begin(), more->end());
  words.push_back(script.string());
  const ProgramResult result = run_program(words);
  const std::string job = result.output.substr(0, result.output.find_first_not_of("0123456789"));
  if (job.empty()) throw Failure("{}: sbatch did not take it", script.string());
  return {job, result.status};
}

}  // namespace

Report submit_batch(const std::vector<BatchItem>& items, const fs::path& folder, const SlurmRequest& request,
                    bool is_dry_run) {
  std::vector<Words> bakes;
  std::vector<Words> merges;
  for (const BatchItem& item : items) {
    const std::string output = fs::absolute(folder / item.name).string();
    const int parts = std::min(request.parts, item.frames);
    for (int part = 0; part < parts; ++part) {
      Words& words = bakes.emplace_back(Words{"bake", "-o", output});
      if (parts > 1) words.push_back(fmt::format("--shard={}/{}", part, parts));
      words.insert(words.end(), request.bake_options.begin(), request.bake_options.end());
      for (const std::string& setting : item.settings) words.insert(words.end(), {"--set", setting});
      words.insert(words.end(), {"--", item.scene});
    }
    merges.push_back({"merge", output});
  }
  const std::array scripts{array_script(bakes, request), array_script(merges, request)};
  Report report = {{"ok", true}, {"scenes", items.size()}, {"tasks", bakes.size()}};
  if (is_dry_run) {
    report.update({{"dry_run", true}, {"scripts", scripts}});
    return report;
  }

  const std::array<std::string, 2> names{"bake.sh", "merge.sh"};
  OutputFolder own(fs::absolute(folder / ".slurm"));
  own.expect({names.begin(), names.end()});
  own.open();
  for (int i = 0; i < 2; ++i) own.write(names[i], std::as_bytes(std::span(scripts[i])));
  const Submission baking = submit(own.path() / names[0], bakes.size(), request, {});
  // However they end, so that one bad scene does not stop the rest, and its merge says what is missing.
  Words after{"--dependency=afterany:" + baking.job};
  if (request.waits) after.emplace_back("--wait");
  const Submission merging = submit(own.path() / names[1], merges.size(), request, after);
  report.update({{"ok", merging.status == 0},
                 {"bake_job", baking.job},
                 {"merge_job", merging.job},
                 {"logs", own.path().string()}});
  return report;
}

}  // namespace ripplebake
