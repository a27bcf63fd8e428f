#include "maps/whitecaps.h"

#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"
#include "waves/wind_spectrum.h"

namespace ripplebake {
namespace {

// Waves under about 0.4 m long break without trapping air, and so do those that are far shorter than the sea's peak.
constexpr double kLeastBlur = 0.06;            // m
constexpr double kBreakingOverPeak = 100;      // in wavenumber
constexpr double kDraftTexels = 256;           // on the longer side
constexpr double kMostBlurInPeaks = 1.0 / 25;  // of their length, past which a crest would be lost
constexpr double kMostGain = 4;

// The variance of the squeeze, of which `kept(k)` of each wave's is seen.
template <class Kept>
double squeeze_variance(const Scene& scene, const Kept& kept) {
  constexpr double kStep = 0.02;  // in the logarithm of k
  const double lowest = kPi / std::max(scene.texels.size.x, scene.texels.size.y);
  double variance = 0;
  for_each_source<Wind>(scene.sources, [&](const Wind& wind, std::size_t /*source*/) {
    const WindWaves waves(wind, scene.water);
    for (int i = 0; lowest * std::exp(i * kStep) < 4 / kLeastBlur; ++i) {
      const double k = lowest * std::exp((i + 0.5) * kStep);
      variance += waves.density(k) * square(k * k * chop(scene.water, k) * kept(k)) * k * kStep;
    }
  });
  return variance;
}

double gaussian(double k, double deviation) { return std::exp(-square(k * deviation) / 2); }

}  // namespace

WhitecapScale whitecap_scale(const Scene& scene) {
  double peak = 0;  // rad/m, of the shortest sea
  for_each_source<Wind>(scene.sources, [&](const Wind& wind, std::size_t /*source*/) {
    peak = std::max(peak, WindWaves(wind, scene.water).peak_wavenumber());
  });
  if (peak == 0) return {};
  const double breaking = std::max(1 / (kBreakingOverPeak * peak), kLeastBlur);
  const double draft_texel = std::max(scene.texels.size.x, scene.texels.size.y) / kDraftTexels;
  const double blur = std::max(breaking, std::min(0.7 * draft_texel, kMostBlurInPeaks * 2 * kPi / peak));

  const double texel = coarser_side(scene.texels);
  const double wanted = squeeze_variance(scene, [&](double k) { return gaussian(k, breaking); });
  const double seen = squeeze_variance(scene, [&](double k) {
    // The maps take slopes by a five-point difference, which this is for a wave in a typical direction.
    const double turn = std::min(0.9 * k * texel, kPi);
    const double difference = (8 * std::sin(turn) - std::sin(2 * turn)) / (6 * turn);
    return texel_filter(texel, k) * difference * std::lerp(gaussian(k, blur), 1.0, kWhitecapDetail);
  });
  // A breeze that is too light to foam must not change the foam of a boat's wake.
  const double calm = square(scene.foam.threshold / 10);
  return {blur, std::clamp(std::sqrt((wanted + calm / 10) / (seen + calm / 10)), 1.0, kMostGain)};
}

}  // namespace ripplebake
