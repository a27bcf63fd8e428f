#include <thread>

#include "assets/sheets.h"
#include "bake_options.h"
#include "console.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/threads.h"
#include "pipeline/depfile.h"
#include "pipeline/named_file.h"
#include "progress_meter.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

void print_estimate(const Report& report) {
  const Report& cost = report["estimate"];
  print_result(fmt::format("time    about {}\nmemory  about {}\ndisk    about {}, at most {}, in {} files under {}\n",
                           format_seconds(cost["seconds"]), format_bytes(cost["memory_bytes"]),
                           format_bytes(cost["disk_bytes"]), format_bytes(cost["disk_bytes_at_most"]),
                           report["files"].dump(), report["output"].get<std::string>()));
  if (!report.contains("solver")) return;
  const Report& solver = report["solver"];
  print_result(fmt::format("solver  {} by {} cells, {} sweeps to a step of {:.3g} s, heights within about {:.1f}%\n",
                           solver["cells"][0].dump(), solver["cells"][1].dump(), solver["sweeps_per_step"].dump(),
                           solver["step_seconds"].get<double>(), 100 * solver["predicted_error"].get<double>()));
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
    text += fmt::format("{}, on sheets of {} by {}: {:.0f}% of the budget\n", describe(layout), layout.sheet.x,
                        layout.sheet.y, 100 * layout.bytes / static_cast<double>(*options.budget));
  }
  if (options.json) return print_report(report);
  print_result(text);
}

// Runs `work` with a listener that prints, and then prints its report.
template <class Work>
void show(const BakeOptions& options, const Work& work) {
  ProgressMeter meter;
  const auto say = [&](const char* prefix, const std::string& message) {
    meter.wipe();
    print_message(prefix, message);
  };
  BakeListener listener;
  listener.on_warning = [&](const std::string& warning) { say("warning: ", warning); };
  if (!options.quiet) {
    listener.on_note = [&](const std::string& note) { say("", note); };
    listener.on_progress = [&](Progress progress) { meter.show(progress); };
  }
  const Report report = work(listener);
  if (!options.dry_run) listener.on_note(outcome_of(report));
  if (options.json) return print_report(report);
  if (options.dry_run) return print_estimate(report);
  if (!options.quiet && report.contains("manifest")) print_result(report["manifest"].get<std::string>() + "\n");
}

void bake_loaded(Scene scene, const BakeOptions& options, Backends& backends) {
  const fs::path path = options.output.value_or(default_output(scene));
  std::optional<NamedFile> depfile;
  if (options.depfile) depfile.emplace(*options.depfile, "--depfile", fmt::format("{}:", kManifestFile));
  const std::string rule = depfile ? depfile_rule(path / kManifestFile, dependencies_of(scene)) : "";
  show(options, [&](const BakeListener& listener) {
    Report report = bake_scene(std::move(scene), path, request_of(options), backends, listener);
    if (!depfile) return report;
    depfile->write(rule);
    // Make would run this for ever, were the manifest left older than a scene that was saved unchanged.
    fs::last_write_time(path / kManifestFile, fs::file_time_type::clock::now());
    return report;
  });
}

std::string states_of(const std::vector<fs::path>& files) {
  std::string states;
  for (const fs::path& file : files) {
    std::error_code ignored;
    states += fmt::format("{} {}\n", fs::file_size(file, ignored),
                          fs::last_write_time(file, ignored).time_since_epoch().count());
  }
  return states;
}

// Until it is interrupted. A scene that does not load cannot say which files it lacks, so that is tried over and over.
[[noreturn]] void watch(const BakeOptions& options, Backends& backends) {
  constexpr std::chrono::milliseconds kGlance(100);
  std::string last_error;
  for (;; std::this_thread::sleep_for(kGlance)) {
    const fs::file_time_type loaded_at = fs::file_time_type::clock::now() - kGlance / 2;
    std::optional<std::vector<fs::path>> files;
    std::string states;
    try {
      Scene scene = load_scene(options.scene, settings_of(options));
      states = states_of(files.emplace(dependencies_of(scene)));
      // One that is being saved just now may be only half there.
      const auto is_fresh = [&](const fs::path& file) {
        std::error_code ignored;
        const fs::file_time_type time = fs::last_write_time(file, ignored);
        return time > loaded_at && time <= fs::file_time_type::clock::now();
      };
      if (std::any_of(files->begin(), files->end(), is_fresh)) continue;
      last_error.clear();
      bake_loaded(std::move(scene), options, backends);
    } catch (const std::exception& error) {
      if (std::exchange(last_error, message_of(error)) != message_of(error)) print_failure(last_error, options.json);
    }
    if (!files) continue;
    if (!options.quiet)
      print_message("", fmt::format("watching {} file{}; Ctrl-C stops", files->size(), files->size() == 1 ? "" : "s"));
    while (states_of(*files) == states) std::this_thread::sleep_for(kGlance);
  }
}

}  // namespace

void run_bake(const BakeOptions& options) {
  request_of(options);
  Backends backends({options.backend, options.device});
  with_threads(options.threads, [&] {
    if (options.watch) watch(options, backends);
    Scene scene = load_scene(options.scene, settings_of(options));
    if (options.budget) return print_layouts(std::move(scene), options);
    bake_loaded(std::move(scene), options, backends);
  });
}

void run_merge(const BakeOptions& options) {
  with_threads(options.threads, [&] {
    show(options, [&](const BakeListener& listener) { return merge_folder(*options.output, listener); });
  });
}

}  // namespace ripplebake
