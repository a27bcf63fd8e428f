// Carries free waves over one step on a river, with their losses. No wave can gain energy from it, whatever the
// current.
#pragma once

#include "waves/stepper.h"

namespace ripplebake {

// The most radians by which the current may turn a wave in one step. Faster water carries waves only this fast.
inline constexpr double kLongestCarry = 2;
// The turn for a current of one cell a step, at worst.
inline constexpr double kCarryPerCell = 1.5;

// Its state has the heights as the current level. In place of the previous one is a pressure in metres of water, which
// acts for the next step alone; sources add to both.
class RidingStepper {
 public:
  // All must outlive it. The plan must have a stream. `stepper` lends its stencil and its scratch fields.
  RidingStepper(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper);

  void step(Levels state);

  // The heights, and those that the same water had a step earlier, as Stepper would have them. Good until the next
  // step.
  Levels levels(Levels state);

 private:
  void transport(Floats result, Floats values, double gain, Floats base, double base_gain, int fields);
  void carry(Floats result, Floats values, Floats base, int fields);
  void offset_lag(Floats field);
  void apply_correction(Floats result, Floats values);
  void smooth(Floats heights);

  Device& device_;
  const StepPlan& steps_;
  Stepper& stepper_;
  Layout cells_;
  BufferKeeper keep_;
  Terms root_of_waves_;
  Terms root_of_correction_;
  double viscous_;  // in units of the kernels' Laplacian
  // By cell.
  Floats links_;                   // TransportParams::links
  Floats faces_;                   // PushFluxesParams::faces
  std::array<Floats, 4> roots_{};  // the square root of the depth's share, to the powers 1, -1, 3 and -3
  Floats smoothing_;
  Floats kept_;    // the share of the height that the losses leave
  Floats rise_;    // m that the fluxes added in the last step
  Floats fluxes_;  // two planes, as are the rest
  Floats halfway_;
  std::array<Floats, 2> stages_{};
};

}  // namespace ripplebake
