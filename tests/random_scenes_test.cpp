// Seeded scenes that mix every feature. Each bakes to finite values, or is refused with a place.
#include "core/random.h"
#include "support/bakes.h"

namespace ripplebake::test {
namespace {

class SceneDice {
 public:
  explicit SceneDice(int seed) : random_(seed), side_(std::pow(10, between(-0.5, 2))), beat_(std::sqrt(side_) / 4) {}

  json scene() {
    const bool is_river = chance(0.25);
    const bool loops = chance(0.3);
    const char* ends = one_of({"wall", "open"});
    const char* sides = one_of({"wall", "open", is_river ? "wall" : "wrap"});
    json scene = {
        {"domain",
         {{"size", {side_, side_}},
          {"resolution", {count(9, 48), count(9, 48)}},
          {"edges", {{"west", "open"}, {"east", ends}, {"south", sides}, {"north", sides}}}}},
        {"water", {{"damping", between(1, 5) / beat_}}},
        {"light", {{"azimuth", between(0, 360)}, {"elevation", between(25, 90)}, {"chromatic", chance(0.3)}}},
        {"time", {{"frames", 4}, {"fps", between(1, 8) / beat_}, {"loop", loops}, {"start", between(0, 2) * beat_}}},
        {"foam", {{"half_life", beat_ / 4}}},
        {"output",
         {{"maps",
           {"height", "normal", one_of({"caustics", "foam", "displacement"}), one_of({"drift", "motion", "depth"})}},
          {"format", one_of({"exr", "exr", "png"})},
          {"layout", one_of({"sequence", "atlas"})}}}};
    const double depth = side_ * between(0.03, 0.3);
    if (chance(0.4)) {
      for (int row = 0; row < 3; ++row)
        scene["terrain"]["rows"].push_back({-depth, -depth * between(0.5, 1), -depth * between(0.3, 1)});
    } else {
      scene["water"]["depth"] = depth;
    }
    for (int i = count(0, 2); i > 0; --i)
      scene["boundaries"].push_back({{"type", "circle"},
                                     {"center", {side_ * between(0.7, 0.9), side_ * between(0, 1)}},
                                     {"radius", side_ * between(0.02, 0.12)},
                                     {"absorb", between(0, 1)}});
    for (int i = count(1, 3); i > 0; --i) scene["sources"].push_back(source());
    if (is_river)
      scene["flow"] = {
          {"inlets", {{{"edge", "west"}, {"discharge", between(0.02, 0.15) * side_ * depth * std::sqrt(depth)}}}},
          {"outlets", {{{"edge", "east"}, {"level", 0}}}}};
    return scene;
  }

 private:
  double between(double low, double high) { return std::lerp(low, high, random_.uniform()); }
  int count(int low, int high) { return static_cast<int>(between(low, high + 1)); }
  bool chance(double share) { return random_.uniform() < share; }
  const char* one_of(std::initializer_list<const char*> names) {
    return names.begin()[count(0, static_cast<int>(names.size()) - 1)];
  }
  json place() { return {side_ * between(0.05, 0.5), side_ * between(0.05, 0.95)}; }

  json source() {
    const double radius = side_ * between(0.04, 0.1);
    const double amplitude = radius * between(0.01, 0.1);
    const double speed = side_ / beat_ * between(0.1, 0.4);
    switch (count(0, 6)) {
      case 0:
        return {{"type", "impulse"}, {"position", place()}, {"radius", radius}, {"amplitude", amplitude}};
      case 1:
        return {{"type", "rain"},
                {"rate", between(1, 50) / square(side_) / beat_},
                {"radius", radius},
                {"amplitude", amplitude}};
      case 2:
        return {{"type", "oscillator"}, {"position", place()}, {"amplitude", amplitude}, {"period", 2 * beat_}};
      case 3:
        return {{"type", "swell"}, {"edge", "west"}, {"period", beat_ * between(2.2, 4)}, {"amplitude", amplitude}};
      case 4:
        return {{"type", "boat"},       {"path", {place(), place()}}, {"speed", speed},
                {"length", 3 * radius}, {"beam", 2 * radius},         {"draft", amplitude}};
      case 5:
        return {{"type", "wind"}, {"speed", 8 * speed}, {"fetch", 50 * side_}, {"direction", between(-40, 40)}};
      default:
        return {{"type", "gerstner"},
                {"waves", {{{"wavelength", side_ * between(0.5, 1)}, {"steepness", between(0, 0.3)}}}}};
    }
  }

  Random random_;
  double side_;  // m
  double beat_;  // s
};

TEST_CASE("random scenes bake to finite values" * doctest::test_suite("random-scenes")) {
  const Workspace folder;
  const char* asked = std::getenv("RIPPLEBAKE_RANDOM_SCENES");
  const int count = asked != nullptr ? std::atoi(asked) : 60;
  int baked = 0;
  for (int seed = 0; seed < count; ++seed) {
    const json scene = SceneDice(seed).scene();
    CAPTURE(scene.dump());
    folder.write("scene.json", scene.dump());
    if (const Run check = folder.run("check scene.json"); check.status != 0) {
      CHECK_MESSAGE((check.status == 2 && has(check.err, "error: scene.json: /")), check.err);
      continue;
    }
    fs::remove_all(folder / "out");
    const Bake bake(folder, scene, "out");
    for (const auto& map : bake.manifest()["maps"].items()) {
      for (const Plane& plane : bake.values(map.key(), static_cast<int>(map.value()["files"].size()) - 1))
        CHECK(std::isfinite(largest_magnitude(plane)));
    }
    CHECK(bake.entry("height")["range"][1] < scene["domain"]["size"][0]);
    ++baked;
  }
  CHECK(baked > 0.7 * count);
}

}  // namespace
}  // namespace ripplebake::test
