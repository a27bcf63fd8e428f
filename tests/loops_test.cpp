// Loops: the true periodic state, for every source and every map.
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

const json kEveryMap = {"height", "normal", "caustics", "displacement", "foam", "drift"};

json looping(const json& sources, const json& edges) {
  return {{"domain", domain_of({{0, 0}, {2, 1.5}, 64, 48}, edges)},
          {"water", {{"depth", 0.3}, {"damping", 1.5}}},
          {"sources", sources},
          {"time", {{"loop", true}, {"frames", 24}, {"fps", 15}, {"start", 0.3}}},
          {"foam", {{"threshold", 0.02}}},
          {"light", {{"elevation", 60}}},
          {"output", {{"maps", kEveryMap}}}};
}

const json& every_source() {
  static const json kSources = json::parse(R"([
    {"type": "impulse", "position": [0.5, 0.5], "time": 0.3, "radius": 0.1},
    {"type": "rain", "rate": 3, "radius": [0.08, 0.12]},
    {"type": "boat", "path": [[0.3, 0.3], [1.7, 0.4], [1.5, 1.2], [0.3, 0.3]], "speed": 1.2, "length": 0.5},
    {"type": "boat", "path": [[-1, 1.2], [3, 1.2]], "speed": 1.1, "length": 0.5, "start": 0.4},
    {"type": "footsteps", "path": [[0.2, 0.3], [1.8, 0.3]], "stride": 0.4, "radius": 0.08},
    {"type": "body", "keyframes": [{"time": 0.1, "position": [1.5, 1, 0.2]}, {"time": 0.7, "position": [1.4, 1, -0.05]}]},
    {"type": "oscillator", "position": [0.4, 1], "period": 0.5},
    {"type": "swell", "edge": "west", "period": 0.6, "amplitude": 0.01},
    {"type": "wind", "speed": 3, "fetch": 250},
    {"type": "gerstner", "waves": [{"wavelength": 0.5, "amplitude": 0.005, "direction": 30}]}])");
  return kSources;
}

void check_repeats(const json& scene) {
  Simulation water(scene);
  const int frames = water.job().clip.frames;
  std::vector<Plane> first;
  for (const std::string map : kEveryMap) first.push_back(water.map(map, 0)[0]);
  CHECK(rms(first[0]) > 1e-6);
  CHECK(relative_error(water.height(frames - 1), first[0]) > 1e-3);  // the last frame is not the first again
  CHECK(relative_error(water.height(frames), first[0]) < 1e-4);
  for (std::size_t i = 1; i < first.size(); ++i) {
    const Plane again = water.map(kEveryMap[i], frames)[0];
    // Foam this sensitive magnifies the surface's rounding fiftyfold.
    if (rms(again) > 0)
      CHECK_MESSAGE(relative_error(again, first[i]) < (kEveryMap[i] == "foam" ? 5e-3 : 1e-3), kEveryMap[i]);
  }
}

}  // namespace

TEST_SUITE_BEGIN("loops");

TEST_CASE("each source comes back to its first frame, among land and in open water") {
  for (const json& source : every_source()) {
    CAPTURE(source);
    check_repeats(looping(json::array({source}), "open"));
    json scene = looping(json::array({source}), {{"west", "open"}, {"south", "wrap"}, {"north", "wrap"}});
    scene["boundaries"] = {{{"type", "circle"}, {"center", {1, 0.8}}, {"radius", 0.15}}};
    check_repeats(scene);
  }
}

TEST_CASE("all the sources together loop over terrain") {
  const Workspace folder;
  json scene = looping(every_source(), {{"west", "open"}});
  scene["terrain"] = terrain_of(folder, {{0, 0}, {2, 1.5}, 64, 48}, [](Vec2 at) { return 0.3 - 0.16 * at.x; });
  check_repeats(scene);
}

TEST_CASE("a loop is the state that the same events, repeated for long enough, come to") {
  json scene = looping({}, "wall");
  scene["sources"] =
      json::array({impulse({0.5, 0.5}, 0.1, 0.01, "crater", 0.2), {{"type", "oscillator"}, {"period", 0.4}}});
  Simulation loop(scene);
  for (int lap = 1; lap < 8; ++lap)
    scene["sources"].push_back(impulse({0.5, 0.5}, 0.1, 0.01, "crater", 0.2 + 1.6 * lap));
  scene["time"].update({{"loop", false}, {"start", 0.3 + 6 * 1.6}});
  Simulation played(scene);
  for (const int frame : {0, 11, 23}) CHECK(relative_error(loop.height(frame), played.height(frame)) < 0.01);
}

TEST_CASE("nothing jumps at the seam") {
  for (const json& edges : {json("open"), json("wrap"), json("wall")}) {
    json scene =
        looping({every_source()[2], every_source()[5], every_source()[6], every_source()[8], every_source()[9]}, edges);
    scene["time"].update({{"fps", 60}, {"frames", 96}});
    Simulation water(scene);
    std::vector<Plane> heights;
    heights.reserve(96);
    for (int frame = 0; frame < 96; ++frame) heights.push_back(water.height(frame));
    const auto jerk = [&](int frame) {
      return rms(tabulate<float>(64, 48, [&](int x, int y) {
        const auto at = [&](int offset) { return heights[wrapped(frame + offset, 96)].at(x, y); };
        return at(1) - 3 * at(0) + 3 * at(-1) - at(-2);
      }));
    };
    CHECK(jerk(0) < 1.1 * std::max(jerk(-3), jerk(3)));
  }
}

TEST_CASE("a loop runs in for little more than its decay takes, and open water not at all") {
  json scene = looping(json::array({every_source()[1]}), "wall");
  scene["sources"][0]["rate"] = 30;
  scene["output"]["maps"] = {"height"};
  scene["boundaries"] = {{{"type", "circle"}, {"center", {1, 0.8}}, {"radius", 0.15}}};
  const Job job = prepare_job(scene_of(scene));
  CHECK(-static_cast<double>(job.waves.first_step) * job.waves.steps.step <= 1.2 * std::log(1e4) / 1.5);
  scene = looping({every_source()[7], every_source()[8], every_source()[9]}, "open");
  scene["water"]["damping"] = 0;
  CHECK(prepare_job(scene_of(scene)).waves.step_count == 0);
}

TEST_CASE("with no land, one lap and a closed form give the state that a run-in comes to") {
  const json mixed = {{"west", "wrap"}, {"east", "wrap"}};
  for (const json& edges : {json("wrap"), json("wall"), mixed}) {
    for (const double viscosity : {0.0, 1e-6, 2e-3}) {
      CAPTURE(edges);
      CAPTURE(viscosity);
      json scene = looping(every_source(), edges);
      scene["sources"].erase(7);  // a swell comes in by an open edge
      scene["domain"]["resolution"] = {63, 50};
      scene["water"].update({{"damping", 0.4}, {"viscosity", viscosity}});
      Job job = prepare_job(scene_of(scene));
      REQUIRE(job.waves.sums_laps);
      CHECK(-job.waves.first_step < 2 * job.waves.steps_per_loop);  // that lap, and foam's
      check_repeats(scene);

      const Plane summed = Simulation(job).height(5);
      job.waves.sums_laps = false;
      job.waves.first_step = -40 * job.waves.steps_per_loop;
      CHECK(relative_error(summed, Simulation(job).height(5)) < 1e-4);
    }
  }
}

TEST_CASE("steps that span frames loop too") {
  json scene = looping(json::array({impulse({1, 0.7}, 0.4, 1e-4, "gaussian", 0.301)}), "wall");
  scene["water"].update({{"depth", 0.001}, {"damping", 3}});
  scene["time"].update({{"fps", 90}, {"frames", 60}});
  REQUIRE(prepare_job(scene_of(scene)).waves.steps.frames_per_step > 1);
  check_repeats(scene);
}

TEST_SUITE_END();

}  // namespace ripplebake::test
