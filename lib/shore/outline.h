// Every shape boundary as polygons, so that one scan conversion serves them all.
#pragma once

#include <vector>

#include "scene/scene.h"

namespace ripplebake {

using Ring = std::vector<Vec2>;

// Land is inside any of `solids` and outside all of `holes`; with `invert`, everywhere else. Rings are in cells
// (Grid::to_cells), and may run either way round.
struct Region {
  std::vector<Ring> solids;
  std::vector<Ring> holes;
  bool invert = false;
};

// Of a boundary that is not a mask.
Region outline_of(const Boundary& boundary, const Grid& grid);

}  // namespace ripplebake
