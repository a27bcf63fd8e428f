#include "waves/ambient.h"

#include "core/error.h"
#include "shore/image_mask.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"
#include "waves/wind_spectrum.h"

namespace ripplebake {
namespace {

// The share of a wind's significant height that lies in wavenumbers from `low` up, and shows on these texels.
double height_share(const WindWaves& waves, double low, double texel) {
  constexpr double kStep = 0.01;  // in the logarithm of k
  double variance = 0;
  for (int i = 0; low * std::exp(i * kStep) < kPi / texel; ++i) {
    const double k = low * std::exp((i + 0.5) * kStep);
    variance += waves.density(k) * square(texel_filter(texel, k)) * k * kStep;
  }
  return 4 * std::sqrt(variance) / waves.significant_height();
}

}  // namespace

SustainedWaves::SustainedWaves(const AmbientContext& context, double typical_k, bool is_detuned)
    : device_(context.device),
      scene_(context.scene),
      plan_(context.plan),
      cells_(layout_for(plan_.water.cells.grid.width, plan_.water.cells.grid.height)),
      typical_k_(typical_k) {
  // The water answers a wave that is off its frequency by d with damping / |damping + i d| of it, and d is anywhere
  // within half a cycle a loop.
  const double most_detuned = kPi / scene_.time.length() / std::max(scene_.water.damping, 1e-9);
  if (is_detuned) boost_ = std::sqrt(most_detuned / std::atan(most_detuned));
}

// They are the deepest water's waves, so they give way in the shallows to what travels in from there.
double SustainedWaves::presence(int x, int y) const {
  if (plan_.bed.is_level()) return plan_.water.wet.at(x, y);
  return square(std::tanh(typical_k_ * plan_.bed.depths.at(x, y)) / std::tanh(typical_k_ * plan_.bed.deepest));
}

double SustainedWaves::pull(int x, int y) const {
  const auto kept = [&](double rate) { return std::exp(-rate * plan_.steps.step); };
  const double past_sponge = kept(plan_.losses.by_column[x] + plan_.losses.by_row[y]);
  return presence(x, y) * kept(plan_.losses.at_shore(x, y)) *
         (1 - past_sponge + past_sponge * boost_ * (1 - kept(scene_.water.damping)));
}

std::vector<std::unique_ptr<Ambient>> make_ambient(const AmbientContext& context) {
  std::vector<std::unique_ptr<Ambient>> all;
  std::uint64_t winds = 0;  // counted apart, so that adding another source does not change a sea
  for (const Source& source : context.scene.sources) {
    if (const auto* swell = std::get_if<Swell>(&source)) all.push_back(make_swell(context, *swell));
    if (const auto* gerstner = std::get_if<Gerstner>(&source)) all.push_back(make_gerstner(context, *gerstner));
    if (std::holds_alternative<Calibration>(source)) all.push_back(make_calibration(context));
    if (const auto* wind = std::get_if<Wind>(&source)) all.push_back(make_sea(context, *wind, winds++));
  }
  return all;
}

void check_ambient(Scene& scene, const WavePlan& plan) {
  const auto warn = [&](std::size_t source, const std::string& key, const std::string& cause) {
    // With no depth every wave is too short, and the flat maps say why.
    if (is_too_shallow_for_waves(scene)) return;
    scene.warnings.push_back(scene.origins.place(fmt::format("/sources/{}{}", source, key)) + ": " + cause);
  };
  const double texel = coarser_side(scene.texels);
  const auto check_length = [&](std::size_t source, const std::string& key, double k) {
    if (texel_filter(texel, k) < 0.9)
      warn(source, key,
           fmt::format("waves {:.3g} m long are too fine for texels of {:.3g} m, and fade; raise the resolution",
                       2 * kPi / k, texel));
  };
  const auto check_period = [&](std::size_t source, const std::string& key, double k) {
    const double frequency = angular_frequency(scene.water, k);
    if (std::abs(scene.time.fitted(frequency) / frequency - 1) < 0.25) return;
    warn(source, key,
         fmt::format("waves of {:.3g} s must take {:.3g} s to fit the loop; add frames", 2 * kPi / frequency,
                     2 * kPi / scene.time.fitted(frequency)));
  };

  if (plan.carries_ambient && has_source<Calibration>(scene.sources))
    throw InputError("{}: a calibration picture is not waves, so it needs open or wrapped edges and no land",
                     scene.origins.place("/sources"));
  for_each_source<Swell>(scene.sources, [&](const Swell& swell, std::size_t i) {
    if (plan.grid.margin(swell.edge) == 0) {
      throw InputError("{}: that edge is all land, or the picture is one texel across, so no swell can enter by it",
                       scene.origins.place(fmt::format("/sources/{}/edge", i)));
    }
    check_length(i, "/period", wavenumber_of(scene.water, 2 * kPi / swell.period));
  });
  for_each_source<Oscillator>(scene.sources, [&](const Oscillator& oscillator, std::size_t i) {
    check_length(i, "/period", wavenumber_of(scene.water, 2 * kPi / oscillator.period));
  });
  for_each_source<Gerstner>(scene.sources, [&](const Gerstner& gerstner, std::size_t i) {
    for (std::size_t j = 0; j < gerstner.waves.size(); ++j) {
      const GerstnerWave& wave = gerstner.waves[j];
      const double k = length(wave.wavevector);
      const std::string key = fmt::format("/waves/{}", j);
      check_length(i, key, k);
      check_period(i, key, k);
      if (plan.carries_ambient && wave.steepness && std::abs(*wave.steepness - k * wave.amplitude) > 1e-6)
        warn(i, key + "/steepness",
             "has no effect among walls, land or terrain, where the water moves as real water does; set "
             "water.choppiness");
    }
  });
  for_each_source<Wind>(scene.sources, [&](const Wind& wind, std::size_t i) {
    try {
      if (wind.mask) read_weights(*wind.mask, 1, 1);
    } catch (const InputError& error) {
      throw InputError("{}: {}", scene.origins.place(fmt::format("/sources/{}/mask", i)), error.what());
    }
    Wind whole = wind;
    whole.shortest = 0;
    const WindWaves waves(whole, scene.water);
    const double longest = std::max(scene.texels.size.x, scene.texels.size.y);
    const double held = height_share(waves, kPi / longest, texel);
    const double peak = 2 * kPi / waves.peak_wavenumber();
    if (held < 0.95) {
      warn(i, "",
           fmt::format("its waves are about {:.3g} m long, so this picture holds only {:.0f}% of their height; {}",
                       peak, 100 * held,
                       peak > std::sqrt(longest * texel) ? "enlarge the domain, or lower the wind's speed or fetch"
                                                         : "raise the resolution, or the wind's speed or fetch"));
    }
    check_period(i, "", waves.peak_wavenumber());
    scene.notes.push_back(
        fmt::format("source {}: the wind raises waves about {:.3g} m long, with a significant height of {:.3g} m", i,
                    peak, waves.significant_height()));
  });
}

}  // namespace ripplebake
