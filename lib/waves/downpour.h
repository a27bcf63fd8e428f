// Any number of drops in a step, for the price of a few series over the whole grid.
//
// A drop of age t adds cos(frequency t) times its shape to a level. That is nearly a quadratic in t^2, so it is a blend
// of what three fixed ages would add. Each drop's shape is stamped, with its blend, on a field for each age and level,
// and each field then takes its age's series.
#pragma once

#include "waves/stamper.h"
#include "waves/stepper.h"

namespace ripplebake {

class Downpour {
 public:
  // All must outlive it.
  Downpour(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper);

  // Whether it would be as right as the drop's own patch.
  bool can_take(const Drop& drop) const;
  // Roughly, to pour once.
  double core_seconds() const;

  void add(const Drop& drop, double age);
  // Adds those drops to the state. False if there were none.
  bool pour(Levels state);

 private:
  void prepare();

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Stepper& stepper_;
  Stamper stamper_;
  std::vector<double> squared_ages_;  // in steps; the first is 0

  BufferKeeper keep_;
  // The terms of Newton's polynomial through those ages.
  std::vector<Terms> series_;
  Levels shapes_;  // a plane for each of those
  bool is_empty_ = true;
};

}  // namespace ripplebake
