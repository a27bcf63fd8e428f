#include "bake/manifest.h"

#include "assets/baked.h"
#include "core/version.h"

namespace ripplebake {

nlohmann::ordered_json make_manifest(const Job& job, const Outcome& outcome) {
  using Json = nlohmann::ordered_json;
  const Scene& scene = job.scene;
  const Measured& measured = outcome.measured;
  const nlohmann::json& resolved = *scene.resolved;
  Json manifest = {{"version", 1},
                   {"tool", kToolVersion},
                   {"backend", outcome.backend},
                   {"frames", job.clip.frames},
                   {"fps", resolved["time"]["fps"]},
                   {"loop", scene.time.loops},
                   {"world", {{"origin", resolved["domain"]["origin"]}, {"size", resolved["domain"]["size"]}}}};
  if (measured.seam) manifest["seam"] = *measured.seam;
  if (scene.has_waves()) manifest["steepest_slope"] = measured.steepest;
  if (const Boat* boat = scene.followed_boat()) {
    const Vec2 pivot = boat->path.at(0) - scene.texels.origin;
    manifest["pivot"] = {pivot.x / scene.texels.size.x, pivot.y / scene.texels.size.y};
  }
  if (const std::optional<Convergence>& flow = job.convergence) {
    manifest["flow"] = {{"converged", true},
                        {"time_averaged", flow->is_averaged},
                        {"steps", flow->steps},
                        {"cell_size", flow->cell_size},
                        {"discharge", flow->discharge},
                        {"discharge_error", flow->discharge_error},
                        {"speed_change", flow->speed_change}};
  }
  if (!scene.probes.empty()) manifest["probes"] = job.probes_file();
  if (scene.output.events) manifest["events"] = job.events_file();
  manifest["maps"] = Json::object();
  for (const Texture& texture : job.textures.textures)
    manifest["maps"][texture.name] = manifest_entry(job.textures, texture, job.files_of(texture), outcome.ranges);
  for (const auto& [name, share] : outcome.clipped) manifest["maps"][name]["clipped"] = share;
  if (!outcome.segments.is_null()) manifest["segments"] = outcome.segments;
  manifest["scene"] = resolved;
  return manifest;
}

}  // namespace ripplebake
