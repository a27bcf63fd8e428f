// How the solver's waves move the surface sideways. The shift is the gradient of chop(L) h, and the drift is the rate
// of that, so each takes one or two more series.
#pragma once

#include "waves/wave_solver.h"

namespace ripplebake {

class Sideways {
 public:
  // All must outlive it. `motion` is the shift or the drift.
  Sideways(Device& device, const Water& water, const WavePlan& plan, Stepper& stepper, Motion motion);

  // In metres or m/s, by cell.
  void find(WaveSolver& solver, const SolverState& state, MotionFields result);

 private:
  Terms fit(const std::function<double(double turn)>& factor);
  // Leaves the series, plus the addend if there is one, in `potential_`.
  void apply(Floats values, Terms terms, Floats addend);

  Device& device_;
  Water water_;
  const WavePlan& plan_;
  Stepper& stepper_;
  Motion motion_;

  BufferKeeper keep_;
  Terms of_height_;
  Terms of_change_;  // over a step
  Floats source_;
  Floats potential_;
  // Over terrain, the series run on root^3 h, and give root times the potential.
  Floats into_series_ = 0;
  Floats out_of_series_ = 0;
};

}  // namespace ripplebake
