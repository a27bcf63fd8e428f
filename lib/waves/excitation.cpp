#include "waves/excitation.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

#include "waves/dispersion.h"
#include "waves/movers.h"
#include "waves/stencil_spectrum.h"
#include "waves/wind_spectrum.h"

namespace ripplebake {
namespace {

// Holding the phase for longer than this, 200 periods, would take more precision than floats have.
constexpr double kLongestPhase = 1250;  // rad

// An impulse is judged when 0.1% of its amplitude is left. Rain is a mix of ages weighted by their energy, whose
// root-mean-square is this many lifetimes, or this share of the time that it has been raining.
constexpr double kImpulseLifetimes = 7;
constexpr double kRainLifetimes = 0.71;
constexpr double kRainAgeShare = 0.58;

// How long there is to watch what began at `start`.
double age_by_the_end(const Scene& scene, double start) {
  return scene.time.loops ? std::numeric_limits<double>::max() : std::max(scene.time.end() - start, 0.0);
}

// Metres that a wave travels before it is gone. Between walls it may cross the picture and come back, but over terrain
// what does not leave ends on a shore.
double way_out_of(const Scene& scene) {
  if (!scene.has_open_side()) return std::numeric_limits<double>::infinity();
  return (scene.has_uneven_bed() ? 1 : 2) * std::max(scene.texels.size.x, scene.texels.size.y);
}

// The age at which a steady source's waves are judged.
double steady_age(const Scene& scene, double start) {
  return std::min(kRainAgeShare * age_by_the_end(scene, start), kRainLifetimes / scene.water.damping);
}

std::optional<Range> find_tones(const Scene& scene, bool carries_ambient) {
  if (has_source<Drop, Rain, DropList, Boat, Body>(scene.sources) ||
      (carries_ambient && has_source<Wind, Gerstner>(scene.sources)))
    return std::nullopt;
  const double blur = scene.time.loops ? 0 : 0.1;  // from their setting in
  Range tones{INFINITY, 0};
  const auto add = [&](const auto& source, std::size_t /*index*/) {
    tones = {std::min(tones.low, (1 - blur) * 2 * kPi / source.period),
             std::max(tones.high, (1 + blur) * 2 * kPi / source.period)};
  };
  for_each_source<Oscillator>(scene.sources, add);
  if (carries_ambient) for_each_source<Swell>(scene.sources, add);
  return tones;
}

Range find_standing_waves(const Scene& scene, double age, double radius, double band_edge) {
  const Grid& texels = scene.texels;
  const double slowest = kPi / std::max(texels.size.x, texels.size.y);
  constexpr double kVisibleLifetimes = 3;
  const double periods =
      std::min(age, kVisibleLifetimes / scene.water.damping) * angular_frequency(scene.water, slowest) / (2 * kPi);
  // A wave needs two periods to show. On a small grid every mode is cheap to get right; on a large one, a crater
  // gives a thousandth of its peak to the wavenumber 0.027 / radius.
  constexpr std::size_t kSmallGrid = std::size_t{256} * 256;
  if (periods < 2) return {};
  if (texels.cells() <= kSmallGrid) return {slowest, std::max(band_edge, 1 / coarser_side(texels))};
  return {std::max(slowest, 0.027 / radius), band_edge};
}

}  // namespace

Excitation::Excitation(const Scene& scene, bool carries_ambient, const std::vector<StandingPressure>& standing)
    : water_(scene.water),
      texel_(coarser_side(scene.texels)),
      widest_(std::max(scene.texels.size.x, scene.texels.size.y) / 2),
      way_out_(way_out_of(scene)) {
  add_drops(scene);
  add_movers(scene);
  if (carries_ambient) add_ambient(scene);
  if (!standing.empty()) {
    const auto [longest, shortest] =
        std::minmax_element(standing.begin(), standing.end(), [](const auto& a, const auto& b) { return a.k < b.k; });
    // The current soon takes them away.
    for (const auto& rock : {longest, shortest})
      add_bump(DropShape::crater, rock->pressure.spread.x, 1, -rock->pressure.strength);
  }
  if (kinds_.empty()) return;
  if (!scene.flow) tones_ = find_tones(scene, carries_ambient);
  for (const Kind& kind : kinds_) band_edge_ = std::max(band_edge_, wavenumber_below(kind, 1 - 5e-5));
  band_edge_ = std::max(band_edge_, standing_.high);
  typical_ = wavenumber_below(
      *std::max_element(kinds_.begin(), kinds_.end(), [](const Kind& a, const Kind& b) { return a.height < b.height; }),
      0.5);
}

void Excitation::add_drops(const Scene& scene) {
  struct Size {
    double radius;
    double age;
    double height;
  };
  std::map<std::tuple<DropShape, double, long>, Size> by_size;
  const auto add = [&](DropShape shape, double radius, double age, double lifetimes, double amplitude) {
    radius = std::clamp(radius, std::min(texel_ / 4, widest_), widest_);
    // Its rings are soon far lower than it is.
    const Size size{radius, std::min(age, lifetimes / water_.damping), std::abs(amplitude) / 4};
    Size& known = by_size.try_emplace({shape, lifetimes, std::lround(3 * std::log2(radius))}, size).first->second;
    known = {std::min(known.radius, radius), std::max(known.age, size.age), std::max(known.height, size.height)};
    largest_radius_ = std::max(largest_radius_, radius);
  };

  double oldest_impulse = 0;
  for_each_listed_drop(scene.sources, [&](const Drop& drop, std::size_t /*source*/) {
    const double age = age_by_the_end(scene, drop.time);
    // In a loop its newest rings hide the old ones, as in rain.
    const bool is_hidden = scene.time.loops && water_.damping * scene.time.length() < kImpulseLifetimes;
    add(drop.shape, drop.radius, age,
        is_hidden ? kRainLifetimes + water_.damping * scene.time.length() : kImpulseLifetimes, drop.amplitude);
    oldest_impulse = std::max(oldest_impulse, age);
  });
  for_each_source<Rain>(scene.sources, [&](const Rain& rain, std::size_t /*source*/) {
    const double age = age_by_the_end(scene, rain.start);
    const bool stops = !scene.time.loops && rain.end < scene.time.end();
    for (const double radius : {rain.radius.low, (rain.radius.low + rain.radius.high) / 2, rain.radius.high}) {
      add(rain.shape, radius, stops ? age : kRainAgeShare * age, stops ? kImpulseLifetimes : kRainLifetimes,
          rain.amplitude.high);
    }
  });
  for (const auto& [key, size] : by_size) {
    add_bump(std::get<DropShape>(key), size.radius, size.age, size.height);
    band_edge_ = std::max(band_edge_, wavenumber_below(kinds_.back(), 1 - 5e-5));
  }
  if (oldest_impulse > 0 && !scene.has_open_side() && !scene.has_uneven_bed())
    standing_ = find_standing_waves(scene, oldest_impulse, largest_radius_, band_edge_);
}

void Excitation::add_movers(const Scene& scene) {
  for_each_source<Boat>(scene.sources, [&](const Boat& boat, std::size_t /*source*/) {
    // The wake is seen for as long as the boat takes to cross the picture.
    const double age = std::min(steady_age(scene, boat.start), widest_ / boat.speed);
    const Vec2 spread = hull_spread(boat, texel_);
    add_bump(DropShape::crater, spread.y, age, boat.draft / 2);
    // Transverse waves keep up with the boat, unless it outruns every wave.
    const double k = water_.gravity / square(boat.speed);
    if (k * spread.x < 3 && k * water_.depth > 1) add_train(std::max(k, kPi / widest_), age, boat.draft);
  });
  for_each_source<Body>(scene.sources, [&](const Body& body, std::size_t /*source*/) {
    const double spread = body_spread(body, texel_);
    const double age = steady_age(scene, 0);
    add_bump(DropShape::crater, spread, age, spread / 8);
    add_bump(DropShape::crater, std::max(2 * spread, body.half_size.x), age, 0);
  });
  for_each_source<Oscillator>(scene.sources, [&](const Oscillator& oscillator, std::size_t /*source*/) {
    const double k = wavenumber_of(water_, 2 * kPi / oscillator.period);
    add_train(k, steady_age(scene, oscillator.start), 2 * std::abs(oscillator.amplitude));
    add_bump(DropShape::gaussian, oscillator_spread(k, texel_), oscillator.period / 8, 0);  // what stays under it
    kinds_.back().energy = [energy = kinds_.back().energy, k](double at) { return at < k ? 0 : energy(at); };
  });
}

void Excitation::add_ambient(const Scene& scene) {
  const double age = steady_age(scene, 0);
  const auto add_height = [&](double height) { ambient_height_ = std::hypot(ambient_height_, height); };
  for_each_source<Swell>(scene.sources, [&](const Swell& swell, std::size_t /*source*/) {
    add_train(wavenumber_of(water_, 2 * kPi / swell.period), age, 2 * std::abs(swell.amplitude));
    add_height(2 * swell.amplitude);
  });
  for_each_source<Gerstner>(scene.sources, [&](const Gerstner& gerstner, std::size_t /*source*/) {
    for (const GerstnerWave& wave : gerstner.waves) {
      add_train(length(wave.wavevector), age, 2 * wave.amplitude);
      add_height(2 * wave.amplitude);
    }
  });
  for_each_source<Wind>(scene.sources, [&](const Wind& wind, std::size_t /*source*/) {
    // A random sea looks the same with its phases a little off, so it is judged young.
    constexpr double kAgeShare = 0.15;
    const WindWaves waves(wind, water_);
    const double longest = kPi / widest_;
    kinds_.push_back({[waves, longest](double k) { return k < longest ? 0 : waves.density(k); },
                      100 * std::max(waves.peak_wavenumber(), longest), kAgeShare * age, waves.significant_height()});
    largest_radius_ = std::max(largest_radius_, 1 / std::max(waves.peak_wavenumber(), longest));
    add_height(0.7 * waves.significant_height());
  });
}

void Excitation::add_bump(DropShape shape, double radius, double age, double height) {
  radius = std::min(radius, widest_);
  kinds_.push_back({[=](double k) { return square(drop_spectrum(shape, radius, k)) * k; }, 6 / radius, age, height});
  largest_radius_ = std::max(largest_radius_, radius);
}

// One wavenumber, with the neighbours that its starting and stopping make.
void Excitation::add_train(double k, double age, double height) {
  constexpr double kWidth = 0.1;
  k = std::min(k, 2 / texel_);
  kinds_.push_back({[=](double at) { return std::exp(-square(std::log(at / k) / kWidth) / 2); }, 2 * k, age, height});
  largest_radius_ = std::max(largest_radius_, 2.5 / k);
}

std::vector<double> Excitation::shares_of(const Kind& kind, std::span<const double> k) const {
  std::vector<double> energy(k.size());
  for (std::size_t i = 0; i < k.size(); ++i)
    energy[i] = kind.energy(k[i]) * square(texel_filter(texel_, k[i])) * (i > 0 ? k[i] - k[i - 1] : 2 * k[0]);
  const double total = std::accumulate(energy.begin(), energy.end(), 0.0);
  for (double& each : energy) each = total > 0 ? each / total : 0;
  return energy;
}

double Excitation::wavenumber_below(const Kind& kind, double share) const {
  std::array<double, 1024> k{};
  const double step = std::min(kind.highest, kPi / texel_) / k.size();
  for (std::size_t i = 0; i < k.size(); ++i) k[i] = (static_cast<double>(i) + 0.5) * step;
  std::vector<double> energy = shares_of(kind, k);
  std::partial_sum(energy.begin(), energy.end(), energy.begin());
  return static_cast<double>(std::lower_bound(energy.begin(), energy.end() - 1, share) - energy.begin() + 1) * step;
}

double Excitation::lowest_wavenumber(double share) const {
  double lowest = band_edge_;
  for (const Kind& kind : kinds_) {
    // A bump with a volume has waves of every length, but the longest only raise the picture a little: the less, the
    // smaller the bump is beside it.
    const double middle = wavenumber_below(kind, 0.5);
    const double floor = middle * std::min(0.45 / std::pow(2 * widest_ * middle, 0.25), 0.7);
    lowest = std::min(lowest, std::max(wavenumber_below(kind, share), floor));
  }
  return lowest;
}

std::vector<double> Excitation::energy_shares(std::span<const double> k) const {
  std::vector<double> sum(k.size());
  for (const Kind& kind : kinds_) {
    const std::vector<double> shares = shares_of(kind, k);
    for (std::size_t i = 0; i < k.size(); ++i) sum[i] += shares[i] / static_cast<double>(kinds_.size());
  }
  return sum;
}

Excitation::ErrorWeights Excitation::error_weights(std::span<const double> k) const {
  std::vector<double> frequencies(k.size());
  std::vector<double> longest_watched(k.size());
  for (std::size_t i = 0; i < k.size(); ++i) {
    frequencies[i] = angular_frequency(water_, k[i]);
    longest_watched[i] = kLongestPhase / frequencies[i];
    if (std::isfinite(way_out_))
      longest_watched[i] = std::min(longest_watched[i], way_out_ / group_speed(water_, k[i]));
  }
  ErrorWeights weights{std::vector<double>(k.size()), std::vector<double>(k.size())};
  std::vector<double> left(k.size());
  for (const Kind& kind : kinds_) {
    const std::vector<double> energy = shares_of(kind, k);
    if (std::accumulate(energy.begin(), energy.end(), 0.0) == 0) continue;
    // Viscosity leaves ever longer waves, so each age has its own spectrum. Once a millionth of the energy is left,
    // it no longer matters.
    const double oldest =
        std::isfinite(way_out_) ? *std::max_element(longest_watched.begin(), longest_watched.end()) : 1e9;
    for (double age = std::min(kind.age, oldest);; age /= 4) {
      for (std::size_t i = 0; i < k.size(); ++i) left[i] = energy[i] * std::exp(-2 * viscous_decay(water_, k[i]) * age);
      const double total_left = std::max(std::accumulate(left.begin(), left.end(), 0.0), 1e-6);
      for (std::size_t i = 0; i < k.size(); ++i) {
        const double share = left[i] / total_left / static_cast<double>(kinds_.size());
        const double watched = std::min(age, longest_watched[i]);
        weights.frequency[i] += share * square(frequencies[i] * watched);
        weights.decay[i] += share * square(watched);
      }
      if (total_left > 0.5) break;
    }
  }
  return weights;
}

}  // namespace ripplebake
