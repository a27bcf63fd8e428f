// Carries free waves over one step: all of the solver but its sources and its losses.
#pragma once

#include "waves/recurrences.h"
#include "waves/wave_plan.h"

namespace ripplebake {

class Stepper {
 public:
  // `device` and `plan` must outlive it.
  Stepper(Device& device, const Water& water, const WavePlan& plan);

  // `state` may change places with fields of the stepper's own.
  void step(Levels& state);

  // For other series on the same cells, between steps. Over terrain, they are in A.
  const Basin& basin() const { return basin_; }
  SeriesScratch& scratch() { return scratch_; }
  float decay() const { return decay_; }

 private:
  Floats allocate() { return keep_(allocate_floats(device_, basin_.cells())); }
  void upload_grades(const Bed& bed);
  void step_over_level_bed(Levels& state);
  void step_over_terrain(Levels& state);

  Device& device_;
  const StepPlan& steps_;
  float decay_;        // over a step
  float viscous_ = 0;  // over terrain, in units of the kernels' Laplacian

  BufferKeeper keep_;
  Basin basin_;
  SeriesScratch scratch_;
  Terms advance_;
  Terms viscous_terms_;
  Terms correction_;
  Floats spare_ = 0;
};

}  // namespace ripplebake
