// The sun's light through still water.
#pragma once

#include <vector>

#include "core/raster.h"
#include "scene/scene.h"

namespace ripplebake {

// Light of one colour.
struct Sunbeam {
  double ior;
  Vec2 drift;  // metres east and north that it moves for each metre of depth
  Vec2 blur;   // m: the half-widths, east and north, of the sun's image on the bed
  // Metres that a landing moves for each unit of the surface's slope, at most.
  double sway;
  double absorption;  // 1/m
};

// One beam, or blue, green and red if the light has colour.
std::vector<Sunbeam> sunbeams(const Light& light, double depth);

// The share of the sun that reaches the water's level at each texel past the land, whose heights are minus `depths`.
Raster<float> sunlit_shares(const Scene& scene, const Raster<float>& depths);

// BlurParams::taps for a disc `radius` texels wide, seen along one axis of a picture `size` texels long.
std::vector<float> disc_taps(double radius, int size);

}  // namespace ripplebake
