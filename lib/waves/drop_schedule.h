// Every drop of a scene, in order of time.
#pragma once

#include <functional>
#include <vector>

#include "core/random.h"
#include "scene/scene.h"

namespace ripplebake {

// No drop before this matters: there is none, or damping has left under a ten-millionth of it by the first frame.
double first_drop_time(const Scene& scene);

// A Poisson process over the domain. Its drops depend on the seed, the domain and its own keys alone.
class Shower {
 public:
  // Drops before `from` are passed over, and most of them never drawn.
  Shower(const Rain& rain, const Grid& domain, Random random, double from);

  // Its time is infinite when the rain is over.
  const Drop& next() const { return next_; }
  void advance();

 private:
  void open_slab(std::uint64_t slab);
  double rate_at(double age) const;

  Rain rain_;
  Grid domain_;
  Random random_;
  double from_;
  double drops_per_second_;  // at the highest rate
  std::uint64_t slab_ = 0;
  Random slab_random_;
  double within_slab_ = 0;  // in expected drops
  Drop next_;
};

class DropSchedule {
 public:
  explicit DropSchedule(const Scene& scene);

  // Visits the drops up to `time` that have not been visited, in an order that the scene alone decides.
  // Impulses up to `slack` later come too, so that one meant for a frame is not missed by rounding.
  void take_until(double time, double slack, const std::function<void(const Drop&)>& visit);

 private:
  std::vector<Drop> impulses_;
  std::size_t taken_ = 0;
  std::vector<Shower> showers_;
};

}  // namespace ripplebake
