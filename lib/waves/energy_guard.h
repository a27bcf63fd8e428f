// Stops a bake whose waves hold more energy than their sources gave them. The solver is built so that this cannot
// happen, and a wrong result must never pass for a right one if it does.
#pragma once

#include "waves/stamper.h"
#include "waves/wave_plan.h"

namespace ripplebake {

// Sizes are the root of the squared height summed over the water's area, in m^2. That is the root of the potential
// energy, but for a constant. Waves that are added together have at most the sum of their sizes.
class EnergyGuard {
 public:
  // All must outlive it.
  EnergyGuard(Device& device, const Scene& scene, const WavePlan& plan);

  void allow_drop(const Drop& drop) { allow({.spread = {drop.radius, drop.radius}, .strength = drop.amplitude}, 1); }
  // A pressure that acts for one step adds at most twice the hollow that it would make.
  void allow_pressure(const Footprint& pressure) { allow(pressure, 2); }
  // For all the laps before the one that has been run.
  void allow_earlier_laps();

  // Call it after each step. Now and then it waits for the device, and throws Failure if the waves are too large.
  void after_step(Floats heights, bool is_last);

 private:
  void allow(const Footprint& shape, double times);
  double size_of(Floats heights);

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Layout cells_;
  Buffer heights_;
  double of_ambient_;   // the size that swell, wind and Gerstner waves may keep up
  double allowed_ = 0;  // of all the other sources, as damping has left them
  double most_allowed_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace ripplebake
