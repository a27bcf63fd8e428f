#include "bake/job.h"

#include "bake/estimate.h"
#include "core/error.h"
#include "shore/distance.h"

namespace ripplebake {
namespace {

// The maps' needs on the grid as it now stands. Throws InputError if the machine cannot meet them.
void size_maps(Job& job) {
  const Scene& scene = job.scene;
  const std::size_t sample_bytes = scene.output.precision == Precision::single ? 4 : 2;
  job.wave_maps.clear();
  for (const std::string& name : scene.output.wave_maps) {
    const MapKind& kind = map_kind(name);
    const MapNeeds needs = kind.needs(scene, job.waves.grid);
    job.wave_maps.push_back({&kind, needs, sample_bytes * needs.channels * frame_pitch(scene) * scene.texels.height});
    job.waves.lead_frames = std::max(job.waves.lead_frames, needs.lead_frames);
  }
  require_memory(memory_use(job).with_frames(1), scene.origins.place("/domain/resolution"));
}

}  // namespace

std::string Job::file_of(const PlannedMap& map, int frame) const {
  return fmt::format("{0}/{1}_{0}_f{2:04}.exr", map.kind->name, scene.name, frame);
}

std::string Job::file_of(const ShoreMapKind& map) const {
  return fmt::format("{}_{}.{}", scene.name, map.name, scene.output.format == Format::exr ? "exr" : "png");
}

std::vector<std::string> Job::files() const {
  std::vector<std::string> all{kManifestFile};
  if (!scene.probes.empty()) all.push_back(probes_file());
  if (scene.output.events) all.push_back(events_file());
  for (const ShoreMapKind* map : shore_maps) all.push_back(file_of(*map));
  for (const PlannedMap& map : wave_maps) {
    for (int frame = 0; frame < scene.time.frames; ++frame) all.push_back(file_of(map, frame));
  }
  return all;
}

int frame_pitch(const Scene& scene) { return round_up(scene.texels.width, kBorderColumns); }

Job prepare_job(Scene scene) {
  Job job;
  job.scene = std::move(scene);
  for (const std::string& name : job.scene.output.shore_maps) job.shore_maps.push_back(&shore_map_kind(name));
  // First without the margins, which depend on the land, so that a hopeless size is refused before any is read.
  job.waves.grid.picture = job.scene.texels;
  size_maps(job);

  job.shore = find_shore(job.scene);
  for (const ShoreMapKind* map : job.shore_maps) {
    if (!map->needs_shoreline || has_shoreline(job.scene, job.shore)) continue;
    const Scene& given = job.scene;
    throw InputError("{}: there is no shore for \"{}\" to measure from, as it is all water{}. {}{}",
                     given.origins.place(given.terrain ? "/water/level" : "/boundaries"), map->name,
                     job.shore.notes_as_clauses(), given.terrain ? "Lower the level" : "Add land",
                     given.shore.border ? "" : ", or set shore.border to count the domain's edge");
  }
  if (!job.scene.boundaries.empty() && job.shore.water_share > 1 - 1e-4) {
    job.scene.warnings.push_back(job.scene.origins.place("/boundaries") + ": they leave almost no land in the domain");
  }
  if (job.scene.has_waves()) {
    job.wet = wave_texels(job.scene, job.shore);
    job.waves = size_waves(job.scene, job.shore, job.wet);
    size_maps(job);
    plan_waves(job.waves, job.scene, job.shore, job.wet);
  }
  return job;
}

}  // namespace ripplebake
