// The discharge through a face is its speed times its wet cross-section. Raising the levels on its two sides by a and b
// adds conductance * (a - b) to it through the speed, and carriage * a through the depth, if a is upstream. Setting
// each cell's gain to zero is then a linear system in those rises.
//
// A lake whose surface is tilted is about to slosh, though every discharge may be right for the moment. So a second
// system, with the same coefficients, finds the rises whose slope cancels the forces that are speeding the water up.
#include "flow/correction.h"

#include <tbb/parallel_for.h>

#include "flow/cell_system.h"

namespace ripplebake {
namespace {

struct FaceResponse {
  std::int32_t next = -1;  // the place of the cell across it, or -1 if it is dry
  float conductance = 0;   // m^2/s
  float carriage = 0;      // m^2/s, positive if the water runs east or south
  float discharge = 0;     // m^3/s, likewise
  float coming = 0;        // m^3/s more that it would carry once the forces on it had balanced

  // m^3/s more that it takes from one of its cells for each metre that this rises.
  double drain_on_own() const { return conductance + std::max<double>(carriage, 0); }
  double drain_on_next() const { return conductance + std::max<double>(-carriage, 0); }
};

class Correction {
 public:
  Correction(const Marcher& marcher, const RiverState& state, double speed, bool moves_levels)
      : marcher_(marcher),
        riverbed_(marcher.riverbed()),
        state_(state),
        inertia_(speed / length(riverbed_.grid.size)),
        faces_(state.cells()) {
    tbb::parallel_for(std::size_t{0}, state.cells(), [&](std::size_t place) {
      for (int axis = 0; axis < 2; ++axis) {
        faces_[place][axis] = response_of(place, axis);
        if (!moves_levels) faces_[place][axis].carriage = 0;
      }
    });
  }

  // Metres, by place: those that balance the water, and those that balance the forces.
  std::vector<ValuePair> find_rises() const {
    std::vector<std::int32_t> row_of(state_.cells(), -1);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < state_.cells(); ++place) {
      if (is_dry(place) || marcher_.is_held(marcher_.cell_at(place))) continue;
      row_of[place] = static_cast<std::int32_t>(places.size());
      places.push_back(place);
    }
    // Each cell can also store water, so that a lake with no way out yet has an answer. There is so little room that
    // the whole river would raise all the cells by this many critical depths.
    constexpr double kUnboundedRise = 100;
    const double storage =
        riverbed_.discharge() / (kUnboundedRise * riverbed_.critical_depth * static_cast<double>(places.size()));
    std::vector<CellEquation> equations(places.size());
    tbb::parallel_for(std::size_t{0}, places.size(), [&](std::size_t row) {
      equations[row] = equation_at(places[row], row_of);
      equations[row].diagonal += storage;
    });
    const std::vector<ValuePair> solved = solve_cell_system(equations);
    std::vector<ValuePair> by_place(state_.cells());
    for (std::size_t row = 0; row < places.size(); ++row) by_place[places[row]] = solved[row];
    return by_place;
  }

  // Far from the answer a straight line promises too much, as when a lake has only begun to spill. So no level moves by
  // more than a part of its height above its brim, which is the same all over a lake, or of the critical depth.
  float bounded(double rise, std::size_t place) const {
    if (rise == 0) return 0;
    const auto [x, y] = marcher_.cell_at(place);
    const double above_brim = riverbed_.bed.at(x, y) + state_.at(place, RiverState::depth) - riverbed_.brims.at(x, y);
    const double most = 0.3 * std::max(riverbed_.critical_depth, above_brim);
    return single(std::clamp(rise, -most, most));
  }

  // Calls `visit(place, axis, place across the face, m^3/s more that it carries)` for each wet face, on all threads.
  template <class Visit>
  void for_each_face(const std::vector<ValuePair>& rises, const Visit& visit) const {
    tbb::parallel_for(std::size_t{0}, state_.cells(), [&](std::size_t place) {
      for (int axis = 0; axis < 2; ++axis) {
        const FaceResponse& face = faces_[place][axis];
        if (face.next >= 0)
          visit(place, axis, face.next,
                face.drain_on_own() * rises[place][0] - face.drain_on_next() * rises[face.next][0]);
      }
    });
  }

 private:
  bool is_dry(std::size_t place) const { return state_.at(place, RiverState::depth) <= riverbed_.dry_depth; }

  FaceResponse response_of(std::size_t place, int axis) const {
    const double section = state_.at(place, RiverState::section_on(axis));
    if (section == 0) return {};
    const Cell cell = marcher_.cell_at(place);
    const Cell across{cell.x + 1 - axis, cell.y + axis};
    const std::int64_t next = marcher_.place_of(across);
    if (next < 0) return {};
    const double gap = riverbed_.face_width(1 - axis);
    const double opening = riverbed_.openings(axis).at(cell.x, cell.y);
    const double speed = state_.at(place, RiverState::speed_on(axis));
    const double width = riverbed_.face_width(axis);
    const float discharge = single(width * section * speed);
    // A cell that is only now being wetted has no equation, and must not hold its neighbour's level.
    if (is_dry(place) || is_dry(next)) return {static_cast<std::int32_t>(next), 0, 0, discharge};
    const double magnitude = std::sqrt(square(speed) + square(state_.at(place, RiverState::speed_on(1 - axis))));
    const double depth = section / opening;
    // These three are in 1/s: the force against a small gain in speed, for each m/s of it.
    const double friction =
        riverbed_.gravity * square(riverbed_.manning) * magnitude / (depth * std::cbrt(static_cast<float>(depth)));
    // Where the surface falls by more than friction explains, as over a sill, the rest speeds the water up.
    const double fall = 1.0 * riverbed_.bed.at(cell.x, cell.y) - riverbed_.bed.at(across.x, across.y) +
                        state_.at(place, RiverState::depth) - state_.at(next, RiverState::depth);
    const double quickening =
        speed == 0 ? 0 : std::clamp(riverbed_.gravity * fall / (gap * speed) - friction, 0.0, magnitude / gap);
    // Shooting water does not feel the level ahead of it, so its speed is as hard to change as it is quickly renewed.
    const bool is_shooting = square(magnitude) > riverbed_.gravity * depth;
    const double resistance = inertia_ + 2 * (friction + (is_shooting ? magnitude / gap : quickening));
    // In fast water the forces are mostly of its own inertia, which no change of level would still.
    const double slowness = 1 / (1 + square(magnitude / 0.3) / (riverbed_.gravity * depth));
    // Deeper water also meets less friction, as the depth to the power of -4/3.
    return {static_cast<std::int32_t>(next), single(width * section * riverbed_.gravity / (gap * resistance)),
            single(width * opening * speed * (1 + 4.0 / 3 * friction / resistance)), discharge,
            single(width * section * state_.at(place, RiverState::push_on(axis)) / resistance * slowness)};
  }

  // Its first source is the m^3/s that the cell gains as things stand.
  CellEquation equation_at(std::size_t place, const std::vector<std::int32_t>& row_of) const {
    const Cell cell = marcher_.cell_at(place);
    const double depth = state_.at(place, RiverState::depth);
    const double outflow = marcher_.outflow(cell, depth);
    CellEquation equation{cell, 1.5 * outflow / depth, {marcher_.inflow(cell) - outflow, 0}};
    for (int axis = 0; axis < 2; ++axis) {
      if (const FaceResponse& own = faces_[place][axis]; own.next >= 0) {
        equation.sources[0] -= own.discharge;
        equation.sources[1] -= own.coming;
        equation.diagonal += own.drain_on_own();
        equation.links[axis] = {row_of[own.next], own.drain_on_next()};
      }
      const std::int64_t before = marcher_.place_of({cell.x - 1 + axis, cell.y - axis});
      if (before < 0 || faces_[before][axis].next < 0) continue;
      const FaceResponse& shared = faces_[before][axis];
      equation.sources[0] += shared.discharge;
      equation.sources[1] += shared.coming;
      equation.diagonal += shared.drain_on_next();
      equation.links[2 + axis] = {row_of[before], shared.drain_on_own()};
    }
    return equation;
  }

  const Marcher& marcher_;
  const Riverbed& riverbed_;
  const RiverState& state_;
  // 1/s. Still water has no friction, so it is given this resistance: that of being replaced as the river crosses the
  // picture.
  double inertia_;
  std::vector<std::array<FaceResponse, 2>> faces_;  // east and south, by place
};

}  // namespace

RiverState Corrector::corrected(const RiverState& state, double speed) {
  const Riverbed& riverbed = marcher_.riverbed();
  const Correction correction(marcher_, state, speed, true);
  const std::vector<ValuePair> rises = correction.find_rises();
  RiverState result = state;
  std::vector<float> taken(state.cells());
  std::vector<float> shares(state.cells(), 1);  // of each rise for the water's balance, that its bound leaves
  tbb::parallel_for(std::size_t{0}, state.cells(), [&](std::size_t place) {
    const float for_water = correction.bounded(rises[place][0], place);
    const float depth = state.at(place, RiverState::depth);
    if (for_water != 0) shares[place] = single(for_water / rises[place][0]);
    taken[place] = std::clamp(for_water + correction.bounded(rises[place][1], place), -depth / 2, depth);
  });
  double agreement = 0;
  double lasting = 0;
  double last_size = 0;
  for (std::size_t place = 0; place < last_rises_.size(); ++place) {
    agreement += last_rises_[place] * taken[place];
    lasting += last_rises_[place] * (state.at(place, RiverState::depth) - last_state_.at(place, RiverState::depth));
    last_size += square(last_rises_[place]);
  }
  is_on_course_ = agreement > 0 && lasting > 0.3 * strength_ * last_size;
  if (agreement < -0.5 * last_size) strength_ /= 2;
  if (is_on_course_) strength_ = std::min(1.3 * strength_, 1.0);

  for (std::size_t place = 0; place < state.cells(); ++place)
    result.at(place, RiverState::depth) += single(strength_ * taken[place]);
  correction.for_each_face(rises, [&](std::size_t place, int axis, std::size_t next, double more) {
    const Cell cell = marcher_.cell_at(place);
    float& velocity = result.at(place, RiverState::speed_on(axis));
    float& section = result.at(place, RiverState::section_on(axis));
    const double discharge =
        velocity * section + strength_ * std::min(shares[place], shares[next]) * more / riverbed.face_width(axis);
    const float deeper =
        single(strength_ * riverbed.openings(axis).at(cell.x, cell.y) * taken[velocity > 0 ? place : next]);
    section = std::max(section + deeper, section / 2);
    const double most_change = std::abs(velocity) / 2 + 0.1 * std::sqrt(riverbed.gravity * section);
    velocity += single(std::clamp(discharge / section - velocity, -most_change, most_change));
  });
  last_rises_ = std::move(taken);
  last_state_ = state;
  return result;
}

RiverState balanced(const Marcher& marcher, const RiverState& state, double speed) {
  RiverState result = state;
  // What trickles to or from a cell that is all but dry cannot be balanced, so it is left out.
  const auto is_dry = [&](std::int64_t place) {
    return place < 0 || state.at(place, RiverState::depth) <= marcher.riverbed().dry_depth;
  };
  for (std::int64_t place = 0; place < static_cast<std::int64_t>(state.cells()); ++place) {
    const Cell cell = marcher.cell_at(place);
    for (int axis = 0; axis < 2; ++axis) {
      float& section = result.at(place, RiverState::section_on(axis));
      if (section > 0 && (is_dry(place) || is_dry(marcher.place_of({cell.x + 1 - axis, cell.y + axis})))) section = 0;
    }
  }
  const Correction correction(marcher, result, speed, false);
  correction.for_each_face(
      correction.find_rises(), [&](std::size_t place, int axis, std::size_t /*next*/, double more) {
        result.at(place, RiverState::speed_on(axis)) +=
            single(more / marcher.riverbed().face_width(axis) / state.at(place, RiverState::section_on(axis)));
      });
  return result;
}

}  // namespace ripplebake
