// From the shoreline to texels.
#pragma once

#include "shore/ring.h"
#include "shore/water_mask.h"

namespace ripplebake {

// Where the shoreline crosses each of `count` lines through the texels' centres, in order along the line. Rings do
// not cross, so water lies between the first two, the next two, and so on.
std::vector<std::vector<double>> crossings(const Shoreline& line, double Vec2::*along, double Vec2::*across, int count);

WaterMask centres_in_water(const Shoreline& line, int width, int height);

// Wherever land lies between two wet centres, the nearer texel becomes land.
void seal_thin_land(const Shoreline& line, WaterMask& wet);

// The share of each texel's area that is water. `coverage` is width by height, and starts as zeros.
void cover_with_water(const Shoreline& line, int width, int height, float* coverage);

}  // namespace ripplebake
