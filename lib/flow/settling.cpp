// The river is marched a spell at a time, and between spells its levels are corrected all at once. It is steady when a
// spell changes little and its discharge is right. If spells stop bringing it nearer to that, then its wakes are
// shedding eddies or its falls are surging, and it is averaged over time instead.
#include "flow/settling.h"

#include "flow/correction.h"
#include "flow/residual.h"

namespace ripplebake {
namespace {

// Of Convergence::discharge_error and Convergence::speed_change, for a steady river.
constexpr double kTolerance = 0.004;
// Of the same, for a mean. A river whose speeds change by less has no eddies, and needs only a short one.
constexpr double kMeanTolerance = 0.01;
// The most by which a mean's discharge may be off before it is balanced. More would mean that its levels are wrong.
constexpr double kMostImbalance = 0.03;
// A mean spans the time that the water takes to go this many of the river's widths. A wake as wide as a quarter of the
// river sheds about four pairs of eddies in that time.
constexpr double kCrossingsInMean = 5;

class Settling {
 public:
  Settling(Marcher& marcher, const SettlingTask& task)
      : marcher_(marcher),
        riverbed_(marcher.riverbed()),
        task_(task),
        slows_waves_(task.slows_waves && !task.is_plain),
        cell_(std::min(riverbed_.grid.dx(), riverbed_.grid.dy())),
        speeds_(speeds_of(riverbed_, marcher.state(), marcher.state())) {
    convergence_.discharge = riverbed_.discharge();
  }

  Settled run() {
    constexpr int kMostRounds = 4;
    for (int round = 1; round <= kMostRounds; ++round) {
      // A correction cannot tell a hydraulic jump that is on the move from a lack of water, and may hold it up for
      // ever. So every second round leaves the river to itself.
      if (march_until_steady(round % 2 == 1 && !task_.is_plain && convergence_.discharge > 0))
        return {marcher_.state(), convergence_, true, slows_waves_};
      if (convergence_.steps >= task_.most_steps || !std::isfinite(speeds_.change)) break;
      convergence_.is_averaged = true;
      // A finer grid starts from the eddies themselves.
      if (!task_.is_final) return {marcher_.state(), convergence_, true, slows_waves_};
      RiverState mean = average(round * (convergence_.speed_change < kMeanTolerance ? 1 : kCrossingsInMean));
      if (convergence_.discharge > 0 && convergence_.discharge_error < std::min(round, 2) * kMostImbalance) {
        mean = balanced(marcher_, mean, speed());
        convergence_.discharge_error = relative_discharge_error(mean);
      }
      if (convergence_.discharge_error < kMeanTolerance) return {std::move(mean), convergence_, true, slows_waves_};
      convergence_.is_averaged = false;
    }
    return {{}, convergence_, false, slows_waves_};
  }

 private:
  // m/s. Water that is slower than this beside its waves is as good as still.
  double speed() const { return std::max(speeds_.typical, 0.01 * speeds_.wave) + 1e-9; }

  // RiverParams::slowing. Slowed any further, a waterfall takes longer to settle.
  double slowing() const { return !slows_waves_ ? 1 : std::clamp(1.8 * speed() / speeds_.wave, 0.4, 1.0); }

  // 1/s. The plain march gives every cell the step that the deepest and fastest needs.
  double least_rate() const {
    const RiverState& state = marcher_.state();
    double most = 0;
    for (std::size_t i = 0; task_.is_plain && i < state.cells(); ++i) {
      const double speed = std::abs(state.at(i, RiverState::east)) + std::abs(state.at(i, RiverState::south));
      most = std::max(most, 1.3 * speed + std::sqrt(2.7 * riverbed_.gravity * state.at(i, RiverState::depth)));
    }
    return most / cell_;
  }

  // Steps in which the water goes the river's width.
  double crossing_steps() const {
    const double steps_per_cell =
        std::max(least_rate() * cell_, 1.6 * slowing() * speeds_.wave + 1.3 * speed()) / speed();
    return steps_per_cell * std::max(riverbed_.width / cell_, 6.0);
  }

  // The same for the width over which the water really flows, which over terrain may be far more than the river's
  // natural one. No eddy is wider.
  double eddy_steps() const {
    const double flowing = convergence_.discharge * riverbed_.gravity / (speed() * square(speeds_.wave));
    return crossing_steps() * std::clamp(flowing / riverbed_.width, 1.0, 4.0);
  }

  // Steps for which the whole river may go on speeding up or slowing: until a surge has crossed the grid and returned,
  // or friction has stopped it. A change that is small in one spell may add up to much in that time.
  double surge_steps() const {
    const double depth = square(speeds_.wave) / riverbed_.gravity;
    const double friction_metres =
        std::pow(depth, 4.0 / 3) / (2 * riverbed_.gravity * square(riverbed_.manning) + 1e-12);
    return std::min(4.0 * std::max(riverbed_.grid.width, riverbed_.grid.height),
                    friction_metres / riverbed_.width * crossing_steps());
  }

  // For one round: enough for a wave to cross the grid and return several times, and more where few cells are stepped.
  // What still changes after that is a slow gyre, which may wander for ever.
  double allowed_steps() const {
    constexpr double kCheapCellSteps = 2.7e8;
    constexpr double kMostCheapSteps = 20'000;
    if (task_.is_plain) return task_.most_steps;
    return std::max(8.0 * (riverbed_.grid.width + riverbed_.grid.height),
                    std::min(kCheapCellSteps / static_cast<double>(marcher_.state().cells()), kMostCheapSteps));
  }

  void march(int steps, double weight_in_mean = 0) {
    constexpr int kStepsWhileSpreading = 25;  // between looks at where the water has got to
    for (int left = steps, some = 0; left > 0; left -= some) {
      some = is_spreading_ ? std::min(left, kStepsWhileSpreading) : left;
      marcher_.march(some, least_rate(), slowing(), weight_in_mean);
      is_spreading_ = marcher_.follow_water();
    }
    convergence_.steps += steps;
    task_.on_progress(-std::expm1(-2 * convergence_.steps / allowed_steps()));
  }

  bool has_falls() const {
    const RiverState& state = marcher_.state();
    for (std::size_t place = 0; place < state.cells(); ++place) {
      const double depth = state.at(place, RiverState::depth);
      const double squared = square(state.at(place, RiverState::east)) + square(state.at(place, RiverState::south));
      if (depth > riverbed_.critical_depth / 4 && squared > riverbed_.gravity * depth) return true;
    }
    return false;
  }

  // A lake has so little friction that it would keep for ever the eddies that its first sloshing leaves.
  RiverState with_still_lakes(RiverState state) const {
    constexpr double kLakeFroude = 0.1;
    for (std::size_t place = 0; place < state.cells(); ++place) {
      const float depth = state.at(place, RiverState::depth);
      if (depth == 0 || !riverbed_.is_in_hollow(marcher_.cell_at(place))) continue;
      float& east = state.at(place, RiverState::east);
      float& south = state.at(place, RiverState::south);
      if (square(east) + square(south) < square(kLakeFroude) * riverbed_.gravity * depth) east = south = 0;
    }
    return state;
  }

  bool balance_state() {
    if (task_.is_plain || convergence_.discharge == 0) return false;
    marcher_.set_state(balanced(marcher_, marcher_.state(), speed()));
    convergence_.discharge_error = relative_discharge_error(marcher_.state());
    return convergence_.discharge_error < kTolerance;
  }

  // False once it is seen not to be getting there.
  bool march_until_steady(bool corrects) {
    constexpr int kStepsToSmooth = 40;
    constexpr double kSloshingError = 0.3;
    constexpr int kSpellsToShareInflow =
        6;  // after which the shares are left, lest they and the river chase each other
    const double last_step = std::min<double>(task_.most_steps, convergence_.steps + allowed_steps());
    // A start from a coarser grid is rough from cell to cell, which a correction would take for a lack of water.
    if (convergence_.steps == 0 && speeds_.typical > 0) march(std::min(kStepsToSmooth, task_.most_steps));
    Corrector corrector(marcher_);
    double least_error = INFINITY;
    int idle_steps = 0;      // since the error was last well below any before it
    double most_change = 0;  // since then
    int level_steps = 0;     // since the change was last well above that
    int quiet_steps = 0;     // since the river as a whole last sped up or slowed
    for (int spell = 0; convergence_.steps < last_step; ++spell) {
      // Water that sloshes from bank to bank leaves every discharge right, so now and then it is corrected anyway.
      if (corrects && (spell % 4 == 0 || spell == 1 || convergence_.discharge_error > 0.75 * kTolerance)) {
        const bool sloshes = convergence_.discharge_error > kSloshingError && corrector.strength() > 0.5;
        marcher_.set_state(
            corrector.corrected(sloshes ? with_still_lakes(marcher_.state()) : marcher_.state(), speed()));
      }
      const RiverState earlier = marcher_.state();
      const double crossing = crossing_steps();
      // A correction costs about as much as the shortest spell.
      const int steps = static_cast<int>(std::clamp(crossing, 100.0, 300.0));
      march(std::min(steps, task_.most_steps - convergence_.steps));
      if (spell < kSpellsToShareInflow) marcher_.share_inflow();
      const double speed_before = speeds_.typical;
      measure(marcher_.state(), earlier, std::min(steps / crossing, 1.0));
      if (!std::isfinite(speeds_.change)) return false;
      const double error = std::max(convergence_.discharge_error, convergence_.speed_change);
      // A surge stands still for a moment as it turns, so one quiet spell proves little.
      const double drift = std::abs(speeds_.typical - speed_before) / speed() * surge_steps() / steps;
      quiet_steps = spell > 0 && drift < kTolerance ? quiet_steps + steps : 0;
      const bool is_calm = quiet_steps > surge_steps() / 4;
      if (error < kTolerance && is_calm) return true;
      // The lip of a fall may flicker for ever, and move the discharge below it while no speed changes.
      if (convergence_.speed_change < kTolerance && error < kMeanTolerance && is_calm && balance_state()) return true;
      const bool is_filling = convergence_.discharge_error > kMostImbalance && (!corrects || corrector.is_on_course());
      const bool has_improved = error < 0.9 * least_error;
      if (has_improved) least_error = error;
      idle_steps = has_improved || is_filling ? 0 : idle_steps + steps;
      // Eddies that are still growing are not yet worth averaging. The change that they make is growing too.
      if (has_improved || convergence_.speed_change > 1.1 * most_change) {
        most_change = convergence_.speed_change;
        level_steps = 0;
      } else {
        level_steps += steps;
      }
      const double patience =
          (error < kMeanTolerance ? 1.5 * steps : std::max(2 * eddy_steps(), 4.0 * steps)) * (task_.is_plain ? 10 : 1);
      // Slowed waves can set a waterfall surging, which true ones would not.
      if (idle_steps >= 3 * steps && convergence_.discharge_error > kMostImbalance && slowing() < 1 && has_falls()) {
        slows_waves_ = false;
        least_error = INFINITY;
        continue;
      }
      // A start for a finer grid need not wait for them, nor for a surge to pass.
      if (idle_steps > std::max(patience, is_calm || !task_.is_final ? 0 : surge_steps()) &&
          (level_steps > patience / 2 || !task_.is_final))
        break;
    }
    return false;
  }

  // The weights rise and fall as a Hann window does, so that a few periods of an eddy leave no trace in the mean.
  RiverState average(double crossings) {
    constexpr int kSpells = 12;
    constexpr double kFewestSteps = 600;
    const double crossing = crossing_steps();
    const int steps = static_cast<int>(
        std::clamp(std::max(crossings * eddy_steps(), surge_steps()), kFewestSteps, std::max(allowed_steps(), 2400.0)) /
        kSpells);
    marcher_.forget_mean();
    RiverState earlier;
    for (int spell = 0; spell < kSpells; ++spell) {
      if (spell == kSpells * 3 / 4) earlier = marcher_.mean();
      march(steps, square(std::sin(kPi * (spell + 1) / (kSpells + 1))));
    }
    RiverState mean = marcher_.mean();
    measure(mean, earlier, std::max(steps * kSpells / 4.0 / crossing, 1.0));
    return mean;
  }

  // With no inlet, it is over what a gentle stirring would carry.
  double relative_discharge_error(const RiverState& state) const {
    const double stirring = riverbed_.width * square(speeds_.wave) / riverbed_.gravity * (speeds_.typical + 0.1);
    return discharge_error(marcher_, state) / (convergence_.discharge > 0 ? convergence_.discharge : stirring + 1e-12);
  }

  void measure(const RiverState& state, const RiverState& earlier, double crossings) {
    speeds_ = speeds_of(riverbed_, state, earlier);
    convergence_.discharge_error = relative_discharge_error(state);
    convergence_.speed_change = speeds_.change / speed() / crossings;
  }

  Marcher& marcher_;
  const Riverbed& riverbed_;
  const SettlingTask& task_;
  bool slows_waves_;
  double cell_;  // m
  Speeds speeds_;
  bool is_spreading_ = true;
  Convergence convergence_;
};

}  // namespace

Settled settle(Marcher& marcher, const SettlingTask& task) { return Settling(marcher, task).run(); }

}  // namespace ripplebake
