#include "bake/run.h"

#include <fmt/ranges.h>

#include <chrono>

#include "bake/parts.h"
#include "core/error.h"
#include "core/text.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

std::optional<FrameSpan> part_of(const BakeRequest& request, const Scene& scene) {
  if (!request.frames && !request.shard) return std::nullopt;
  const FrameSpan frames = request.frames.value_or(FrameSpan{0, scene.time.frames});
  if (frames.end > scene.time.frames)
    throw InputError("--frames {}-{}: the frames of {} are 0 to {}", frames.first, frames.end - 1, scene.name,
                     scene.time.frames - 1);
  const Shard shard = request.shard.value_or(Shard{});
  const auto start_of = [&](std::int64_t index) {
    return frames.first + static_cast<int>(frames.count() * index / shard.count);
  };
  return FrameSpan{start_of(shard.index), start_of(shard.index + 1)};
}

Report describe(const Job& job, const Backend& backend, const fs::path& folder) {
  Report report = {{"ok", true},
                   {"name", job.scene.name},
                   {"output", folder.string()},
                   {"backend", backend.name()},
                   {"device", backend.description},
                   {"frames", job.clip.frames},
                   {"resolution", {job.scene.texels.width, job.scene.texels.height}},
                   {"maps", (*job.scene.resolved)["output"]["maps"]},
                   {"water_share", job.shore.water_share},
                   {"notes", job.notes()},
                   {"warnings", job.scene.warnings}};
  if (job.waves.is_still()) return report;
  const StepPlan& steps = job.waves.solver().steps;
  report["solver"] = {{"cells", {job.waves.solver().grid.cells().width, job.waves.solver().grid.cells().height}},
                      {"recurrence", steps.recurrence == Recurrence::series ? "series" : "leapfrog"},
                      {"step_seconds", steps.step},
                      {"sweeps_per_step", steps.sweeps_per_step()},
                      {"steps", job.waves.solver().step_count},
                      {"predicted_error", steps.predicted_error}};
  return report;
}

void announce(const Job& job, const Backend& backend, const BakeListener& listener) {
  const Scene& scene = job.scene;
  std::vector<std::string> work = scene.output.shore_maps;
  if (!job.wave_maps.empty())
    work.push_back(fmt::format("{} frame{} of {}", job.clip.frames, job.clip.frames == 1 ? "" : "s",
                               fmt::join(scene.output.wave_maps, ", ")));
  listener.on_note(fmt::format("{}: {} at {} by {}, {:.3g}% water", scene.name, fmt::join(work, ", "),
                               scene.texels.width, scene.texels.height, 100 * job.shore.water_share));
  for (const std::string& note : job.notes()) listener.on_note(note);
  listener.on_note(fmt::format("back end: {} ({}){}{}", backend.name(), backend.description,
                               backend.reason.empty() ? "" : ": ", backend.reason));
}

// Tells of each warning once, as soon as it is known.
class Warner {
 public:
  explicit Warner(const BakeListener& listener) : listener_(listener) {}

  void tell(const std::vector<std::string>& all_so_far) {
    for (; told_ < all_so_far.size(); ++told_) listener_.on_warning(all_so_far[told_]);
  }

 private:
  const BakeListener& listener_;
  std::size_t told_ = 0;
};

Report with_totals(Report report, const OutputFolder& folder, bool is_whole, Clock::time_point started) {
  if (is_whole) report["manifest"] = (folder.path() / kManifestFile).string();
  // The manifest is not counted.
  const bool has_written = folder.files_written() > 0;
  report.update(
      {{"output", folder.path().string()},
       {"up_to_date", !has_written},
       {"files", folder.files_written() - (is_whole && has_written ? 1 : 0)},
       {"bytes", folder.bytes_written() - (is_whole && has_written ? fs::file_size(folder.path() / kManifestFile) : 0)},
       {"seconds", std::chrono::duration<double>(Clock::now() - started).count()}});
  return report;
}

Report with_estimate(Report report, std::size_t files, const Backend& backend, const Estimate& cost) {
  report.update({{"dry_run", true},
                 {"files", files},
                 {"estimate",
                  {{"seconds", backend.seconds_for(cost)},
                   {"memory_bytes", std::llround(cost.memory.with_frames(cost.frames_in_flight))},
                   {"disk_bytes", std::llround(cost.disk_bytes)},
                   {"disk_bytes_at_most", std::llround(cost.disk_bytes_at_most)}}}});
  return report;
}

}  // namespace

Report bake_scene(Scene scene, const fs::path& path, const BakeRequest& request, Backends& backends,
                  const BakeListener& listener) {
  const Clock::time_point started = Clock::now();
  const std::optional<FrameSpan> part = part_of(request, scene);
  const SceneKeys scene_keys(scene);
  OutputFolder folder(path, request.reuse);
  Warner warner(listener);
  if (std::optional<Report> finished = request.is_dry_run ? std::nullopt : finished_report(scene_keys, folder)) {
    const std::string backend = (*finished)["backend"];
    if (backend == backends.wish().named().value_or(backend) || (!scene.has_waves() && !scene.flow)) {
      warner.tell((*finished)["warnings"]);
      return with_totals(std::move(*finished), folder, true, started);
    }
  }

  Job job = prepare_job(std::move(scene));
  const std::vector<std::string> files = part ? files_of_part(job, *part) : job.files();
  folder.expect(files);
  const Estimate cost = job.riverbed && job.scene.has_waves() ? estimate(with_guessed_river(job)) : estimate(job);
  const Backend backend = backends.choose(cost);
  warner.tell(job.scene.warnings);
  Report report = describe(job, backend, path);
  if (request.is_dry_run) {
    announce(job, backend, listener);
    return with_estimate(std::move(report), files.size() - 1, backend, cost);
  }
  if (part && part->count() == 0) return with_totals(std::move(report), folder, false, started);

  backends.use(backend, [&](Device& device) {
    if (job.riverbed && (!part || job.scene.has_waves())) {
      listener.on_note("solving the river");
      solve_flow(job, device, [&](double share) { listener.on_progress({share}); });
      warner.tell(job.scene.warnings);
      report = describe(job, backend, path);
    }
    announce(job, backend, listener);
    const JobKeys keys(scene_keys, job, backend.name());
    if (!part) return bake_whole(job, keys, device, folder, listener.on_progress, report);
    bake_part(job, keys, *part, device, folder, listener.on_progress);
    report["part"] = {part->first, part->end - 1};
  });
  warner.tell(report["warnings"]);
  return with_totals(std::move(report), folder, !part, started);
}

Report merge_folder(const fs::path& path, const BakeListener& listener) {
  const Clock::time_point started = Clock::now();
  OutputFolder folder(path, Reuse::by_content);
  if (std::error_code ignored;
      !fs::is_directory(path / kPartsFolder, ignored) || fs::is_empty(path / kPartsFolder, ignored)) {
    const std::optional<nlohmann::json> facts = folder.facts_of(kManifestFile);
    if (!facts || !facts->contains("files") || !folder.has_all((*facts)["files"]))
      throw InputError(
          "{}: there are no parts here, from `bake --frames` or `bake --shard`, and no whole bake. In a batch, merge "
          "each scene's own folder",
          path.string());
    return with_totals(Report::parse((*facts)["report"].get<std::string>()), folder, true, started);
  }
  folder.open();
  const std::vector<PartRecord> records = read_records(folder);
  if (records.empty()) throw InputError("{}: no part has finished here; bake them again", path.string());
  Scene scene = resolved_scene(records[0].scene, (path / record_file(records[0].frames)).string());
  const SceneKeys scene_keys(scene);
  if (records[0].key != scene_keys.whole()) {
    std::vector<std::string> names;
    for (const fs::path& input : input_files(scene)) names.push_back(input.string());
    names.emplace_back("the build of ripplebake");
    throw InputError("{}: {} is missing or has changed since the parts were baked; bake them again", path.string(),
                     list_choices(names));
  }
  Measured measured = join_records(records, scene_keys.whole(), scene, path);

  Job job = prepare_job(std::move(scene));
  folder.expect(job.files());
  // Only a river needs a device here, and then the parts' own kind.
  Backends backends({job.riverbed ? records[0].backend : "cpu"});
  const Backend backend = backends.choose(estimate(job));
  backends.use(backend, [&](Device& device) { solve_flow(job, device); });
  Report report = describe(job, backend, path);
  report["backend"] = records[0].backend;
  merge_parts(job, JobKeys(scene_keys, job, records[0].backend), std::move(measured), folder, report);
  Warner(listener).tell(report["warnings"]);
  return with_totals(std::move(report), folder, true, started);
}

}  // namespace ripplebake
