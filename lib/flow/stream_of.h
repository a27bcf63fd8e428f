#pragma once

#include "flow/marcher.h"
#include "flow/solve_river.h"

namespace ripplebake {

// The picture's part of a settled state, without the films and puddles that the way there left behind.
SolvedRiver stream_of(const Scene& scene, const Marcher& marcher, const RiverState& state);

}  // namespace ripplebake
