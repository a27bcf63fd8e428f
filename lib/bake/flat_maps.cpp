#include "bake/flat_maps.h"

#include <fmt/format.h>

#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// A slope of a tenth of a millimetre in ten metres shows in no map.
constexpr double kFlatSlope = 1e-5;

struct Cause {
  std::string pointer;  // to the key that would change it
  std::string text;

  bool operator<(const Cause& other) const { return std::tie(pointer, text) < std::tie(other.pointer, other.text); }
};

// The latest time at which any source acts, which is infinite if one goes on for ever.
double last_disturbance(const Scene& scene) {
  if (has_source<Boat, Body, Oscillator, Swell, Wind, Gerstner>(scene.sources)) return INFINITY;
  double last = -INFINITY;
  for_each_source<Rain>(scene.sources,
                        [&](const Rain& rain, std::size_t /*source*/) { last = std::max(last, rain.end); });
  for_each_listed_drop(scene.sources, [&](const Drop& drop, std::size_t /*source*/) {
    if (drop.time <= scene.time.end()) last = std::max(last, drop.time);
  });
  return last;
}

Cause cause_of_still_water(const Job& job) {
  constexpr double kLifetimesToVanish = 5;
  const Scene& scene = job.scene;
  if (scene.sources.empty()) {
    return {"/sources", scene.flow ? "there are no sources, and no rock raises waves as long as four texels"
                                   : "there are no sources"};
  }
  if (is_too_shallow_for_waves(scene))
    return {"/terrain",
            "the water has no depth, as the ground lies at water.level; lower terrain.offset, or raise the level"};
  const double age = scene.time.start - last_disturbance(scene);
  if (!scene.time.loops && std::isfinite(age) && age * scene.water.damping > kLifetimesToVanish) {
    return {"/time/start",
            fmt::format("the waves have died away in the {:.3g} s before the first frame, at a damping of "
                        "{:g} per second; start sooner, or lower water.damping",
                        age, scene.water.damping)};
  }
  const Excitation all(scene, true, {});
  if (const double texel = coarser_side(scene.texels); !all.is_still() && all.typical_wavenumber() * texel > kPi / 2)
    return {"/domain/resolution", fmt::format("the waves are too fine for texels of {:.3g} m; raise it", texel)};
  return {"/sources", fmt::format("none of them moves the water in the picture between {:g} and {:g} s", job.clip.start,
                                  job.clip.end())};
}

std::optional<Cause> cause_for_clip(const Job& job, const std::string& map, Range range, double steepest) {
  const Scene& scene = job.scene;
  // What a river carries is not waves.
  if (scene.flow && (map == "drift" || map == "foam") && range.high > range.low) return std::nullopt;
  if (steepest < kFlatSlope && (map != "foam" || range.high == 0)) return cause_of_still_water(job);
  const FoamOptions& foam = scene.foam;
  if (map == "foam" && range.high == 0) {
    if (foam.crests == 0) return Cause{"/foam/crests", "it is 0, and nothing else makes foam here"};
    return Cause{"/foam/threshold", fmt::format("no wave is steep enough to break, at slopes of up to {:.2g}; lower it "
                                                "from {:g}, or raise the waves",
                                                steepest, foam.threshold)};
  }
  // Half of one of a file's steps, in a normal that is stored about 0.5.
  const double least_slope = scene.output.format == Format::png ? 1.0 / 255
                             : scene.output.format == Format::exr && scene.output.precision != Precision::single
                                 ? 0.0003
                                 : 0;
  if (map == "normal" && steepest < least_slope) {
    return Cause{"/sources", fmt::format("the waves' slopes, of up to {:.2g}, are finer than the file's steps; raise "
                                         "their amplitudes",
                                         steepest)};
  }
  if (map == "caustics" && range.high - range.low < 1e-3) {
    return Cause{"/water/depth", range.high == 0
                                     ? "no light reaches the bed"
                                     : "the waves are too gentle to gather light in that depth; raise it or them"};
  }
  return std::nullopt;
}

std::optional<Cause> cause_for_image(const Job& job, const std::string& map, Range range) {
  const Scene& scene = job.scene;
  if (range.high > range.low) return std::nullopt;
  if (map == "flow") return Cause{"/flow/inlets", "no water runs"};
  if (map == "flow_foam") return Cause{"/foam", "the river has no drop, shear or rock that makes foam"};
  if (map == "depth" && range.high <= 0)
    return Cause{"/terrain", "the water has no depth, as the ground lies at water.level"};
  if (map == "mask" || map == "depth")
    return Cause{scene.terrain ? "/water/level" : "/boundaries",
                 map == "mask" ? "there is no land" : "the bed is level, and there is no land"};
  return std::nullopt;
}

}  // namespace

std::vector<std::string> flat_map_warnings(const Job& job, const Outcome& outcome) {
  std::map<Cause, std::vector<std::string>> maps_by_cause;
  for (std::size_t i = 0; i < job.textures.maps.size(); ++i) {
    const MapTraits& map = job.textures.maps[i];
    if (job.scene.texels.cells() == 1) break;
    const std::optional<Cause> cause = map.is_clip
                                           ? cause_for_clip(job, map.name, outcome.ranges[i], outcome.measured.steepest)
                                           : cause_for_image(job, map.name, outcome.ranges[i]);
    if (cause) maps_by_cause[*cause].push_back(map.name);
  }
  std::vector<std::string> warnings;
  warnings.reserve(maps_by_cause.size());
  for (const auto& [cause, maps] : maps_by_cause) {
    warnings.push_back(fmt::format("{}: {} came out flat: {}", job.scene.origins.place(cause.pointer),
                                   fmt::join(maps, ", "), cause.text));
  }
  return warnings;
}

}  // namespace ripplebake
