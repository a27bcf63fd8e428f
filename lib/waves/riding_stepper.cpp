// The two levels of Stepper cannot simply be moved with the water. Their energy depends on their slopes, which a
// current that shears makes steeper, and waves that are trapped along a bank then grow for ever.
//
// So here the step's operator is factored as P = B B^T, and the state is a height h and a flux b, whose energy is a
// plain sum of squares. With C for the current's carrying, and for any loss:
//
//   b' = C (b + g / 2) + g / 2,   g = -B^T h
//   h' = C (h + f / 2) + f / 2,   f = B b'
//
// If C lengthens no vector, the second line gives |h' - f / 2| <= |h + f / 2|, and the first the same for b. Squaring
// and adding those shows that |h|^2 + |b|^2 - h . B b cannot rise. That sum is positive while |B| < 2, which the plan
// ensures. Nothing here asks that the current be smooth, slow or free of divergence.
#include "waves/riding_stepper.h"

#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// Cells that the current crosses in a step, through each east face or each south one, times the face's open share.
Raster<float> crossings_of(const Scene& scene, const WavePlan& plan, int axis) {
  const WetCells& water = plan.water;
  const Grid& cells = water.cells.grid;
  return tabulate<float>(cells.width, cells.height, [&](int x, int y) -> double {
    const double opening = water.opening(x, y, axis);
    if (opening == 0) return 0;
    const Vec2 at = scene.texels.to_cells(cells.to_world({x + 1 - axis / 2.0, y + 0.5 + axis / 2.0}));
    const double speed = axis == 0 ? blend_at(plan.stream->east, at) : -blend_at(plan.stream->north, at);
    return opening * speed * plan.steps.step / (axis == 0 ? cells.dx() : cells.dy());
  });
}

// Links to the next cell and the one after, east and then south. A far link needs both faces on its way open, and the
// near links make up for it, so that what crosses each face is the current's own wherever it is cut short.
std::array<Raster<float>, 4> links_of_current(const Scene& scene, const WavePlan& plan) {
  std::array<Raster<float>, 4> links;
  for (int axis = 0; axis < 2; ++axis) {
    const Raster<float> crossings = crossings_of(scene, plan, axis);
    const auto far = [&](int x, int y) -> double {
      if (x < 0 || y < 0 || crossings.at(x, y) == 0) return 0;
      const float own = crossings.at(x, y);
      const float next = crossings.at(x + 1 - axis, y + axis);
      return -std::clamp(next, std::min(own, 0.0f), std::max(own, 0.0f)) / 12;
    };
    links[2 * axis] = tabulate<float>(crossings.width, crossings.height, [&](int x, int y) {
      return crossings.at(x, y) / 2 - far(x, y) - far(x - 1 + axis, y - axis);
    });
    links[2 * axis + 1] = tabulate<float>(crossings.width, crossings.height, far);
  }
  return links;
}

Cell end_of_link(int x, int y, int link, int sign) {
  const int reach = sign * (1 + link % 2);
  return link < 2 ? Cell{x + reach, y} : Cell{x, y + reach};
}

// For each cell, the sum of its links' sizes over its water. The largest bounds the turn in a step (Gershgorin).
Raster<float> turns_of(const std::array<Raster<float>, 4>& links, const Raster<float>& per_water) {
  return tabulate<float>(per_water.width, per_water.height, [&](int x, int y) {
    float sum = 0;
    for (int link = 0; link < 4; ++link) {
      const Cell from = end_of_link(x, y, link, -1);
      sum += std::abs(links[link].at(x, y)) + (from.x < 0 || from.y < 0 ? 0 : std::abs(links[link].at(from.x, from.y)));
    }
    return sum * per_water.at(x, y);
  });
}

}  // namespace

RidingStepper::RidingStepper(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper)
    : device_(device),
      steps_(plan.steps),
      stepper_(stepper),
      cells_(stepper.basin().cells()),
      root_of_waves_(upload_terms(device, keep_, plan.steps.advance)),
      root_of_correction_(upload_terms(device, keep_, plan.steps.correction)),
      viscous_(scene.water.viscosity * plan.steps.step *
               StencilSpectrum(plan.water.cells.grid, plan.water.is_cut()).largest_eigenvalue()),
      rise_(keep_(allocate_floats(device, cells_))),
      fluxes_(keep_(allocate_planes(device, cells_, 2))),
      halfway_(keep_(allocate_planes(device, cells_, 2))),
      stages_{keep_(allocate_planes(device, cells_, 2)), keep_(allocate_planes(device, cells_, 2))} {
  const WetCells& water = plan.water;
  const auto by_cell = [&](const auto& value_at) { return tabulate<float>(cells_.width, cells_.height, value_at); };
  const auto root = [&](int x, int y) { return std::sqrt(plan.bed.depths.at(x, y) / plan.bed.deepest); };
  const Raster<float> per_water =
      by_cell([&](int x, int y) { return water.wet.at(x, y) == 0 ? 0 : 1 / water.water_in(x, y); });

  std::array<Raster<float>, 4> links = links_of_current(scene, plan);
  const Raster<float> turns = turns_of(links, per_water);
  for (int link = 0; link < 4; ++link) {
    links[link] = by_cell([&](int x, int y) -> double {
      if (links[link].at(x, y) == 0) return 0;
      const Cell to = end_of_link(x, y, link, 1);
      return links[link].at(x, y) * std::min(kLongestCarry / std::max(turns.at(x, y), turns.at(to.x, to.y)), 1.0);
    });
  }
  links_ = keep_(upload_values(device, as_planes({&links[0], &links[1], &links[2], &links[3], &per_water})));

  const auto faces = [&](int axis, double weight) {
    return by_cell([&](int x, int y) -> double {
      const double opening = water.opening(x, y, axis);
      if (opening == 0) return 0;
      return std::sqrt(weight * opening * water.water_in(x, y) * root(x, y) * root(x + 1 - axis, y + axis));
    });
  };
  const Raster<float> east = faces(0, steps_.weights.x);
  const Raster<float> south = faces(1, steps_.weights.y);
  faces_ = keep_(upload_values(device, as_planes({&east, &south, &per_water})));

  const std::array powers{1, -1, 3, -3};
  for (std::size_t i = 0; i < powers.size(); ++i) {
    roots_[i] = keep_(upload_field(
        device, by_cell([&](int x, int y) { return root(x, y) == 0 ? 0 : std::pow(root(x, y), powers[i]); })));
  }
  // The Laplacian is at most 4, so its square times a sixteenth takes no more than all of a wave.
  smoothing_ = keep_(upload_field(device, by_cell([&](int x, int y) { return std::min(turns.at(x, y), 1.0f) / 16; })));
  // Half of a wave's energy is in its height, which alone is taken from, so the rates are doubled.
  kept_ = keep_(
      upload_field(device, by_cell([&](int x, int y) { return std::exp(-2 * plan.losses.at(x, y) * steps_.step); })));
}

// result = base_gain base + gain A values, where A is the current's rate of change over a step. It is antisymmetric.
void RidingStepper::transport(Floats result, Floats values, double gain, Floats base, double base_gain, int fields) {
  device_.run<Pass::transport>({result, values, base, links_, cells_, single(gain), single(base_gain), fields},
                               cells_.width, cells_.height);
}

// result = base + (C - 1) values. C is the series of exp(A) to the fourth power, which for an antisymmetric A lengthens
// no vector while |A| < 2.83.
void RidingStepper::carry(Floats result, Floats values, Floats base, int fields) {
  transport(stages_[0], values, 1.0 / 4, values, 1, fields);
  transport(stages_[1], stages_[0], 1.0 / 3, values, 1, fields);
  transport(stages_[0], stages_[1], 1.0 / 2, values, 1, fields);
  transport(result, stages_[0], 1, base, 1, fields);
}

// The two halves of a push act a step's travel apart, so a wave that the current turns by a gets only cos(a / 2) of it.
// Multiplying by 1 + a^2 / 8 makes that good. It is a symmetric factor of B.
void RidingStepper::offset_lag(Floats field) {
  transport(stages_[0], field, 1, field, 0, 1);
  transport(field, stages_[0], -1.0 / 8, field, 1, 1);
}

void RidingStepper::apply_correction(Floats result, Floats values) {
  Basin level = stepper_.basin();
  level.stencil.is_graded = 0;
  apply_series(
      device_, level,
      {.newer = values, .older = result, .terms = root_of_correction_, .gain = single(steps_.correction.constant)},
      stepper_.scratch());
}

// Viscosity, and a loss for waves of a few cells in moving water. A current that stops a wave shortens it without end,
// until a real one breaks; here it would be left as noise from cell to cell.
void RidingStepper::smooth(Floats heights) {
  Basin level = stepper_.basin();
  level.stencil.is_graded = 0;
  add_laplacian(device_, level, stages_[0], {.potential = heights});
  combine(device_, cells_, stages_[0],
          {.first = stages_[0], .gain = -1, .weights = smoothing_, .second = heights, .lag = viscous_});
  add_laplacian(device_, level, heights, {.potential = stages_[0], .newer = heights, .older = heights, .decay = 1});
}

// B^T is a gradient of the root of F / A, applied to the root of the correction; bed_plan.cpp has those two.
void RidingStepper::step(Levels state) {
  const Basin& basin = stepper_.basin();
  const double decay = stepper_.decay();
  const Floats spare = state.previous;
  const auto apply_root_of_waves = [&](Floats result, Floats values, Floats weights) {
    const Floats sum =
        sum_series(device_, basin, {.source = values, .terms = root_of_waves_}, stepper_.scratch().sweeps);
    combine(device_, cells_, result, {.first = sum, .weights = weights});
  };

  combine(device_, cells_, spare, {.first = state.current, .gain = decay, .second = state.previous, .lag = decay});
  offset_lag(spare);
  apply_correction(rise_, spare);
  combine(device_, cells_, rise_, {.first = rise_, .weights = roots_[0]});
  apply_root_of_waves(spare, rise_, roots_[1]);
  device_.run<Pass::push_fluxes>(
      {halfway_, fluxes_, fluxes_, spare, faces_, basin.stencil.links, cells_, single(decay)}, cells_.width,
      cells_.height);
  carry(fluxes_, halfway_, fluxes_, 2);

  device_.run<Pass::gather_fluxes>({rise_, fluxes_, faces_, roots_[2], basin.stencil.links, cells_}, cells_.width,
                                   cells_.height);
  apply_root_of_waves(spare, rise_, roots_[3]);
  apply_correction(rise_, spare);
  offset_lag(rise_);
  combine(device_, cells_, halfway_, {.first = state.current, .gain = decay, .second = rise_, .lag = 0.5});
  carry(state.current, halfway_, halfway_, 1);
  smooth(state.current);
  combine(device_, cells_, state.current, {.first = state.current, .weights = kept_, .second = rise_, .lag = 0.5});
  combine(device_, cells_, state.previous, {.first = state.current, .gain = 0});
}

Levels RidingStepper::levels(Levels state) {
  const double gain = 1.0 / stepper_.decay();
  combine(device_, cells_, halfway_, {.first = state.current, .gain = gain, .second = rise_, .lag = -gain});
  return {state.current, halfway_};
}

}  // namespace ripplebake
