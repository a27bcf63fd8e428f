// How far a river is from steady.
#pragma once

#include "flow/marcher.h"

namespace ripplebake {

// The stepped cells whose water is joined to an outlet's or an inlet's, nearest to the outlets first.
std::vector<Cell> joined_water(const Marcher& marcher, const RiverState& state);

// m^3/s: the most by which the discharge through any section differs from what enters above it. A section is all the
// cells that are as many cells from an outlet.
double discharge_error(const Marcher& marcher, const RiverState& state);

struct Speeds {
  double typical = 0;  // m/s: the root-mean-square over the water
  double wave = 0;     // m/s, at the mean depth
  double change = 0;   // m/s: the root-mean-square from an earlier state
};

Speeds speeds_of(const Riverbed& riverbed, const RiverState& state, const RiverState& earlier);

}  // namespace ripplebake
