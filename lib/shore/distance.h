// Distance and direction to the shoreline, from each texel's centre.
#pragma once

#include "shore/shore.h"

namespace ripplebake {

// False if the water meets no land, nor any edge that counts as a shore.
bool has_shoreline(const Scene& scene, const Shore& shore);

// Metres, positive in water, and no more than `band` either way. There must be a shoreline.
void measure_distances(const Scene& scene, const Shore& shore, double band, float* distances);

// Unit vectors. Each row holds its three channels in turn: untouched, north, east.
void measure_directions(const Scene& scene, const Shore& shore, float* directions);

}  // namespace ripplebake
