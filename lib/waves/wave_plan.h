// All that is decided before the first step.
#pragma once

#include "waves/losses.h"
#include "waves/step_plan.h"

namespace ripplebake {

// The part of itself by which a loop's last state may differ from its first.
inline constexpr double kSeamTolerance = 1e-4;

struct CoarseWater;

struct WavePlan {
  // In open water, swell, wind and Gerstner waves are added to the solver's in closed form. Where there is any land,
  // wall or terrain for them to meet, the solver carries them.
  bool carries_ambient = false;
  std::shared_ptr<const Stream> stream;
  std::vector<StandingPressure> standing;
  Excitation excitation;
  SolverGrid grid;

  WetCells water;
  // If there is one, the solver runs on that. The rest is then its plan's, but for the counts of frames.
  std::shared_ptr<CoarseWater> coarse;
  Bed bed;
  // The rest is empty if the solver has nothing to carry.
  Losses losses;
  StepPlan steps;
  // Steps are counted from the first frame, so a clip that starts late, or loops, begins at a negative one.
  double first_time = 0;  // s; no earlier source matters
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;
  std::int64_t steps_per_loop = 0;
  // Whether the run-in is long enough for the damping alone. Else it goes on until the water is seen to repeat.
  bool is_sure_to_settle = false;
  bool sums_laps = false;  // in place of a run-in, as lap_sum.h explains
  double onset = 0;        // s of the run-in, over which the steady sources set in

  int instants_per_frame = 1;  // the solver's frames to each of the clip's
  int lead_frames = 0;         // before the first, which a map must see
  double step_count = 0;       // that the bake is expected to take

  bool is_still() const { return excitation.is_still(); }
  // This plan, or the coarser one.
  const WavePlan& solver() const;
};

// Enough of a plan to know the memory that it needs. Over terrain, it sets the scene's depth to the greatest.
// With a `least_refinement`, it has so many cells to the shorter side of a texel.
WavePlan size_waves(Scene& scene, const Shore& shore, const WaterMask& wet, int least_refinement = 0);

// The rest. It may add notes and warnings to the scene, and fit a followed boat's course to the cells.
// Throws InputError for a scene that cannot be solved.
void plan_waves(WavePlan& plan, Scene& scene, const Shore& shore, const WaterMask& wet);

}  // namespace ripplebake
