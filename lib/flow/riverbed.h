// What the river solver is given: the bed, the walls, and where water enters and leaves.
#pragma once

#include "shore/shore.h"

namespace ripplebake {

struct Inlet {
  double discharge = 0;  // m^3/s
  std::vector<Cell> cells;
  std::string pointer;  // to its keys
};

struct OutletCell {
  Cell cell;
  std::optional<float> level;  // m above the datum, if it is held
  double width = 0;            // m of the outlet that it stands for
};

// Cells round the picture. An edge's inlet or outlet lies in them, so that what it disturbs is not seen.
constexpr int kRiverMargin = 2;

struct Riverbed {
  Grid grid;
  double datum = 0;   // m
  Raster<float> bed;  // m above the datum
  Raster<std::uint8_t> is_open;
  Raster<float> east;  // the open share of each cell's east face
  Raster<float> south;
  Raster<float> walls;  // metres of wall in each square metre
  std::vector<Inlet> inlets;
  std::vector<OutletCell> outlets;
  double width = 0;        // m, of the river, typically
  double narrowest = 0;    // m
  double depth = 0;        // m, roughly, as far as can be told before solving
  double free_froude = 1;  // at which water leaves by a free outlet
  // If there is one, the river is solved on that, as these cells are finer than it needs.
  std::shared_ptr<const Riverbed> coarse;

  const Riverbed& solver() const { return coarse ? *coarse : *this; }
  double discharge() const;
  double critical_depth(double gravity) const { return std::cbrt(square(discharge() / width) / gravity); }
  // Calls `visit(neighbour)` for each cell that an open face leads to.
  template <class Visit>
  void for_each_way_from(Cell cell, const Visit& visit) const {
    const auto [x, y] = cell;
    if (east.at(x, y) > 0) visit(Cell{x + 1, y});
    if (x > 0 && east.at(x - 1, y) > 0) visit(Cell{x - 1, y});
    if (south.at(x, y) > 0) visit(Cell{x, y + 1});
    if (y > 0 && south.at(x, y - 1) > 0) visit(Cell{x, y - 1});
  }
};

// `shore` is what the boundaries leave. Throws InputError if an inlet or an outlet is on land, or they are not joined.
Riverbed find_riverbed(const Scene& scene, const Shore& shore);

// With cells twice the size.
Riverbed coarsened(const Riverbed& fine);

}  // namespace ripplebake
