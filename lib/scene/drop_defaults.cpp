#include "scene/drop_defaults.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "scene/defaults.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

// A pond's drops, in metres. Rain draws from half the radius up, and from a third of its amplitude up.
constexpr double kPondRadius = 0.03;
constexpr double kPondAmplitude = 0.01;
constexpr double kPondRainAmplitude = 0.003;
constexpr double kPondRainRate = 2;  // per m^2 per second

// A hundredth of the longer side is five texels at the default resolution, and still shows at a quarter of that.
double radius_for(Vec2 size) {
  const double longer = std::max(size.x, size.y);
  if (longer < kSmallDomain) return kPondRadius;
  return two_digits(std::max(std::min(longer / 100, std::min(size.x, size.y) / 10), kPondRadius));
}

// Metres that no default drop passes: a fifth of any depth that the scene gives, and never more than a large splash.
double tallest_drop(const Scene& scene, bool names_depth) {
  double tallest = 0.5;
  if (names_depth || (scene.flow && scene.flow->rivers.empty())) tallest = std::min(tallest, scene.water.depth / 5);
  if (scene.flow && !scene.flow->rivers.empty() && !scene.flow->rivers[0].points.empty())
    tallest = std::min(tallest, scene.flow->rivers[0].points[0].depth / 5);
  return tallest;
}

}  // namespace

void choose_drop_defaults(json& sources, bool names_depth, Scene& scene) {
  const double radius = radius_for(scene.texels.size);
  const double tallest = tallest_drop(scene, names_depth);
  std::array<bool, 2> has_noted{};  // for impulses and for rain, of which a scene may have a million
  for (std::size_t i = 0; i < sources.size(); ++i) {
    json& item = sources[i];
    const bool is_rain = item["type"] == "rain";
    if (!is_rain && item["type"] != "impulse") continue;
    // A drop whose radius is given keeps a pond's other defaults.
    const double scale = item.contains("radius") ? 1 : radius / kPondRadius;
    const bool notes = scale > 1 && scene.has_waves() && !std::exchange(has_noted[is_rain ? 1 : 0], true);
    const auto choose = [&](const char* key, const json& value, const char* unit, const char* reason) {
      if (item.emplace(key, value).second && notes)
        scene.notes.push_back(default_note(fmt::format("/sources/{}/{}", i, key), value.dump() + unit, reason));
    };
    const char* by_size = "to suit the domain's size, whatever its resolution";
    if (!is_rain) {
      choose("radius", radius, " m", by_size);
      choose("amplitude",
             scale == 1 ? kPondAmplitude : std::max(two_digits(std::min(radius / 10, tallest)), kPondAmplitude), " m",
             "to suit that radius and the depth");
      continue;
    }
    // As many rings overlap as in a pond: each covers scale^2 times the area, and lasts for the root of the scale.
    const double rate = two_digits(kPondRainRate / std::pow(scale, 2.5));
    choose("radius", {radius / 2, radius}, " m", by_size);
    choose("rate", rate, " per m² per second", "so that as many rings overlap as in a pond");
    // The heights of drops that overlap add up as the root of their number.
    const double crowding = std::sqrt(std::max(to_range(item["rate"]).high / rate, 1.0));
    const double high = two_digits(std::min(kPondRainAmplitude * scale, tallest) / crowding);
    choose("amplitude", scale == 1 ? json{0.001, kPondRainAmplitude} : json{two_digits(high / 3), high}, " m",
           "to suit that radius, the rate and the depth");
  }
}

}  // namespace ripplebake
