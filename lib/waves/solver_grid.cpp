#include "waves/solver_grid.h"

#include "compute/kernel_params.h"
#include "core/error.h"

namespace ripplebake {
namespace {

std::vector<int> shown_along(int before, int size, int after, bool wraps) {
  std::vector<int> shown(before + size + after);
  for (int i = 0; i < before + size + after; ++i)
    shown[i] = wraps ? wrapped(i - before, size) : std::clamp(i - before, 0, size - 1);
  return shown;
}

std::vector<int> real_cells(int size, int copies) {
  std::vector<int> real = shown_along(copies, size - 2 * copies, copies, true);
  for (int& cell : real) cell += copies;
  return real;
}

}  // namespace

bool has_water_along(Side side, const WaterMask& wet) {
  const bool is_column = side == Side::west || side == Side::east;
  for (int i = 0; i < (is_column ? wet.height : wet.width); ++i) {
    if ((is_column ? wet.at(side == Side::west ? 0 : wet.width - 1, i)
                   : wet.at(i, side == Side::north ? 0 : wet.height - 1)) != 0)
      return true;
  }
  return false;
}

Grid SolverGrid::texels() const {
  const int across = margin(Side::west) + margin(Side::east);
  const int down = margin(Side::south) + margin(Side::north);
  return {picture.origin - Vec2{margin(Side::west) * picture.dx(), margin(Side::south) * picture.dy()},
          picture.size + Vec2{across * picture.dx(), down * picture.dy()}, picture.width + across,
          picture.height + down};
}

std::vector<int> SolverGrid::picture_columns(int per_texel) const {
  return shown_along(margin(Side::west) * per_texel, picture.width * per_texel, margin(Side::east) * per_texel,
                     wraps.east_west);
}

std::vector<int> SolverGrid::picture_rows(int per_texel) const {
  return shown_along(margin(Side::north) * per_texel, picture.height * per_texel, margin(Side::south) * per_texel,
                     wraps.north_south);
}

void SolverGrid::copy_ghosts(Raster<float>& by_cell) const {
  const Cell copies = ghosts(refinement);
  if (copies.x == 0 && copies.y == 0) return;
  by_cell = resampled(by_cell, real_cells(by_cell.width, copies.x), real_cells(by_cell.height, copies.y));
}

SolverGrid choose_grid(const Scene& scene, Refinement refinement, double sponge, const WaterMask& wet) {
  constexpr int kWidestSponge = 4096;
  const Grid& picture = scene.texels;
  // An axis of one texel carries no wave, so it needs no margin.
  SolverGrid grid{
      picture, {scene.wraps.east_west && picture.width > 1, scene.wraps.north_south && picture.height > 1}, refinement};
  for (const Side side : {Side::west, Side::east, Side::south, Side::north}) {
    const bool is_column = side == Side::west || side == Side::east;
    int& margin = grid.margins[static_cast<int>(side)];
    if (is_column ? grid.wraps.east_west : grid.wraps.north_south) margin = kBorderColumns;
    if (!scene.is_open(side) || (is_column ? picture.width : picture.height) == 1 || !has_water_along(side, wet))
      continue;
    const double texels = sponge / (is_column ? picture.dx() : picture.dy());
    if (texels > kWidestSponge) {
      throw InputError(
          "{}: these waves need {:.3g} m of water outside an open edge, which is {:.0f} texels, past the "
          "limit of 4,096; lower the resolution, or enlarge the domain",
          scene.origins.place("/domain/resolution"), sponge, texels);
    }
    margin = round_up(std::max(static_cast<int>(texels), 1), kBorderColumns);
  }
  return grid;
}

}  // namespace ripplebake
