#pragma once

#include "flow/marcher.h"
#include "flow/solve_river.h"

namespace ripplebake {

// A settled state's water, without the films and puddles that the way there left behind.
RiverFields shown_water(const Marcher& marcher, const RiverState& state);

// The picture's part of that. `riverbed` has a cell for each texel.
SolvedRiver stream_of(const Scene& scene, const Riverbed& riverbed, const RiverFields& fields);

}  // namespace ripplebake
