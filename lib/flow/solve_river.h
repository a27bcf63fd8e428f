#pragma once

#include <functional>

#include "compute/device.h"
#include "flow/convergence.h"
#include "flow/riverbed.h"

namespace ripplebake {

struct SolvedRiver {
  Stream stream;
  Shoreline line;  // of the water, walls aside
  Convergence convergence;
};

// The benchmark's baseline marches from rest, on the finest grid alone, with one step for all cells.
enum class RiverMethod { quickest, plain_march };

// `on_progress` hears the share of the work that is done. Throws Failure if it does not settle.
SolvedRiver solve_river(Device& device, const Scene& scene, const Riverbed& by_texel,
                        const std::function<void(double)>& on_progress = {},
                        RiverMethod method = RiverMethod::quickest);

// A first idea of the water, without solving: about as wide, as deep and as fast as it will be, but all running east.
SolvedRiver guess_river(const Scene& scene, const Riverbed& by_texel);

// Roughly, on the CPU.
double river_core_seconds(const Riverbed& riverbed);

}  // namespace ripplebake
