// The seas and lakes that the terrain already holds at `water.level`, where a spline river meets them.
#pragma once

#include "flow/course.h"
#include "flow/marcher.h"

namespace ripplebake {

// Sets the bed of every cell to the ground, and the depth of the standing water where there is any. There is none if
// the main river ends below `water.level`, as the scene cannot then mean a sea there. `ground` is by cell, in metres.
void find_standing_water(const Scene& scene, const Raster<float>& ground, Riverbed& riverbed);

// Whether the last of a course that lies within the picture is in standing water.
bool ends_in_standing_water(const Course& course, const Scene& scene, const Riverbed& riverbed);

// Marks in `is_solved` the standing water that a course stirs. A lake that it passes through is solved whole. A sea, or
// the lake that it ends in, is solved near its mouth, and held at its level round that.
void join_standing_water(const Course& course, const Scene& scene, Riverbed& riverbed, Raster<std::uint8_t>& is_solved);

// Adds the standing water that was not solved, and fades the river's current out towards it.
void add_standing_water(const Riverbed& riverbed, RiverFields& water);

}  // namespace ripplebake
