#include "waves/step_plan.h"

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "core/limits.h"
#include "waves/dispersion.h"
#include "waves/refinement.h"
#include "waves/step_fit.h"

namespace ripplebake {
namespace {

constexpr double kLeapfrogTolerance = 0.012;  // relative L2 in height
constexpr double kForever = 1e30;

std::optional<StepPlan> fit_step(const StepNeeds& needs, double step) {
  const auto& [scene, excitation, cells, is_cut, duration] = needs;
  const StencilSpectrum stencil(cells, is_cut);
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

StepPlan plan_series(const StepNeeds& needs) {
  const auto& [scene, excitation, cells, is_cut, duration] = needs;
  // Damping is exact at any step, but a drop's older level grows with exp(damping step).
  const double rate = std::max(angular_frequency(scene.water, excitation.band_edge()), scene.water.damping / 2);
  std::int64_t steps = steps_per_frame(needs, rate, kLongestTurn);
  const std::int64_t frames = frames_per_step(needs, kForever);

  // Shorter steps take fewer terms each, and sometimes fewer in all. Each also costs about eight sweeps' time in
  // passes over memory.
  const auto cost = [](const StepPlan& plan) { return plan.steps_per_frame * (plan.sweeps_per_step() + 8); };
  std::optional<StepPlan> best;
  for (int tries = 0; tries < 8; ++tries, steps += best ? 1 + steps / 4 : 3 * steps) {
    std::optional<StepPlan> plan =
        fit_step(needs, static_cast<double>(frames) / scene.time.fps / static_cast<double>(steps));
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

// The leapfrog knows only drops, between walls that follow the grid, and its levels serve no other series.
bool suits_leapfrog(const StepNeeds& needs) {
  const Scene& scene = needs.scene;
  const auto absorbs = [](const Boundary& boundary) { return boundary.absorb > 0; };
  return scene.water.model == WaveModel::classic && !needs.is_cut && !scene.has_open_side() && !scene.wraps.east_west &&
         !scene.wraps.north_south && std::none_of(scene.boundaries.begin(), scene.boundaries.end(), absorbs) &&
         !has_source<Boat, Body, Oscillator, Wind, Gerstner>(scene.sources) && !scene.output.bakes("displacement") &&
         !scene.output.bakes("foam") && !scene.output.bakes("drift") && frames_per_step(needs, kForever) == 1;
}

// The plain five-point scheme is the cheapest for the classic model, but its waves lag unless they are long.
StepPlan plan_leapfrog(const StepNeeds& needs) {
  const auto& [scene, excitation, cells, is_cut, duration] = needs;
  constexpr double kCourant = 0.97;                // of the limit, near which rounding errors are amplified
  constexpr std::int64_t kMostSweepsPerStep = 32;  // a drop's patch grows with the step
  const Water& water = scene.water;
  const StencilSpectrum stencil(cells);
  const double crossing_rate = water.speed * std::hypot(1 / stencil.dx(), 1 / stencil.dy());
  const std::int64_t sweeps = steps_per_frame(needs, crossing_rate, kCourant);

  StepPlan plan;
  plan.recurrence = Recurrence::leapfrog;
  plan.steps_per_frame =
      std::max((sweeps + kMostSweepsPerStep - 1) / kMostSweepsPerStep, steps_per_frame(needs, water.damping, 4));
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

std::int64_t steps_per_frame(const StepNeeds& needs, double rate, double most) {
  const Scene& scene = needs.scene;
  const double per_frame = std::max(1.0, std::ceil(rate / most / scene.time.fps));
  const double steps = per_frame * std::max(1.0, scene.time.fps * needs.duration);
  if (steps > limits::kSolverSteps) {
    throw InputError(
        "{}: this takes {:.3g} solver steps, more than the limit of 1,000,000,000; shorten the clip or lower the "
        "resolution",
        scene.origins.place("/time"), steps);
  }
  return static_cast<std::int64_t>(per_frame);
}

// A frame between two levels is put on the typical wave through them, which misses any other by an eighth of the
// difference in their squared turns. A loop must be a whole number of steps.
std::int64_t frames_per_step(const StepNeeds& needs, double longest) {
  constexpr double kStraightTurn = 0.08;
  constexpr double kNegligibleDecay = 0.001;
  const Scene& scene = needs.scene;
  if (scene.followed_boat() != nullptr || scene.flow) return 1;
  const double k = needs.excitation.band_edge();
  double step = kStraightTurn / angular_frequency(scene.water, k);
  if (const std::optional<Range> tones = needs.excitation.tones()) {
    constexpr double kTonesError = 0.003;
    constexpr double kLongestToneTurn = 1.2;  // at which the losses, applied once a step, are still smooth
    step = std::min({std::sqrt(8 * kTonesError / (square(tones->high) - square(tones->low))),
                     kLongestToneTurn / tones->high, kLongestTurn / angular_frequency(scene.water, k)});
  }
  step = std::min({step, longest, kNegligibleDecay / viscous_decay(scene.water, k), 1 / scene.water.damping});
  auto frames =
      static_cast<std::int64_t>(std::clamp(step * scene.time.fps, 1.0, scene.time.loops ? scene.time.frames : 1e12));
  while (scene.time.loops && scene.time.frames % frames != 0) --frames;
  return frames;
}

int StepPlan::sweeps_per_step() const {
  if (recurrence == Recurrence::leapfrog) return leapfrog_sweeps;
  constexpr int kSweepsToRide = 45;  // the time of its other passes
  if (rides_current)
    return 2 * static_cast<int>(advance.coefficients.size() + correction.coefficients.size()) + kSweepsToRide;
  return static_cast<int>(advance.coefficients.size() + correction.coefficients.size() +
                          (has_own_viscous_pass() ? viscous.coefficients.size() : 0));
}

StepPlan plan_steps(const StepNeeds& needs) {
  if (suits_leapfrog(needs)) {
    StepPlan leapfrog = plan_leapfrog(needs);
    if (leapfrog.predicted_error <= kLeapfrogTolerance) return leapfrog;
  }
  return plan_series(needs);
}

}  // namespace ripplebake
