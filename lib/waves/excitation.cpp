#include "waves/excitation.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// Holding the phase for longer than this, 200 periods, would take more precision than floats have.
constexpr double kLongestPhase = 1250;  // rad

// An impulse is judged when 0.1% of its amplitude is left. Rain is a mix of ages weighted by their energy, whose
// root-mean-square is this many lifetimes, or this share of the time that it has been raining.
constexpr double kImpulseLifetimes = 7;
constexpr double kRainLifetimes = 0.71;
constexpr double kRainAgeShare = 0.58;

Range find_standing_waves(const Scene& scene, double age, double radius, double band_edge) {
  const Grid& texels = scene.texels;
  const double slowest = kPi / std::max(texels.size.x, texels.size.y);
  constexpr double kVisibleLifetimes = 3;
  const double periods =
      std::min(age, kVisibleLifetimes / scene.water.damping) * angular_frequency(scene.water, slowest) / (2 * kPi);
  // On a small grid every mode is cheap to get right. On a large one, a wave needs two periods to show, and a
  // crater gives a thousandth of its peak to the wavenumber 0.027 / radius.
  constexpr std::size_t kSmallGrid = std::size_t{256} * 256;
  if (texels.cells() <= kSmallGrid && periods >= 0.5) return {slowest, std::max(band_edge, 1 / coarser_side(texels))};
  if (periods >= 2) return {std::max(slowest, 0.027 / radius), band_edge};
  return {};
}

}  // namespace

Excitation::Excitation(const Scene& scene) : water_(scene.water), texel_(coarser_side(scene.texels)) {
  // A drop wider than the domain can only make the domain's own longest waves.
  const double widest = std::max(scene.texels.size.x, scene.texels.size.y) / 2;
  std::map<std::tuple<DropShape, double, long>, DropKind> by_size;
  const auto add = [&](DropShape shape, double radius, double age, double lifetimes) {
    radius = std::clamp(radius, std::min(texel_ / 4, widest), widest);
    age = std::min(age, lifetimes / water_.damping);
    const DropKind kind{shape, radius, age};
    DropKind& known = by_size.try_emplace({shape, lifetimes, std::lround(3 * std::log2(radius))}, kind).first->second;
    known.radius = std::min(known.radius, radius);
    known.age = std::max(known.age, age);
    largest_radius_ = std::max(largest_radius_, radius);
  };

  double oldest_impulse = 0;
  for (const Source& source : scene.sources) {
    if (const Drop* impulse = std::get_if<Drop>(&source)) {
      const double age = std::max(scene.time.end() - impulse->time, 0.0);
      add(impulse->shape, impulse->radius, age, kImpulseLifetimes);
      oldest_impulse = std::max(oldest_impulse, age);
      continue;
    }
    const Rain& rain = std::get<Rain>(source);
    const double age = std::max(scene.time.end() - rain.start, 0.0);
    const bool stops = rain.end < scene.time.end();
    for (const double radius : {rain.radius.low, (rain.radius.low + rain.radius.high) / 2, rain.radius.high}) {
      add(rain.shape, radius, stops ? age : kRainAgeShare * age, stops ? kImpulseLifetimes : kRainLifetimes);
    }
  }
  for (const auto& [key, kind] : by_size) {
    kinds_.push_back(kind);
    band_edge_ = std::max(band_edge_, band_edge_of(kind));
  }
  if (oldest_impulse > 0) standing_ = find_standing_waves(scene, oldest_impulse, largest_radius_, band_edge_);
  band_edge_ = std::max(band_edge_, standing_.high);
}

double Excitation::energy_density(const DropKind& kind, double k) const {
  return square(drop_spectrum(kind.shape, kind.radius, k) * texel_filter(texel_, k)) * k;
}

double Excitation::band_edge_of(const DropKind& kind) const {
  constexpr double kNeglectedEnergy = 5e-5;
  std::array<double, 256> energy{};
  const double step = std::min(6 / kind.radius, kPi / texel_) / energy.size();
  for (std::size_t i = 0; i < energy.size(); ++i)
    energy[i] = energy_density(kind, (static_cast<double>(i) + 0.5) * step);
  std::partial_sum(energy.begin(), energy.end(), energy.begin());
  const auto edge = std::lower_bound(energy.begin(), energy.end(), (1 - kNeglectedEnergy) * energy.back());
  return static_cast<double>(edge - energy.begin() + 1) * step;
}

Excitation::ErrorWeights Excitation::error_weights(std::span<const double> k) const {
  std::vector<double> frequencies(k.size());
  std::transform(k.begin(), k.end(), frequencies.begin(), [&](double each) { return angular_frequency(water_, each); });
  ErrorWeights weights{std::vector<double>(k.size()), std::vector<double>(k.size())};
  std::vector<double> energy(k.size());
  std::vector<double> left(k.size());
  for (const DropKind& kind : kinds_) {
    for (std::size_t i = 0; i < k.size(); ++i)
      energy[i] = energy_density(kind, k[i]) * (i > 0 ? k[i] - k[i - 1] : 2 * k[0]);
    const double total = std::accumulate(energy.begin(), energy.end(), 0.0);
    if (total == 0) continue;
    // Viscosity leaves ever longer waves, so each age has its own spectrum. Once a millionth of the energy is left,
    // it no longer matters.
    for (double age = kind.age;; age /= 4) {
      for (std::size_t i = 0; i < k.size(); ++i) left[i] = energy[i] * std::exp(-2 * viscous_decay(water_, k[i]) * age);
      const double total_left = std::max(std::accumulate(left.begin(), left.end(), 0.0), 1e-6 * total);
      for (std::size_t i = 0; i < k.size(); ++i) {
        const double share = left[i] / total_left / static_cast<double>(kinds_.size());
        const double watched = std::min(age, kLongestPhase / frequencies[i]);
        weights.frequency[i] += share * square(frequencies[i] * watched);
        weights.decay[i] += share * square(watched);
      }
      if (total_left > total / 2) break;
    }
  }
  return weights;
}

}  // namespace ripplebake
