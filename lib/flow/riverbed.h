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
  // m above the datum, to which water must rise there to reach an outlet. Infinite far above the inlets.
  Raster<float> brims;
  // m of a lake's depth that `bed` leaves out; empty if there are none. A lake far deeper than its river is nearly
  // still, so it is solved as a shallower one, which settles sooner, and its water is then slowed to suit.
  Raster<float> hidden;
  // Where a spline meets a sea or a lake: its depth in metres, and the share of the river's current that is shown in
  // it. Both are empty if there is none.
  Raster<float> standing;
  Raster<float> stirred;
  Raster<std::uint8_t> is_open;
  Raster<float> east;  // the open share of each cell's east face
  Raster<float> south;
  Raster<float> walls;  // metres of wall in each square metre
  std::vector<Inlet> inlets;
  std::vector<OutletCell> outlets;
  double width = 0;      // m, of the river, typically
  double narrowest = 0;  // m
  double depth = 0;      // m, roughly, as far as can be told before solving
  double gravity = 0;
  double manning = 0;
  double critical_depth = 0;  // m, at which the whole river would spill over a sill of its width
  double dry_depth = 0;       // m, below which no water moves
  double free_froude = 1;     // at which water leaves by a free outlet
  // If there is one, the river is solved on that, as these cells are finer than it needs.
  std::shared_ptr<const Riverbed> coarse;

  const Riverbed& solver() const { return coarse ? *coarse : *this; }
  double discharge() const;
  // Axis 0 is that of the east faces, and 1 of the south.
  const Raster<float>& openings(int axis) const { return axis == 0 ? east : south; }
  double face_width(int axis) const { return axis == 0 ? grid.dy() : grid.dx(); }
  bool is_standing(Cell cell) const { return !standing.values.empty() && standing.at(cell.x, cell.y) > 0; }
  bool is_in_hollow(Cell cell) const {
    return bed.at(cell.x, cell.y) < brims.at(cell.x, cell.y) && std::isfinite(brims.at(cell.x, cell.y));
  }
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
