#include "flow/residual.h"

namespace ripplebake {
namespace {

constexpr float kFilm = 1e-4f;  // m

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
          if (place < 0 || is_seen[place] != 0 || state.at(place, RiverState::depth) <= kFilm) return;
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

Sections::Sections(const Marcher& marcher, const RiverState& state, double gravity)
    : marcher_(marcher), section_of_(state.cells(), -1) {
  spread_upstream(marcher, state, [&](Cell cell, int steps) {
    sections_.resize(steps + 1);
    Section& section = sections_.back();
    const std::int64_t place = marcher.place_of(cell);
    section_of_[place] = steps;
    const double east = marcher.discharge(state, cell, RiverState::east);
    const double south = marcher.discharge(state, cell, RiverState::south);
    section.inflow += marcher.inflow(cell);
    section.stored += marcher.inflow(cell) + marcher.discharge(state, {cell.x - 1, cell.y}, RiverState::east) - east +
                      marcher.discharge(state, {cell.x, cell.y - 1}, RiverState::south) - south;
    const double weight = std::abs(east) + std::abs(south) + 1e-12;
    const double depth = state.at(place, RiverState::depth);
    section.weight += weight;
    section.depth += weight * depth;
    section.head += weight * (marcher.riverbed().bed.at(cell.x, cell.y) + depth +
                              (square(state.at(place, RiverState::east)) + square(state.at(place, RiverState::south))) /
                                  (2 * gravity));
  });
  for (std::size_t i = sections_.size() - 1; i > 1; --i) {
    sections_[i - 1].inflow += sections_[i].inflow;
    sections_[i - 1].stored += sections_[i].stored;
  }
}

// The first section is the outlets themselves.
double Sections::discharge_error() const {
  double worst = 0;
  for (std::size_t i = 1; i < sections_.size(); ++i) {
    if (!(std::abs(sections_[i].stored) <= worst)) worst = std::abs(sections_[i].stored);
  }
  return worst;
}

// Losses go as discharge^2 / depth^(10/3).
RiverState Sections::corrected(RiverState state) const {
  constexpr double kMostLack = 0.25;
  std::vector<float> rises(sections_.size());
  std::vector<float> quickenings(sections_.size(), 1);
  double rise = 0;
  double head = -INFINITY;
  for (std::size_t i = 1; i < sections_.size(); ++i) {
    const Section& section = sections_[i];
    const double lack = section.inflow > 0 ? std::clamp(section.stored / section.inflow, -kMostLack, kMostLack) : 0;
    const double depth = std::max<double>(section.depth / section.weight, kFilm);
    if (i == 1) head = section.head / section.weight;
    if (i == 1 && !marcher_.riverbed().outlets[0].level) rise = depth * lack / 1.5;
    const double loss = std::max(section.head / section.weight - head, 0.0);
    head += loss;
    rise = (rise + 2 * loss * lack) / (1 + 10.0 / 3 * loss / depth);
    rises[i] = single(rise);
    // In a lake, most of what crosses a section only goes round.
    const double through = std::min(1.5 * section.inflow / section.weight, 1.0);
    quickenings[i] = single(std::lerp(1.0, (1 + lack) / (1 + std::clamp(1.3 * rise / depth, -0.5, 0.5)), through));
  }
  for (std::size_t place = 0; place < section_of_.size(); ++place) {
    const std::int32_t section = section_of_[place];
    if (section < 0) continue;
    float& depth = state.values[RiverState::place(place, RiverState::depth)];
    depth = std::max(depth + rises[section], 0.0f);
    for (const RiverState::Part part : {RiverState::east, RiverState::south})
      state.values[RiverState::place(place, part)] *= quickenings[section];
  }
  return state;
}

Speeds speeds_of(const RiverState& state, const RiverState& earlier, double gravity) {
  double sections = 1e-30;
  double depths = 0;
  double squares = 0;
  double changes = 0;
  double gains = 0;
  for (std::size_t i = 0; i < state.cells(); ++i) {
    for (const auto& [part, section] :
         {std::pair{RiverState::east, RiverState::east_section}, {RiverState::south, RiverState::south_section}}) {
      const double weight = state.at(i, section);
      sections += weight;
      depths += weight * state.at(i, RiverState::depth);
      squares += weight * square(state.at(i, part));
      const double change = state.at(i, part) - (i < earlier.cells() ? earlier.at(i, part) : 0);
      changes += weight * square(change);
      gains += weight * change * state.at(i, part);
    }
  }
  return {std::sqrt(2 * squares / sections), std::sqrt(gravity * depths / sections), std::sqrt(2 * changes / sections),
          gains / std::sqrt(sections * (squares + 1e-30) / 2)};
}

}  // namespace ripplebake
