// A drop's waves against the Hankel integral.
#include <doctest/doctest.h>

#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

json pond(int resolution = 256) {
  return {{"domain", {{"size", {2.56, 2.56}}, {"resolution", resolution}}},
          {"water", {{"depth", 0.3}}},
          {"sources", {impulse({1.303, 1.251}, 0.025)}},
          {"time", {{"fps", 30}, {"frames", 61}}}};
}

double error_of_last_frame(const json& scene) {
  Simulation water(scene);
  const Scene& loaded = water.job().scene;
  return relative_error(water.height(loaded.time.frames - 1),
                        hankel_drop(loaded, std::get<Drop>(loaded.sources[0]), loaded.time.end()));
}

TEST_SUITE_BEGIN("drops");

TEST_CASE("a crater matches the Hankel integral after two seconds at any frame rate") {
  json scene = pond();
  const Scene loaded = scene_of(scene);
  const Plane expected = hankel_drop(loaded, std::get<Drop>(loaded.sources[0]), 2);
  for (const double fps : {0.5, 2.0, 12.0, 24.0, 30.0, 60.0, 500.0, 40'000.0}) {
    CAPTURE(fps);
    const int last = static_cast<int>(2 * fps);
    scene["time"] = {{"fps", fps}, {"frames", last + 1}};
    CHECK(relative_error(Simulation(scene).height(last), expected) < 0.02);
  }
}

TEST_CASE("a drop between frames falls at its own time") {
  for (const double time : {0.0137, 0.0333, 0.21, 0.499}) {
    CAPTURE(time);
    json scene = pond();
    scene["sources"][0]["time"] = time;
    scene["time"] = {{"fps", 10}, {"frames", 6}};
    CHECK(error_of_last_frame(scene) < 0.02);
  }
}

TEST_CASE("frames far closer together than the waves need are each right") {
  // A tsunami at 60 frames a second, and a second drop between two of the solver's steps.
  json scene = {{"domain", {{"size", {10'000, 10'000}}, {"resolution", 128}}},
                {"water", {{"depth", 2}, {"damping", 0.002}}},
                {"sources", {impulse({5000, 4000}, 300, 0.1), impulse({3000, 7000}, 300, 0.01, "crater", 600.51)}},
                {"time", {{"start", 600}, {"fps", 60}, {"frames", 40}}}};
  Simulation water(scene);
  const Scene& loaded = water.job().scene;
  CHECK(water.job().waves.steps.frames_per_step > 20);
  for (const int frame : {0, 17, 30, 31, 39}) {
    const double time = loaded.time.time_of(frame);
    Plane expected = hankel_drop(loaded, std::get<Drop>(loaded.sources[0]), time);
    const Plane second = hankel_drop(loaded, std::get<Drop>(loaded.sources[1]), time);
    for (std::size_t i = 0; frame > 30 && i < second.values.size(); ++i) expected.values[i] += second.values[i];
    CHECK(relative_error(water.height(frame), expected) < 0.02);
  }
}

TEST_CASE("the water is still until the drop, which then has its stated shape") {
  for (const char* shape : {"crater", "gaussian"}) {
    json scene = pond();
    scene["sources"] = {impulse({1.303, 1.251}, 0.04, -0.02, shape, 0.1)};
    Simulation water(scene);
    CHECK(largest_magnitude(water.height(2)) == 0);
    const Drop drop = std::get<Drop>(water.job().scene.sources[0]);
    CHECK(relative_error(water.height(3), sampled(water.grid(), [&](Vec2 at) { return drop_height(drop, at); })) <
          0.005);
  }
}

TEST_CASE("other waters, shapes and grids match the Hankel integral") {
  json scene = pond();
  SUBCASE("a gaussian") {
    scene["sources"][0]["shape"] = "gaussian";
    scene["time"]["frames"] = 31;
  }
  SUBCASE("deep") { scene["water"]["depth"] = 100; }
  SUBCASE("shallow") { scene["water"]["depth"] = 0.01; }
  SUBCASE("undamped") { scene["water"]["damping"] = 0; }
  SUBCASE("heavily damped") {
    scene["water"]["damping"] = 40;
    scene["time"] = {{"fps", 5}, {"frames", 2}};
  }
  SUBCASE("syrup") { scene["water"]["viscosity"] = 2e-4; }
  SUBCASE("tar") {
    scene["water"]["viscosity"] = 0.01;
    scene["time"] = {{"fps", 10}, {"frames", 6}};
  }
  SUBCASE("on the moon") { scene["water"]["gravity"] = 1.62; }
  SUBCASE("capillary") {
    scene["domain"]["size"] = {0.2, 0.2};
    scene["sources"] = {impulse({0.1, 0.09}, 0.002, 1e-4)};
    scene["time"] = {{"fps", 30}, {"frames", 7}};
  }
  SUBCASE("a clip that starts late") { scene["time"] = {{"start", 1.71}, {"frames", 2}}; }
  SUBCASE("reflected by a wall") { scene["sources"][0]["position"] = {0.2, 0.31}; }
  SUBCASE("a moved origin") {
    scene["domain"]["origin"] = {-1000, 50};
    scene["sources"][0]["position"] = {-999, 51.5};
  }
  SUBCASE("odd sizes") { scene["domain"] = {{"size", {2.51, 2.03}}, {"resolution", 251}}; }
  SUBCASE("texels twice as wide as tall") { scene["domain"]["resolution"] = {256, 512}; }
  SUBCASE("texels a third taller than wide") { scene["domain"]["resolution"] = {320, 240}; }
  SUBCASE("a fine grid") { scene["domain"]["resolution"] = 700; }
  CHECK(error_of_last_frame(scene) < 0.02);
}

TEST_CASE("the classic model matches its own Hankel integral, by either recurrence") {
  json scene = pond();
  scene["water"] = {{"model", "classic"}, {"speed", 0.5}};
  Recurrence expected = Recurrence::series;
  SUBCASE("a fine drop") {}
  SUBCASE("at four frames a second") { scene["time"] = {{"fps", 4}, {"frames", 9}}; }
  SUBCASE("so slow that viscosity outruns it") { scene["water"]["speed"] = 0.001; }
  SUBCASE("a broad drop") {
    scene["domain"]["resolution"] = 600;
    scene["sources"] = {impulse({1.303, 1.251}, 0.1, 0.01, "crater", 0.0123)};
    scene["time"]["frames"] = 46;
    expected = Recurrence::leapfrog;
  }
  CHECK(prepare_job(scene_of(scene)).waves.solver().steps.recurrence == expected);
  CHECK(error_of_last_frame(scene) < 0.02);
}

TEST_CASE("a drop smaller than a texel is filtered, not aliased") {
  // Aliasing would make the energy depend on where the drop falls within its texel, and the rings square.
  std::vector<double> energies;
  for (const double offset : {0.0, 0.25, 0.5}) {
    json scene = pond(64);
    scene["sources"] = {impulse({1.28 + 0.04 * offset, 1.28 + 0.04 * offset}, 0.01, 0.01, "gaussian")};
    Simulation water(scene);
    CHECK_FALSE(water.job().waves.grid.refinement.is_none());
    const Plane first = water.height(0);
    CHECK(sum(first) * square(0.04) == doctest::Approx(2 * kPi * square(0.01) * 0.01).epsilon(0.001).scale(0));
    energies.push_back(rms(first));

    const Plane later = water.height(30);
    CHECK(std::abs(BoxMode(water.grid(), 63, 0).amplitude_in(later)) < 1e-3 * rms(later));
  }
  CHECK(energies[1] == doctest::Approx(energies[0]).epsilon(0.01).scale(0));
  CHECK(energies[2] == doctest::Approx(energies[0]).epsilon(0.01).scale(0));
}

TEST_CASE("a seed gives the same rain at any resolution and frame rate") {
  json scene = pond(128);
  scene["seed"] = 11;
  scene["sources"] = {{{"type", "rain"}, {"rate", {2, 8}}, {"radius", {0.06, 0.09}}}};
  scene["time"] = {{"fps", 30}, {"frames", 46}};
  const Plane coarse = Simulation(scene).height(45);

  scene["domain"]["resolution"] = 384;
  scene["time"] = {{"fps", 4}, {"frames", 3}, {"start", 1}};
  const Plane fine = Simulation(scene).height(2);
  Plane at_centres = coarse;
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) at_centres.at(x, y) = fine.at(3 * x + 1, 3 * y + 1);
  }
  CHECK(relative_error(coarse, at_centres) < 0.02);

  scene["seed"] = 12;
  CHECK(relative_error(Simulation(scene).height(2), fine) > 1);
}

TEST_CASE("rain falls at its rate, evenly, within its ranges and its times") {
  json scene = pond();
  scene["sources"] = {
      {{"type", "rain"}, {"rate", 500}, {"radius", {0.01, 0.03}}, {"amplitude", 0.002}, {"start", 1}, {"end", 11}}};
  scene["time"]["frames"] = 600;
  double count = 0;
  double in_south_west = 0;
  double radii = 0;
  double latest = 1;
  bool in_order = true;
  DropSchedule(scene_of(scene), 0, 0).take_until(20, [&](const Drop& drop, std::size_t /*source*/) {
    count += 1;
    in_south_west += static_cast<double>(drop.position.x < 1.28 && drop.position.y < 1.28);
    radii += drop.radius;
    in_order = in_order && drop.time >= latest && drop.radius >= 0.01 && drop.radius <= 0.03 && drop.amplitude == 0.002;
    latest = drop.time;
  });
  const double expected = 500 * square(2.56) * 10;
  CHECK(std::abs(count - expected) < 4 * std::sqrt(expected));
  CHECK(std::abs(in_south_west - count / 4) < 4 * std::sqrt(count * 3 / 16));
  CHECK(radii / count == doctest::Approx(0.02).epsilon(0.01).scale(0));
  CHECK(in_order);
  CHECK(latest < 11);
}

TEST_CASE("a clip that starts long after the rain began skips only what has died away") {
  json scene = pond(64);
  scene["water"]["damping"] = 4;
  scene["sources"] = {{{"type", "rain"}, {"rate", 10}, {"radius", 0.1}}};
  scene["time"] = {{"fps", 10}, {"frames", 101}};
  const Plane from_the_beginning = Simulation(scene).height(100);
  scene["time"] = {{"fps", 10}, {"frames", 1}, {"start", 10}};
  Simulation late(scene);
  CHECK(late.job().waves.step_count < 50);
  CHECK(relative_error(late.height(0), from_the_beginning) < 1e-4);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
