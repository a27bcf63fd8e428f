#include "bake/job.h"

#include "bake/estimate.h"
#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {

std::string Job::file_of(const PlannedMap& map, int frame) const {
  return fmt::format("{0}/{1}_{0}_f{2:04}.exr", map.kind->name, scene.name, frame);
}

std::vector<std::string> Job::files() const {
  std::vector<std::string> all{kManifestFile};
  for (const PlannedMap& map : maps) {
    for (int frame = 0; frame < scene.time.frames; ++frame) all.push_back(file_of(map, frame));
  }
  return all;
}

int frame_pitch(const Scene& scene) { return round_up(scene.texels.width, kBorderColumns); }

Job prepare_job(Scene scene) {
  const Excitation excitation(scene);
  const Refinement refinement = choose_refinement(scene, excitation);
  const Grid cells = scene.texels.refined(refinement.across, refinement.down);

  std::vector<PlannedMap> maps;
  const std::size_t sample_bytes = scene.output.precision == Precision::half ? 2 : 4;
  for (const std::string& name : scene.output.maps) {
    const MapKind& kind = map_kind(name);
    const MapNeeds needs = kind.needs(scene, cells);
    maps.push_back({&kind, needs, sample_bytes * needs.channels * frame_pitch(scene) * scene.texels.height});
  }

  const double needed = memory_use(scene, cells, maps).with_frames(1);
  if (const auto usable = static_cast<double>(usable_memory()); needed > usable) {
    throw InputError(
        "{}: this bake needs about {} of memory, past this machine's limit of {}; lower the resolution or bake fewer "
        "maps",
        scene.origins.place("/domain/resolution"), format_bytes(needed), format_bytes(usable));
  }

  Shore shore = find_shore(scene);
  WavePlan waves = plan_waves(scene, excitation, refinement);
  return {std::move(scene), std::move(shore), std::move(waves), std::move(maps)};
}

}  // namespace ripplebake
