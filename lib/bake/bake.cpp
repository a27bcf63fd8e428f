#include "bake/bake.h"

#include <fmt/core.h>

#include "assets/engine_files.h"
#include "bake/flat_maps.h"
#include "bake/frame_pipeline.h"
#include "bake/manifest.h"
#include "bake/parts.h"
#include "bake/segments.h"
#include "bake/single_image.h"
#include "bake/tables.h"

namespace ripplebake {
namespace {

void write_text(OutputFolder& folder, const std::string& file, const std::string& text) {
  folder.write(file, std::as_bytes(std::span(text)));
}

// Each map is kept only while a texture that is still to be written holds it.
void write_single_images(const Job& job, const JobKeys& keys, OutputFolder& folder, Outcome& outcome) {
  const Textures& plan = job.textures;
  const bool has_segments = job.scene.flow && job.scene.flow->segments;
  std::vector<std::shared_ptr<std::byte>> samples(plan.maps.size());
  std::vector<FrameView> views(plan.maps.size());
  for (auto texture = plan.textures.begin(); texture != plan.textures.end(); ++texture) {
    if (texture->is_clip) continue;
    const std::string file = texture->file(job.scene.name);
    const std::string key = keys.of_texture(*texture);
    const std::optional<nlohmann::json> known = folder.reuse(file, key);
    nlohmann::json facts;
    for (const TextureChannel& channel : texture->channels) {
      const std::string& name = plan.maps[channel.map].name;
      Range& range = outcome.ranges[channel.map];
      if (known) range = {known->at(name).at(0), known->at(name).at(1)};
      if (!samples[channel.map] && (!known || has_segments)) {
        const SingleMap map = make_single_map(shore_map_kind(name), job.scene, job.shore);
        samples[channel.map] = map.samples;
        views[channel.map] = map.view;
        range = map.range;
      }
      facts[name] = {range.low, range.high};
    }
    if (!known)
      encode_single(plan, *texture, views, outcome.ranges, job.scene.output.compression,
                    [&](std::span<const std::byte> bytes) { folder.write(file, bytes, key, facts); });
    for (const TextureChannel& channel : texture->channels) {
      const auto holds_it = [&](const Texture& later) { return later.holds(channel.map); };
      if (!has_segments && std::none_of(texture + 1, plan.textures.end(), holds_it)) samples[channel.map].reset();
    }
  }
  if (!has_segments) return;
  outcome.segments =
      write_segments(job.scene, *job.shore.stream, plan, views, outcome.ranges,
                     [&](const std::string& file, std::span<const std::byte> bytes) { folder.write(file, bytes); });
}

// A frame past the clip's end, which an importer would take for part of the sequence, or its import settings.
bool is_stale_frame(const Job& job, const std::string& file) {
  const std::size_t mark = file.rfind("_f");
  const int frame = mark == std::string::npos ? 0 : static_cast<int>(std::strtol(file.c_str() + mark + 2, nullptr, 10));
  return frame >= job.clip.frames &&
         std::any_of(job.textures.textures.begin(), job.textures.textures.end(), [&](const Texture& texture) {
           return texture.is_sequence() && file.starts_with(texture.file(job.scene.name, frame));
         });
}

void warn_of_clipping(const Job& job, const std::vector<Range>& ranges, std::vector<std::string>& warnings) {
  const Textures& plan = job.textures;
  for (int i = 0; i < std::ssize(plan.maps); ++i) {
    const MapTraits& map = plan.maps[i];
    if (!job.scene.output.reaches.contains(map.name)) continue;
    const std::string place = job.scene.origins.place("/output/range/" + map.name);
    const double largest = std::max(-ranges[i].low, ranges[i].high);
    const auto any = [&](const auto& holds) { return std::any_of(plan.textures.begin(), plan.textures.end(), holds); };
    if (!any([&](const Texture& texture) { return texture.holds(i) && plan.is_scaled(texture, map); })) {
      warnings.push_back(place + ": has no effect, as the map is stored as it is");
    } else if (largest > *map.reach &&
               any([&](const Texture& texture) { return texture.holds(i) && is_integer(texture.storage); })) {
      warnings.push_back(
          fmt::format("{}: the map reaches {:.4g}, and was clipped at {:g}", place, largest, *map.reach));
    }
  }
}

void write_engine_files(const Job& job, const nlohmann::ordered_json& manifest, OutputFolder& folder,
                        std::vector<std::string>& warnings) {
  if (job.scene.output.target == Target::generic) return;
  const auto read = [&](const std::string& file) { return folder.text_of(file); };
  std::vector<std::string> out_of_date;
  for (const EngineFile& file : engine_files(read_baked(manifest, kManifestFile), job.scene.output.target, read)) {
    if (folder.write_unless_changed(file.path, std::as_bytes(std::span(file.bytes)))) continue;
    const std::string kept = folder.text_of(file.path);
    if (std::any_of(file.essentials.begin(), file.essentials.end(),
                    [&](const std::string& text) { return kept.find(text) == std::string::npos; }))
      out_of_date.push_back(file.path);
  }
  if (out_of_date.empty()) return;
  warnings.push_back(fmt::format(
      "{}{}: changed since the last bake, so it was kept, but it may not suit this one; delete it to get a new one",
      (folder.path() / out_of_date[0]).string(),
      out_of_date.size() > 1 ? fmt::format(", and {} more", out_of_date.size() - 1) : ""));
}

// They hold an earlier bake's constants, which may no longer decode the images.
void warn_of_other_targets(const Job& job, const OutputFolder& folder, std::vector<std::string>& warnings) {
  for (const std::string& file : folder.left_over()) {
    const std::string kind = std::filesystem::path(file).extension().string();
    if (!file.starts_with(job.scene.name + "_") ||
        (kind != ".shader" && kind != ".gdshader" && kind != ".hlsl" && kind != ".py" && kind != ".js"))
      continue;
    warnings.push_back(
        fmt::format("{}: this is from a bake for another target, and may not suit these images; bake with that "
                    "--target again, or delete its files",
                    (folder.path() / file).string()));
    return;
  }
}

// A manifest describes whole files that exist, so an earlier one goes before any of its files is touched.
void remove_manifest(OutputFolder& folder) {
  folder.remove_own([](const std::string& file) { return file == kManifestFile; });
}

// The measures that `add_frames` returns need have no probes if their file is up to date.
void write_all(const Job& job, const JobKeys& keys, OutputFolder& folder, ClipWriter& writer,
               const std::function<Measured()>& add_frames, Report& report) {
  remove_manifest(folder);
  Outcome outcome{keys.backend(), std::vector<Range>(job.textures.maps.size())};
  std::vector<std::string> warnings = report["warnings"];
  write_single_images(job, keys, folder, outcome);
  if (job.scene.has_waves()) {
    outcome.measured = add_frames();
    writer.finish();
    outcome.clipped = writer.clipped_shares();
    std::copy_n(writer.ranges().begin(), job.wave_maps.size(), outcome.ranges.begin());
    if (!outcome.measured.probes.empty() && !folder.reuse(job.probes_file(), keys.of_measures())) {
      const std::string table = probes_table(job, outcome.measured.probes);
      folder.write(job.probes_file(), std::as_bytes(std::span(table)), keys.of_measures(), true);
    }
    if (job.scene.output.events) write_text(folder, job.events_file(), events_table(job));
    for (std::string& warning : warnings_of(job.scene, outcome.measured)) warnings.push_back(std::move(warning));
  }
  for (std::string& warning : flat_map_warnings(job, outcome)) warnings.push_back(std::move(warning));
  warn_of_clipping(job, outcome.ranges, warnings);
  const nlohmann::ordered_json manifest = make_manifest(job, outcome);
  write_engine_files(job, manifest, folder, warnings);
  warn_of_other_targets(job, folder, warnings);
  folder.remove_own(
      [&](const std::string& file) { return file.starts_with(kPartsFolder) || is_stale_frame(job, file); });
  std::error_code unless_it_holds_more;
  std::filesystem::remove(folder.path() / kPartsFolder, unless_it_holds_more);

  report["warnings"] = warnings;
  outcome.measured.probes.clear();
  constexpr auto kReplace = nlohmann::ordered_json::error_handler_t::replace;
  const std::string text = manifest.dump(2, ' ', false, kReplace) + "\n";
  folder.write(kManifestFile, std::as_bytes(std::span(text)), keys.scene().manifest(),
               {{"files", folder.inventory()},
                {"report", report.dump(-1, ' ', false, kReplace)},
                {"measured", {{keys.of_measures(), outcome.measured}}}});
}

}  // namespace

void bake_whole(const Job& job, const JobKeys& keys, Device& device, OutputFolder& folder,
                const ProgressListener& on_progress, Report& report) {
  folder.open();
  const nlohmann::json earlier =
      folder.facts_of(kManifestFile).value_or(nlohmann::json::object()).value("measured", nlohmann::json::object());
  ClipWriter writer(job, keys, folder, std::nullopt);
  const auto add_frames = [&]() -> Measured {
    const std::string key = keys.of_measures();
    if (!writer.needs_any() && earlier.contains(key) &&
        (job.scene.probes.empty() || folder.reuse(job.probes_file(), key)))
      return earlier[key];
    return run_frames(job, {0, job.clip.frames}, device, writer, on_progress);
  };
  write_all(job, keys, folder, writer, add_frames, report);
}

std::vector<std::string> files_of_part(const Job& job, FrameSpan frames) {
  std::vector<std::string> files{kManifestFile, record_file(frames)};
  for (const Texture& texture : job.textures.textures) {
    for (int frame = frames.first; texture.is_clip && !needs_whole_clip(job.textures, texture) && frame < frames.end;
         ++frame)
      files.push_back(texture.file(job.scene.name, frame));
  }
  return files;
}

void bake_part(const Job& job, const JobKeys& keys, FrameSpan frames, Device& device, OutputFolder& folder,
               const ProgressListener& on_progress) {
  folder.open(frames);
  remove_manifest(folder);
  PartRecord record{frames, keys.scene().whole(), keys.backend(), {}, *job.scene.loaded};
  ClipWriter writer(job, keys, folder, frames);
  if (!writer.needs_any() && folder.reuse(record_file(frames), record.key + record.backend)) return;
  if (job.scene.has_waves()) record.measured = run_frames(job, frames, device, writer, on_progress);
  write_record(folder, record);
}

void merge_parts(const Job& job, const JobKeys& keys, Measured measured, OutputFolder& folder, Report& report) {
  ClipWriter writer(job, keys, folder, std::nullopt);
  writer.check_parts();
  const auto add_frames = [&] {
    writer.add_parts();
    return measured;
  };
  write_all(job, keys, folder, writer, add_frames, report);
}

std::optional<Report> finished_report(const SceneKeys& keys, OutputFolder& folder) {
  const std::optional<nlohmann::json> facts = folder.reuse(kManifestFile, keys.manifest());
  if (!facts || !folder.has_all(facts->at("files"))) return std::nullopt;
  return Report::parse(facts->at("report").get<std::string>());
}

}  // namespace ripplebake
