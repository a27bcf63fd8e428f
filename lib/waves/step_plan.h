// How the solver steps through time. docs/method.md derives it.
#pragma once

#include <cstdint>

#include "compute/kernel_params.h"
#include "waves/excitation.h"
#include "waves/series_fit.h"

namespace ripplebake {

// Of one core with AVX-512, for estimates.
inline constexpr double kSeriesUpdatesPerCoreSecond = 6e9;

struct StepPlan {
  Recurrence recurrence = Recurrence::series;
  // At least one of these is 1. A step spans frames when the waves would move so little in one frame that rounding
  // would swamp it; frames are then blended from the two levels.
  std::int64_t steps_per_frame = 1;
  std::int64_t frames_per_step = 1;
  double step = 0;  // s; drops enter at the end of a step
  Weights weights{};

  // With the series, and D = exp(-damping step):
  //   h[n+1] = D (advance(L) h[n] - D viscous(L) h[n-1])
  Series advance;
  Series viscous;

  // Over terrain, `advance` is the F of bed_plan.cpp, and this is its C. On a river, which RidingStepper steps, the
  // coefficients of `advance` sum to the root of F over the kernels' operator, and this is the root of C.
  Series correction;
  bool rides_current = false;

  // With the leapfrog, a step is this many five-point sweeps.
  int leapfrog_sweeps = 0;

  double predicted_error = 0;  // relative L2 in height, from the fit and the grid together

  // A viscous series of one term rides along with the step's last Laplacian. A longer one is applied to h[n] as
  // it becomes the older level.
  bool has_own_viscous_pass() const { return viscous.coefficients.size() > 1; }
  // Seconds between the two levels of the state.
  double level_gap() const { return recurrence == Recurrence::series ? step : step / leapfrog_sweeps; }
  int sweeps_per_step() const;
  // The first step that ends at or after a frame.
  std::int64_t step_reaching(int frame) const {
    const std::int64_t scaled = frame * steps_per_frame;
    return (scaled > 0 ? scaled + frames_per_step - 1 : scaled) / frames_per_step;
  }
};

// What a plan is made for.
struct StepNeeds {
  const Scene& scene;
  const Excitation& excitation;
  Grid cells;
  bool is_cut = false;
  double duration = 0;  // s, from the first step to the last
};

// The cheapest stable plan that is accurate for these sources over a level bed. Throws InputError if the scene needs
// more steps than the limit.
StepPlan plan_steps(const StepNeeds& needs);

// The fewest steps a frame that keep `rate` times a step within `most`. Throws as above.
std::int64_t steps_per_frame(const StepNeeds& needs, double rate, double most);

// As many frames as a straight line between two levels can stand for, within `longest` seconds.
std::int64_t frames_per_step(const StepNeeds& needs, double longest);

}  // namespace ripplebake
