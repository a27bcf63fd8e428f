#include "waves/wave_plan.h"

#include "core/error.h"
#include "core/limits.h"
#include "waves/ambient.h"
#include "waves/bed_plan.h"
#include "waves/coarsening.h"
#include "waves/dispersion.h"
#include "waves/drop_schedule.h"
#include "waves/lap_sum.h"

namespace ripplebake {
namespace {

// Starting from still water leaves an error that decays with the damping, and shows twice in the seam.
constexpr double kRunInLifetimes = 10.1;

// Seconds before the first frame.
double run_in(const Scene& scene, WavePlan& plan) {
  const double clip = scene.time.length();
  double seconds = kRunInLifetimes / scene.water.damping;
  plan.is_sure_to_settle = seconds <= limits::kRunInClips * clip;
  if (!plan.is_sure_to_settle && !scene.has_open_side()) {
    throw InputError(
        "{}: at {:g} per second this loop would take {} to settle, past the limit of 1,000 clip lengths; raise it to "
        "at "
        "least {:.2g}, and best to {:.2g} or more",
        scene.origins.place("/water/damping"), scene.water.damping,
        std::isfinite(seconds) ? fmt::format("{:.3g} s", seconds) : "for ever",
        1.05 * kRunInLifetimes / limits::kRunInClips / clip, kRunInLifetimes / 10 / clip);
  }
  const double k = plan.excitation.typical_wavenumber();
  if (scene.has_open_side()) plan.onset = std::min(14 * 2 * kPi / angular_frequency(scene.water, k), 0.08 * seconds);
  if (!plan.is_sure_to_settle) return plan.onset + clip;
  // Between events the water may be far calmer than where a part of a loop would begin.
  bool has_lulls = has_source<Drop, DropList, Boat, Body>(scene.sources) && scene.followed_boat() == nullptr;
  for_each_source<Rain>(scene.sources, [&](const Rain& rain, std::size_t /*source*/) {
    const double drops_per_lifetime = rain.rate.low * scene.texels.size.x * scene.texels.size.y / scene.water.damping;
    has_lulls = has_lulls || rain.end - rain.start < 0.99 * clip || drops_per_lifetime < 10;
  });
  if (has_lulls) seconds = clip * std::ceil(-std::log(0.8 * kSeamTolerance) / scene.water.damping / clip);
  return seconds + plan.onset;
}

// The picture moves by whole cells, so in a loop the boat must too.
void fit_course_to_cells(Scene& scene, const Grid& cells) {
  Boat& boat = std::get<Boat>(scene.sources[0]);
  const Vec2 start = boat.path.at(0);
  const Vec2 run = boat.path.at(boat.speed * scene.time.length()) - start;
  const Vec2 whole{std::round(run.x / cells.dx()) * cells.dx(), std::round(run.y / cells.dy()) * cells.dy()};
  if (length(whole) == 0)
    throw InputError("{}: it moves under half a texel in a loop; raise it", scene.origins.place("/sources/0/speed"));
  boat.path = Path({start, start + whole}, false);
  boat.speed = length(whole) / scene.time.length();
}

}  // namespace

WavePlan size_waves(Scene& scene, const Shore& shore, const WaterMask& wet, int least_refinement) {
  if (scene.has_uneven_bed()) {
    if (scene.water.model == WaveModel::classic) {
      throw InputError("{}: the classic model has one speed, so it cannot feel the terrain; use \"dispersive\"",
                       scene.origins.place("/water/model"));
    }
    const Raster<float> depths = depths_on(scene.texels, scene, shore);
    float deepest = kLeastDepth;
    for (std::size_t i = 0; i < depths.values.size(); ++i)
      deepest = std::max(deepest, depths.values[i] * wet.values[i]);
    scene.water.depth = deepest;
  }
  WavePlan plan;
  plan.carries_ambient = scene.has_uneven_bed() || has_land(shore, wet) || scene.has_wall();
  plan.standing = find_standing_pressures(scene, shore);
  plan.stream = shore.stream;
  plan.excitation = Excitation(scene, plan.carries_ambient, plan.standing);
  const double sponge = plan.is_still() ? 0 : sponge_width(plan.excitation);
  if (const std::shared_ptr<CoarseWater> coarse =
          least_refinement > 0 ? nullptr : coarsen(scene, shore, wet, plan.excitation)) {
    coarse->plan = plan;
    coarse->plan.grid = choose_grid(coarse->scene, {}, sponge, coarse->wet);
    // Only light comes from the water outside the picture.
    plan.grid = choose_grid(scene, {}, scene.output.bakes("caustics") ? sponge : 0, wet);
    plan.coarse = coarse;
    return plan;
  }
  plan.grid = choose_grid(scene, choose_refinement(scene, plan.excitation, least_refinement), sponge, wet);
  if (scene.has_uneven_bed() && !plan.is_still() && is_too_oblong(plan.grid.picture_cells())) {
    throw InputError("{}: these texels are too oblong for waves over terrain; give one number, which makes them square",
                     scene.origins.place("/domain/resolution"));
  }
  return plan;
}

const WavePlan& WavePlan::solver() const { return coarse ? coarse->plan : *this; }

void plan_waves(WavePlan& plan, Scene& scene, const Shore& shore, const WaterMask& wet) {
  check_ambient(scene, plan);
  if (CoarseWater* coarse = plan.coarse.get()) {
    plan.water = find_wet_texels(wet, plan.grid, has_land(shore, wet));
    coarse->scene.time = scene.time;
    coarse->plan.instants_per_frame = plan.instants_per_frame;
    coarse->plan.lead_frames = plan.lead_frames;
    plan_waves(coarse->plan, coarse->scene, coarse->shore, coarse->wet);
    scene.sources = coarse->scene.sources;
    return;
  }
  plan.water = find_wet_cells(shore, wet, plan.grid);
  if (plan.is_still()) return;
  if (scene.has_uneven_bed()) plan.bed = find_bed(scene, shore, plan.excitation, plan.grid, plan.water.wet);
  plan.losses = find_losses(scene, shore, plan.excitation, plan.grid, plan.bed);
  if (scene.time.loops && scene.followed_boat() != nullptr) fit_course_to_cells(scene, plan.grid.cells());

  const double lead = plan.lead_frames / scene.time.fps;
  plan.first_time =
      scene.time.loops ? scene.time.start - run_in(scene, plan) : first_motion(scene, lead, !plan.standing.empty());
  const double before = scene.time.start - plan.first_time;
  const StepNeeds needs{scene, plan.excitation, plan.grid.cells(), plan.water.is_cut(), before + scene.time.length()};
  plan.steps = plan.bed.is_level() ? plan_steps(needs) : plan_bed_steps(needs, plan.bed, plan.stream.get());
  plan.first_step = static_cast<std::int64_t>(std::floor(-before / plan.steps.step + (scene.time.loops ? 1e-6 : 0)));
  plan.last_step = plan.steps.step_reaching(scene.time.frames - (scene.time.loops ? 0 : 1));
  plan.step_count = static_cast<double>(std::max<std::int64_t>(plan.last_step - plan.first_step, 0));
  if (!scene.time.loops) return;
  plan.steps_per_loop = plan.last_step;
  const int lead_laps = divide_up(plan.lead_frames, scene.time.frames);
  plan.sums_laps = lap_sum_wins(scene, plan, before / plan.steps.step);
  if (plan.sums_laps) plan.first_step = 1 - plan.steps_per_loop;
  plan.first_step -= lead_laps * plan.steps_per_loop;
  // Waves that can leave are gone in a few crossings.
  const double to_leave =
      plan.onset + 3 * length(scene.texels.size) / group_speed(scene.water, plan.excitation.typical_wavenumber());
  const double settling = plan.sums_laps            ? scene.time.length()
                          : !plan.is_sure_to_settle ? to_leave
                          : scene.has_open_side()   ? std::min(before, to_leave)
                                                    : before;
  plan.step_count = (settling + (lead_laps + 1) * scene.time.length()) / plan.steps.step;
}

}  // namespace ripplebake
