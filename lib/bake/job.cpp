#include "bake/job.h"

#include "assets/sheets.h"
#include "bake/estimate.h"
#include "bake/segments.h"
#include "bake/single_image.h"
#include "core/error.h"
#include "core/limits.h"
#include "flow/drape.h"
#include "scene/defaults.h"
#include "shore/distance.h"
#include "waves/bed.h"
#include "waves/defaults.h"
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

void plan_waves_on(Job& job, int refinement) {
  job.waves = size_waves(job.scene, job.shore, job.wet, refinement);
  choose_instants(job);
  size_maps(job);
  plan_waves(job.waves, job.scene, job.shore, job.wet);
}

// A grid is usually refined only as far as is cheap. Where that would leave the heights this wrong, it is refined for
// as long as that helps, whatever it costs.
void plan_accurate_waves(Job& job) {
  constexpr double kMostError = 0.1;
  constexpr double kLeastGain = 1.15;
  constexpr int kMostRefinement = 12;
  const Scene unplanned = job.scene;
  const auto error = [&] { return job.waves.solver().steps.predicted_error; };
  const auto plan_again = [&](int refinement) {
    job.scene = unplanned;
    plan_waves_on(job, refinement);
  };
  plan_waves_on(job, 0);
  const int longer_side = std::max(job.scene.texels.width, job.scene.texels.height);
  const Refinement first = job.waves.grid.refinement;
  int best = 0;
  for (int tried = job.waves.coarse ? 1 : std::min(first.across, first.down) + 1;
       error() > kMostError && tried <= kMostRefinement && tried * longer_side <= limits::kTexelsPerSide;
       best = tried, tried += 1 + tried / 4) {
    const double before = error();
    plan_again(tried);
    if (error() * kLeastGain < before || error() <= kMostError) continue;
    plan_again(best);
    break;
  }
  if (error() <= kMostError || is_too_shallow_for_waves(job.scene)) return;
  job.scene.warnings.push_back(fmt::format(
      "{}: the oldest waves' crests may be out of place, by {:.0f}% of their height, and no finer grid would help; "
      "raise it, or shorten the clip",
      job.scene.origins.place("/water/damping"), 100 * error()));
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
  if (!job.scene.has_waves()) return size_maps(job);
  job.wet = wave_texels(job.scene, job.shore);
  plan_accurate_waves(job);
}

// The terrain's own units, and whether it is a level bed.
void adopt_terrain(Scene& scene, const Terrain& terrain) {
  if (const std::optional<double> level = terrain.level();
      level && !scene.flow && scene.water.level - *level > kLeastDepth) {
    scene.is_terrain_level = true;
    scene.water.depth = scene.water.level - *level;
  }
  DefaultChoices choices(scene);
  if (!choices.is_open("/terrain/scale")) return;
  const TerrainSource& read = terrain.source();
  const std::string reason = terrain.has_own_units() ? "the file gives elevations, so this makes them metres" : "";
  choices.choose("/terrain/scale", read.scale, "", reason);
  if (read.offset != scene.terrain->offset) choices.choose("/terrain/offset", read.offset, "m", "with the file's own");
  choices.apply();
}

// The depth of a typical drop of the water: the mean, weighted by itself.
double typical_depth(const Raster<float>& depths, const WaterMask& wet) {
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < wet.values.size(); ++i) {
    const double depth = std::max(depths.values[i], 0.0f) * wet.values[i];
    sum += depth;
    squares += square(depth);
  }
  return std::max<double>(squares / (sum + 1e-30), kLeastDepth);
}

// `river` is a guess at the river, if there is one.
void choose_defaults(Job& job, const Stream* river) {
  Scene& scene = job.scene;
  if (scene.sources.empty()) return;
  const WaterMask wet = river == nullptr
                            ? job.shore.wet_centres
                            : tabulate<std::uint8_t>(scene.texels.width, scene.texels.height,
                                                     [&](int x, int y) { return river->depth.at(x, y) > 0; });
  WaterOutline outline{wet, has_land(job.shore, wet)};
  if (river != nullptr) {
    outline.depth = typical_depth(river->depth, wet);
  } else if (scene.terrain) {
    outline.depth = typical_depth(depths_on(scene.texels, scene, job.shore), wet);
  }
  choose_wave_defaults(scene, outline);
  job.clip = scene.time;
}

void prepare_river(Job& job) {
  Scene& scene = job.scene;
  drape_rivers(scene, job.shore);
  job.riverbed = find_riverbed(scene, job.shore);
  const std::vector<River>& rivers = scene.flow->rivers;
  if (scene.terrain && !rivers.empty() && job.riverbed->standing.values.empty() &&
      std::none_of(rivers.begin(), rivers.end(), [](const River& river) { return river.follows_ground; })) {
    scene.warnings.push_back(scene.origins.place("/terrain") +
                             ": shows only in the preview, as flow.river gives its own levels");
  }
  if (!scene.has_mesh() && scene.sources.empty()) return;
  const Stream guess = guess_river(scene, *job.riverbed).stream;
  choose_defaults(job, &guess);
  if (!scene.has_mesh() || guess.surface.values.empty()) return;
  job.shore = find_shore(scene, job.shore, guess, false);
  job.riverbed = find_riverbed(scene, job.shore);
}

// Whether cutting the meshes anew has moved their outlines by enough to change the river.
bool has_moved(const Shore& before, const Shore& after, const Stream& river) {
  constexpr double kMovedShare = 0.002;  // of the river's texels
  double moved = 0;
  double wet = 0;
  for (std::size_t i = 0; i < river.depth.values.size(); ++i) {
    moved += before.wet_centres.values[i] != after.wet_centres.values[i] ? 1 : 0;
    wet += river.depth.values[i] > 0 ? 1 : 0;
  }
  return moved > kMovedShare * wet || before.line.size() != after.line.size();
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

std::vector<std::string> Job::notes() const {
  std::vector<std::string> all = shore.notes;
  all.insert(all.end(), scene.notes.begin(), scene.notes.end());
  if (convergence) {
    all.push_back(fmt::format("the river settled{} with {:.4g} m³/s, within {:.2g}% at every section",
                              convergence->is_averaged ? " in the mean" : "", convergence->discharge,
                              std::max(100 * convergence->discharge_error, 0.01)));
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
  if (job.shore.terrain) adopt_terrain(job.scene, *job.shore.terrain);
  if (job.scene.flow) {
    prepare_river(job);
  } else {
    choose_defaults(job, nullptr);
    plan_on_shore(job);
  }
  return job;
}

// A mesh is cut at the river's surface, which depends on the mesh. So it is cut at a guess, and then at the solved
// surface, and the river is solved once more if that has moved it.
void solve_flow(Job& job, Device& device, const std::function<void(double)>& on_progress) {
  if (!job.riverbed) return;
  SolvedRiver solved = solve_river(device, job.scene, *job.riverbed, on_progress);
  if (job.scene.has_mesh() && !solved.stream.surface.values.empty()) {
    Shore recut = find_shore(job.scene, job.shore, solved.stream, true);
    if (has_moved(job.shore, recut, solved.stream)) {
      job.shore = std::move(recut);
      solved = solve_river(device, job.scene, find_riverbed(job.scene, job.shore), on_progress);
    }
  }
  job.riverbed.reset();
  job.convergence = solved.convergence;
  flood(job.shore, std::move(solved.stream), std::move(solved.line), job.scene);
  plan_on_shore(job);
}

Job with_guessed_river(const Job& job) {
  Job guessed = job;
  SolvedRiver guess = guess_river(job.scene, *job.riverbed);
  if (guess.line.empty()) return guessed;
  flood(guessed.shore, std::move(guess.stream), std::move(guess.line), job.scene);
  // A source may well lie on what the guess leaves dry, so its place is not checked.
  guessed.wet = guessed.shore.wet_centres;
  plan_accurate_waves(guessed);
  return guessed;
}

}  // namespace ripplebake
