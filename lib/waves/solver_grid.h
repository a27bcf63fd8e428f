// The picture, and the margins round it that the solver also steps.
#pragma once

#include <array>
#include <vector>

#include "shore/water_mask.h"
#include "waves/refinement.h"

namespace ripplebake {

// Past an open edge the margin is a sponge. Past one that wraps it holds copies of the far side, enough for a batch
// of sweeps. A wall has none.
struct SolverGrid {
  Grid picture;
  Wraps wraps;
  Refinement refinement;
  std::array<int, 4> margins{};  // texels, by Side; the west's is a multiple of 16

  int margin(Side side) const { return margins[static_cast<int>(side)]; }
  Grid texels() const;
  Grid cells() const { return texels().refined(refinement.across, refinement.down); }
  Grid picture_cells() const { return picture.refined(refinement.across, refinement.down); }
  // The picture's north-west corner, with `cut` cells to a texel.
  Cell corner(Refinement cut) const { return {margin(Side::west) * cut.across, margin(Side::north) * cut.down}; }
  // Copies on each side of each axis.
  Cell ghosts(Refinement cut) const {
    return {wraps.east_west ? corner(cut).x : 0, wraps.north_south ? corner(cut).y : 0};
  }

  // For each column or row, the picture's that it shows: the far side's past a wrapped edge, else the nearest.
  std::vector<int> picture_columns(int per_texel) const;
  std::vector<int> picture_rows(int per_texel) const;

  // Makes the cells past each wrapped edge exact copies again.
  void copy_ghosts(Raster<float>& by_cell) const;

  // A raster of the picture, by texel or by cell, carried on over the margins.
  template <class T>
  Raster<T> extended(const Raster<T>& raster) const {
    return resampled(raster, picture_columns(raster.width / picture.width),
                     picture_rows(raster.height / picture.height));
  }
};

// Whether any texel on that side of the picture is wet.
bool has_water_along(Side side, const WaterMask& wet);

// With `sponge` metres outside each open edge, or the least margin. Throws InputError if that is too many texels.
SolverGrid choose_grid(const Scene& scene, Refinement refinement, double sponge, const WaterMask& wet);

}  // namespace ripplebake
