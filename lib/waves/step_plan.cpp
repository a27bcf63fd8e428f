#include "waves/step_plan.h"

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "core/limits.h"
#include "waves/dispersion.h"
#include "waves/drop_schedule.h"
#include "waves/refinement.h"
#include "waves/step_fit.h"

namespace ripplebake {
namespace {

constexpr double kLeapfrogTolerance = 0.012;  // relative L2 in height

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

// As many frames as a straight line between two levels can stand for: it is off by an eighth of the turn squared.
std::int64_t frames_per_step(const Scene& scene, const Excitation& excitation) {
  constexpr double kStraightTurn = 0.08;
  constexpr double kNegligibleDecay = 0.001;
  const double step =
      std::min({kStraightTurn / angular_frequency(scene.water, excitation.band_edge()),
                kNegligibleDecay / viscous_decay(scene.water, excitation.band_edge()), 1 / scene.water.damping});
  return static_cast<std::int64_t>(std::clamp(step * scene.time.fps, 1.0, 1e12));
}

std::optional<StepPlan> fit_step(const Scene& scene, const Excitation& excitation, const Grid& cells, double step) {
  const StencilSpectrum stencil(cells);
  const int most_samples = most_useful_samples(cells);
  // Enough samples to see the widest drop's spectrum, and the longest standing wave.
  double finest_k = 0.2 / excitation.largest_radius();
  if (excitation.standing_waves().low > 0) finest_k = std::min(finest_k, excitation.standing_waves().low / 2);
  int samples = static_cast<int>(std::clamp<double>(kPi / stencil.angle(finest_k), 384, most_samples));
  // When more terms would not help, accuracy gives way to stability, and the plan's predicted error says so.
  for (double slack = 1; slack < 1e6;) {
    std::optional<StepPlan> plan = StepFit(scene.water, excitation, stencil, samples).fit(step, slack);
    if (plan) {
      plan->weights = stencil.series_weights();
      return plan;
    }
    if (samples < most_samples) {
      samples *= 2;
    } else {
      slack *= 3;
    }
  }
  return std::nullopt;
}

StepPlan plan_series(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  // Damping is exact at any step, but a drop's older level grows with exp(damping step).
  const double rate = std::max(angular_frequency(scene.water, excitation.band_edge()), scene.water.damping / 2);
  std::int64_t steps = steps_per_frame(scene, rate, kLongestTurn);
  const std::int64_t frames = frames_per_step(scene, excitation);

  // Shorter steps take fewer terms each, and sometimes fewer in all. Each also costs about eight sweeps' time in
  // passes over memory.
  const auto cost = [](const StepPlan& plan) { return plan.steps_per_frame * (plan.sweeps_per_step() + 8); };
  std::optional<StepPlan> best;
  for (int tries = 0; tries < 8; ++tries, steps += best ? 1 + steps / 4 : 3 * steps) {
    std::optional<StepPlan> plan =
        fit_step(scene, excitation, cells, static_cast<double>(frames) / scene.time.fps / static_cast<double>(steps));
    if (plan) plan->steps_per_frame = steps;
    if (best && (!plan || cost(*plan) >= cost(*best))) break;
    best = plan;
    if (best && frames > 1) break;
  }
  if (!best) throw Failure("found no stable time step for this scene");
  best->frames_per_step = frames;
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
  const std::vector<double> weights = excitation.error_weights(k).frequency;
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
  if (scene.water.model == WaveModel::classic && frames_per_step(scene, excitation) == 1) {
    StepPlan leapfrog = plan_leapfrog(scene, excitation, cells);
    if (leapfrog.predicted_error <= kLeapfrogTolerance) return leapfrog;
  }
  return plan_series(scene, excitation, cells);
}

}  // namespace ripplebake
