#pragma once

#include <chrono>

#include "bake/bake.h"

namespace ripplebake {

// Shows progress on stderr: a bar that redraws itself on a terminal, and an occasional plain line in a log.
class ProgressMeter {
 public:
  explicit ProgressMeter(int frames);
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  // Wipes the bar, so that what follows starts on a clean line.
  ~ProgressMeter();

  void show(Progress progress);

 private:
  int frames_;
  int columns_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double shown_at_ = 0;  // s
  double shown_share_ = 0;
};

}  // namespace ripplebake
