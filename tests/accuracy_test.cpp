// What the wave solver promises of itself: its predicted error, and that it makes no energy.
#include "core/error.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

json brook_with_ripples() {
  return json::parse(R"({"domain": {"size": [10.5, 5.25], "resolution": 64}, "water": {"damping": 0, "viscosity": 0},
    "sources": [{"type": "impulse", "position": [2.52, 2.41], "radius": 0.3, "amplitude": 0.005}],
    "flow": {"river": {"width": 1.21, "depth": 0.23, "discharge": 0.074,
                       "points": [[-0.21, 2.68], [2.52, 2.41], [5.25, 1.93], [7.98, 2.64], [10.71, 1.9]]}},
    "time": {"frames": 6, "fps": 0.25}})");
}

double predicted_error_of(const Simulation& water) { return water.job().waves.solver().steps.predicted_error; }

}  // namespace

TEST_SUITE_BEGIN("accuracy");

TEST_CASE("ripples on an undamped brook die away") {
  Simulation water(brook_with_ripples());
  const double first = rms(water.height(0));
  for (int frame = 1; frame < 5; ++frame) CHECK(rms(water.height(frame)) < first);
  CHECK(rms(water.height(5)) < 0.05 * first);
}

TEST_CASE("no current can give waves energy, even one that is random from texel to texel") {
  json scene = brook_with_ripples();
  scene["domain"]["edges"] = "wall";
  scene["time"]["frames"] = 4;
  Job job = solved_job(scene);
  Stream stream = *job.shore.stream;
  Random random(5);
  for (Plane* speeds : {&stream.east, &stream.north}) {
    for (float& speed : speeds->values) speed = static_cast<float>(random.uniform(-3, 3));
  }
  job.waves.stream = std::make_shared<Stream>(stream);
  job.waves.losses.by_shore = {};
  Simulation water(std::move(job));
  const double first = rms(water.height(0));
  for (int frame = 1; frame <= 3; ++frame) CHECK(rms(water.height(frame)) < first);
}

TEST_CASE("a swell and a sea cross the still water that a river runs into as they do with no river") {
  for (const char* source :
       {R"({"type": "swell", "edge": "east", "period": 3, "amplitude": 0.1})",
        R"({"type": "gerstner", "waves": [{"wavelength": 14, "amplitude": 0.1, "direction": 170}]})"}) {
    json scene = json::parse(R"({"domain": {"size": [120, 60], "resolution": 120, "edges": "open"},
      "terrain": {"rows": [[2, 0.5, -3, -5, -5], [2, 0.5, -3, -5, -5]]}, "water": {"damping": 0.005},
      "time": {"start": 30, "frames": 1}})");
    scene["sources"] = {json::parse(source)};
    const auto offshore = [&] {
      const Plane heights = Simulation(scene).height(0);
      return tabulate<float>(40, 60, [&](int x, int y) { return heights.at(75 + x, y); });
    };
    const Plane expected = offshore();
    scene["flow"] =
        json::parse(R"({"river": {"width": 4, "depth": 0.3, "discharge": 0.1, "points": [[-2, 30], [45, 30]]}})");
    CHECK_MESSAGE(relative_error(offshore(), expected) < 0.1, std::string(source));
  }
}

TEST_CASE("a solver that makes energy fails, and the fault is ours") {
  Job job = prepare_job(scene_of({{"domain", {{"size", {1, 1}}, {"resolution", 48}}},
                                  {"sources", {impulse({0.5, 0.5}, 0.08)}},
                                  {"time", {{"frames", 30}}}}));
  for (double& coefficient : job.waves.steps.advance.coefficients) coefficient *= -0.2;
  Simulation water(std::move(job));
  CHECK_THROWS_WITH_AS(water.height(29), doctest::Contains("a fault in ripplebake"), Failure);
}

TEST_CASE("rain over flat terrain, and over terrain that is nearly so, matches the level bed") {
  json scene = json::parse(R"({"domain": {"size": [1, 1], "resolution": 96}, "water": {"damping": 0.2, "depth": 0.03},
    "sources": [{"type": "rain", "rate": 10, "radius": 0.04}], "time": {"frames": 1, "start": 12}})");
  const Plane level = Simulation(scene).height(0);
  for (const double corner : {-0.03, -0.030001}) {
    scene["terrain"]["rows"] = {{-0.03, -0.03}, {-0.03, corner}};
    CHECK_MESSAGE(relative_error(Simulation(scene).height(0), level) < 0.02, corner);
  }
}

TEST_CASE("the predicted error is near the true one, over a level bed and over terrain") {
  const Grid grid{{}, {4.2, 4.2}, 560, 560};
  for (const bool has_terrain : {false, true}) {
    for (const double texels : {1.5, 2.5}) {
      json scene = {{"domain", domain_of(grid, "wall")},
                    {"water", {{"depth", 0.015}, {"damping", 0.1}}},
                    {"sources", {impulse({2.1, 2.1}, texels * grid.dx(), 0.001)}},
                    {"time", {{"frames", 2}, {"fps", 0.7}}}};
      if (has_terrain) scene["terrain"]["rows"] = {{-0.015, -0.015}, {-0.015, -0.0150001}};
      Simulation water(scene);
      const Scene& read = water.job().scene;
      const double error =
          relative_error(water.height(1), hankel_drop(read, std::get<Drop>(read.sources[0]), read.time.end()));
      MESSAGE("true ", error, ", predicted ", predicted_error_of(water));
      CHECK(error < 2 * predicted_error_of(water));
      CHECK(error > predicted_error_of(water) / 3);
    }
  }
}

TEST_CASE("a swell over a slope is within its predicted error of the same on finer cells") {
  json scene =
      json::parse(R"({"domain": {"size": [300, 10], "resolution": [300, 10], "edges": {"west": "open", "east": "open"}},
    "terrain": {"rows": [[-9, -8, -4, -3], [-9, -8, -4, -3]]}, "time": {"frames": 1, "start": 150},
    "sources": [{"type": "swell", "edge": "west", "period": 4, "amplitude": 0.1}]})");
  Simulation water(scene);
  scene["domain"]["resolution"] = {900, 30};
  const Plane fine = Simulation(scene).height(0);
  const double error = relative_error(
      water.height(0), tabulate<float>(300, 10, [&](int x, int y) { return fine.at(3 * x + 1, 3 * y + 1); }));
  MESSAGE("true ", error, ", predicted ", predicted_error_of(water));
  CHECK(predicted_error_of(water) < 0.1);
  CHECK(error < 2 * predicted_error_of(water));
}

TEST_CASE("a grid that would be over a tenth out is refined, whatever its size") {
  const Job job = prepare_job(scene_of(json::parse(R"({"domain": {"size": [6, 6], "resolution": 600},
    "water": {"damping": 0.05, "depth": 0.05}, "sources": [{"type": "impulse", "radius": 0.012}], "time": {"frames": 300}})")));
  CHECK(job.waves.grid.refinement.across > 1);
  CHECK(job.waves.steps.predicted_error <= 0.1);
  CHECK(job.scene.warnings.empty());
}

TEST_SUITE_END();

}  // namespace ripplebake::test
