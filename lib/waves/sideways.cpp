#include "waves/sideways.h"

#include "waves/dispersion.h"
#include "waves/step_fit.h"

namespace ripplebake {

// A wave that turns by a in a step has the rate (frequency / sin a) (h - D h_before) - frequency tan(a / 2) h.
Sideways::Sideways(Device& device, const Water& water, const WavePlan& plan, Stepper& stepper, Motion motion)
    : device_(device),
      water_(plan.bed.is_level() ? water : with_depth(water, plan.bed.deepest)),
      plan_(plan),
      stepper_(stepper),
      motion_(motion),
      source_(keep_(allocate_floats(device, stepper.basin().cells()))),
      potential_(keep_(allocate_floats(device, stepper.basin().cells()))) {
  const double step = plan.steps.step;
  if (motion == Motion::shift) {
    of_height_ = fit([](double /*turn*/) { return 1.0; });
  } else {
    of_change_ = fit([&](double turn) { return turn / std::sin(turn) / step; });
    if (plan.bed.is_level()) of_height_ = fit([&](double turn) { return -turn * std::tan(turn / 2) / step; });
  }
  if (plan.bed.is_level()) return;
  const auto of_root = [&](double exponent) {
    const Raster<float>& depths = plan.bed.depths;
    return keep_(upload_field(device, tabulate<float>(depths.width, depths.height, [&](int x, int y) {
                                return depths.at(x, y) == 0
                                           ? 0
                                           : std::pow(depths.at(x, y) / plan.bed.deepest, exponent / 2);
                              })));
  };
  into_series_ = of_root(3);
  out_of_series_ = of_root(-1);
}

// The chop grows without bound for long waves, so it is levelled off below the band.
Terms Sideways::fit(const std::function<double(double turn)>& factor) {
  constexpr double kTolerance = 0.015;  // relative L2
  const Excitation& excitation = plan_.excitation;
  const Grid& cells = plan_.water.cells.grid;
  const StencilSpectrum stencil(cells, plan_.water.is_cut());
  const bool is_level = plan_.bed.is_level();
  // Over terrain an eigenvalue stands for k times the depth, so the shallows' waves count as long ones.
  const double lowest = is_level ? excitation.lowest_wavenumber(0.005)
                                 : std::min(excitation.lowest_wavenumber(0.005), 0.4 / water_.depth);
  const double most_chop = chop(water_, 0.45 * lowest);
  const int count =
      static_cast<int>(std::clamp<double>(kPi / stencil.angle(lowest / 12), 384, 4 * most_useful_samples(cells)));
  const WaveModes modes(water_, stencil, excitation.band_edge(), count);
  const std::vector<double> shares = excitation.energy_shares(modes.k);
  const double typical_turn = angular_frequency(water_, excitation.typical_wavenumber()) * plan_.steps.step;

  std::vector<double> targets(count);
  std::vector<double> weights(count);
  double total = 0;
  for (int i = 0; i < count; ++i) {
    const double k = modes.k[i];
    const double bounded =
        1 / std::sqrt(std::sqrt(square(square(1 / chop(water_, k))) + square(square(1 / most_chop))));
    targets[i] =
        bounded * factor(std::min(is_level ? modes.frequency[i] * plan_.steps.step : typical_turn, kLongestTurn));
    const bool is_in_band = k > lowest && k < excitation.band_edge();
    weights[i] = is_level ? shares[i] * k * k : is_in_band ? modes.k_step(i) / k / square(targets[i]) : 0;
    total += weights[i] * square(targets[i]);
  }
  // Outside the band it need only be of the right size.
  for (int i = 0; i < count; ++i)
    weights[i] = std::sqrt(weights[i] / std::max(total, 1e-300) / square(kTolerance) + 1 / square(targets[i]) / count);
  return upload_terms(device_, keep_, {0, fit_sum(modes.mu, weights, targets, 4 * plan_.steps.sweeps_per_step() + 96)});
}

void Sideways::apply(Floats values, Terms terms, Floats addend) {
  const Basin& basin = stepper_.basin();
  if (into_series_ != 0) combine(device_, basin.cells(), source_, {.first = values, .weights = into_series_});
  sum_series(device_, basin,
             {into_series_ != 0 ? source_ : values, terms, addend, addend != 0 ? 1.0f : 0.0f, potential_},
             stepper_.scratch().sweeps);
  if (out_of_series_ != 0)
    combine(device_, basin.cells(), potential_, {.first = potential_, .weights = out_of_series_});
}

void Sideways::find(WaveSolver& solver, const SolverState& state, MotionFields result) {
  const Stencil& stencil = stepper_.basin().stencil;
  if (motion_ == Motion::shift) {
    apply(state.levels.current, of_height_, 0);
  } else {
    combine(device_, stencil.cells, source_,
            {.first = state.levels.current, .second = state.levels.previous, .lag = -stepper_.decay()});
    apply(source_, of_change_, 0);
    if (plan_.bed.is_level()) {
      apply(state.levels.current, of_height_, potential_);
    } else {
      // The chop times the frequency's square is gravity, so this term needs no series.
      const double turn = angular_frequency(water_, plan_.excitation.typical_wavenumber()) * plan_.steps.step;
      const double lag = -water_.gravity * plan_.steps.step * std::tan(turn / 2) / turn;
      combine(device_, stencil.cells, potential_, {.first = potential_, .second = state.levels.current, .lag = lag});
    }
    // A pressure speeds the water up over that half step just as a height does.
    solver.add_pressure(potential_, -chop(water_, 1e-3 / water_.depth) *
                                        square(angular_frequency(water_, 1e-3 / water_.depth)) * plan_.steps.step / 2);
  }
  const Grid& cells = plan_.water.cells.grid;
  device_.run<Pass::slope>(
      {result[0], result[1], potential_, stencil.links, stencil.cells, single(1 / cells.dx()), single(1 / cells.dy())},
      cells.width, cells.height);
}

}  // namespace ripplebake
