#include "waves/wind_spectrum.h"

#include "waves/dispersion.h"

namespace ripplebake {

WindWaves::WindWaves(const Wind& wind, const Water& water)
    : wind_(wind),
      water_(water),
      downwind_(towards(wind.direction)),
      exponent_(std::max(2 / square(wind.spread) - 1, 0.0)),
      spreading_peak_(std::exp(std::lgamma(exponent_ + 1) - std::lgamma(exponent_ + 0.5)) / (2 * std::sqrt(kPi))) {
  const double g = water.gravity;
  if (wind.spectrum == WindSpectrum::jonswap) {
    constexpr double kFullyGrown = 2.2e4;  // the fetch, in speed^2 / g, past which the sea grows no more
    const double fetch = std::min(g * wind.fetch / square(wind.speed), kFullyGrown);
    gain_ = 0.076 * std::pow(fetch, -0.22);
    peak_frequency_ = 22 * g / wind.speed / std::cbrt(fetch);
    peak_ = wavenumber_of(water, peak_frequency_);
  } else {
    gain_ = 0.0081;
    peak_ = std::sqrt(2.0 / 3) * g / square(wind.speed);
  }
  constexpr double kStep = 0.01;  // in the logarithm of k
  double variance = 0;
  for (int i = -300; i < 900; ++i) {
    const double k = peak_ * std::exp(i * kStep);
    variance += gain_ * shape(k) * k * kStep;
  }
  significant_height_ = wind.height.value_or(4 * std::sqrt(variance));
  gain_ *= square(significant_height_ / 4) / variance;
}

double WindWaves::shape(double k) const {
  if (wind_.spectrum == WindSpectrum::phillips) return std::exp(-1.5 * square(peak_ / k)) / (2 * k * k * k);
  const double frequency = angular_frequency(water_, k);
  const double ratio = frequency / peak_frequency_;
  const double nearness = std::exp(-square((ratio - 1) / (ratio < 1 ? 0.07 : 0.09)) / 2);
  return square(water_.gravity / square(frequency)) / frequency * std::exp(-1.25 / square(square(ratio))) *
         std::pow(wind_.peakedness, nearness) * group_speed(water_, k);
}

double WindWaves::spreading(Vec2 wavevector) const {
  const double cosine = dot(wavevector, downwind_) / std::sqrt(dot(wavevector, wavevector));
  return spreading_peak_ * std::pow(std::max(0.5 + 0.5 * cosine, 0.0), exponent_);
}

}  // namespace ripplebake
