#include "bake/job.h"

#include "assets/sheets.h"
#include "bake/estimate.h"
#include "bake/segments.h"
#include "bake/single_image.h"
#include "core/error.h"
#include "flow/drape.h"
#include "shore/distance.h"
#include "waves/dispersion.h"

namespace ripplebake {
namespace {

// The maps' needs on the grid as it now stands, and their textures. Throws InputError if the machine or the target
// cannot meet them.
void size_maps(Job& job) {
  const Scene& scene = job.scene;
  std::vector<MapTraits> traits;
  job.wave_maps.clear();
  job.waves.lead_frames = 0;
  for (const std::string& name : scene.output.wave_maps) {
    const MapKind& kind = map_kind(name);
    const MapNeeds needs = job.wave_maps.emplace_back(PlannedMap{&kind, kind.needs(scene, job.waves.grid)}).needs;
    job.waves.lead_frames = std::max(job.waves.lead_frames, needs.lead_frames + job.exposure_reach);
    traits.push_back({name, kind.unit, needs.channels, true, kind.is_signed, kind.decode, kind.reach});
  }
  for (const ShoreMapKind* kind : job.shore_maps) traits.push_back(traits_of(*kind, scene, job.shore));
  job.textures = plan_textures(scene, std::move(traits));
  arrange_sheets(job.textures, scene, job.clip.frames);

  const std::vector<Texture>& textures = job.textures.textures;
  for (int i = 0; i < std::ssize(job.wave_maps); ++i) {
    PlannedMap& map = job.wave_maps[i];
    const auto holds_it = [&](const Texture& texture) { return texture.holds(i); };
    const Texture& first = *std::find_if(textures.begin(), textures.end(), holds_it);
    const bool is_unchanged = job.clip.shutter == 0 && std::count_if(textures.begin(), textures.end(), holds_it) == 1 &&
                              job.textures.is_as_made(first, {scene.texels.width, scene.texels.height});
    map.is_as_made = is_unchanged && first.is_sequence();
    map.is_half = is_unchanged && first.storage == Storage::half;
    map.frame_bytes =
        std::size_t{map.is_half ? 2U : 4U} * map.needs.channels * frame_pitch(scene) * scene.texels.height;
  }
  require_memory(memory_use(job).with_frames(1), scene.origins.place("/domain/resolution"));
}

// Foam and motion follow the waves from one instant to the next, and a shutter averages over several. So those must be
// close enough together, whatever the frame rate.
void choose_instants(Job& job) {
  constexpr double kMostInstants = 32;
  Timing& time = job.scene.time;
  const Output& output = job.scene.output;
  const bool follows_waves = output.bakes("foam") || output.bakes("motion");
  if (output.wave_maps.empty() || (!follows_waves && time.shutter == 0)) return;
  const Excitation all(job.scene, true, job.waves.standing);
  if (all.is_still()) return;
  const auto turn_in_a_frame = [&](double k) { return angular_frequency(job.scene.water, k) / time.fps; };
  double instants = follows_waves ? std::min(turn_in_a_frame(all.typical_wavenumber()) / 0.5, 8.0) : 1;
  if (time.shutter > 0) instants = std::max({instants, 3 / time.shutter, turn_in_a_frame(all.band_edge()) / 1.5});
  const int count = job.waves.instants_per_frame =
      static_cast<int>(std::clamp(std::ceil(instants), 1.0, kMostInstants));
  job.exposure_reach = std::min(static_cast<int>(time.shutter * count / 2), (count - 1) / 2);
  time.fps *= count;
  time.frames *= count;
}

void plan_on_shore(Job& job) {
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
    choose_instants(job);
  }
  size_maps(job);
  if (job.scene.has_waves()) plan_waves(job.waves, job.scene, job.shore, job.wet);
}

}  // namespace

FrameView PlannedMap::view_of(const std::byte* samples, const Scene& scene) const {
  return {samples, scene.texels.width, scene.texels.height, needs.channels, frame_pitch(scene), is_half};
}

std::vector<std::string> Job::files_of(const Texture& texture) const {
  std::vector<std::string> all(texture.is_sequence() ? clip.frames : 1);
  for (int frame = 0; frame < std::ssize(all); ++frame) all[frame] = texture.file(scene.name, frame);
  return all;
}

std::vector<std::string> Job::files() const {
  std::vector<std::string> all = segment_files(scene, textures);
  all.emplace_back(kManifestFile);
  if (!scene.probes.empty()) all.push_back(probes_file());
  if (scene.output.events) all.push_back(events_file());
  for (const Texture& texture : textures.textures) {
    for (std::string& file : files_of(texture)) all.push_back(std::move(file));
  }
  return all;
}

int frame_pitch(const Scene& scene) { return round_up(scene.texels.width, kBorderColumns); }

Job prepare_job(Scene scene) {
  Job job;
  job.scene = std::move(scene);
  job.clip = job.scene.time;
  for (const std::string& name : job.scene.output.shore_maps) job.shore_maps.push_back(&shore_map_kind(name));
  // First without the margins, which depend on the land, so that a hopeless size is refused before any is read.
  job.waves.grid.picture = job.scene.texels;
  size_maps(job);

  job.shore = find_shore(job.scene);
  if (job.scene.flow) {
    drape_rivers(job.scene, job.shore);
    job.riverbed = find_riverbed(job.scene, job.shore);
  } else {
    plan_on_shore(job);
  }
  return job;
}

void solve_flow(Job& job, Device& device) {
  if (!job.riverbed) return;
  SolvedRiver solved = solve_river(device, job.scene, *job.riverbed);
  job.riverbed.reset();
  job.convergence = solved.convergence;
  flood(job.shore, std::move(solved.stream), std::move(solved.line), job.scene);
  plan_on_shore(job);
}

}  // namespace ripplebake
