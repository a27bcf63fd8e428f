#include "bake_options.h"
#include "console.h"
#include "core/error.h"
#include "core/threads.h"
#include "pipeline/named_file.h"
#include "pipeline/slurm.h"

namespace ripplebake {
namespace {

void tell(const Report& report, const BakeOptions& options) {
  const std::string name = report["name"];
  for (const std::string warning : report.value("warnings", Report::array())) print_message("warning: ", warning);
  for (const std::string error : report.value("errors", Report::array())) print_message("error: ", error);
  if (!report["ok"]) return print_message("", name + ": failed");
  if (!options.quiet)
    print_message("", fmt::format("{}: {} ({})", name, outcome_of(report), report["backend"].get<std::string>()));
}

int bake_here(const BatchOptions& options, const std::vector<BatchItem>& items) {
  const BakeOptions& shared = options.bake;
  std::optional<NamedFile> json_file;
  std::optional<NamedFile> junit_file;
  if (options.report) json_file.emplace(*options.report, "--report", R"("failed":)");
  if (options.junit) junit_file.emplace(*options.junit, "--junit", kJunitMark);
  Backends backends({shared.backend, shared.device});
  const std::vector<Report> reports = bake_batch(items, *shared.output, request_of(shared), backends,
                                                 [&](const Report& report) { tell(report, shared); });

  const auto count = [&](int status) {
    return std::count_if(reports.begin(), reports.end(),
                         [&](const Report& each) { return each.value("status", 0) == status; });
  };
  const auto failed = count(kFailedStatus) + count(kBadInputStatus);
  const Report report = {{"ok", failed == 0}, {"failed", failed}, {"scenes", reports}};
  if (json_file) json_file->write(report_text(report));
  if (junit_file) junit_file->write(junit_report(reports));
  if (failed > 0 || !shared.quiet) print_message("", fmt::format("{} of {} scenes are done", count(0), reports.size()));
  if (shared.json) print_report(report);
  for (const Report& each : reports) {
    if (!shared.json && !shared.quiet && each.contains("manifest"))
      print_result(each["manifest"].get<std::string>() + "\n");
  }
  return count(kFailedStatus) > 0 ? kFailedStatus : failed > 0 ? kBadInputStatus : 0;
}

int submit(const BatchOptions& options, std::vector<BatchItem> items) {
  const BakeOptions& shared = options.bake;
  Report unloaded = Report::array();
  for (const BatchItem& item : items) {
    if (!item.error.empty()) tell(unloaded.emplace_back(failed_report(item, kBadInputStatus, item.error)), shared);
  }
  std::erase_if(items, [](const BatchItem& item) { return !item.error.empty(); });
  if (items.empty()) throw InputError("no scene is fit to submit");

  SlurmRequest request{options.parts, options.retries, options.wait, options.sbatch, {"--backend", shared.backend},
                       shared.threads};
  std::vector<std::string>& words = request.bake_options;
  if (shared.device) words.push_back(fmt::format("--device={}", *shared.device));
  if (shared.threads) words.push_back(fmt::format("--threads={}", *shared.threads));
  if (shared.force || shared.verify) words.emplace_back(shared.force ? "--force" : "--verify");
  Report report = submit_batch(items, *shared.output, request, shared.dry_run);
  const bool has_failed = !report["ok"];
  if (has_failed)
    print_message("error: ", "a scene failed on Slurm; the logs are in " + report["logs"].get<std::string>());
  report.update({{"ok", !has_failed && unloaded.empty()}, {"not_submitted", unloaded}});
  if (shared.json) {
    print_report(report);
  } else if (shared.dry_run) {
    for (const std::string script : report["scripts"]) print_result(script);
  } else if (!shared.quiet) {
    print_message("", fmt::format("job {} has {} tasks, and the job that merges them is:",
                                  report["bake_job"].get<std::string>(), report["tasks"].dump()));
    print_result(report["merge_job"].get<std::string>() + "\n");
  }
  return has_failed ? kFailedStatus : unloaded.empty() ? 0 : kBadInputStatus;
}

}  // namespace

int run_batch(const BatchOptions& options) {
  int status = 0;
  with_threads(options.slurm ? std::nullopt : options.bake.threads, [&] {
    std::vector<BatchItem> items = list_batch(options.scenes, settings_of(options.bake), options.sweeps);
    status = options.slurm ? submit(options, std::move(items)) : bake_here(options, items);
  });
  return status;
}

}  // namespace ripplebake
