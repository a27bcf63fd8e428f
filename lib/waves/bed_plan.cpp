#include "waves/bed_plan.h"

#include <numeric>

#include "core/error.h"
#include "waves/dispersion.h"
#include "waves/refinement.h"
#include "waves/wave_modes.h"

namespace ripplebake {
namespace {

// The root-mean-square error in frequency that the fit may add, and the step a little more. It is what keeps heights
// within about 2%, but the equation itself holds only on gentle slopes, so there is a limit to what is worth having.
double frequency_tolerance(double phase_watched) { return std::clamp(0.015 / phase_watched, 0.0008, 0.002); }

// The stencil's eigenvalue falls short of k^2 by (k cell)^2 / 12, and the frequency's square goes as the eigenvalue
// to the power of group speed over phase speed.
double sharpening_for(const Water& water, const Excitation& excitation, const Bed& bed, const StencilSpectrum& stencil) {
  const double frequency = angular_frequency(water, excitation.typical_wavenumber());
  const Water middling = with_depth(water, bed.middling);
  const double k = wavenumber_of(middling, frequency);
  const double tension = water.surface_tension / (water.density * water.gravity);
  return tension + std::min(group_speed(middling, k) * k / frequency, 1.0) * stencil.dx() * stencil.dy() / 12;
}

// The squared frequency at the greatest depth, less the sharpening. Shallower water uses the same curve nearer to
// zero, so every part of the band matters alike, in relative terms.
Series fit_frequencies(const Water& deepest, const Excitation& excitation, const StencilSpectrum& stencil, double sharpening, double tolerance) {
  const double knee = std::min(stencil.angle(1 / deepest.depth), 1.0);
  for (int count = static_cast<int>(std::max(12 * kPi / knee, 256.0));; count *= 2) {
    std::vector<double> mu;
    std::vector<double> targets;
    std::vector<double> weights;
    const double band = stencil.angle(excitation.band_edge());
    for (const double phi : sample_angles(count)) {
      mu.push_back(share_at_angle(phi));
      targets.push_back(square(angular_frequency(deepest, stencil.wavenumber(phi))) /
                        (1 + sharpening * mu.back() * stencil.largest_eigenvalue()));
      const double share = phi < band ? kPi / count / (phi + knee) / std::log1p(band / knee) : 0;
      constexpr double kBeyondBand = 0.05;  // the relative error allowed there
      weights.push_back(std::sqrt(share / square(2 * tolerance) + 1 / square(kBeyondBand) / count) / targets.back());
    }
    SeriesFit fit(mu, weights, targets, 0);
    do fit.add_term();
    while (fit.error() > 1 && !fit.is_full());
    const std::vector<double> fitted = fit.series().at(mu);
    if (fit.error() <= 1 && *std::min_element(fitted.begin(), fitted.end()) > 0) return fit.series();
    if (count > 1 << 17) throw Failure("found no stable time step for this terrain");
  }
}

// The step applies x, or x - x^2 / 12, for 4 sin^2(turn / 2), where x is the turn's square.
double step_error(const Water& water, const Excitation& excitation, double step, int order) {
  const std::vector<double> k = band_samples(excitation);
  const std::vector<double> shares = excitation.energy_shares(k);
  double sum = 0;
  for (std::size_t i = 0; i < k.size(); ++i) {
    const double x = square(angular_frequency(water, k[i]) * step);
    sum += shares[i] * square(order == 1 ? x / 24 : x * x / 720);
  }
  return std::sqrt(sum);
}

}  // namespace

StepPlan plan_bed_steps(const StepNeeds& needs, const Bed& bed) {
  const Excitation& excitation = needs.excitation;
  const Water water = with_depth(needs.scene.water, bed.deepest);
  const StencilSpectrum stencil(needs.cells, needs.is_cut);
  StepPlan plan;
  plan.weights = stencil.series_weights();
  plan.sharpening = sharpening_for(water, excitation, bed, stencil);
  const std::vector<double> phases = excitation.error_weights(band_samples(excitation)).frequency;
  const double phase_watched = std::sqrt(std::accumulate(phases.begin(), phases.end(), 0.0));  // rad
  const double tolerance = frequency_tolerance(phase_watched);
  plan.advance = fit_frequencies(water, excitation, stencil, plan.sharpening, tolerance);

  // A rough bed can raise the highest frequency above any level bed's, though by less than this.
  constexpr double kRoughness = 1.2;
  const std::vector<double> mu{0.5, 0.75, 1.0};
  const std::vector<double> top = plan.advance.at(mu);
  const double largest = stencil.largest_eigenvalue();
  const double fastest = std::sqrt(kRoughness * *std::max_element(top.begin(), top.end()) * (1 + plan.sharpening * largest));

  double best_cost = INFINITY;
  for (const int order : {1, 2}) {
    // Viscosity is one explicit term, which must take little in a step.
    double longest = std::min({std::sqrt(order == 1 ? 3.6 : 11.5) / fastest, 0.15 / (4 * water.viscosity * largest), 2 / water.damping});
    longest *= std::min(1.0, std::pow(1.5 * tolerance / step_error(water, excitation, longest, order), 0.5 / order));
    const std::int64_t steps = steps_per_frame(needs, 1, longest);
    const std::int64_t frames = frames_per_step(needs, longest);
    const double cost = static_cast<double>(order * steps) / static_cast<double>(frames);
    if (cost >= best_cost) continue;
    best_cost = cost;
    plan.bed_order = order;
    plan.steps_per_frame = steps;
    plan.frames_per_step = frames;
  }
  plan.step = static_cast<double>(plan.frames_per_step) / needs.scene.time.fps / static_cast<double>(plan.steps_per_frame);
  for (double& coefficient : plan.advance.coefficients) coefficient *= square(plan.step);

  plan.predicted_error = std::hypot(phase_watched * std::hypot(tolerance, step_error(water, excitation, plan.step, plan.bed_order)),
                                    anisotropy_error(water, excitation, needs.cells));
  return plan;
}

}  // namespace ripplebake
