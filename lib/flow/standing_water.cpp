#include "flow/standing_water.h"

namespace ripplebake {
namespace {

// The current is followed for this many of the river's widths from its mouth.
constexpr double kReachInWidths = 12;

// The cells of standing water that join `start` and that `is_within` takes.
template <class IsWithin>
std::vector<Cell> joined_to(Cell start, const Riverbed& riverbed, const IsWithin& is_within) {
  Raster<std::uint8_t> is_seen(riverbed.grid.width, riverbed.grid.height);
  std::vector<Cell> cells{start};
  is_seen.at(start.x, start.y) = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      const Cell next{cells[i].x + step.x, cells[i].y + step.y};
      if (next.x >= 0 && next.y >= 0 && next.x < is_seen.width && next.y < is_seen.height &&
          riverbed.is_standing(next) && is_within(next) && std::exchange(is_seen.at(next.x, next.y), 1) == 0)
        cells.push_back(next);
    }
  }
  return cells;
}

bool is_outermost(Cell cell, const Grid& grid) {
  return cell.x == 0 || cell.y == 0 || cell.x == grid.width - 1 || cell.y == grid.height - 1;
}

std::optional<Cell> last_cell_of(const Course& course, const Scene& scene, const Riverbed& riverbed) {
  const auto last = std::find_if(course.samples().rbegin(), course.samples().rend(),
                                 [&](const RiverPoint& point) { return scene.texels.contains(point.position); });
  return last == course.samples().rend() ? std::nullopt : std::optional(riverbed.grid.cell_at(last->position));
}

void open_mouth(const RiverPoint& mouth, const Scene& scene, Riverbed& riverbed, Raster<std::uint8_t>& is_solved) {
  const Grid& grid = riverbed.grid;
  const double side = std::max(grid.dx(), grid.dy());
  const auto distance_to = [&](Cell cell) {
    return length(grid.to_world({cell.x + 0.5, cell.y + 0.5}) - mouth.position);
  };
  const std::vector<Cell> near = joined_to(grid.cell_at(mouth.position), riverbed, [&](Cell cell) {
    return distance_to(cell) < kReachInWidths * std::max(mouth.width, side);
  });
  double farthest = 0;
  for (const Cell cell : near) farthest = std::max(farthest, distance_to(cell));
  for (const Cell cell : near) {
    // Water that an earlier mouth has opened may be at the rim of this one.
    float& share = riverbed.stirred.at(cell.x, cell.y);
    const auto own = static_cast<float>(eased(2 - 2 * distance_to(cell) / std::max(farthest, side)));
    share = std::exchange(is_solved.at(cell.x, cell.y), 1) != 0 && share < 1 ? std::max(share, own) : own;
    if (distance_to(cell) >= 0.9 * farthest - side || is_outermost(cell, grid))
      riverbed.outlets.push_back({cell, static_cast<float>(scene.water.level - riverbed.datum), side});
  }
}

}  // namespace

void find_standing_water(const Scene& scene, const Raster<float>& ground, Riverbed& riverbed) {
  const RiverPoint& end = scene.flow->rivers[0].points.back();
  if (end.level < scene.water.level - 1e-3 * end.depth) return;
  Raster<float> depths = tabulate<float>(ground.width, ground.height, [&](int x, int y) {
    return riverbed.is_open.at(x, y) != 0 && ground.at(x, y) < scene.water.level ? scene.water.level - ground.at(x, y)
                                                                                 : 0;
  });
  if (std::all_of(depths.values.begin(), depths.values.end(), [](float depth) { return depth == 0; })) return;
  riverbed.standing = std::move(depths);
  riverbed.stirred = Raster<float>(ground.width, ground.height, 1);
  riverbed.bed = tabulate<float>(ground.width, ground.height, [&](int x, int y) {
    return (std::isnan(ground.at(x, y)) ? scene.water.level + end.depth : ground.at(x, y)) - riverbed.datum;
  });
}

bool ends_in_standing_water(const Course& course, const Scene& scene, const Riverbed& riverbed) {
  const std::optional<Cell> last = last_cell_of(course, scene, riverbed);
  return last && riverbed.is_standing(*last);
}

void join_standing_water(const Course& course, const Scene& scene, Riverbed& riverbed,
                         Raster<std::uint8_t>& is_solved) {
  const Grid& grid = riverbed.grid;
  const std::optional<Cell> last = last_cell_of(course, scene, riverbed);
  bool was_in_it = false;
  for (const RiverPoint& point : course.samples()) {
    if (!scene.texels.contains(point.position)) continue;
    const Cell at = grid.cell_at(point.position);
    // A river that keeps its own levels may pass high over the water, and then falls into it only at its end.
    const bool is_in_it = riverbed.is_standing(at) && (point.is_level_with(scene.water.level) || at == last);
    if (std::exchange(was_in_it, is_in_it) || !is_in_it) continue;
    const std::vector<Cell> body = joined_to(at, riverbed, [](Cell /*cell*/) { return true; });
    if (std::any_of(body.begin(), body.end(), [&](Cell cell) { return is_outermost(cell, grid) || cell == last; })) {
      open_mouth(point, scene, riverbed, is_solved);
    } else {
      for (const Cell cell : body) is_solved.at(cell.x, cell.y) = 1;
    }
  }
}

void add_standing_water(const Riverbed& riverbed, RiverFields& water) {
  for (std::size_t i = 0; i < riverbed.standing.values.size(); ++i) {
    if (riverbed.standing.values[i] == 0) continue;
    if (riverbed.is_open.values[i] == 0) water.depth.values[i] = riverbed.standing.values[i];
    water.east.values[i] *= riverbed.stirred.values[i];
    water.south.values[i] *= riverbed.stirred.values[i];
  }
}

}  // namespace ripplebake
