// Each grid starts from the answer of one half as fine, and is marched a spell at a time. Between spells its levels are
// corrected along its whole length.
#include "flow/solve_river.h"

#include <deque>

#include "core/error.h"
#include "flow/refine.h"
#include "flow/residual.h"
#include "flow/route.h"
#include "flow/stream_of.h"

namespace ripplebake {
namespace {

constexpr double kDischargeTolerance = 0.004;
constexpr double kSpeedTolerance = 0.004;
// A mean over time comes to rest far more slowly.
constexpr double kMeanDischargeTolerance = 0.01;
constexpr double kMeanSpeedTolerance = 0.01;
constexpr double kStillSpeed = 1e-4;  // m/s

// From the quickest to the surest. Cells that take steps of their own conserve water only once they are steady, so roll
// waves on a steep slope can feed on it.
enum class Pace { slowed_waves, own_steps, one_step };

class Settling {
 public:
  Settling(Marcher& marcher, const Scene& scene, RiverMethod method)
      : marcher_(marcher),
        riverbed_(marcher.riverbed()),
        gravity_(scene.water.gravity),
        flow_(*scene.flow),
        method_(method),
        pace_(method == RiverMethod::plain_march ? Pace::one_step : Pace::slowed_waves) {}

  // False if it never settles, even in the mean. The answer is then the last state.
  bool run(bool needs_mean, bool starts_from_mean) {
    const bool is_plain = method_ == RiverMethod::plain_march;
    double best = INFINITY;
    int idle_steps = 0;
    int calm_steps = 0;
    for (int spells = 0; spells < (is_plain ? 20'000 : 4000) && convergence_.steps < flow_.most_steps; ++spells) {
      const RiverState earlier = marcher_.state();
      const int steps = march_spell(1);
      const double error = measure(marcher_.state(), earlier, std::min(steps / crossing_steps_, 1.0),
                                   kDischargeTolerance, kSpeedTolerance);
      if (!std::isfinite(error)) return false;
      if (error < 1 && spells > 0 && surge(steps) < kSpeedTolerance) return true;
      // It is given the time to flow the river's length and more, before it is thought to be going round in circles.
      idle_steps = error < 0.8 * best || is_spreading_ ? 0 : idle_steps + steps;
      if (idle_steps == 0) best = error;
      const bool is_swinging =
          pace_ == Pace::slowed_waves
              ? idle_steps > 2 * crossing_steps_ && convergence_.discharge_error > kMeanDischargeTolerance
              : idle_steps > std::max(8 * crossing_steps_, 400.0) &&
                    convergence_.discharge_error > (speeds_.typical > speeds_.wave / 2 ? 0.05 : 0.15);
      if (is_swinging && pace_ != Pace::one_step) {
        pace_ = pace_ == Pace::slowed_waves ? Pace::own_steps : Pace::one_step;
        best = INFINITY;
      }
      calm_steps = convergence_.discharge_error < kMeanDischargeTolerance && surge(steps) < kMeanSpeedTolerance
                       ? calm_steps + steps
                       : 0;
      // Wakes that a coarser grid could not still will not be stilled by this one.
      const bool only_wakes_move =
          (starts_from_mean && calm_steps > crossing_steps_ / 2 && spells > 0) ||
          std::min(idle_steps, calm_steps) > std::max(3 * crossing_steps_, 1.0 * sections_->count());
      if (only_wakes_move || idle_steps > (is_plain ? 10 : 1) * patience()) break;
      // Should the correction and the river only chase each other, the river is left to itself.
      if (pace_ != Pace::one_step && !is_spreading_ && spells > 0 &&
          convergence_.discharge_error > kDischargeTolerance / 2 && idle_steps < 8 * crossing_steps_ + 200)
        marcher_.set_state(sections_->corrected(marcher_.state()));
    }
    return average(needs_mean ? 200 : 8);
  }

  const RiverState& answer() const { return mean_.values.empty() ? marcher_.state() : mean_; }
  const Convergence& convergence() const { return convergence_; }

 private:
  double cell() const { return std::min(riverbed_.grid.dx(), riverbed_.grid.dy()); }
  // Steps for the water to flow the river's length, or for a surge to run up and down it a few times.
  int patience() const {
    const double length =
        static_cast<double>(marcher_.state().cells()) * square(cell() / riverbed_.width);  // in widths
    return static_cast<int>(
        std::max({crossing_steps_ * std::max(1.5 * length, 24.0), 40.0 * sections_->count(), 1500.0}));
  }

  // At the turn of a surge up and down the river, every discharge is right for a moment, and the speeds change little
  // in a spell. This is the share by which they will have changed when it has crossed the river or died away.
  double surge(int steps) const {
    const double depth = square(speeds_.wave) / gravity_;
    const double friction_metres = std::pow(depth, 4.0 / 3) / (2 * gravity_ * square(flow_.manning) + 1e-12);
    const double lasting =
        std::min<double>(2 * sections_->count(), friction_metres / riverbed_.width * crossing_steps_);
    return std::abs(speeds_.surge) / std::max(speeds_.typical, 100 * kStillSpeed) * lasting / steps;
  }

  // The step that the deepest and fastest cell needs.
  double greatest_rate() const {
    const RiverState& state = marcher_.state();
    double most = 0;
    for (std::size_t i = 0; i < state.cells(); ++i) {
      const double speed = std::abs(state.at(i, RiverState::east)) + std::abs(state.at(i, RiverState::south));
      most = std::max(most, 1.3 * speed + std::sqrt(2.7 * gravity_ * state.at(i, RiverState::depth)));
    }
    return most / cell();
  }

  // Returns its steps: about as many as the water takes to go the river's width.
  int march_spell(double share) {
    const double speed = std::max(speeds_.typical, 0.01 * speeds_.wave) + kStillSpeed;
    const double least_rate = pace_ == Pace::one_step ? greatest_rate() : 0;
    // Slowed any further, a waterfall takes longer to settle; and so does a lake, or a river that is still filling.
    const double froude = speed / speeds_.wave;
    const bool slows =
        pace_ == Pace::slowed_waves && !is_spreading_ && convergence_.discharge_error < 0.1 && froude > 0.07;
    const double slowing = slows ? std::clamp(1.8 * froude, 0.4, 1.0) : 1;
    crossing_steps_ = std::max(least_rate, (1.6 * slowing * speeds_.wave + 1.3 * speed) / cell()) *
                      std::max(riverbed_.width, 6 * cell()) / speed;
    const int steps = static_cast<int>(std::clamp(share * crossing_steps_, 24.0, is_spreading_ ? 100.0 : 1200.0));
    marcher_.march(steps, least_rate, slowing);
    convergence_.steps += steps;
    const auto before = static_cast<double>(marcher_.state().cells());
    marcher_.follow_water();
    is_spreading_ = static_cast<double>(marcher_.state().cells()) > 1.004 * before;
    return steps;
  }

  // The worse of the two errors, over its tolerance.
  double measure(const RiverState& state, const RiverState& earlier, double crossings, double of_discharge,
                 double of_speed) {
    speeds_ = speeds_of(state, earlier, gravity_);
    convergence_.discharge = riverbed_.discharge();
    const double stirring = riverbed_.width * square(speeds_.wave) / gravity_ *
                            (convergence_.discharge > 0 ? kStillSpeed : speeds_.typical + 0.1);
    convergence_.discharge_error = sections_.emplace(marcher_, state, gravity_).discharge_error() /
                                   std::max({convergence_.discharge, stirring, 1e-12});
    convergence_.speed_change = speeds_.change / std::max(speeds_.typical, 100 * kStillSpeed) / crossings;
    return std::isfinite(speeds_.change)
               ? std::max(convergence_.discharge_error / of_discharge, convergence_.speed_change / of_speed)
               : NAN;
  }

  // The mean is of discharges, not of velocities, so that it conserves water as each state does.
  bool average(int most_crossings) {
    convergence_.is_averaged = true;
    std::vector<double> sums;
    RiverState earlier;
    for (int samples = 1, next_check = 8; samples <= 4 * most_crossings && convergence_.steps < flow_.most_steps;
         ++samples) {
      march_spell(0.25);
      const RiverState& state = marcher_.state();
      sums.resize(state.values.size());
      const auto for_each_face = [&](const auto& visit) {
        for (std::size_t i = 0; i < state.cells(); ++i) {
          visit(RiverState::place(i, RiverState::east), RiverState::place(i, RiverState::east_section));
          visit(RiverState::place(i, RiverState::south), RiverState::place(i, RiverState::south_section));
        }
      };
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += state.values[i];
      for_each_face([&](std::size_t speed, std::size_t section) {
        sums[speed] += state.values[speed] * (state.values[section] - 1.0);
      });
      if (samples < next_check) continue;
      next_check += next_check / 2;
      earlier = std::exchange(mean_, state);
      for (std::size_t i = 0; i < sums.size(); ++i) mean_.values[i] = single(sums[i] / samples);
      for_each_face([&](std::size_t speed, std::size_t section) {
        mean_.values[speed] = sums[section] > 0 ? single(sums[speed] / sums[section]) : 0;
      });
      const double error =
          measure(mean_, earlier, std::max(samples / 12.0, 1.0), kMeanDischargeTolerance, kMeanSpeedTolerance);
      if (error < 1 && !earlier.values.empty()) return true;
    }
    return false;
  }

  Marcher& marcher_;
  const Riverbed& riverbed_;
  double gravity_;
  const Flow& flow_;
  RiverMethod method_;
  Pace pace_;
  Speeds speeds_;
  std::optional<Sections> sections_;
  double crossing_steps_ = 1;
  bool is_spreading_ = true;
  RiverState mean_;
  Convergence convergence_;
};

RiverFields at_rest(Raster<float> depths) {
  const Raster<float> zeros(depths.width, depths.height);
  return {std::move(depths), zeros, zeros};
}

}  // namespace

SolvedRiver solve_river(Device& device, const Scene& scene, const Riverbed& by_texel, RiverMethod method) {
  const Riverbed& riverbed = by_texel.solver();
  std::deque<Riverbed> coarser;
  const auto grid_at = [&](std::size_t level) -> const Riverbed& { return level == 0 ? riverbed : coarser[level - 1]; };
  while (method == RiverMethod::quickest && riverbed.discharge() > 0) {
    const Grid& grid = grid_at(coarser.size()).grid;
    if (5 * std::max(grid.dx(), grid.dy()) > riverbed.narrowest || grid.cells() < 2000) break;
    coarser.push_back(coarsened(grid_at(coarser.size())));
  }

  const double critical = riverbed.critical_depth(scene.water.gravity);
  RiverFields water = at_rest(Routes(grid_at(coarser.size())).first_depths(critical));
  bool is_mean = false;
  for (std::size_t level = coarser.size();; --level) {
    Marcher marcher(device, scene, grid_at(level), water);
    Settling settling(marcher, scene, method);
    const bool has_settled = settling.run(level == 0, is_mean);
    is_mean = has_settled && settling.convergence().is_averaged;
    const Convergence& convergence = settling.convergence();
    if (level > 0) {
      const bool is_usable = std::isfinite(convergence.speed_change);
      water = is_usable ? refined(marcher.fields_of(settling.answer()), grid_at(level), grid_at(level - 1))
                        : at_rest(Routes(grid_at(level - 1)).first_depths(critical));
      continue;
    }
    if (!has_settled) {
      throw Failure(
          "{}: the river did not settle in {} steps: its discharge is still off by {:.2g}% and its speeds change by "
          "{:.2g}%. Raise "
          "flow.max_steps, flow.manning or flow.eddy_viscosity, or give an outlet a level",
          scene.origins.place("/flow"), convergence.steps, 100 * convergence.discharge_error,
          100 * convergence.speed_change);
    }
    water = shown_water(scene, marcher, settling.answer());
    if (by_texel.coarse) water = refined(water, riverbed, by_texel);
    SolvedRiver solved = stream_of(scene, by_texel, water);
    solved.convergence = convergence;
    solved.convergence.cell_size = std::max(riverbed.grid.dx(), riverbed.grid.dy());
    return solved;
  }
}

double river_core_seconds(const Riverbed& riverbed) {
  constexpr double kCellStepsPerCoreSecond = 0.3e9;
  const Grid& grid = riverbed.grid;
  const double cells_across = riverbed.width / std::min(grid.dx(), grid.dy());
  const double open =
      static_cast<double>(std::count(riverbed.is_open.values.begin(), riverbed.is_open.values.end(), 1));
  return std::min(open, 4 * cells_across * (grid.width + grid.height)) * (1000 + 80 * cells_across) /
         kCellStepsPerCoreSecond;
}

}  // namespace ripplebake
