#include "flow/residual.h"

namespace ripplebake {
namespace {

// Calls `visit(cell, steps from an outlet)`, in rising order of steps.
template <class Visit>
void spread_upstream(const Marcher& marcher, const RiverState& state, const Visit& visit) {
  const Riverbed& riverbed = marcher.riverbed();
  std::vector<std::uint8_t> is_seen(state.cells());
  std::vector<Cell> next;
  const auto reach = [&](Cell cell) {
    const std::int64_t place = marcher.place_of(cell);
    if (place >= 0 && std::exchange(is_seen[place], 1) == 0) next.push_back(cell);
  };
  int steps = 0;
  const auto spread = [&] {
    for (; !next.empty(); ++steps) {
      for (const Cell cell : std::exchange(next, {})) {
        visit(cell, steps);
        const auto level_at = [&](Cell at) {
          return riverbed.bed.at(at.x, at.y) + state.at(marcher.place_of(at), RiverState::depth);
        };
        riverbed.for_each_way_from(cell, [&](Cell other) {
          const std::int64_t place = marcher.place_of(other);
          if (place < 0 || is_seen[place] != 0 || state.at(place, RiverState::depth) <= riverbed.dry_depth) return;
          if (std::max(level_at(cell), level_at(other)) >
              std::max(riverbed.bed.at(cell.x, cell.y), riverbed.bed.at(other.x, other.y)))
            reach(other);
        });
      }
    }
  };
  for (const OutletCell& outlet : riverbed.outlets) reach(outlet.cell);
  spread();
  for (const Inlet& inlet : riverbed.inlets) {
    for (const Cell cell : inlet.cells) {
      if (marcher.inflow(cell) > 0) reach(cell);
    }
  }
  spread();
}

}  // namespace

std::vector<Cell> joined_water(const Marcher& marcher, const RiverState& state) {
  std::vector<Cell> cells;
  spread_upstream(marcher, state, [&](Cell cell, int /*steps*/) { cells.push_back(cell); });
  return cells;
}

double discharge_error(const Marcher& marcher, const RiverState& state) {
  std::vector<double> stored;  // m^3/s, in each section
  spread_upstream(marcher, state, [&](Cell cell, int steps) {
    stored.resize(steps + 1);
    stored.back() += marcher.inflow(cell) + marcher.discharge(state, {cell.x - 1, cell.y}, RiverState::east) +
                     marcher.discharge(state, {cell.x, cell.y - 1}, RiverState::south) -
                     marcher.discharge(state, cell, RiverState::east) -
                     marcher.discharge(state, cell, RiverState::south);
  });
  double above = 0;
  double worst = 0;
  // The first section is the outlets themselves.
  for (std::size_t i = stored.size() - 1; i > 0; --i) {
    above += stored[i];
    if (!(std::abs(above) <= worst)) worst = std::abs(above);
  }
  return worst;
}

// Water counts by its depth, so the films at its edge count for little; but a lake counts no more than a river's pool.
Speeds speeds_of(const Riverbed& riverbed, const RiverState& state, const RiverState& earlier) {
  const double pool = riverbed.discharge() > 0 ? 3 * riverbed.critical_depth : INFINITY;
  double weights = 1e-30;
  double depths = 0;
  double squares = 0;
  double changes = 0;
  for (std::size_t i = 0; i < state.cells(); ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      const double weight = std::min<double>(state.at(i, RiverState::section_on(axis)), pool);
      const double speed = state.at(i, RiverState::speed_on(axis));
      weights += weight;
      depths += weight * state.at(i, RiverState::depth);
      squares += weight * square(speed);
      changes += weight * square(speed - (i < earlier.cells() ? earlier.at(i, RiverState::speed_on(axis)) : 0));
    }
  }
  return {std::sqrt(2 * squares / weights), std::sqrt(riverbed.gravity * depths / weights),
          std::sqrt(2 * changes / weights)};
}

}  // namespace ripplebake
