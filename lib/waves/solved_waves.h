// The solver's share of the surface, on the solver's own cells.
#pragma once

#include <optional>

#include "waves/sideways.h"
#include "waves/slide.h"

namespace ripplebake {

class SolvedWaves {
 public:
  // All must outlive it, and the plan must not be still.
  SolvedWaves(Device& device, const Scene& scene, const WavePlan& plan)
      : device_(device),
        scene_(scene),
        plan_(plan),
        cells_(layout_for(plan.water.wet.width, plan.water.wet.height)),
        solver_(device, scene, plan) {}

  void move_to(int frame, const StepListener& on_step) { state_ = solver_.advance_to(frame, on_step); }

  // Good until the next move, and not to be written to.
  MotionFields fields(Motion motion) {
    const bool slides = scene_.followed_boat() != nullptr;
    MotionFields fields{state_.levels.current};
    if (motion == Motion::height && !slides) return fields;
    MotionFields& own = own_[static_cast<int>(motion)];
    for (int i = 0; i < field_count(motion) && own[i] == 0; ++i) own[i] = keep_(allocate_floats(device_, cells_));
    if (motion != Motion::height) {
      std::optional<Sideways>& sideways = sideways_[static_cast<int>(motion)];
      if (!sideways) sideways.emplace(device_, scene_.water, plan_, solver_.stepper(), motion);
      sideways->find(solver_, state_, fields = own);
    }
    if (slides && spare_ == 0) spare_ = keep_(allocate_floats(device_, cells_));
    for (int i = 0; slides && i < field_count(motion); ++i)
      slide(device_, cells_, own[i], fields[i], spare_, state_.lag);
    return own;
  }

 private:
  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Layout cells_;
  WaveSolver solver_;
  SolverState state_;
  std::array<std::optional<Sideways>, 3> sideways_;
  BufferKeeper keep_;
  std::array<MotionFields, 3> own_{};
  Floats spare_ = 0;
};

}  // namespace ripplebake
