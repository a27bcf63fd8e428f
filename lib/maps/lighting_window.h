// The part of the surface whose light can reach the picture. It may lie past the picture's edges, where the surface
// goes on: round a tile, or through the margins and then as its own mirror image.
#pragma once

#include "waves/solver_grid.h"

namespace ripplebake {

// Along one axis, in the solver's cells.
struct LitSpan {
  int first;   // from the picture's edge, with the apron
  int count;   // with the apron at each end
  int period;  // after which the surface repeats
  // For each, the cell that it shows, counted from the margin's edge.
  std::vector<int> shown;
};

struct LightingWindow {
  LitSpan columns;
  LitSpan rows;
};

LightingWindow lighting_window(const Scene& scene, const SolverGrid& grid);

}  // namespace ripplebake
