#include "waves/step_fit.h"

#include <algorithm>

#include "waves/dispersion.h"

namespace ripplebake {
namespace {

// Relative L2 errors in height that each series may add.
constexpr double kPhaseTolerance = 0.007;
constexpr double kViscousTolerance = 0.002;
constexpr double kOvertoneTolerance = 0.04;  // in frequency

double safe_cosine(double turn) {
  constexpr double kEdgeMargin = 0.03;
  const double t = std::clamp((turn - kLongestTurn + 0.2) / (kPi - kLongestTurn + 0.2), 0.0, 1.0);
  return (1 - kEdgeMargin * t * t * (3 - 2 * t)) * std::cos(turn);
}

// Eight points to each wiggle that a polynomial of this degree can make, and the two ends.
std::vector<double> check_points(std::size_t terms) {
  std::vector<double> mu = sample_angles(8 * static_cast<int>(terms) + 64);
  mu.insert(mu.begin(), mu[0] / 8);
  mu.push_back(kPi);
  std::transform(mu.begin(), mu.end(), mu.begin(), share_at_angle);
  return mu;
}

// A series less its constant, which would swallow the longest waves' small departures from it.
std::vector<double> change_at(const Series& series, const std::vector<double>& mu) {
  return Series{0, series.coefficients}.at(mu);
}

bool decays(const Series& viscous) {
  const std::vector<double> change = change_at(viscous, check_points(viscous.coefficients.size()));
  return std::all_of(change.begin(), change.end(), [](double each) { return each <= 0 && each > -1.2; });
}

// The roots of z^2 - a z + b lie within the unit circle if b <= 1 and |a| < 1 + b.
bool is_stable(const Series& advance, const Series& viscous) {
  constexpr double kMargin = 0.004;  // for what lies between the points; the longest waves can have none
  const std::vector<double> mu = check_points(advance.coefficients.size() + viscous.coefficients.size());
  const std::vector<double> a = change_at(advance, mu);
  const std::vector<double> b = change_at(viscous, mu);
  double margin = 0;
  for (std::size_t i = 0; i < mu.size(); ++i) {
    if (!(b[i] - a[i] > margin && 4 + a[i] + b[i] > kMargin)) return false;
    if (b[i] - a[i] > 0.5) margin = kMargin;
  }
  return true;
}

// Adds terms until the fit is close enough and passes `check`, which is costly and so not tried at every term.
template <class Check>
std::optional<Series> grow(SeriesFit fit, const Check& check) {
  for (int next_check = 0; !fit.is_full();) {
    fit.add_term();
    if (fit.error() > 1 || fit.terms() < next_check) continue;
    if (check(fit.series())) return fit.series();
    next_check = fit.terms() + 1 + fit.terms() / 16;
  }
  return std::nullopt;
}

}  // namespace

StepFit::StepFit(const Water& water, const Excitation& excitation, const StencilSpectrum& stencil, int samples)
    : water_(water),
      standing_(excitation.standing_waves()),
      has_tones_(excitation.tones()),
      band_edge_(excitation.band_edge()),
      modes_(water, stencil, excitation.band_edge(), samples),
      weights_(excitation.error_weights(modes_.k)) {}

// The older level is multiplied by the square of a step's viscous decay.
std::optional<Series> StepFit::fit_viscous(double step, double slack) const {
  const double strongest = 2 * viscous_decay(water_, modes_.k.back()) * step;
  if (strongest < 1e-10) return Series{1, {}};  // over the most steps allowed, that is 10% of the shortest waves
  std::vector<double> targets(modes_.size());
  std::vector<double> weights(modes_.size());
  for (std::size_t i = 0; i < modes_.size(); ++i) {
    const double loss = -std::expm1(-2 * viscous_decay(water_, modes_.k[i]) * step);
    targets[i] = -loss;
    // An error e changes the amplitude by e / 2 a step. Outside the band it is enough that it decays.
    weights[i] = std::sqrt(weights_.decay[i] / square(2 * step * slack * kViscousTolerance) +
                           1 / square(std::min(0.6 * loss, 0.15)) / static_cast<double>(modes_.size()));
  }
  std::optional<Series> series = grow(SeriesFit(modes_.mu, weights, targets, 0), decays);
  if (series) series->constant = 1;
  return series;
}

std::optional<StepPlan> StepFit::fit(double step, double slack) const {
  const std::optional<Series> viscous = fit_viscous(step, slack);
  if (!viscous) return std::nullopt;
  const std::vector<double> lost = change_at(*viscous, modes_.mu);

  // What is fitted is the room that stability leaves, 1 + b - a. It is the square of the turn for a slow wave, and
  // may be far smaller than the viscous series, whose own errors would drown it.
  std::vector<double> rooms(modes_.size());
  std::vector<double> weights(modes_.size());
  std::vector<double> error_weights(modes_.size());
  for (std::size_t i = 0; i < modes_.size(); ++i) {
    const double turn = modes_.frequency[i] * step;
    // The roots' size follows the fitted b, so that its error does not shift the frequency, until little is kept.
    const double exact = std::exp(-viscous_decay(water_, modes_.k[i]) * step);
    const double size = std::lerp(exact, std::sqrt(std::max(1 + lost[i], 0.01)), square(square(exact)));
    const double cosine_gap = turn < 1 ? square(2 * std::sin(turn / 2)) : 2 - 2 * safe_cosine(turn);
    rooms[i] =
        std::max(square(1 - size) + size * cosine_gap + (turn < 1 && exact > 0.999 ? 0 : 1 + lost[i] - square(size)),
                 size * cosine_gap / 2);

    // An error e in it is a relative error e / (2 turn sin turn) in frequency.
    const double sensitivity = 1 / (2 * turn * std::sin(std::min(turn, kLongestTurn)));
    const bool stands = modes_.k[i] + modes_.k_step(i) > standing_.low && modes_.k[i] < standing_.high;
    const double standing_weight =
        stands ? square(square(exact)) * modes_.k_step(i) / modes_.k[i] / square(kStandingWaveTolerance) : 0;
    // Everywhere, the fit should use up no more than a part of the room on either side.
    const double allowed = 0.4 * std::min(rooms[i], std::max(4 + 2 * lost[i] - rooms[i], 0.05));
    error_weights[i] = weights_.frequency[i] * square(sensitivity);
    // A shore or an absorber scatters a steady tone into shorter waves, which would ring if the fit gave them its
    // frequency. So their frequencies are held roughly too.
    const bool is_overtone =
        has_tones_ && modes_.k[i] > band_edge_ / 2 && modes_.k[i] < 4 * band_edge_ && turn < kLongestTurn;
    const double overtone_weight = is_overtone ? modes_.k_step(i) / modes_.k[i] / square(kOvertoneTolerance) : 0;
    weights[i] = std::sqrt(
        (error_weights[i] / square(kPhaseTolerance) + (standing_weight + overtone_weight) * square(sensitivity)) /
            square(slack) +
        1 / square(allowed) / static_cast<double>(modes_.size()));
  }

  const auto advance_from = [&](const Series& room) {
    Series advance{2, viscous->coefficients};
    advance.coefficients.resize(std::max(advance.coefficients.size(), room.coefficients.size()));
    for (std::size_t j = 0; j < room.coefficients.size(); ++j) advance.coefficients[j] -= room.coefficients[j];
    return advance;
  };
  const std::optional<Series> room = grow(SeriesFit(modes_.mu, weights, rooms, 0), [&](const Series& tried) {
    return is_stable(advance_from(tried), *viscous);
  });
  if (!room) return std::nullopt;

  StepPlan plan;
  plan.step = step;
  plan.viscous = *viscous;
  plan.advance = advance_from(*room);
  const std::vector<double> fitted = room->at(modes_.mu);
  for (std::size_t i = 0; i < modes_.size(); ++i)
    plan.predicted_error += error_weights[i] * square(fitted[i] - rooms[i]);
  plan.predicted_error = std::sqrt(plan.predicted_error);
  return plan;
}

}  // namespace ripplebake
