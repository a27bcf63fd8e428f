#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include "backend.h"
#include "bake/bake.h"
#include "console.h"
#include "core/error.h"
#include "core/text.h"
#include "progress_meter.h"

namespace ripplebake {
namespace {

using Clock = std::chrono::steady_clock;

Report describe(const Job& job, const Backend& backend, const std::filesystem::path& folder) {
  const StepPlan& steps = job.waves.steps;
  return {{"ok", true},
          {"name", job.scene.name},
          {"output", folder.string()},
          {"backend", backend.name()},
          {"device", backend.description},
          {"frames", job.scene.time.frames},
          {"resolution", {job.scene.texels.width, job.scene.texels.height}},
          {"maps", job.scene.output.maps},
          {"water_share", job.shore.water_share},
          {"solver",
           {{"cells", {job.waves.cells.width, job.waves.cells.height}},
            {"recurrence", steps.recurrence == Recurrence::series ? "series" : "leapfrog"},
            {"steps_per_frame", steps.steps_per_frame},
            {"sweeps_per_step", steps.sweeps_per_step()},
            {"predicted_error", steps.predicted_error}}},
          {"warnings", job.scene.warnings}};
}

void announce(const Job& job, const Backend& backend) {
  const Scene& scene = job.scene;
  std::string maps;
  for (const std::string& map : scene.output.maps) maps += (maps.empty() ? "" : ", ") + map;
  print_message("", fmt::format("{}: {} frame{} of {} at {} by {}, {:.3g}% water", scene.name, scene.time.frames,
                                scene.time.frames == 1 ? "" : "s", maps, scene.texels.width, scene.texels.height,
                                100 * job.shore.water_share));
  for (const std::string& note : job.shore.notes) print_message("mask: ", note);
  print_message("back end: ", fmt::format("{} ({}){}{}", backend.name(), backend.description,
                                          backend.reason.empty() ? "" : ": ", backend.reason));
}

void print_estimate(const Job& job, const Backend& backend, const Estimate& estimate, Report report, bool json) {
  const double seconds = backend.adapters ? estimate.gpu_seconds : estimate.cpu_seconds;
  const double memory = estimate.memory.with_frames(estimate.frames_in_flight);
  const std::size_t files = job.maps.size() * job.scene.time.frames;
  if (json) {
    report["dry_run"] = true;
    report["files"] = files;
    report["estimate"] = {{"seconds", seconds},
                          {"memory_bytes", std::llround(memory)},
                          {"disk_bytes", std::llround(estimate.disk_bytes)},
                          {"disk_bytes_at_most", std::llround(estimate.disk_bytes_at_most)}};
    return print_report(report);
  }
  const StepPlan& steps = job.waves.steps;
  print_result(fmt::format(
      "time    about {}\nmemory  about {}\ndisk    about {}, at most {}, in {} files under {}\n"
      "solver  {} by {} cells, {} sweeps a frame, heights within about {:.1f}%\n",
      format_seconds(seconds), format_bytes(memory), format_bytes(estimate.disk_bytes),
      format_bytes(estimate.disk_bytes_at_most), files, report["output"].get<std::string>(), job.waves.cells.width,
      job.waves.cells.height, steps.steps_per_frame * steps.sweeps_per_step(), 100 * steps.predicted_error));
}

void bake_scene(const BakeOptions& options) {
  const Clock::time_point started = Clock::now();
  if (options.output && options.output->empty()) throw InputError("-o: expected a folder, not empty text");
  const Job job = prepare_job(load_scene(options.scene, options.settings));
  const std::filesystem::path path = options.output.value_or("baked/" + job.scene.name);
  OutputFolder folder(path, job.files());
  const Estimate cost = estimate(job);
  const Backend backend = choose_backend(options, cost);

  for (const std::string& warning : job.scene.warnings) print_message("warning: ", warning);
  if (!options.quiet) announce(job, backend);
  Report report = describe(job, backend, path);
  if (options.dry_run) return print_estimate(job, backend, cost, report, options.json);

  BakeResult result;
  {
    const std::unique_ptr<Device> device = backend.open();
    ProgressMeter meter(job.scene.time.frames);
    result = bake(job, *device, folder, [&](Progress progress) {
      if (!options.quiet) meter.show(progress);
    });
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - started).count();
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
  const int threads = options.threads.value_or(tbb::info::default_concurrency());
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] { bake_scene(options); });
}

}  // namespace ripplebake
