#include "waves/defaults.h"

#include <fmt/core.h>

#include "scene/defaults.h"
#include "waves/bed.h"
#include "waves/dispersion.h"
#include "waves/fetch.h"
#include "waves/wind_spectrum.h"

namespace ripplebake {
namespace {

// The extreme of the values that the sources ask for, and why.
struct Choice {
  double value;
  std::string reason;

  void at_least(double asked, const std::string& why) {
    if (asked > value) *this = {asked, why};
  }
  void at_most(double asked, const std::string& why) {
    if (asked < value) *this = {asked, why};
  }
};

// The waves that stand for one source.
struct TypicalWave {
  enum class Kind { local, wake, swell, sea };
  Kind kind;
  std::size_t source;
  double k;          // rad/m
  double speed = 0;  // m/s, of a boat
};

std::vector<TypicalWave> typical_waves(const Scene& scene, const Water& water) {
  using Kind = TypicalWave::Kind;
  constexpr double kRingsPerRadius = 1.43;  // radians: a crater's rings are mostly 4.4 radii long
  const std::vector<Source>& sources = scene.sources;
  std::vector<TypicalWave> waves;
  // Of a million listed drops, only the widest can decide anything.
  std::optional<TypicalWave> widest;
  const auto add_bump = [&](double radius, std::size_t i) {
    if (!widest || kRingsPerRadius / radius < widest->k) widest = {Kind::local, i, kRingsPerRadius / radius};
  };
  for_each_listed_drop(sources, [&](const Drop& drop, std::size_t i) { add_bump(drop.radius, i); });
  for_each_source<Rain>(sources, [&](const Rain& rain, std::size_t i) { add_bump(rain.radius.high, i); });
  for_each_source<Body>(sources, [&](const Body& body, std::size_t i) {
    add_bump(body.radius + std::min(body.half_size.x, body.half_size.y), i);
  });
  if (widest) waves.push_back(*widest);
  for_each_source<Oscillator>(sources, [&](const Oscillator& oscillator, std::size_t i) {
    waves.push_back({Kind::local, i, wavenumber_of(water, 2 * kPi / oscillator.period)});
  });
  for_each_source<Boat>(sources, [&](const Boat& boat, std::size_t i) {
    waves.push_back({Kind::wake, i, std::min(water.gravity / square(boat.speed), 2 * kPi / boat.length), boat.speed});
  });
  for_each_source<Swell>(sources, [&](const Swell& swell, std::size_t i) {
    waves.push_back({Kind::swell, i, wavenumber_of(water, 2 * kPi / swell.period)});
  });
  for_each_source<Wind>(sources, [&](const Wind& wind, std::size_t i) {
    waves.push_back({Kind::sea, i, WindWaves(wind, water).peak_wavenumber()});
  });
  // The tallest of a list is what is seen, and the longest is what feels the bed.
  for_each_source<Gerstner>(sources, [&](const Gerstner& gerstner, std::size_t i) {
    const auto& list = gerstner.waves;
    const auto is_lower = [](const GerstnerWave& a, const GerstnerWave& b) { return a.amplitude < b.amplitude; };
    const auto is_longer = [](const GerstnerWave& a, const GerstnerWave& b) {
      return length(a.wavevector) < length(b.wavevector);
    };
    for (const auto wave :
         {std::max_element(list.begin(), list.end(), is_lower), std::min_element(list.begin(), list.end(), is_longer)})
      waves.push_back({Kind::sea, i, length(wave->wavevector)});
  });
  return waves;
}

class DefaultChooser {
 public:
  DefaultChooser(Scene& scene, const WaterOutline& outline)
      : scene_(scene),
        outline_(outline),
        choices_(scene),
        longer_side_(std::max(scene.texels.size.x, scene.texels.size.y)),
        diagonal_(length(scene.texels.size)),
        is_pond_(longer_side_ < kSmallDomain && !has_source<Swell, Wind>(scene.sources)),
        can_leave_(waves_can_leave(scene, outline.wet)) {}

  void choose() {
    for (std::size_t i = 0; i < scene_.sources.size(); ++i) {
      if (Wind* wind = std::get_if<Wind>(&scene_.sources[i])) choose_fetch(*wind, fmt::format("/sources/{}/fetch", i));
    }
    if (choices_.is_open("/water/depth")) choose_depth();
    const Water water = with_depth(scene_.water, outline_.depth.value_or(scene_.water.depth));
    if (choices_.is_open("/water/damping")) choose_damping(water);
    if (choices_.is_open("/time/start")) choose_start(water);
    choices_.apply();
  }

 private:
  // Whether the solver carries a sea among land or walls. Otherwise it has a closed form, which damping does not touch.
  bool is_sea_carried() const { return outline_.has_land || scene_.has_uneven_bed() || scene_.has_wall(); }

  void choose_fetch(Wind& wind, const std::string& pointer) {
    constexpr double kOpenSeaSides = 50;
    if (wind.spectrum != WindSpectrum::jonswap || !choices_.is_open(pointer)) return;
    const std::optional<double> own = enclosed_fetch(scene_, outline_.wet, wind.direction);
    wind.fetch = own ? two_digits(*own) : std::min(kOpenSeaSides * longer_side_, 1e9);
    choices_.choose(pointer, wind.fetch, "m",
                    own ? "the longest stretch of this water along the wind"
                        : "50 times the domain's longer side, as the wind comes over open water");
  }

  // At half its length a wave is within 0.2% of its speed in the deepest water. A sea has waves twice as long as those
  // at its peak, though none longer than the picture.
  void choose_depth() {
    constexpr double kDeepest = 2e4;  // m, the key's limit
    Choice depth{kPondDepth, ""};
    if (!is_pond_ && !outline_.depth && scene_.water.model == WaveModel::dispersive) {
      for (const TypicalWave& wave : typical_waves(scene_, with_depth(scene_.water, kDeepest))) {
        const double wavelength = 2 * kPi / wave.k;
        const bool is_wind = std::holds_alternative<Wind>(scene_.sources[wave.source]);
        depth.at_least(is_wind ? std::min(wavelength, longer_side_) : wavelength / 2,
                       fmt::format("deep for the {:.3g} m waves of source {}", wavelength, wave.source));
      }
    }
    scene_.water.depth = std::min(two_digits(depth.value), kDeepest);
    choices_.choose("/water/depth", scene_.water.depth, "m", depth.reason);
  }

  // Each source asks for the most damping that leaves its waves as they should be seen, and the least of those wins.
  void choose_damping(const Water& water) {
    // Lifetimes of a wave, in which it falls to 1/e of its height.
    constexpr double kLifetimesPerRadian = 0.025;  // as a 3 cm drop has in a pond
    constexpr double kLifetimesOfWake = 0.5;       // while the boat crosses the picture
    constexpr double kLifetimesOfSwell = 0.05;     // while it crosses the picture's diagonal
    constexpr double kLifetimesOfShadow = 0.25;    // the same
    constexpr double kLifetimesOfGrowth = 2;       // while a sea crosses enclosed water
    constexpr double kTurbulence = 3;              // by which a river's eddies scatter rings sooner
    constexpr double kShadowInWavelengths = 50;
    Choice damping{kPondDamping, ""};
    bool has_swell = false;
    for (const TypicalWave& wave :
         is_pond_ || !scene_.has_waves() ? std::vector<TypicalWave>{} : typical_waves(scene_, water)) {
      const auto so_that = [&](const char* aim) { return fmt::format(fmt::runtime(aim), wave.source); };
      const double crossing = diagonal_ / group_speed(water, wave.k);  // s
      if (wave.kind == TypicalWave::Kind::local) {
        damping.at_most((scene_.flow ? kTurbulence : 1) * kLifetimesPerRadian * angular_frequency(water, wave.k),
                        so_that("so that the rings of source {} last for several periods"));
      } else if (wave.kind == TypicalWave::Kind::wake) {
        damping.at_most(kLifetimesOfWake * std::min(wave.speed, std::sqrt(water.gravity * water.depth)) / longer_side_,
                        so_that("so that the wake of source {} reaches the picture's edge"));
      } else if (wave.kind == TypicalWave::Kind::swell) {
        has_swell = true;
        damping.at_most(kLifetimesOfSwell / crossing,
                        so_that("so that the swell of source {} crosses the picture at nearly its full height"));
      } else if (is_sea_carried()) {
        // Short waves fill in a shadow long before they have crossed a large picture.
        const double by_length = group_speed(water, wave.k) * wave.k / (2 * kPi * kShadowInWavelengths);
        damping.at_most(std::max((can_leave_ ? kLifetimesOfShadow : kLifetimesOfGrowth) / crossing, by_length),
                        so_that(can_leave_ ? "so that land casts a shadow in the waves of source {}"
                                           : "so that the waves of source {} build up across the water"));
      }
    }
    // A loop runs in for about ten lifetimes, unless its waves leave sooner.
    constexpr double kLifetimesToSettle = 10;
    const double most_laps = can_leave_ ? 900 : 20;
    if (scene_.time.loops && !has_swell && !damping.reason.empty()) {
      damping.at_least(std::min(kLifetimesToSettle / most_laps / scene_.time.length(), kPondDamping),
                       fmt::format("so that the loop settles within {} laps", most_laps));
    }
    scene_.water.damping = two_digits(damping.value);
    choices_.choose("/water/damping", scene_.water.damping, "per second", damping.reason);
  }

  // A swell sets out at time 0, and a sea is whole then, even behind land. Both need time to cross the picture. Over
  // terrain they slow in the shallows, and any wave's front is spread out.
  void choose_start(const Water& water) {
    constexpr double kRisePeriods = 3;
    if (outline_.depth && *outline_.depth <= kLeastDepth) return;
    Choice start{0, ""};
    for (const TypicalWave& wave : is_pond_ ? std::vector<TypicalWave>{} : typical_waves(scene_, water)) {
      const bool is_swell = wave.kind == TypicalWave::Kind::swell;
      if (!is_swell && !(wave.kind == TypicalWave::Kind::sea && can_leave_ && (outline_.has_land || outline_.depth)))
        continue;
      // Past one lifetime, damping has settled how far they get.
      const double crossing = std::min(1.3 * diagonal_ / group_speed(water, wave.k), 1 / scene_.water.damping);
      start.at_least(crossing + kRisePeriods * 2 * kPi / angular_frequency(water, wave.k),
                     fmt::format("by when the waves of source {} have crossed the picture", wave.source));
    }
    scene_.time.start = std::min(two_digits(start.value), 1e7);
    choices_.choose("/time/start", scene_.time.start, "s", start.reason);
  }

  Scene& scene_;
  const WaterOutline& outline_;
  DefaultChoices choices_;
  double longer_side_;
  double diagonal_;
  bool is_pond_;
  bool can_leave_;
};

}  // namespace

void choose_wave_defaults(Scene& scene, const WaterOutline& water) { DefaultChooser(scene, water).choose(); }

}  // namespace ripplebake
