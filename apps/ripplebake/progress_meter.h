#pragma once

#include <chrono>

#include "bake/bake.h"

namespace ripplebake {

// Shows progress on stderr: a bar that redraws itself on a terminal, and an occasional plain line in a log.
class ProgressMeter {
 public:
  ProgressMeter();
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { wipe(); }

  void show(Progress progress);
  // So that what follows starts on a clean line.
  void wipe();

 private:
  int columns_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double shown_at_ = 0;  // s
  double shown_share_ = 0;
  bool was_river_ = false;
};

}  // namespace ripplebake
