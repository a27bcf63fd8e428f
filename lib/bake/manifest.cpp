#include "bake/manifest.h"

#include <nlohmann/json.hpp>

#include "core/version.h"

namespace ripplebake {

std::string manifest_text(const Job& job, const std::string& backend, const std::vector<SampleRange>& ranges) {
  using Json = nlohmann::ordered_json;
  const Scene& scene = job.scene;
  const nlohmann::json& resolved = *scene.resolved;

  Json maps;
  for (std::size_t i = 0; i < job.maps.size(); ++i) {
    const MapKind& kind = *job.maps[i].kind;
    Json files = Json::array();
    for (int frame = 0; frame < scene.time.frames; ++frame) files.push_back(job.file_of(job.maps[i], frame));
    const auto decoded = [&](double stored) { return kind.decode_offset + kind.decode_scale * stored; };
    maps[kind.name] = {{"files", std::move(files)},
                       {"resolution", {scene.texels.width, scene.texels.height}},
                       {"layout", "sequence"},
                       {"channels", job.maps[i].needs.channels == 1 ? Json{"Y"} : Json{"R", "G", "B"}},
                       {"unit", kind.unit},
                       {"decode", {{"scale", kind.decode_scale}, {"offset", kind.decode_offset}}},
                       {"range", {decoded(ranges[i].low), decoded(ranges[i].high)}}};
  }
  const Json manifest = {{"version", 1},
                         {"tool", kToolVersion},
                         {"backend", backend},
                         {"frames", scene.time.frames},
                         {"fps", resolved["time"]["fps"]},
                         {"loop", false},
                         {"world", {{"origin", resolved["domain"]["origin"]}, {"size", resolved["domain"]["size"]}}},
                         {"maps", std::move(maps)},
                         {"scene", resolved}};
  return manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ripplebake
