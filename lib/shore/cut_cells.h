// How much of each cell, and of each of its faces, the shoreline leaves as water.
#pragma once

#include <array>

#include "shore/shore.h"

namespace ripplebake {

struct CutCell {
  static constexpr int kWhole = 255;

  std::uint8_t water = 0;               // in 255ths, as the faces are
  std::array<std::uint8_t, 4> faces{};  // by Side, just within the cell
  // False in a texel that land splits, or that was sealed. Its cells are then wholly what the texel is, and open only
  // towards other wet texels, so no wave crosses a thin wall.
  bool is_true = false;
};

// For each of `across` by `down` cells in each texel. `wet` is from wave_texels.
Raster<CutCell> cut_cells(const Shore& shore, const WaterMask& wet, int across, int down);

}  // namespace ripplebake
