// The water on the solver's grid, margins included, as the host knows it.
#pragma once

#include "compute/kernel_params.h"
#include "shore/shore.h"
#include "waves/cell_map.h"
#include "waves/solver_grid.h"

namespace ripplebake {

struct WetCells {
  CellMap cells;
  CellMap texels;
  WaterMask wet;  // by cell: it holds any water
  WaterMask wet_texels;
  // Stencil::openings. Empty unless a shore cuts through cells.
  Raster<float> east_faces;
  Raster<float> south_faces;
  Raster<float> per_water;

  bool is_cut() const { return !per_water.values.empty(); }
  // The cell at a point of a wet texel, or if that is land, the wettest in the texel.
  Cell cell_under(Vec2 position) const;
  // The open share of a cell's east face, for axis 0, or of its south face.
  double opening(int x, int y, int axis) const {
    if (is_cut()) return (axis == 0 ? east_faces : south_faces).at(x, y);
    return (cells.links.at(x, y) & (axis == 0 ? kLinkEast : kLinkSouth)) != 0 ? 1 : 0;
  }
  double water_in(int x, int y) const { return is_cut() && wet.at(x, y) != 0 ? 1 / per_water.at(x, y) : wet.at(x, y); }
};

// `wet` is by texel of the picture, from wave_texels.
WetCells find_wet_cells(const Shore& shore, const WaterMask& wet, const SolverGrid& grid);

// For a grid that no solver steps: each cell is its texel, and wholly wet or dry.
WetCells find_wet_texels(const WaterMask& wet, const SolverGrid& grid, bool has_land);

// False if the water fills the domain.
bool has_land(const Shore& shore, const WaterMask& wet);

}  // namespace ripplebake
