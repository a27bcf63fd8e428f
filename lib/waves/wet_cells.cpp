#include "waves/wet_cells.h"

#include <numeric>

#include "shore/cut_cells.h"
#include "shore/neighbours.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr int kWhole = CutCell::kWhole;
using Faces = Raster<std::uint8_t>;

// In a sponge, land and water go on as the picture's edge has them at its texels' centres.
Raster<CutCell> over_margins(const Raster<CutCell>& picture, const SolverGrid& grid, const WaterMask& wet_texels) {
  Raster<CutCell> cells = grid.extended(picture);
  const Cell corner = grid.corner(grid.refinement);
  tbb::parallel_for(0, cells.height, [&](int y) {
    const bool is_sponge_row = !grid.wraps.north_south && (y < corner.y || y >= corner.y + picture.height);
    for (int x = 0; x < cells.width; ++x) {
      if (!is_sponge_row && (grid.wraps.east_west || (x >= corner.x && x < corner.x + picture.width))) continue;
      const auto water =
          static_cast<std::uint8_t>(kWhole * wet_texels.at(x / grid.refinement.across, y / grid.refinement.down));
      cells.at(x, y) = {water, {water, water, water, water}, false};
    }
  });
  return cells;
}

// The open part of each cell's face towards its neighbour at `step`.
Faces faces_towards(Cell step, const Raster<CutCell>& cells, const WaterMask& wet_texels, Refinement refinement) {
  const int own_side = static_cast<int>(step.x == 1 ? Side::east : Side::south);
  const int other_side = static_cast<int>(step.x == 1 ? Side::west : Side::north);
  const auto is_wet_texel = [&](int x, int y) {
    return wet_texels.at(x / refinement.across, y / refinement.down) != 0;
  };
  return tabulate<std::uint8_t>(cells.width, cells.height, [&](int x, int y) -> int {
    if (x + step.x == cells.width || y + step.y == cells.height) return 0;
    const CutCell& own = cells.at(x, y);
    const CutCell& other = cells.at(x + step.x, y + step.y);
    if (own.water == 0 || other.water == 0) return 0;
    if (!(own.is_true && other.is_true) && !(is_wet_texel(x, y) && is_wet_texel(x + step.x, y + step.y))) return 0;
    // A sliver along a whole face only follows its neighbour, and needs little of that face to do so.
    return std::min<int>({own.faces[own_side], other.faces[other_side], 7 * own.water / 2, 7 * other.water / 2});
  });
}

// The four faces of a cell, and those that its neighbours share, with none outside the grid.
class FaceMap {
 public:
  FaceMap(const Faces& east, const Faces& south) : east_(east), south_(south) {}

  int east(int x, int y) const { return x < 0 || y < 0 || y == east_.height ? 0 : east_.at(x, y); }
  int south(int x, int y) const { return x < 0 || y < 0 || x == south_.width ? 0 : south_.at(x, y); }
  // The square of four cells whose north-west one this is.
  bool is_whole_square(int x, int y) const {
    return (east(x, y) & east(x, y + 1) & south(x, y) & south(x + 1, y)) == kWhole;
  }

  int links(int x, int y) const {
    return (east(x, y) > 0 ? kLinkEast : 0) | (east(x - 1, y) > 0 ? kLinkWest : 0) |
           (south(x, y - 1) > 0 ? kLinkNorth : 0) | (south(x, y) > 0 ? kLinkSouth : 0) |
           (is_whole_square(x, y - 1) ? kLinkNorthEast : 0) | (is_whole_square(x - 1, y - 1) ? kLinkNorthWest : 0) |
           (is_whole_square(x, y) ? kLinkSouthEast : 0) | (is_whole_square(x - 1, y) ? kLinkSouthWest : 0);
  }

 private:
  const Faces& east_;
  const Faces& south_;
};

// A cell with little water and open faces would ring faster than the stencil's bound allows, so it is given more. Any
// more moves the shore, so this finds nearly the least that will do.
//
// The operator is a sum over squares. A whole one asks of each of its cells a quarter of its largest eigenvalue. A link
// of weight w in any other asks w (1 + x' / x) of a cell, for any positive x there and x' across the link. That holds
// whatever the x are, and a few rounds choose them so that each cell with room to spare takes the load of one without.
class Ballast {
 public:
  Ballast(const FaceMap& faces, const Raster<std::uint8_t>& links, const Faces& water, const Grid& cells)
      : x_(water.width, water.height, 1) {
    const StencilSpectrum stencil(cells, true);
    const double across = 1.0005 / square(stencil.dx()) / stencil.largest_eigenvalue();
    const double down = 1.0005 / square(stencil.dy()) / stencil.largest_eigenvalue();
    for (int y = 0; y < water.height; ++y) {
      for (int x = 0; x < water.width; ++x) {
        if (links.at(x, y) == 0 || links.at(x, y) == kLinkAll) continue;
        const auto is_cut = [&](int left, int top) { return faces.is_whole_square(left, top) ? 0 : 1; };
        const int north_west = is_cut(x - 1, y - 1);
        const int north_east = is_cut(x, y - 1);
        const int south_west = is_cut(x - 1, y);
        const int south_east = is_cut(x, y);
        shore_.push_back({{x, y},
                          water.at(x, y) / 255.0,
                          (4 - north_west - north_east - south_west - south_east) *
                              std::max({across, down, 2 * (across + down) / 3}),
                          {across * faces.east(x - 1, y) * (north_west + south_west) / 510,
                           across * faces.east(x, y) * (north_east + south_east) / 510,
                           down * faces.south(x, y) * (south_west + south_east) / 510,
                           down * faces.south(x, y - 1) * (north_west + north_east) / 510}});
      }
    }
    for (int round = 0; round < 12; ++round) share_the_load();
  }

  // Calls `visit(cell, water)` for each cell of the shore.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const ShoreCell& cell : shore_)
      visit(cell.at, std::max(cell.water, own_load(cell) + pull_on(cell) / x_.at(cell.at.x, cell.at.y)));
  }

 private:
  struct ShoreCell {
    Cell at;
    double water;
    double of_whole_squares;
    std::array<double, 4> links;  // by Side
  };

  static double own_load(const ShoreCell& cell) {
    return std::accumulate(cell.links.begin(), cell.links.end(), cell.of_whole_squares);
  }

  double pull_on(const ShoreCell& cell) const {
    constexpr std::array<Cell, 4> kSteps{{{-1, 0}, {1, 0}, {0, 1}, {0, -1}}};
    double pull = 0;
    for (int side = 0; side < 4; ++side) {
      if (cell.links[side] > 0)
        pull += cell.links[side] * x_.at(cell.at.x + kSteps[side].x, cell.at.y + kSteps[side].y);
    }
    return pull;
  }

  void share_the_load() {
    std::vector<float> next;
    next.reserve(shore_.size());
    for (const ShoreCell& cell : shore_) {
      const double room = std::max(cell.water - own_load(cell), 0.3 * (own_load(cell) - cell.of_whole_squares));
      next.push_back(static_cast<float>(std::sqrt(x_.at(cell.at.x, cell.at.y) * pull_on(cell) / room)));
    }
    for (std::size_t i = 0; i < shore_.size(); ++i) x_.at(shore_[i].at.x, shore_[i].at.y) = next[i];
  }

  std::vector<ShoreCell> shore_;
  Raster<float> x_;
};

bool has_part(const std::vector<std::uint8_t>& shares) {
  return std::any_of(shares.begin(), shares.end(), [](int share) { return share != 0 && share != kWhole; });
}

}  // namespace

Cell WetCells::cell_under(Vec2 position) const {
  Cell best = cells.grid.cell_at(position);
  if (wet.at(best.x, best.y) != 0) return best;
  const Cell texel = texels.grid.cell_at(position);
  const Cell cut{wet.width / wet_texels.width, wet.height / wet_texels.height};
  for (int y = texel.y * cut.y; y < (texel.y + 1) * cut.y; ++y) {
    for (int x = texel.x * cut.x; x < (texel.x + 1) * cut.x; ++x) {
      if (water_in(x, y) > water_in(best.x, best.y)) best = {x, y};
    }
  }
  return best;
}

bool has_land(const Shore& shore, const WaterMask& wet) {
  return shore.water_share < 1 - 1e-9 || std::find(wet.values.begin(), wet.values.end(), 0) != wet.values.end();
}

WetCells find_wet_texels(const WaterMask& wet, const SolverGrid& grid, bool has_land) {
  const WaterMask texels = grid.extended(wet);
  const CellMap map{grid.texels(), grid.ghosts({}), links_of(texels), has_land};
  return {map, map, texels, texels};
}

WetCells find_wet_cells(const Shore& shore, const WaterMask& wet, const SolverGrid& grid) {
  WetCells result;
  const Grid cells = grid.cells();
  const bool any_land = has_land(shore, wet);
  result.wet_texels = grid.extended(wet);
  result.texels = {grid.texels(), grid.ghosts({}), links_of(result.wet_texels), any_land};
  result.cells = {cells, grid.ghosts(grid.refinement), {}, any_land};
  if (!any_land) {
    result.wet = WaterMask(cells.width, cells.height, 1);
    result.cells.links = links_of(result.wet);
    return result;
  }

  const Raster<CutCell> cut =
      over_margins(cut_cells(shore, wet, grid.refinement.across, grid.refinement.down), grid, result.wet_texels);
  const Faces east = faces_towards({1, 0}, cut, result.wet_texels, grid.refinement);
  const Faces south = faces_towards({0, 1}, cut, result.wet_texels, grid.refinement);
  const Faces water =
      tabulate<std::uint8_t>(cells.width, cells.height, [&](int x, int y) { return cut.at(x, y).water; });
  const FaceMap faces(east, south);
  result.cells.links =
      tabulate<std::uint8_t>(cells.width, cells.height, [&](int x, int y) { return faces.links(x, y); });
  result.wet = tabulate<std::uint8_t>(cells.width, cells.height, [&](int x, int y) { return water.at(x, y) > 0; });
  if (!has_part(east.values) && !has_part(south.values) && !has_part(water.values)) return result;

  const auto as_shares = [&](const Faces& from) {
    return tabulate<float>(cells.width, cells.height, [&](int x, int y) { return from.at(x, y) / 255.0; });
  };
  result.east_faces = as_shares(east);
  result.south_faces = as_shares(south);
  result.per_water = tabulate<float>(cells.width, cells.height, [&](int x, int y) {
    return result.cells.links.at(x, y) == kLinkAll ? 1 : water.at(x, y) == 0 ? 0 : 255.0 / water.at(x, y);
  });
  Ballast(faces, result.cells.links, water, cells).for_each([&](Cell at, double share) {
    result.per_water.at(at.x, at.y) = static_cast<float>(1 / share);
  });
  grid.copy_ghosts(result.per_water);
  return result;
}

}  // namespace ripplebake
