// Closed outlines. Unless a function says otherwise they are in texels, as Grid::to_cells gives them.
#pragma once

#include <vector>

#include "core/geometry.h"

namespace ripplebake {

using Ring = std::vector<Vec2>;

// The water's outline: rings within the domain that do not cross. Those round water have positive area, and those
// round the islands in it negative. Where water meets the domain's edge, a ring runs exactly along that edge.
using Shoreline = std::vector<Ring>;

// Positive if the ring turns from x towards y.
inline double signed_area(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) twice += cross(ring[i] - ring[0], ring[i + 1] - ring[0]);
  return twice / 2;
}

}  // namespace ripplebake
