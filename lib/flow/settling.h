// Marches a river on one grid until it is steady, or until its mean over time is.
#pragma once

#include <functional>

#include "flow/convergence.h"
#include "flow/marcher.h"

namespace ripplebake {

struct SettlingTask {
  int most_steps = 0;
  bool is_final = true;     // else the answer is only a start for a finer grid
  bool is_plain = false;    // one step for all cells and no corrections, as the benchmark's baseline
  bool slows_waves = true;  // unless a coarser grid has shown that this makes the river surge
  // Hears the share of the steps that it may take which it has taken.
  std::function<void(double)> on_progress;
};

struct Settled {
  RiverState state;  // on the final grid, the mean if there is one
  Convergence convergence;
  bool has_settled = false;
  bool slows_waves = true;
};

Settled settle(Marcher& marcher, const SettlingTask& task);

}  // namespace ripplebake
