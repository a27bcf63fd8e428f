// The grid's own error, and the choice of a grid on which it is small.
#pragma once

#include "waves/excitation.h"

namespace ripplebake {

// Solver cells to a texel.
struct Refinement {
  int across = 1;
  int down = 1;

  bool is_none() const { return across == 1 && down == 1; }
};

// Relative L2 error in height that no fit can remove, because the stencil's speed varies with direction.
double anisotropy_error(const Water& water, const Excitation& excitation, const Grid& cells);

// Whether the stencil gives a side neighbour a negative weight, which the operator over terrain cannot bear.
bool is_too_oblong(const Grid& cells);

// That error, or over terrain one that stands for all the grid's.
double grid_error(const Scene& scene, const Excitation& excitation, const Grid& cells);

// The fewest cells that make that error small, or the best that is affordable. Small textures get finer cells,
// and oblong texels get squarer ones. A texel's shorter side has `least` cells if that is not 0, whatever it costs.
Refinement choose_refinement(const Scene& scene, const Excitation& excitation, int least);

// Wavenumbers at which to judge a grid, evenly up to the band's edge.
std::vector<double> band_samples(const Excitation& excitation);

}  // namespace ripplebake
