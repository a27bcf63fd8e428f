#include "flow/route.h"

#include <queue>

namespace ripplebake {

Routes::Routes(const Riverbed& riverbed)
    : riverbed_(riverbed),
      brims_(riverbed.grid.width, riverbed.grid.height, INFINITY),
      onwards_(brims_.width, brims_.height, -1) {
  // Among equal brims the earlier comes first, so that a way over level ground is the shortest.
  std::priority_queue<std::tuple<float, std::int32_t, std::int32_t>> front;
  std::int32_t order = 0;
  const auto reach = [&](Cell cell, float brim, std::int32_t onwards) {
    if (onwards_.at(cell.x, cell.y) >= 0) return;
    brims_.at(cell.x, cell.y) = std::max(brim, riverbed.bed.at(cell.x, cell.y));
    onwards_.at(cell.x, cell.y) = onwards;
    front.emplace(-brims_.at(cell.x, cell.y), --order, cell.y * brims_.width + cell.x);
  };
  float highest = -INFINITY;  // that matters
  for (const OutletCell& outlet : riverbed.outlets) {
    reach(outlet.cell, outlet.level.value_or(-INFINITY), outlet.cell.y * brims_.width + outlet.cell.x);
    highest = std::max(highest, outlet.level.value_or(-INFINITY));
  }
  // The river may stand above its inlet's brim, and spill from there into hollows that are higher. This is twice the
  // depth at which it would spill through a gap as wide as it is deep.
  const double headroom = 2 * std::pow(square(riverbed.discharge()) / riverbed.gravity, 0.2);
  std::vector<Cell> waiting;  // the lowest cell of each inlet, until it is reached
  waiting.reserve(riverbed.inlets.size());
  for (const Inlet& inlet : riverbed.inlets) waiting.push_back(lowest_cell(inlet, riverbed.bed, riverbed.bed));
  for (int done = 1; !front.empty(); ++done) {
    const float brim = -std::get<0>(front.top());
    const std::int32_t index = std::get<2>(front.top());
    if (done % 4096 == 0 && std::erase_if(waiting, [&](Cell cell) { return onwards_.at(cell.x, cell.y) >= 0; }) > 0)
      highest = std::max(highest, brim);
    if (waiting.empty() && brim > highest + headroom) break;
    front.pop();
    riverbed.for_each_way_from({index % brims_.width, index / brims_.width},
                               [&](Cell next) { reach(next, brim, index); });
  }
}

Cell lowest_cell(const Inlet& inlet, const Raster<float>& brims, const Raster<float>& bed) {
  float highest = -INFINITY;
  for (const Cell cell : inlet.cells) highest = std::max(highest, bed.at(cell.x, cell.y));
  const auto rank = [&](Cell cell) {
    const float brim = brims.at(cell.x, cell.y);
    return std::pair(brim < highest ? -INFINITY : brim, bed.at(cell.x, cell.y));
  };
  return *std::min_element(inlet.cells.begin(), inlet.cells.end(), [&](Cell a, Cell b) { return rank(a) < rank(b); });
}

std::vector<Cell> Routes::from(const Inlet& inlet) const {
  const Cell start = lowest_cell(inlet, brims_, riverbed_.bed);
  if (onwards_.at(start.x, start.y) < 0) return {};
  std::vector<Cell> route{start};
  for (std::int32_t index = start.y * brims_.width + start.x; onwards_.values[index] != index;) {
    index = onwards_.values[index];
    route.push_back({index % brims_.width, index / brims_.width});
  }
  return route;
}

Raster<float> Routes::first_depths(double depth) const {
  struct Spreading {
    Cell cell;
    float level;
    float brim;  // of the hollow that it fills, however wide
    int steps_left;
  };
  const Raster<float>& bed = riverbed_.bed;
  Raster<float> depths(bed.width, bed.height);
  std::queue<Spreading> front;
  const auto wet = [&](const Spreading& water) {
    float& own = depths.at(water.cell.x, water.cell.y);
    if (own > 0 || water.level <= bed.at(water.cell.x, water.cell.y)) return;
    own = water.level - bed.at(water.cell.x, water.cell.y);
    front.push(water);
  };
  float held = -INFINITY;
  for (const OutletCell& outlet : riverbed_.outlets) {
    held = std::max(held, outlet.level.value_or(-INFINITY));
    if (outlet.level) wet({outlet.cell, *outlet.level, *outlet.level, 0});
  }
  const int reach = static_cast<int>(riverbed_.width / std::min(riverbed_.grid.dx(), riverbed_.grid.dy())) + 1;
  for (const Inlet& inlet : riverbed_.inlets) {
    for (const Cell cell : inlet.discharge > 0 ? from(inlet) : std::vector<Cell>{}) {
      const float brim = brims_.at(cell.x, cell.y);
      wet({cell,
           std::max(brim > held ? brim : bed.at(cell.x, cell.y), brim - static_cast<float>(depth)) +
               static_cast<float>(depth),
           brim, reach});
    }
  }
  for (; !front.empty(); front.pop()) {
    const Spreading water = front.front();
    riverbed_.for_each_way_from(water.cell, [&](Cell next) {
      const bool is_in_hollow = brims_.at(next.x, next.y) == water.brim && bed.at(next.x, next.y) < water.brim;
      const float level =
          is_in_hollow ? water.level : std::min(water.level, brims_.at(next.x, next.y) + static_cast<float>(depth));
      if (is_in_hollow || water.steps_left > 0) wet({next, level, water.brim, water.steps_left - 1});
    });
  }
  return depths;
}

}  // namespace ripplebake
