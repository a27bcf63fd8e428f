#pragma once

#include "compute/device.h"
#include "flow/riverbed.h"

namespace ripplebake {

// How a solve went, for the manifest.
struct Convergence {
  double discharge = 0;        // m^3/s, of all the inlets
  double discharge_error = 0;  // over that, at the worst section
  double speed_change = 0;     // over the typical speed, in the time that the water takes to go the river's width
  bool is_averaged = false;    // over time, as its wakes never settle
  int steps = 0;               // on the finest grid
  double cell_size = 0;        // m, of that grid
};

struct SolvedRiver {
  Stream stream;
  Shoreline line;  // of the water, walls aside
  Convergence convergence;
};

// The benchmark's baseline marches from rest, on the finest grid alone, with one step for all cells.
enum class RiverMethod { quickest, plain_march };

// Throws Failure if it does not settle.
SolvedRiver solve_river(Device& device, const Scene& scene, const Riverbed& by_texel,
                        RiverMethod method = RiverMethod::quickest);

// Roughly, on the CPU.
double river_core_seconds(const Riverbed& riverbed);

}  // namespace ripplebake
