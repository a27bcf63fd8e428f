// Over terrain a step takes P = F(A) C(L) / root^2. F is the gravity waves' squared turn at the greatest depth, and
// the operator A makes it right at every other. C is a correction by wavelength alone, for all that is left: surface
// tension, the grid's own dispersion, and the difference between the squared turn and 4 sin^2(turn / 2). Both factors
// are symmetric and positive, so their product has real, positive frequencies. A river needs the step as
// a factor times its own transpose, so there it is their square roots that are fitted.
#include "waves/bed_plan.h"

#include <numeric>

#include "core/error.h"
#include "waves/dispersion.h"
#include "waves/refinement.h"
#include "waves/riding_stepper.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// The most that P may be over a level bed. A rough one can raise it by a tenth, and viscosity needs 0.3 of the 4.
constexpr double kMostP = 3.3;
// On a river, B^2 must be under 4. Its gradient may be 1.5 times the Laplacian in the square, and it is multiplied by
// the offset for the current's lag. So this bounds the largest F times the largest C.
constexpr double kMostRidingP = 4 / 1.5 / square(1 + square(kLongestCarry) / 8);
constexpr double kLongestBedTurn = 2;
constexpr double kFinestTolerance = 1e-5;  // in frequency, below which floats would not keep it

class BedPlanner {
 public:
  BedPlanner(const StepNeeds& needs, const Bed& bed, const Stream* river)
      : needs_(needs),
        bed_(bed),
        river_(river),
        power_(river != nullptr ? 0.5 : 1),
        water_(with_depth(needs.scene.water, bed.deepest)),
        stencil_(needs.cells, needs.is_cut) {
    const std::vector<double> phases = needs.excitation.error_weights(band_samples(needs.excitation)).frequency;
    phase_watched_ = std::sqrt(std::accumulate(phases.begin(), phases.end(), 0.0));
    // Over a bed that is nearly level, heights are kept within about 1%, as over one that is. Elsewhere the equation
    // itself holds only on gentle slopes, so frequencies are not worth having within 0.08%, unless heights would then
    // be over 8% out. Most of that is left to C, which can only be made better by shorter steps.
    const bool is_nearly_level = bed.usual_depths[1] > 0.9 * bed.usual_depths[7] && river == nullptr;
    const auto within = [&](double most_error) {
      const double loosest = river != nullptr ? 0.002 : std::clamp(0.015 / phase_watched_, 0.0008, 0.002);
      return std::clamp((is_nearly_level ? 0.006 : most_error) / phase_watched_, kFinestTolerance, loosest);
    };
    tolerance_ = within(0.04);
    goal_ = within(0.07);
    list_waves();
    gravity_waves_ = fit_gravity_waves();
    std::vector<double> on_curve(waves_.size());
    for (std::size_t i = 0; i < waves_.size(); ++i) on_curve[i] = waves_[i].mu * square(waves_[i].depth / water_.depth);
    const std::vector<double> fitted = f_at(gravity_waves_, on_curve);
    for (std::size_t i = 0; i < waves_.size(); ++i)
      waves_[i].by_f =
          std::max(fitted[i] * water_.depth / waves_[i].depth, uncorrected(waves_[i].mu, waves_[i].depth) / 2);
  }

  StepPlan plan() const {
    // Viscosity is one explicit term, which must take little in a step.
    double longest = std::min({kLongestBedTurn / angular_frequency(water_, shortest_k_),
                               0.15 / (4 * water_.viscosity * stencil_.largest_eigenvalue()), 2 / water_.damping});
    if (river_ != nullptr) longest = std::min(longest, longest_riding_step());
    // No correction by wavelength can suit every depth, however short the step.
    const double goal = std::max(goal_, 1.3 * fit_correction(1e-3 * longest, 0).error);
    for (int tries = 0; tries < 40; ++tries) {
      StepPlan plan;
      plan.steps_per_frame = steps_per_frame(needs_, 1, longest);
      plan.frames_per_step = frames_per_step(needs_, longest);
      plan.step =
          static_cast<double>(plan.frames_per_step) / needs_.scene.time.fps / static_cast<double>(plan.steps_per_frame);
      longest = 0.85 * plan.step;
      const Correction correction = fit_correction(plan.step, goal);
      if (correction.error > goal) continue;
      plan.weights = stencil_.series_weights();
      plan.correction = correction.series;
      plan.advance = gravity_waves_;
      for (double& coefficient : plan.advance.coefficients) coefficient *= std::pow(plan.step, 2 * power_);
      plan.rides_current = river_ != nullptr;
      plan.predicted_error =
          std::hypot(phase_watched_ * correction.error, anisotropy_error(water_, needs_.excitation, needs_.cells));
      return plan;
    }
    throw Failure("found no stable time step for this terrain");
  }

 private:
  struct Wave {
    double frequency;  // rad/s
    double depth;
    double mu;
    double share;               // of the energy
    double angle_on_curve = 0;  // where F is read for it
    double weight = 0;          // its share of the squared error in height, for a given error in frequency
    double by_f = 0;            // 1/s^2 that the fitted F gives it
  };

  struct Correction {
    Series series;
    double error = INFINITY;  // root-mean-square, in frequency, of F and C together
  };

  // The current must not outrun its carrying, nor turn a typical wave by so much in a step that it lags.
  double longest_riding_step() const {
    constexpr double kTypicalCarry = 0.85;  // rad
    const double speed = river_->usual_top_speed();
    return std::min({kLongestCarry / kCarryPerCell * std::min(stencil_.dx(), stencil_.dy()) / speed,
                     kTypicalCarry / (speed * needs_.excitation.typical_wavenumber()),
                     std::sqrt(0.75 * kMostRidingP / uncorrected(1, water_.depth))});
  }

  // F's series is fitted to it, or on a river to its root times that of the kernels' operator, with their sign.
  double as_fitted(double f, double mu) const { return river_ != nullptr ? -std::sqrt(4 * mu * f) : f; }
  double from_fitted(double value, double mu) const {
    return river_ != nullptr ? -value * std::abs(value) / (4 * mu) : value;
  }

  // What F gives, in 1/s^2.
  double uncorrected(double mu, double depth) const {
    const double k = std::sqrt(mu * stencil_.largest_eigenvalue());
    return water_.gravity * k * std::tanh(k * depth);
  }

  std::vector<double> f_at(const Series& series, const std::vector<double>& mu) const {
    std::vector<double> values = series.at(mu);
    for (std::size_t i = 0; i < mu.size(); ++i) values[i] = from_fitted(values[i], mu[i]);
    return values;
  }

  // How much the curve matters at an angle: fully once a twentieth of the energy lies below it. The longest waves take
  // the most terms, and small drops hardly make them. What they are spared is asked of the rest.
  double interest_at(double phi) const {
    constexpr double kFullShare = 0.05;
    if (needs_.excitation.tones()) return 1;
    double below = 0;
    for (const Wave& wave : waves_) below += wave.angle_on_curve < phi ? wave.share : 0;
    return 2 * std::clamp(below / kFullShare, 0.01, 1.0);
  }

  // Shallower water uses the same curve nearer to zero, so the rest of the band matters alike, in relative terms.
  Series fit_gravity_waves() const {
    const double knee = std::min(stencil_.angle(1 / water_.depth), 1.0);
    const double band = stencil_.angle(needs_.excitation.band_edge());
    for (int count = static_cast<int>(std::max(12 * kPi / knee, 256.0)); count < 1 << 18; count *= 2) {
      std::vector<double> mu;
      std::vector<double> targets;
      std::vector<double> weights;
      for (const double phi : sample_angles(count)) {
        mu.push_back(share_at_angle(phi));
        targets.push_back(as_fitted(uncorrected(mu.back(), water_.depth), mu.back()));
        const double share = phi < band ? interest_at(phi) * kPi / count / (phi + knee) / std::log1p(band / knee) : 0;
        constexpr double kBeyondBand = 0.02;  // the relative error allowed there
        weights.push_back(std::sqrt(share / square(2 * tolerance_) + 1 / square(kBeyondBand) / count) /
                          (power_ * std::abs(targets.back())));
      }
      SeriesFit fit(mu, weights, targets, 0);
      do fit.add_term();
      while (fit.error() > 1 && !fit.is_full());
      const std::vector<double> fitted = f_at(fit.series(), mu);
      if (fit.error() <= 1 && *std::min_element(fitted.begin(), fitted.end()) > 0) return fit.series();
    }
    throw Failure("this terrain is too deep for its resolution");
  }

  // A tone counts by its energy, though a faint one still counts a little. Outside a loop it has neighbours from
  // setting in.
  void list_tones(std::vector<double>& frequencies, std::vector<double>& shares) const {
    constexpr double kFaintShare = 0.02;
    const Scene& scene = needs_.scene;
    frequencies.clear();
    shares.clear();
    const auto add = [&](const auto& source, std::size_t /*index*/) {
      frequencies.push_back(2 * kPi / source.period);
      shares.push_back(square(source.amplitude) + 1e-30);
    };
    for_each_source<Oscillator>(scene.sources, add);
    for_each_source<Swell>(scene.sources, add);
    const double strongest = *std::max_element(shares.begin(), shares.end());
    for (double& share : shares) share = std::max(share, kFaintShare * strongest);
    for (const double edge : {needs_.excitation.tones()->low, needs_.excitation.tones()->high}) {
      frequencies.push_back(edge);
      shares.push_back(scene.time.loops ? 0 : kFaintShare * strongest);
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;
  }

  // Each of the sources' frequencies, at each of the bed's usual depths where the grid can hold it.
  void list_waves() {
    const Excitation& excitation = needs_.excitation;
    std::vector<double> frequencies = band_samples(excitation);
    std::vector<double> shares = excitation.energy_shares(frequencies);
    for (double& each : frequencies) each = angular_frequency(water_, each);
    std::vector<double> weights = excitation.error_weights(band_samples(excitation)).frequency;
    for (double& weight : weights) weight /= std::max(square(phase_watched_), 1e-30);
    if (phase_watched_ == 0) weights = shares;
    if (excitation.tones()) {
      list_tones(frequencies, shares);
      weights = shares;
    }
    shortest_k_ = excitation.band_edge();
    for (const double depth : bed_.usual_depths) {
      for (std::size_t i = 0; i < frequencies.size(); ++i) {
        const double k = wavenumber_of(with_depth(water_, depth), frequencies[i]);
        if (shares[i] < 1e-7 || (k > excitation.band_edge() && k * coarser_side(needs_.cells) > 1)) continue;
        waves_.push_back({frequencies[i], depth, share_at_angle(stencil_.angle(k)),
                          shares[i] / static_cast<double>(bed_.usual_depths.size()),
                          stencil_.angle(k * depth / water_.depth),
                          weights[i] / static_cast<double>(bed_.usual_depths.size())});
        if (shares[i] > 1e-3) shortest_k_ = std::max(shortest_k_, k);
      }
    }
  }

  // For a wave to which F gives `by_f`.
  double correction_for(double frequency, double by_f, double step) const {
    return std::pow(square(2 * std::sin(std::min(frequency * step, kPi) / 2) / step) / by_f, power_);
  }

  // Viscosity acts on the last step's change, which lags by half a step. That would quicken a wave by half of what it
  // loses in a step, so P is this much less.
  double viscous_offset(double mu, double step) const {
    return river_ != nullptr ? 1 : 1 - 2 * water_.viscosity * mu * stencil_.largest_eigenvalue() * step;
  }

  // With the fewest terms that are stable and reach the goal, or else the best that is stable.
  Correction fit_correction(double step, double goal) const {
    const int most_terms = 24 + static_cast<int>(gravity_waves_.coefficients.size()) / 2;
    std::vector<double> mu;
    std::vector<double> targets;
    std::vector<double> weights;
    for (const Wave& wave : waves_) {
      mu.push_back(wave.mu);
      targets.push_back(correction_for(wave.frequency, wave.by_f, step) * viscous_offset(wave.mu, step));
      weights.push_back(std::sqrt(wave.weight) / (2 * power_ * tolerance_ * targets.back()));
    }
    // The series is held to this at the longest waves, where F's own fit may be rough and is left so.
    const auto longest = std::ranges::min_element(waves_, {}, &Wave::mu);
    const double constant =
        waves_.empty() ? 1 : correction_for(longest->frequency, uncorrected(longest->mu, longest->depth), step);
    // Everywhere else it need only be roughly right, and shorter waves must be held back from turning too far.
    const int count = 8 * most_terms;
    for (const double phi : sample_angles(count)) {
      mu.push_back(share_at_angle(phi));
      const double frequency = std::min(angular_frequency(water_, stencil_.wavenumber(phi)), kLongestBedTurn / step);
      targets.push_back(correction_for(frequency, uncorrected(mu.back(), water_.depth), step) *
                        viscous_offset(mu.back(), step));
      // On a river it is the largest C that limits the step, so it makes up for the grid only within the band.
      if (river_ != nullptr && stencil_.wavenumber(phi) > shortest_k_) targets.back() = std::min(targets.back(), 1.0);
      weights.push_back(1 / (0.1 * targets.back() * std::sqrt(count)));
    }
    mu.push_back(1);
    targets.push_back(targets.back());
    weights.push_back(weights.back());
    const std::vector<double> deepest = f_at(gravity_waves_, mu);
    const double largest_f = *std::max_element(deepest.begin(), deepest.end());

    Correction best;
    SeriesFit fit(mu, weights, targets, constant);
    for (int next_check = 1; fit.terms() < most_terms && best.error > goal;) {
      fit.add_term();
      if (fit.terms() < next_check) continue;
      next_check = fit.terms() + 1 + fit.terms() / 8;
      const std::vector<double> fitted = fit.series().at(mu);
      bool is_stable = true;
      double error = 0;
      for (std::size_t i = 0; i < mu.size(); ++i) {
        const bool is_bounded = river_ != nullptr ? square(fitted[i] * step) * largest_f < kMostRidingP
                                                  : fitted[i] * deepest[i] * square(step) < kMostP;
        is_stable = is_stable && fitted[i] > 0.3 * targets[i] && is_bounded;
        if (i < waves_.size()) error += waves_[i].weight * square((fitted[i] / targets[i] - 1) / (2 * power_));
      }
      if (is_stable && std::sqrt(error) < best.error) best = {fit.series(), std::sqrt(error)};
    }
    return best;
  }

  const StepNeeds& needs_;
  const Bed& bed_;
  const Stream* river_;
  double power_;  // to which F and C are raised in their fits
  Water water_;
  StencilSpectrum stencil_;
  double phase_watched_;  // rad
  double tolerance_;      // of F: the root-mean-square error in frequency
  double goal_;           // the same, of C
  Series gravity_waves_;
  std::vector<Wave> waves_;
  double shortest_k_ = 0;  // of those that matter
};

}  // namespace

StepPlan plan_bed_steps(const StepNeeds& needs, const Bed& bed, const Stream* river) {
  return BedPlanner(needs, bed, river).plan();
}

}  // namespace ripplebake
