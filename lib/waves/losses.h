// Where waves die faster than the water's own damping has them: in a sponge past an open edge, on a beach, and beside
// a boundary that absorbs. Rates are per second, and multiply all motion as damping does.
#pragma once

#include "waves/bed.h"

namespace ripplebake {

// m
double sponge_width(const Excitation& excitation);

struct Losses {
  // The sponges' rates add. Both are zero over the picture.
  std::vector<float> by_column;
  std::vector<float> by_row;
  Raster<float> by_shore;  // by cell; empty if no shore takes any

  double at_shore(int x, int y) const { return by_shore.values.empty() ? 0 : by_shore.at(x, y); }
  double at(int x, int y) const { return by_column[x] + by_row[y] + at_shore(x, y); }
  bool is_none() const;
};

Losses find_losses(const Scene& scene, const Shore& shore, const Excitation& excitation, const SolverGrid& grid,
                   const Bed& bed);

}  // namespace ripplebake
