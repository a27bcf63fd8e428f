// How the solver steps through time. docs/method.md derives it.
#pragma once

#include <cstdint>

#include "compute/kernel_params.h"
#include "waves/excitation.h"
#include "waves/series_fit.h"

namespace ripplebake {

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
    return (frame * steps_per_frame + frames_per_step - 1) / frames_per_step;
  }
};

// The cheapest stable plan that is accurate for these sources. Throws InputError if the scene needs more steps
// than the limit.
StepPlan plan_steps(const Scene& scene, const Excitation& excitation, const Grid& cells);

}  // namespace ripplebake
