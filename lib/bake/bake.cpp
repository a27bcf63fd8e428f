#include "bake/bake.h"

#include <fmt/core.h>

#include "assets/engine_files.h"
#include "bake/frame_pipeline.h"
#include "bake/manifest.h"
#include "bake/segments.h"
#include "bake/single_image.h"
#include "bake/tables.h"

namespace ripplebake {
namespace {

void write_text(OutputFolder& folder, const std::string& file, const std::string& text) {
  folder.write(file, std::as_bytes(std::span(text)));
}

// Each map is kept only while a texture that is still to be written holds it.
void write_single_images(const Job& job, OutputFolder& folder, Outcome& outcome) {
  const Textures& plan = job.textures;
  const bool has_segments = job.scene.flow && job.scene.flow->segments;
  std::vector<std::shared_ptr<std::byte>> samples(plan.maps.size());
  std::vector<FrameView> views(plan.maps.size());
  for (auto texture = plan.textures.begin(); texture != plan.textures.end(); ++texture) {
    if (texture->is_clip) continue;
    for (const TextureChannel& channel : texture->channels) {
      if (samples[channel.map]) continue;
      const SingleMap map = make_single_map(shore_map_kind(plan.maps[channel.map].name), job.scene, job.shore);
      samples[channel.map] = map.samples;
      views[channel.map] = map.view;
      outcome.ranges[channel.map] = map.range;
    }
    encode_single(plan, *texture, views, outcome.ranges, job.scene.output.compression,
                  [&](std::span<const std::byte> bytes) { folder.write(texture->file(job.scene.name), bytes); });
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

void write_clips(const Job& job, Device& device, OutputFolder& folder, const std::function<void(Progress)>& on_progress,
                 Outcome& outcome) {
  ClipWriter writer(job, folder);
  outcome.measured = run_frames(job, device, writer, on_progress);
  writer.finish();
  std::copy_n(writer.ranges().begin(), job.wave_maps.size(), outcome.ranges.begin());
  if (!job.scene.probes.empty()) write_text(folder, job.probes_file(), probes_table(job, outcome.measured.probes));
  if (job.scene.output.events) write_text(folder, job.events_file(), events_table(job));
  folder.remove_own([&](const std::string& file) { return is_stale_frame(job, file); });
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

}  // namespace

BakeResult bake(const Job& job, Device& device, OutputFolder& folder,
                const std::function<void(Progress)>& on_progress) {
  folder.open();
  // A manifest describes whole files that exist, so an earlier one goes before any of its files is touched.
  folder.remove_own([](const std::string& file) { return file == kManifestFile; });

  Outcome outcome{device.backend(), std::vector<Range>(job.textures.maps.size())};
  BakeResult result;
  write_single_images(job, folder, outcome);
  if (job.scene.has_waves()) {
    write_clips(job, device, folder, on_progress, outcome);
    result.warnings = warnings_of(job.scene, outcome.measured);
  }
  warn_of_clipping(job, outcome.ranges, result.warnings);

  const nlohmann::ordered_json manifest = make_manifest(job, outcome);
  write_engine_files(job, manifest, folder, result.warnings);
  result.files = folder.files_written();
  result.bytes = folder.bytes_written();
  write_text(folder, kManifestFile,
             manifest.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
  return result;
}

}  // namespace ripplebake
