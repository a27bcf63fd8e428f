// Every drop of a scene, in order of time.
#pragma once

#include <functional>
#include <vector>

#include "core/random.h"
#include "scene/scene.h"

namespace ripplebake {

// No source before this matters: there is none, or damping has left under a ten-millionth of it by `lead` seconds
// before the first frame.
double first_motion(const Scene& scene, double lead, bool has_standing_waves);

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
  using Visit = std::function<void(const Drop& drop, std::size_t source)>;

  // Of the drops from time `from`. A loop has those of one clip, each moved to lie after its first frame and no later
  // than a clip from there. A listed drop up to `slack` seconds after an instant counts as at it, so that one meant
  // for a frame is not missed by rounding.
  DropSchedule(const Scene& scene, double from, double slack);

  // Visits the drops up to `time` that have not been visited, in an order that the scene alone decides.
  void take_until(double time, const Visit& visit);
  // In a loop: makes those after `time` the ones to come.
  void rewind_to(double time);

 private:
  struct Listed {
    Drop drop;
    std::size_t source;
  };

  double slack_;
  std::vector<Listed> listed_;
  std::size_t taken_ = 0;
  std::vector<std::pair<Shower, std::size_t>> showers_;
};

}  // namespace ripplebake
