// Steps the water: free waves, then losses, then sources.
#pragma once

#include <functional>

#include "waves/ambient_drive.h"
#include "waves/drop_injector.h"
#include "waves/movers.h"
#include "waves/riding_stepper.h"

namespace ripplebake {

// Hears how many steps have been given out.
using StepListener = std::function<void(std::int64_t)>;

// The state at a frame. It is good until the solver moves on.
struct SolverState {
  Levels levels;  // m, at the frame's instant and a step earlier
  Vec2 lag;       // cells east and south, by which a followed boat has run ahead of the grid
};

class WaveSolver {
 public:
  // All must outlive it, and the plan must not be still.
  WaveSolver(Device& device, const Scene& scene, const WavePlan& plan);

  // Frames must be asked for in rising order, from no earlier than the plan's lead. A loop settles first, and throws
  // InputError if it cannot.
  SolverState advance_to(int frame, const StepListener& on_step);

  // Adds the movers' pressure at the last step's end, in metres of water, times `gain`.
  void add_pressure(Floats field, double gain);
  Stepper& stepper() { return stepper_; }

 private:
  // In a loop, from 1 to its length, so that every lap does the same arithmetic.
  std::int64_t within_loop(std::int64_t step) const;
  double end_of(std::int64_t within) const {
    return scene_.time.start + static_cast<double>(within) * plan_.steps.step;
  }
  Vec2 whole_cells_travelled(std::int64_t within) const;

  void finish_lap(const StepListener& on_step);
  void settle(const StepListener& on_step);
  void take_step(double before_end, const StepListener& on_step);
  void move_water(std::int64_t within);
  void inject_drops(std::int64_t within, double before_end);
  bool find_pressures(std::int64_t within);
  void press(float onto_current, float onto_previous);
  Levels blend_levels(double before_end);
  double onset() const;

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Stepper stepper_;
  const Layout& cells_;
  EnergyGuard guard_;
  DropInjector injector_;
  AmbientDrive ambient_;
  std::vector<Mover> movers_;
  std::vector<std::vector<Footprint>> pressures_;  // of each mover, for this step
  Stamper stamper_;
  std::optional<RidingStepper> riding_;

  BufferKeeper keep_;
  Levels state_;
  Floats kept_ = 0;  // by cell, the share of all motion that a step's losses leave; null if there are none
  Levels blended_;

  std::int64_t next_step_;
  std::int64_t steps_taken_ = 0;
  bool is_still_ = true;
};

}  // namespace ripplebake
