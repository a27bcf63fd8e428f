#pragma once

#include <optional>

#include "waves/step_plan.h"
#include "waves/wave_modes.h"

namespace ripplebake {

// The most that a wave in the band may turn in a step, in radians. At pi the two-level recurrence is on the edge of
// instability, so from about here the fit is pulled in from that edge, at the cost of its frequency.
inline constexpr double kLongestTurn = 2.6;
// In relative frequency, over each e-fold of wavenumber.
inline constexpr double kStandingWaveTolerance = 0.0006;

// Fits the two series of a step, with the fewest terms that are accurate and stable.
class StepFit {
 public:
  StepFit(const Water& water, const Excitation& excitation, const StencilSpectrum& stencil, int samples);

  // Empty if it takes more terms than the samples can hold. `slack` multiplies the tolerances.
  std::optional<StepPlan> fit(double step, double slack) const;

 private:
  std::optional<Series> fit_viscous(double step, double slack) const;

  Water water_;
  Range standing_;
  bool has_tones_;
  double band_edge_;
  WaveModes modes_;
  Excitation::ErrorWeights weights_;
};

}  // namespace ripplebake
