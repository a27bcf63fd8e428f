// Over terrain a step takes P = F(A) C(L) / root^2. F is the gravity waves' squared turn at the greatest depth, and
// the operator A makes it right at every other. C is a correction by wavelength alone, for all that is left: surface
// tension, the grid's own dispersion, and the difference between the squared turn and 4 sin^2(turn / 2). Both factors
// are symmetric and positive, so their product has real, positive frequencies.
#include "waves/bed_plan.h"

#include <numeric>

#include "core/error.h"
#include "waves/dispersion.h"
#include "waves/refinement.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// The most that P may be over a level bed. A rough one can raise it by a tenth, and viscosity needs 0.3 of the 4.
constexpr double kMostP = 3.3;
constexpr double kLongestBedTurn = 2;

class BedPlanner {
 public:
  BedPlanner(const StepNeeds& needs, const Bed& bed)
      : needs_(needs),
        bed_(bed),
        water_(with_depth(needs.scene.water, bed.deepest)),
        stencil_(needs.cells, needs.is_cut) {
    const std::vector<double> phases = needs.excitation.error_weights(band_samples(needs.excitation)).frequency;
    phase_watched_ = std::sqrt(std::accumulate(phases.begin(), phases.end(), 0.0));
    // What keeps heights within about 2%. But the equation itself holds only on gentle slopes, so there is a limit to
    // what is worth having.
    tolerance_ = std::clamp(0.015 / phase_watched_, 0.0008, 0.002);
    list_waves();
    gravity_waves_ = fit_gravity_waves();
  }

  StepPlan plan() const {
    // Viscosity is one explicit term, which must take little in a step.
    double longest = std::min({kLongestBedTurn / angular_frequency(water_, shortest_k_),
                               0.15 / (4 * water_.viscosity * stencil_.largest_eigenvalue()), 2 / water_.damping});
    // No correction by wavelength can suit every depth, however short the step.
    const double goal = std::max(tolerance_, 1.3 * fit_correction(1e-3 * longest, 0).error);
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
      for (double& coefficient : plan.advance.coefficients) coefficient *= square(plan.step);
      plan.predicted_error = std::hypot(phase_watched_ * std::hypot(tolerance_, correction.error),
                                        anisotropy_error(water_, needs_.excitation, needs_.cells));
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
  };

  struct Correction {
    Series series;
    double error = INFINITY;  // root-mean-square, in frequency
  };

  // What F gives, in 1/s^2.
  double uncorrected(double mu, double depth) const {
    const double k = std::sqrt(mu * stencil_.largest_eigenvalue());
    return water_.gravity * k * std::tanh(k * depth);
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
        targets.push_back(uncorrected(mu.back(), water_.depth));
        const double share = phi < band ? interest_at(phi) * kPi / count / (phi + knee) / std::log1p(band / knee) : 0;
        constexpr double kBeyondBand = 0.02;  // the relative error allowed there
        weights.push_back(std::sqrt(share / square(2 * tolerance_) + 1 / square(kBeyondBand) / count) / targets.back());
      }
      SeriesFit fit(mu, weights, targets, 0);
      do fit.add_term();
      while (fit.error() > 1 && !fit.is_full());
      const std::vector<double> fitted = fit.series().at(mu);
      if (fit.error() <= 1 && *std::min_element(fitted.begin(), fitted.end()) > 0) return fit.series();
    }
    throw Failure("this terrain is too deep for its resolution");
  }

  // Each of the sources' frequencies, at each of the bed's usual depths where the grid can hold it.
  void list_waves() {
    const Excitation& excitation = needs_.excitation;
    std::vector<double> frequencies = band_samples(excitation);
    std::vector<double> shares = excitation.energy_shares(frequencies);
    for (double& each : frequencies) each = angular_frequency(water_, each);
    if (const std::optional<Range> tones = excitation.tones()) {
      frequencies = {tones->low, (tones->low + tones->high) / 2, tones->high};
      shares.assign(3, 1.0 / 3);
    }
    shortest_k_ = excitation.band_edge();
    for (const double depth : bed_.usual_depths) {
      for (std::size_t i = 0; i < frequencies.size(); ++i) {
        const double k = wavenumber_of(with_depth(water_, depth), frequencies[i]);
        if (shares[i] < 1e-7 || (k > excitation.band_edge() && k * coarser_side(needs_.cells) > 1)) continue;
        waves_.push_back({frequencies[i], depth, share_at_angle(stencil_.angle(k)),
                          shares[i] / static_cast<double>(bed_.usual_depths.size()),
                          stencil_.angle(k * depth / water_.depth)});
        if (shares[i] > 1e-3) shortest_k_ = std::max(shortest_k_, k);
      }
    }
  }

  double correction_for(const Wave& wave, double step) const {
    const double turn = std::min(wave.frequency * step, kPi);
    return square(2 * std::sin(turn / 2) / step) / uncorrected(wave.mu, wave.depth);
  }

  // With the fewest terms that are stable and reach the goal, or else the best that is stable.
  Correction fit_correction(double step, double goal) const {
    const int most_terms = 24 + static_cast<int>(gravity_waves_.coefficients.size()) / 2;
    std::vector<double> mu;
    std::vector<double> targets;
    std::vector<double> weights;
    for (const Wave& wave : waves_) {
      mu.push_back(wave.mu);
      targets.push_back(correction_for(wave, step));
      weights.push_back(std::sqrt(wave.share) / (2 * tolerance_ * targets.back()));
    }
    const double constant = mu.empty() ? 1 : targets[std::min_element(mu.begin(), mu.end()) - mu.begin()];
    // Everywhere else it need only be roughly right, and shorter waves must be held back from turning too far.
    const int count = 8 * most_terms;
    for (const double phi : sample_angles(count)) {
      mu.push_back(share_at_angle(phi));
      const double frequency = std::min(angular_frequency(water_, stencil_.wavenumber(phi)), kLongestBedTurn / step);
      targets.push_back(correction_for({frequency, water_.depth, mu.back(), 0}, step));
      weights.push_back(1 / (0.1 * targets.back() * std::sqrt(count)));
    }
    mu.push_back(1);
    targets.push_back(targets.back());
    weights.push_back(weights.back());
    const std::vector<double> deepest = gravity_waves_.at(mu);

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
        is_stable = is_stable && fitted[i] > 0.3 * targets[i] && fitted[i] * deepest[i] * square(step) < kMostP;
        if (i < waves_.size()) error += waves_[i].share * square((fitted[i] / targets[i] - 1) / 2);
      }
      if (is_stable && std::sqrt(error) < best.error) best = {fit.series(), std::sqrt(error)};
    }
    return best;
  }

  const StepNeeds& needs_;
  const Bed& bed_;
  Water water_;
  StencilSpectrum stencil_;
  double phase_watched_;  // rad
  double tolerance_;      // root-mean-square, in frequency
  Series gravity_waves_;
  std::vector<Wave> waves_;
  double shortest_k_ = 0;  // of those that matter
};

}  // namespace

StepPlan plan_bed_steps(const StepNeeds& needs, const Bed& bed) { return BedPlanner(needs, bed).plan(); }

}  // namespace ripplebake
