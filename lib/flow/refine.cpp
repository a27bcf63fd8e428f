#include "flow/refine.h"

namespace ripplebake {
namespace {

// The three coarse cells that a fine one is blended from, along one axis.
struct Blend {
  std::array<int, 3> cells;
  std::array<float, 3> weights;
};

// By quadratic B-splines, so that slopes have no steps for the foam to show.
std::vector<Blend> blends_along(const Grid& coarse, const Grid& fine, double Vec2::*axis, int Grid::*size) {
  std::vector<Blend> blends;
  for (int i = 0; i < fine.*size; ++i) {
    const double at = coarse.to_cells(fine.to_world({i + 0.5, i + 0.5})).*axis;
    const int own = static_cast<int>(std::floor(at));
    const auto within = [&](int cell) { return std::clamp(cell, 0, coarse.*size - 1); };
    const float before = single(square(own + 1 - at) / 2);
    const float after = single(square(at - own) / 2);
    blends.push_back({{within(own - 1), within(own), within(own + 1)}, {before, 1 - before - after, after}});
  }
  return blends;
}

}  // namespace

RiverFields refined(const RiverFields& water, const Riverbed& coarse, const Riverbed& fine) {
  const std::vector<Blend> columns = blends_along(coarse.grid, fine.grid, &Vec2::x, &Grid::width);
  const std::vector<Blend> rows = blends_along(coarse.grid, fine.grid, &Vec2::y, &Grid::height);
  const double damp = 3 * coarse.dry_depth;  // m, of water that is not worth blending
  const auto zeros = [&] { return Raster<float>(fine.grid.width, fine.grid.height); };
  RiverFields result{zeros(), zeros(), zeros()};
  tbb::parallel_for(0, fine.grid.height, [&](int y) {
    for (int x = 0; x < fine.grid.width; ++x) {
      if (fine.is_open.at(x, y) == 0) continue;
      double total = 0;
      double level = 0;
      double mean_depth = 0;
      Vec2 velocity;
      Range depths{INFINITY, 0};
      Range levels{INFINITY, -INFINITY};
      for (int tap = 0; tap < 9; ++tap) {
        const int i = columns[x].cells[tap % 3];
        const int j = rows[y].cells[tap / 3];
        const double depth = water.depth.at(i, j);
        depths = {std::min(depths.low, depth), std::max(depths.high, depth)};
        if (depth < damp) continue;
        const double weight = columns[x].weights[tap % 3] * rows[y].weights[tap / 3];
        const double own_level = depth + coarse.bed.at(i, j);
        total += weight;
        level += weight * own_level;
        mean_depth += weight * depth;
        velocity = velocity + weight * Vec2{water.east.at(i, j), water.south.at(i, j)};
        levels = {std::min(levels.low, own_level), std::max(levels.high, own_level)};
      }
      if (total == 0) continue;
      // At a brink, the level above must not be stood on the ground below, nor the level below leave the lip dry.
      const double least = levels.high - levels.low > depths.low ? depths.low : 0;
      const double over_bed = level / total + coarse.datum - fine.datum - fine.bed.at(x, y);
      result.depth.at(x, y) = single(std::clamp(over_bed, least, 2 * depths.high));
      // Where it thins out towards a bank, it slows as Manning's formula has it.
      const double thinning = result.depth.at(x, y) * total / mean_depth;
      const double gain = (depths.low < damp && thinning < 1 ? std::cbrt(square(thinning)) : 1) / total;
      result.east.at(x, y) = single(gain * velocity.x);
      result.south.at(x, y) = single(gain * velocity.y);
    }
  });
  return result;
}

}  // namespace ripplebake
