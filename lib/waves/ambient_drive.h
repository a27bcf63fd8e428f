// Brings ambient waves into the solver's state, where it carries them.
#pragma once

#include "waves/ambient.h"
#include "waves/recurrences.h"

namespace ripplebake {

class AmbientDrive {
 public:
  explicit AmbientDrive(const AmbientContext& context);

  bool is_empty() const { return drives_.empty(); }
  // For the step that ends `since` seconds after the first frame. Each later call must be for the next step, and follow
  // its losses.
  void drive(double since, double strength, Levels state);

 private:
  struct Drive {
    std::unique_ptr<Ambient> waves;
    Floats weights;  // two planes: their presence and their pull
    Levels heights;
  };

  void start_on_river(Drive& drive, double since, double strength, Levels state) const;

  Device& device_;
  Layout cells_;
  double step_;
  double older_gain_;  // the older level is damped once more before it is used
  bool starts_whole_;  // a head start, which a lap that is summed must not have, as every lap would get it
  bool rides_current_;
  int steps_to_set_in_ = 0;
  BufferKeeper keep_;
  std::vector<Drive> drives_;
  bool has_begun_ = false;
};

}  // namespace ripplebake
