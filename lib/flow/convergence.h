// How a river's solve went, for the manifest.
#pragma once

namespace ripplebake {

struct Convergence {
  double discharge = 0;        // m^3/s, of all the inlets
  double discharge_error = 0;  // over that, at the worst section
  double speed_change = 0;     // over the typical speed, in the time that the water takes to go the river's width
  bool is_averaged = false;    // over time, as its wakes never settle
  int steps = 0;               // on the finest grid
  double cell_size = 0;        // m, of that grid
};

}  // namespace ripplebake
