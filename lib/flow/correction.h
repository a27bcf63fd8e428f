// A step of Newton's method on the whole river's balance of water.
//
// Marching alone fills a lake, or a long backwater, only as fast as the inlets feed it, which can take millions of
// steps. This finds at once the change in every level at which each cell would pass on all that it receives.
#pragma once

#include "flow/marcher.h"

namespace ripplebake {

class Corrector {
 public:
  // `marcher` must outlive it.
  explicit Corrector(const Marcher& marcher) : marcher_(marcher) {}

  // A state to march on from. `speed` is the river's typical one, in m/s. Where a step undoes the one before, as a
  // straight line can overshoot, later ones are shortened.
  RiverState corrected(const RiverState& state, double speed);

  // The share of each step that is being taken.
  double strength() const { return strength_; }
  // Whether the last step went the same way as the one before it, and that one lasted, as while a lake is rising.
  bool is_on_course() const { return is_on_course_; }

 private:
  const Marcher& marcher_;
  double strength_ = 1;
  bool is_on_course_ = false;
  std::vector<float> last_rises_;  // m, by place
  RiverState last_state_;          // that they were found for
};

// The state with the least change to its speeds that makes its discharge the same at every section. Its levels stay,
// so it must nearly be so already.
RiverState balanced(const Marcher& marcher, const RiverState& state, double speed);

}  // namespace ripplebake
