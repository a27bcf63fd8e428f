#include "waves/step_plan.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/error.h"
#include "core/limits.h"
#include "waves/dispersion.h"
#include "waves/drop_schedule.h"
#include "waves/refinement.h"
#include "waves/wave_modes.h"

namespace ripplebake {
namespace {

// Relative L2 errors in height that each part may add.
constexpr double kPhaseTolerance = 0.007;
constexpr double kViscousTolerance = 0.002;
constexpr double kLeapfrogTolerance = 0.012;
constexpr double kStandingWaveTolerance = 0.0006;  // in relative frequency, over each e-fold of wavenumber

// The most that a wave in the band turns in a step, in radians. At pi the two-level recurrence is on the edge of
// instability, so from here on the target is pulled in from that edge, at the cost of its frequency.
constexpr double kLongestTurn = 2.6;
constexpr double kEdgeMargin = 0.03;

constexpr int kMostSamples = 1 << 15;

double safe_cosine(double turn) {
  const double t = std::clamp((turn - kLongestTurn + 0.2) / (kPi - kLongestTurn + 0.2), 0.0, 1.0);
  return (1 - kEdgeMargin * t * t * (3 - 2 * t)) * std::cos(turn);
}

// The roots of z^2 - a z + b lie within the unit circle if b <= 1 and |a| < 1 + b. Checked at eight points to
// each wiggle that a polynomial of this degree can make.
bool is_stable(const Series& advance, const Series& viscous) {
  std::vector<double> mu =
      sample_angles(8 * static_cast<int>(advance.coefficients.size() + viscous.coefficients.size()) + 64);
  mu.insert(mu.begin(), mu[0] / 8);
  mu.push_back(kPi);
  std::transform(mu.begin(), mu.end(), mu.begin(), share_at_angle);
  // Without their constants, 2 and 1, which would swallow the longest waves' small departures from them.
  const std::vector<double> a = Series{0, advance.coefficients}.at(mu);
  const std::vector<double> b = Series{0, viscous.coefficients}.at(mu);
  for (std::size_t i = 0; i < mu.size(); ++i) {
    // A margin for what lies between the points and for rounding. It must vanish with the longest waves.
    const double margin = std::min(0.004, 0.1 * mu[i] * std::abs(a[i]));
    if (!(b[i] <= 0 && a[i] + margin < b[i] && a[i] + 4 + b[i] > 0.004)) return false;
  }
  return true;
}

class SeriesPlanner {
 public:
  SeriesPlanner(const Scene& scene, const Excitation& excitation, const StencilSpectrum& stencil, int samples)
      : water_(scene.water),
        standing_(excitation.standing_waves()),
        modes_(scene.water, stencil, excitation.band_edge(), samples),
        phase_weights_(excitation.phase_weights(modes_.k)) {}

  // Empty if it takes more terms than the samples can hold. With `settle`, any stable fit of that size will do.
  std::optional<StepPlan> fit(double step, bool settle) const {
    StepPlan plan;
    plan.step = step;
    if (!fit_viscous(plan)) return std::nullopt;
    const std::vector<double> kept = plan.viscous.at(modes_.mu);

    std::vector<double> targets(modes_.size());
    std::vector<double> weights(modes_.size());
    std::vector<double> error_weights(modes_.size());
    for (std::size_t i = 0; i < modes_.size(); ++i) {
      const double turn = modes_.frequency[i] * step;
      targets[i] = 2 * std::sqrt(std::max(kept[i], 0.0)) * safe_cosine(turn);
      // An error e in the target is a relative error e / (2 turn sin turn) in frequency.
      const double sensitivity = 1 / (2 * turn * (turn < kLongestTurn ? std::sin(turn) : std::sin(kLongestTurn)));
      const bool stands = modes_.k[i] + modes_.k_step(i) > standing_.low && modes_.k[i] < standing_.high;
      const double standing_weight = stands ? modes_.k_step(i) / modes_.k[i] / square(kStandingWaveTolerance) : 0;
      // Everywhere, the fit should use up no more than a part of the room that stability leaves.
      const double room = std::max(1 + kept[i] - std::abs(targets[i]), square(std::min(turn, 0.1)) / 2);
      const double stability_weight = 1 / square(0.4 * room) / static_cast<double>(modes_.size());
      error_weights[i] = phase_weights_[i] * square(sensitivity);
      weights[i] = std::sqrt(error_weights[i] / square(kPhaseTolerance) + standing_weight * square(sensitivity) +
                             stability_weight);
    }

    SeriesFit fit(modes_.mu, weights, targets, 2);
    for (int next_check = 0;;) {
      fit.add_term();
      if ((fit.error() <= 1 && fit.terms() >= next_check) || (settle && fit.is_full())) {
        if (is_stable(fit.series(), plan.viscous)) break;
        next_check = fit.terms() + 1 + fit.terms() / 32;
      }
      if (fit.is_full()) return std::nullopt;
    }
    plan.advance = fit.series();
    const std::vector<double> fitted = plan.advance.at(modes_.mu);
    for (std::size_t i = 0; i < modes_.size(); ++i)
      plan.predicted_error += error_weights[i] * square(fitted[i] - targets[i]);
    plan.predicted_error = std::sqrt(plan.predicted_error);
    return plan;
  }

 private:
  // The older level is multiplied by the square of a step's viscous decay.
  bool fit_viscous(StepPlan& plan) const {
    plan.viscous = {1, {}};
    if (water_.viscosity == 0) return true;
    std::vector<double> targets(modes_.size());
    std::vector<double> weights(modes_.size());
    for (std::size_t i = 0; i < modes_.size(); ++i) {
      targets[i] = std::exp(-2 * viscous_decay(water_, modes_.k[i]) * plan.step);
      // An error e changes the amplitude by e / 2 a step. Outside the band it is enough that it decays.
      const double steps_weight = phase_weights_[i] / square(std::min(modes_.frequency[i] * plan.step, kPi));
      const double loss = std::max(1 - targets[i], 1e-12);
      weights[i] = std::sqrt(steps_weight / square(2 * kViscousTolerance) +
                             1 / square(0.6 * loss) / static_cast<double>(modes_.size()));
    }
    SeriesFit fit(modes_.mu, weights, targets, 1);
    const auto decays = [&] {
      const std::vector<double> change = Series{0, fit.series().coefficients}.at(modes_.mu);
      return std::all_of(change.begin(), change.end(), [](double each) { return each <= 0 && each > -1.1; });
    };
    do {
      if (fit.is_full()) return false;
      fit.add_term();
    } while (fit.error() > 1 || !decays());
    plan.viscous = fit.series();
    return true;
  }

  Water water_;
  Range standing_;
  WaveModes modes_;
  std::vector<double> phase_weights_;
};

// The fewest steps a frame that keep `rate` times a step within `most`.
std::int64_t steps_per_frame(const Scene& scene, double rate, double most) {
  const double per_frame = std::max(1.0, std::ceil(rate / most / scene.time.fps));
  const double steps = per_frame * std::max(1.0, scene.time.fps * (scene.time.end() - first_drop_time(scene)));
  if (steps > limits::kSolverSteps) {
    throw InputError(
        "{}: this takes {:.3g} solver steps, more than the limit of 1,000,000,000; shorten the clip or lower the "
        "resolution",
        scene.origins.place("/time"), steps);
  }
  return static_cast<std::int64_t>(per_frame);
}

StepPlan plan_series(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  const StencilSpectrum stencil(cells);
  // Enough samples to see the widest drop's spectrum, and the longest standing wave.
  double finest_k = 0.2 / excitation.largest_radius();
  if (excitation.standing_waves().low > 0) finest_k = std::min(finest_k, excitation.standing_waves().low / 2);
  const int first_samples = static_cast<int>(std::clamp<double>(kPi / stencil.angle(finest_k), 384, kMostSamples));
  // Damping is exact at any step, but a drop's older level grows with exp(damping step).
  const double rate = std::max(angular_frequency(scene.water, excitation.band_edge()), scene.water.damping / 2);

  std::optional<StepPlan> best;
  // Each step also costs about this many sweeps' time in passes over memory.
  const auto cost = [](const StepPlan& plan) { return plan.steps_per_frame * (plan.sweeps_per_step() + 8); };
  for (double shortening = 1;; shortening *= 1.3) {
    const std::int64_t steps = steps_per_frame(scene, rate * shortening, kLongestTurn);
    if (best && steps == best->steps_per_frame && shortening > 2) break;
    if (best && steps == best->steps_per_frame) continue;
    std::optional<StepPlan> plan;
    for (int samples = first_samples; !plan && samples < 2 * kMostSamples; samples *= 2) {
      plan = SeriesPlanner(scene, excitation, stencil, samples)
                 .fit(1 / scene.time.fps / static_cast<double>(steps), samples >= kMostSamples);
    }
    if (!plan && !best && shortening > 16) throw Failure("found no stable time step for this scene");
    if (plan) plan->steps_per_frame = steps;
    if (best && (!plan || cost(*plan) >= cost(*best))) break;
    best = plan;
  }
  best->weights = stencil.series_weights();
  best->predicted_error = std::hypot(best->predicted_error, anisotropy_error(scene.water, excitation, cells));
  return *best;
}

// The plain five-point scheme is the cheapest for the classic model, but its waves lag unless they are long.
StepPlan plan_leapfrog(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  constexpr double kCourant = 0.97;                // of the limit, near which rounding errors are amplified
  constexpr std::int64_t kMostSweepsPerStep = 32;  // a drop's patch grows with the step
  const Water& water = scene.water;
  const StencilSpectrum stencil(cells);
  const double crossing_rate = water.speed * std::hypot(1 / stencil.dx(), 1 / stencil.dy());
  const std::int64_t sweeps = steps_per_frame(scene, crossing_rate, kCourant);

  StepPlan plan;
  plan.recurrence = Recurrence::leapfrog;
  plan.steps_per_frame =
      std::max((sweeps + kMostSweepsPerStep - 1) / kMostSweepsPerStep, steps_per_frame(scene, water.damping, 4));
  plan.leapfrog_sweeps = static_cast<int>((sweeps + plan.steps_per_frame - 1) / plan.steps_per_frame);
  plan.step = 1 / scene.time.fps / static_cast<double>(plan.steps_per_frame);
  // Multiples of 2^-23, so that the centre's weight is exact and level water stays level.
  const auto weight = [&](double cell) {
    return static_cast<float>(std::max(1.0, std::round(square(water.speed * plan.level_gap() / cell) * 0x1p23)) *
                              0x1p-23);
  };
  plan.weights = {weight(stencil.dx()), weight(stencil.dy()), 0};

  const std::vector<double> k = band_samples(excitation);
  const std::vector<double> weights = excitation.phase_weights(k);
  for (std::size_t i = 0; i < k.size(); ++i) {
    const double frequency = angular_frequency(water, k[i]);
    for (const double direction : stencil.directions()) {
      const double half_turn =
          std::asin(std::sqrt(plan.weights.x * square(std::sin(k[i] * stencil.dx() * std::cos(direction) / 2)) +
                              plan.weights.y * square(std::sin(k[i] * stencil.dy() * std::sin(direction) / 2))));
      const double lag = 2 * half_turn / plan.level_gap() / frequency - 1;
      const double missed_decay = viscous_decay(water, k[i]) / frequency;
      plan.predicted_error += weights[i] * (square(lag) + square(4 * missed_decay));
      if (k[i] < excitation.standing_waves().high && std::abs(lag) > 5 * kStandingWaveTolerance)
        plan.predicted_error += 1;
    }
  }
  plan.predicted_error = std::sqrt(plan.predicted_error / static_cast<double>(stencil.directions().size()));
  return plan;
}

}  // namespace

int StepPlan::sweeps_per_step() const {
  if (recurrence == Recurrence::leapfrog) return leapfrog_sweeps;
  return static_cast<int>(advance.coefficients.size() + (has_own_viscous_pass() ? viscous.coefficients.size() : 0));
}

StepPlan plan_steps(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  if (excitation.is_still()) {
    StepPlan still;
    still.step = 1 / scene.time.fps;
    return still;
  }
  if (scene.water.model == WaveModel::classic) {
    StepPlan leapfrog = plan_leapfrog(scene, excitation, cells);
    if (leapfrog.predicted_error <= kLeapfrogTolerance) return leapfrog;
  }
  return plan_series(scene, excitation, cells);
}

}  // namespace ripplebake
