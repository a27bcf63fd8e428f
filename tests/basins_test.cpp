// Water between walls: standing modes, decay, conservation and stability.
#include <doctest/doctest.h>

#include "core/random.h"
#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

json box(const json& water, int resolution = 96) {
  return {{"domain", {{"size", {1.2, 0.8}}, {"resolution", resolution}}},
          {"water", water},
          {"sources", {impulse({0.23, 0.17}, 0.05)}},
          {"time", {{"fps", 60}, {"frames", 300}}}};
}

struct Oscillation {
  double frequency;
  double decay;
};

// Samples of a damped cosine obey a[n+1] = p a[n] - q a[n-1]. This finds p and q by least squares (Prony).
Oscillation fit_oscillation(const std::vector<double>& a, double fps) {
  double now_now = 0, now_before = 0, before_before = 0, next_now = 0, next_before = 0;
  for (std::size_t n = 1; n + 1 < a.size(); ++n) {
    now_now += a[n] * a[n];
    now_before += a[n] * a[n - 1];
    before_before += a[n - 1] * a[n - 1];
    next_now += a[n + 1] * a[n];
    next_before += a[n + 1] * a[n - 1];
  }
  const double determinant = now_now * before_before - square(now_before);
  const double p = (next_now * before_before - next_before * now_before) / determinant;
  const double q = (next_now * now_before - next_before * now_now) / determinant;
  return {std::acos(p / (2 * std::sqrt(q))) * fps, -std::log(q) / 2 * fps};
}

// Calls `check` with each of several modes' wavenumber and measured oscillation.
void measure_modes(const json& scene, const std::vector<Cell>& orders,
                   const std::function<void(const Water&, double, Oscillation)>& check) {
  Simulation water(scene);
  const Scene& loaded = water.job().scene;
  std::vector<BoxMode> modes;
  modes.reserve(orders.size());
  for (const Cell order : orders) modes.emplace_back(water.grid(), order.x, order.y);
  std::vector<std::vector<double>> records(modes.size());
  for (int frame = 0; frame < loaded.time.frames; ++frame) {
    const Plane heights = water.height(frame);
    for (std::size_t i = 0; i < modes.size(); ++i) records[i].push_back(modes[i].amplitude_in(heights));
  }
  for (std::size_t i = 0; i < modes.size(); ++i) {
    CAPTURE(orders[i].x);
    CAPTURE(orders[i].y);
    check(loaded.water, modes[i].k, fit_oscillation(records[i], loaded.time.fps));
  }
}

// As likely in any decade of the range as in another.
double scattered(Random& random, double low, double high) {
  return std::exp(random.uniform(std::log(low), std::log(high)));
}

json ragged_shores(Random& random, Vec2 size, int count) {
  json boundaries = json::array();
  for (int i = 0; i < count; ++i) {
    const Vec2 at{random.uniform(0.25, 1) * size.x, random.uniform(0, 1) * size.y};
    const Vec2 reach{random.uniform(0, 0.15) * size.x, random.uniform(-0.15, 0.15) * size.y};
    if (i % 2 == 0) {
      boundaries.push_back({{"type", "wall"}, {"points", {{at.x, at.y}, {at.x + reach.x, at.y + reach.y}}}});
    } else {
      boundaries.push_back({{"type", "circle"}, {"center", {at.x, at.y}}, {"radius", 0.005 * size.x + reach.x / 5}});
    }
  }
  return boundaries;
}

const std::vector<json>& lossless_waters() {
  static const std::vector<json> kWaters = {{{"damping", 0}, {"viscosity", 0}},
                                            {{"damping", 0}, {"viscosity", 0}, {"model", "classic"}, {"speed", 0.5}}};
  return kWaters;
}

TEST_SUITE_BEGIN("basins");

TEST_CASE("a box's standing modes have the right frequencies") {
  json scene;
  SUBCASE("deep") { scene = box({{"depth", 5}, {"damping", 0}}); }
  SUBCASE("of middling depth") { scene = box({{"depth", 0.2}}); }
  SUBCASE("shallow") { scene = box({{"depth", 0.02}, {"damping", 0}}); }
  SUBCASE("classic") { scene = box({{"model", "classic"}, {"speed", 1}, {"damping", 0}}); }
  SUBCASE("on a large grid") { scene = box({{"depth", 0.2}, {"damping", 0}}, 384); }
  measure_modes(scene, {{1, 0}, {0, 1}, {1, 1}, {2, 0}, {3, 2}, {7, 0}, {9, 5}},
                [](const Water& water, double k, Oscillation measured) {
                  CHECK(measured.frequency == doctest::Approx(true_frequency(water, k)).epsilon(0.005).scale(0));
                });
}

TEST_CASE("a channel one texel wide has the same modes") {
  json scene = box({{"depth", 0.1}, {"damping", 0}});
  scene["domain"]["resolution"] = {96, 1};
  measure_modes(scene, {{1, 0}, {4, 0}, {11, 0}}, [](const Water& water, double k, Oscillation measured) {
    CHECK(measured.frequency == doctest::Approx(true_frequency(water, k)).epsilon(0.005).scale(0));
  });
}

TEST_CASE("damping and viscosity decay at their stated rates") {
  json water;
  SUBCASE("damping") { water = {{"damping", 0.7}, {"viscosity", 0}}; }
  SUBCASE("a little viscosity") { water = {{"damping", 0}, {"viscosity", 2e-5}}; }
  SUBCASE("much viscosity") { water = {{"damping", 0}, {"viscosity", 5e-4}}; }
  SUBCASE("both, in the classic model") {
    water = {{"damping", 0.3}, {"viscosity", 1e-4}, {"model", "classic"}, {"speed", 0.4}};
  }
  measure_modes(box(water), {{3, 2}, {7, 0}, {9, 5}, {16, 1}}, [](const Water& given, double k, Oscillation measured) {
    CHECK(measured.decay == doctest::Approx(given.damping + 2 * given.viscosity * k * k).epsilon(0.01).scale(0));
  });
}

TEST_CASE("nothing crosses a wall one cell thick") {
  json points;
  std::function<bool(Vec2)> is_behind;
  SUBCASE("straight") {
    points = {{0.505, -1}, {0.505, 2}};
    is_behind = [](Vec2 at) { return at.x > 0.51; };
  }
  SUBCASE("diagonal") {
    points = {{0, 1.01}, {1.01, 0}};
    is_behind = [](Vec2 at) { return at.x + at.y > 1.015; };
  }
  SUBCASE("slanted, between the centres") {
    points = {{0.35, -0.1}, {0.66, 1.1}};
    is_behind = [](Vec2 at) { return at.x > 0.35 + (at.y + 0.1) * 0.31 / 1.2; };
  }
  for (const json& kind : lossless_waters()) {
    // The drop overlaps the wall, so this also holds its first shape to its own side.
    Simulation water({{"domain", {{"size", {1, 1}}, {"resolution", 100}}},
                      {"water", kind},
                      {"boundaries", {{{"type", "wall"}, {"points", points}}}},
                      {"sources", {impulse({0.46, 0.5}, 0.03, 0.004, "gaussian", 0.01)}}});
    const Plane behind = sampled(water.grid(), [&](Vec2 at) { return static_cast<double>(is_behind(at)); });
    CHECK(water.job().shore.water_share > 0.985);
    for (const int frame : {1, 60}) {
      Plane heights = water.height(frame);
      CHECK(rms(heights) > 1e-5);
      for (std::size_t i = 0; i < heights.values.size(); ++i) heights.values[i] *= behind.values[i];
      CHECK(largest_magnitude(heights) == 0);
    }
  }
}

TEST_CASE("undamped, volume is conserved among ragged shores") {
  for (const json& kind : lossless_waters()) {
    for (const int resolution : {60, 400}) {
      Random random(3);
      json scene = box(kind, resolution);
      scene["boundaries"] = ragged_shores(random, {1.2, 0.8}, 40);
      scene["sources"] = {impulse({0.15, 0.4}, 0.025, 0.01, "gaussian")};
      scene["time"] = {{"fps", 30}, {"frames", 121}};
      Simulation water(scene);
      const double volume = 2 * kPi * square(0.025) * 0.01;
      for (const int frame : {0, 40, 120}) {
        CHECK(water.volume(frame) == doctest::Approx(volume).epsilon(5e-4).scale(0));
      }
    }
  }
}

TEST_CASE("100,000 undamped steps among ragged shores stay bounded") {
  for (const json& kind : lossless_waters()) {
    Random random(5);
    json scene = box(kind, 48);
    scene["water"]["depth"] = 0.04;
    scene["boundaries"] = ragged_shores(random, {1.2, 0.8}, 40);
    scene["sources"] = {impulse({0.15, 0.4}, 0.08)};
    scene["time"] = {{"fps", 30}, {"frames", 100'000}};
    Simulation water(scene, make_cpu_device(Threading::calling_thread));
    // The drop starts with all its energy as height, so no later frame can hold more.
    const double first = rms(water.height(0));
    for (int frame = 9'999; frame < 100'000; frame += 10'000) {
      const double now = rms(water.height(frame));
      CHECK(now < first);
      CHECK(now > 0.3 * first);
    }
  }
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("random");

TEST_CASE("seeded random waters, however slow, thick or long watched, all get a stable plan") {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const double side = scattered(random, 0.01, 1000);
    json scene = {
        {"domain",
         {{"size", {side, side * scattered(random, 0.3, 3)}}, {"resolution", std::floor(scattered(random, 1, 200))}}},
        {"water",
         {{"depth", side * scattered(random, 0.01, 10)},
          {"damping", seed % 3 == 0 ? 0 : scattered(random, 1e-3, 100)},
          {"viscosity", scattered(random, 1e-8, 10)}}},
        {"sources", {impulse({0, 0}, side * scattered(random, 0.002, 2), 0.01, seed % 4 < 2 ? "crater" : "gaussian")}},
        {"time", {{"fps", scattered(random, 2, 2000)}, {"frames", std::floor(scattered(random, 1, 200))}}}};
    if (seed % 2 == 0) scene["water"].update({{"model", "classic"}, {"speed", scattered(random, 1e-3, 100)}});
    CAPTURE(scene.dump());
    CHECK(prepare_job(scene_of(scene)).waves.steps.sweeps_per_step() > 0);
  }
}

TEST_CASE("seeded random scenes, from a thimble to a sea, bake to bounded values") {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const double side = scattered(random, 0.01, 1000);
    const Vec2 size{side, side * scattered(random, 0.3, 3)};
    const double period = std::sqrt(side / 9.81);
    json scene = {{"seed", seed},
                  {"domain",
                   {{"size", {size.x, size.y}},
                    {"resolution", {std::floor(scattered(random, 1, 70)), std::floor(scattered(random, 1, 70))}}}},
                  {"water",
                   {{"depth", std::min(side * scattered(random, 0.01, 10), 1e4)},
                    {"damping", scattered(random, 1e-3, 10) / period},
                    {"viscosity", std::min(scattered(random, 1e-9, 1e-2) * side * side / period, 10.0)}}},
                  {"sources",
                   {{{"type", "rain"},
                     {"rate", 3 / (size.x * size.y * period)},
                     {"amplitude", side / 100},
                     {"shape", seed % 3 == 0 ? "gaussian" : "crater"},
                     {"radius", {side * scattered(random, 0.003, 0.1), side * scattered(random, 0.01, 1)}}}}},
                  {"time", {{"fps", scattered(random, 0.5, 200) / period}, {"frames", 6}, {"start", 2 * period}}},
                  {"light",
                   {{"azimuth", random.uniform(0, 360)},
                    {"elevation", random.uniform(5, 90)},
                    {"sun_size", scattered(random, 0.1, 30)}}}};
    if (seed % 2 == 0) scene["water"]["model"] = "classic";
    if (scene["domain"]["resolution"][0] > 20 && scene["domain"]["resolution"][1] > 5)
      scene["boundaries"] = ragged_shores(random, size, 8);
    CAPTURE(scene.dump());
    Simulation water(scene);
    CHECK(largest_magnitude(water.height(5)) < side);
    CHECK(largest_magnitude(water.map("normal", 5)[0]) <= 1);
    CHECK(largest_magnitude(water.map("caustics", 5)[0]) < 1e4);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
