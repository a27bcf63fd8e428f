#include "bake/manifest.h"

#include <nlohmann/json.hpp>

#include "core/version.h"

namespace ripplebake {

std::string manifest_text(const Job& job, const std::string& backend, const std::vector<SampleRange>& wave_ranges,
                          const std::vector<MapSummary>& shore_summaries, const Measured& measured) {
  using Json = nlohmann::ordered_json;
  const Scene& scene = job.scene;
  const nlohmann::json& resolved = *scene.resolved;
  const auto entry = [&](Json files, const char* layout, int channels, const char* unit, const MapSummary& summary) {
    return Json{{"files", std::move(files)},
                {"resolution", {scene.texels.width, scene.texels.height}},
                {"layout", layout},
                {"channels", channels == 1 ? Json{"Y"} : Json{"R", "G", "B"}},
                {"unit", unit},
                {"decode", {{"scale", summary.decode.scale}, {"offset", summary.decode.offset}}},
                {"range", {summary.range.low, summary.range.high}}};
  };

  Json maps = Json::object();
  for (std::size_t i = 0; i < job.wave_maps.size(); ++i) {
    const MapKind& kind = *job.wave_maps[i].kind;
    Json files = Json::array();
    for (int frame = 0; frame < scene.time.frames; ++frame) files.push_back(job.file_of(job.wave_maps[i], frame));
    const auto decoded = [&](double stored) { return kind.decode_offset + kind.decode_scale * stored; };
    maps[kind.name] =
        entry(std::move(files), "sequence", job.wave_maps[i].needs.channels, kind.unit,
              {{kind.decode_scale, kind.decode_offset}, {decoded(wave_ranges[i].low), decoded(wave_ranges[i].high)}});
  }
  for (std::size_t i = 0; i < job.shore_maps.size(); ++i) {
    const ShoreMapKind& kind = *job.shore_maps[i];
    maps[kind.name] = entry(Json{job.file_of(kind)}, "single", kind.channels, kind.unit, shore_summaries[i]);
  }
  Json manifest = {{"version", 1},
                   {"tool", kToolVersion},
                   {"backend", backend},
                   {"frames", scene.time.frames},
                   {"fps", resolved["time"]["fps"]},
                   {"loop", scene.time.loops},
                   {"world", {{"origin", resolved["domain"]["origin"]}, {"size", resolved["domain"]["size"]}}}};
  if (measured.seam) manifest["seam"] = *measured.seam;
  if (scene.has_waves()) manifest["steepest_slope"] = measured.steepest;
  if (const Boat* boat = scene.followed_boat()) {
    const Vec2 pivot = boat->path.at(0) - scene.texels.origin;
    manifest["pivot"] = {pivot.x / scene.texels.size.x, pivot.y / scene.texels.size.y};
  }
  if (!scene.probes.empty()) manifest["probes"] = job.probes_file();
  if (scene.output.events) manifest["events"] = job.events_file();
  manifest["maps"] = std::move(maps);
  manifest["scene"] = resolved;
  return manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ripplebake
