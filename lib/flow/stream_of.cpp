#include "flow/stream_of.h"

#include "flow/residual.h"
#include "shore/contour.h"

namespace ripplebake {
namespace {

// For each texel, about the nearest wet one, carried down and up the picture.
Raster<Cell> nearest_water(const Raster<float>& depths) {
  constexpr Cell kFar{-30'000, -30'000};
  Raster<Cell> nearest = tabulate<Cell>(depths.width, depths.height, [&](int x, int y) {
    return depths.at(x, y) > 0 ? Cell{x, y} : kFar;
  });
  const auto offer = [&](int x, int y, Cell other) {
    const auto distance = [&](Cell to) { return square(to.x - x) + square(to.y - y); };
    if (distance(other) < distance(nearest.at(x, y))) nearest.at(x, y) = other;
  };
  for (const int step : {1, -1}) {
    for (int y = step > 0 ? 0 : depths.height - 1; y >= 0 && y < depths.height; y += step) {
      const Cell* before = nearest.row(std::clamp(y - step, 0, depths.height - 1));
      for (int x = 0; x < depths.width; ++x) offer(x, y, before[x]);
      for (int x = 1; x < depths.width; ++x) offer(x, y, nearest.at(x - 1, y));
      for (int x = depths.width - 2; x >= 0; --x) offer(x, y, nearest.at(x + 1, y));
    }
  }
  return nearest;
}

}  // namespace

RiverFields shown_water(const Marcher& marcher, const RiverState& state) {
  RiverFields fields = marcher.fields_of(state);
  const Riverbed& riverbed = marcher.riverbed();
  const double mean_depth = square(speeds_of(riverbed, state, state).wave) / riverbed.gravity;
  const double film =
      std::max(std::min({0.004 * mean_depth, 0.01 * riverbed.critical_depth, 0.005}), 3 * riverbed.dry_depth);
  const Raster<float> depths = std::exchange(fields.depth, {fields.east.width, fields.east.height});
  for (const Cell cell : joined_water(marcher, state)) {
    if (depths.at(cell.x, cell.y) >= film) fields.depth.at(cell.x, cell.y) = depths.at(cell.x, cell.y);
  }
  return fields;
}

SolvedRiver stream_of(const Scene& scene, const Riverbed& riverbed, const RiverFields& fields) {
  const Grid& texels = scene.texels;
  SolvedRiver solved;
  Stream& stream = solved.stream;
  stream.width = riverbed.width;
  const auto whole_depth = [&](int x, int y) {
    const float depth = fields.depth.at(x, y);
    return depth == 0 || riverbed.hidden.values.empty() ? depth : depth + riverbed.hidden.at(x, y);
  };
  stream.depth = tabulate<float>(texels.width, texels.height,
                                 [&](int x, int y) { return whole_depth(x + kRiverMargin, y + kRiverMargin); });
  if (std::none_of(stream.depth.values.begin(), stream.depth.values.end(), [](float depth) { return depth > 0; }))
    return solved;

  const Raster<Cell> nearest = nearest_water(stream.depth);
  const auto from_nearest = [&](const auto& value_at) {
    return tabulate<float>(texels.width, texels.height, [&](int x, int y) {
      const Cell water = nearest.at(x, y);
      return value_at(water.x + kRiverMargin, water.y + kRiverMargin, square(water.x - x) + square(water.y - y));
    });
  };
  // Whole for as far as a coarse level of detail would blend, and gone by twice that.
  const auto kept = [&](int x, int y, double squared_texels) {
    if (squared_texels > 32 * 32) return 0.0;
    return eased(2 - std::sqrt(squared_texels) / 16) * fields.depth.at(x, y) / whole_depth(x, y);
  };
  stream.surface = from_nearest(
      [&](int x, int y, double /*squared*/) { return riverbed.datum + riverbed.bed.at(x, y) + fields.depth.at(x, y); });
  stream.east = from_nearest([&](int x, int y, double squared) { return kept(x, y, squared) * fields.east.at(x, y); });
  stream.north =
      from_nearest([&](int x, int y, double squared) { return kept(x, y, squared) * -fields.south.at(x, y); });
  stream.touches_wall = tabulate<std::uint8_t>(texels.width, texels.height, [&](int x, int y) {
    return riverbed.walls.at(x + kRiverMargin, y + kRiverMargin) > 0;
  });

  // The shore is where the nearest water's surface meets the ground. Within a boundary it is left to that.
  const Raster<float> wetness = tabulate<float>(texels.width, texels.height, [&](int x, int y) -> double {
    if (stream.depth.at(x, y) > 0) return stream.depth.at(x, y);
    const Cell water = nearest.at(x, y);
    const double beside = stream.depth.at(water.x, water.y);
    const double above_bed =
        stream.surface.at(x, y) - riverbed.datum - riverbed.bed.at(x + kRiverMargin, y + kRiverMargin);
    const bool is_open = riverbed.is_open.at(x + kRiverMargin, y + kRiverMargin) != 0;
    if (!is_open && riverbed.is_standing({water.x + kRiverMargin, water.y + kRiverMargin}) && above_bed < 0)
      return above_bed;
    if (!is_open)
      return stream.touches_wall.at(water.x, water.y) != 0 && square(water.x - x) + square(water.y - y) < 5 ? beside
                                                                                                            : -beside;
    return std::min(above_bed, -0.1 * beside);
  });
  const auto read = [&](int x, int y, std::span<float> values) {
    std::copy_n(wetness.row(y) + x, values.size(), values.begin());
  };
  solved.line = trace_contour({texels.width, texels.height, false, read}, texels, {});
  return solved;
}

}  // namespace ripplebake
