#include <fmt/ranges.h>

#include "assets/sheets.h"
#include "backend.h"
#include "bake/bake.h"
#include "console.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "progress_meter.h"
#include "threads.h"

namespace ripplebake {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<std::string> notes_of(const Job& job) {
  std::vector<std::string> notes = job.shore.notes;
  notes.insert(notes.end(), job.scene.notes.begin(), job.scene.notes.end());
  if (job.convergence) {
    notes.push_back(fmt::format("the river settled{} with {:.3g} m³/s, within {:.2g}% at every section",
                                job.convergence->is_averaged ? " in the mean" : "", job.convergence->discharge,
                                100 * job.convergence->discharge_error));
  }
  return notes;
}

Report describe(const Job& job, const Backend& backend, const std::filesystem::path& folder) {
  Report report = {{"ok", true},
                   {"name", job.scene.name},
                   {"output", folder.string()},
                   {"backend", backend.name()},
                   {"device", backend.description},
                   {"frames", job.clip.frames},
                   {"resolution", {job.scene.texels.width, job.scene.texels.height}},
                   {"maps", (*job.scene.resolved)["output"]["maps"]},
                   {"water_share", job.shore.water_share},
                   {"notes", notes_of(job)},
                   {"warnings", job.scene.warnings}};
  if (job.waves.is_still()) return report;
  const StepPlan& steps = job.waves.steps;
  report["solver"] = {{"cells", {job.waves.grid.cells().width, job.waves.grid.cells().height}},
                      {"recurrence", steps.recurrence == Recurrence::series ? "series" : "leapfrog"},
                      {"step_seconds", steps.step},
                      {"sweeps_per_step", steps.sweeps_per_step()},
                      {"steps", job.waves.step_count},
                      {"predicted_error", steps.predicted_error}};
  return report;
}

void announce(const Job& job, const Backend& backend) {
  const Scene& scene = job.scene;
  std::vector<std::string> work = scene.output.shore_maps;
  if (!job.wave_maps.empty()) {
    work.push_back(fmt::format("{} frame{} of {}", job.clip.frames, job.clip.frames == 1 ? "" : "s",
                               fmt::join(scene.output.wave_maps, ", ")));
  }
  print_message("", fmt::format("{}: {} at {} by {}, {:.3g}% water", scene.name, fmt::join(work, ", "),
                                scene.texels.width, scene.texels.height, 100 * job.shore.water_share));
  for (const std::string& note : notes_of(job)) print_message("", note);
  print_message("back end: ", fmt::format("{} ({}){}{}", backend.name(), backend.description,
                                          backend.reason.empty() ? "" : ": ", backend.reason));
}

void print_estimate(const Job& job, const Backend& backend, const Estimate& estimate, Report report, bool json) {
  const double seconds = backend.adapters ? estimate.gpu_seconds(backend.is_discrete()) : estimate.cpu_seconds();
  const double memory = estimate.memory.with_frames(estimate.frames_in_flight);
  const std::size_t files = job.files().size() - 1;  // but for the manifest
  if (json) {
    report["dry_run"] = true;
    report["files"] = files;
    report["estimate"] = {{"seconds", seconds},
                          {"memory_bytes", std::llround(memory)},
                          {"disk_bytes", std::llround(estimate.disk_bytes)},
                          {"disk_bytes_at_most", std::llround(estimate.disk_bytes_at_most)}};
    return print_report(report);
  }
  print_result(fmt::format("time    about {}\nmemory  about {}\ndisk    about {}, at most {}, in {} files under {}\n",
                           format_seconds(seconds), format_bytes(memory), format_bytes(estimate.disk_bytes),
                           format_bytes(estimate.disk_bytes_at_most), files, report["output"].get<std::string>()));
  if (job.waves.is_still()) return;
  const StepPlan& steps = job.waves.steps;
  print_result(fmt::format("solver  {} by {} cells, {} sweeps to a step of {:.3g} s, heights within about {:.1f}%\n",
                           job.waves.grid.cells().width, job.waves.grid.cells().height, steps.sweeps_per_step(),
                           steps.step, 100 * steps.predicted_error));
}

// The scene's own layout need not fit, since that may be why the user asks.
void print_layouts(Scene scene, const BakeOptions& options) {
  const Arrangement arrangement =
      scene.output.arrangement == Arrangement::sequence ? Arrangement::atlas : scene.output.arrangement;
  const int longest_side = std::exchange(scene.output.longest_side, limits::kImagePixelsPerSide);
  scene.output.arrangement = Arrangement::sequence;
  scene.output.grid.reset();
  Job job = prepare_job(std::move(scene));
  job.scene.output.arrangement = arrangement;
  job.scene.output.longest_side = longest_side;
  const std::vector<FittingLayout> layouts =
      fitting_layouts(job.textures, job.scene, job.clip.frames, static_cast<double>(*options.budget),
                      texture_formats().at(options.texture_format));
  if (layouts.empty()) throw InputError("--budget: no layout fits in {} bytes", *options.budget);
  Report report = {{"ok", true}, {"dry_run", true}, {"texture_format", options.texture_format}};
  std::string text;
  for (const FittingLayout& layout : layouts) {
    report["layouts"].push_back({{"frames", layout.frames},
                                 {"resolution", {layout.resolution.x, layout.resolution.y}},
                                 {"grid", {layout.grid.x, layout.grid.y}},
                                 {"sheet", {layout.sheet.x, layout.sheet.y}},
                                 {"bytes", std::llround(layout.bytes)}});
    text += fmt::format("{}, on sheets of {} by {}: {}\n", describe(layout), layout.sheet.x, layout.sheet.y,
                        format_bytes(layout.bytes));
  }
  if (options.json) return print_report(report);
  print_result(text);
}

void bake_scene(const BakeOptions& options) {
  const Clock::time_point started = Clock::now();
  if (options.output && options.output->empty()) throw InputError("-o: expected a folder, not empty text");
  std::vector<std::string> settings = options.settings;
  if (options.target) settings.push_back("output.target=" + *options.target);
  Scene scene = load_scene(options.scene, settings);
  if (options.budget) return print_layouts(std::move(scene), options);
  Job job = prepare_job(std::move(scene));
  const std::filesystem::path path = options.output.value_or("baked/" + job.scene.name);
  OutputFolder folder(path, job.files());
  const Estimate cost = estimate(job);
  const Backend backend = choose_backend(options, cost);

  for (const std::string& warning : job.scene.warnings) print_message("warning: ", warning);
  std::unique_ptr<Device> device = options.dry_run ? nullptr : backend.open();
  if (device && job.riverbed) {
    if (!options.quiet) print_message("", "solving the river");
    const std::size_t known = job.scene.warnings.size();
    solve_flow(job, *device);
    for (std::size_t i = known; i < job.scene.warnings.size(); ++i) print_message("warning: ", job.scene.warnings[i]);
  }
  if (!options.quiet) announce(job, backend);
  Report report = describe(job, backend, path);
  if (options.dry_run) return print_estimate(job, backend, cost, report, options.json);

  BakeResult result;
  {
    ProgressMeter meter(job.clip.frames);
    result = bake(job, *device, folder, [&](Progress progress) {
      if (!options.quiet) meter.show(progress);
    });
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - started).count();
  for (const std::string& warning : result.warnings) {
    print_message("warning: ", warning);
    report["warnings"].push_back(warning);
  }
  const std::string manifest = (path / kManifestFile).string();
  if (!options.quiet) {
    print_message("", fmt::format("wrote {} files, {}, in {}", result.files,
                                  format_bytes(static_cast<double>(result.bytes)), format_seconds(seconds)));
  }
  if (options.json) {
    report.update({{"manifest", manifest}, {"files", result.files}, {"bytes", result.bytes}, {"seconds", seconds}});
    print_report(report);
  } else if (!options.quiet) {
    print_result(manifest + "\n");
  }
}

}  // namespace

void run_bake(const BakeOptions& options) {
  with_threads(options.threads, [&] { bake_scene(options); });
}

}  // namespace ripplebake
