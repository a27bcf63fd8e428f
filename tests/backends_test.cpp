// The same water on any thread count, instruction set and device.
#include <dlfcn.h>
#include <doctest/doctest.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "compute/vulkan/vulkan_device.h"
#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

json busy_pond(const json& resolution) {
  return {{"domain", {{"size", {1.5, 1}}, {"resolution", resolution}}},
          {"water", {{"depth", 0.15}}},
          {"boundaries",
           {{{"type", "circle"}, {"center", {1, 0.6}}, {"radius", 0.15}},
            {{"type", "wall"}, {"points", {{0.1, 0.9}, {0.4, 0.6}}}}}},
          {"sources", {impulse({0.6, 0.3}, 0.05, 0.02), {{"type", "rain"}, {"rate", 40}, {"radius", {0.03, 0.06}}}}},
          {"time", {{"frames", 9}}},
          {"light", {{"azimuth", 130}, {"elevation", 60}, {"chromatic", true}}}};
}

json leapfrog_pond() {
  json scene = busy_pond(333);
  // Its shores must follow the grid, whose texels are 1 / 222 m.
  scene["boundaries"] = {{{"type", "box"}, {"center", {1, 133 / 222.0}}, {"size", {60 / 222.0, 46 / 222.0}}}};
  scene["water"] = {{"model", "classic"}, {"speed", 2.1}};
  scene["sources"] = {impulse({0.6, 0.3}, 0.15, 0.02, "gaussian", 0.01)};
  scene["time"] = {{"frames", 4}};
  REQUIRE(prepare_job(scene_of(scene)).waves.steps.recurrence == Recurrence::leapfrog);
  return scene;
}

// Every other source and map, on a tile.
json busy_shore(bool has_terrain) {
  json scene = json::parse(R"({
    "domain": {"size": [3, 2], "resolution": [70, 45], "edges": {"west": "open", "south": "wrap", "north": "wrap"}},
    "water": {"damping": 4},
    "boundaries": [{"type": "circle", "center": [1.6, 1], "radius": 0.2, "absorb": 0.4}],
    "sources": [{"type": "swell", "edge": "west", "period": 0.7, "amplitude": 0.02},
                {"type": "wind", "speed": 3, "fetch": 300, "shortest": 0.4},
                {"type": "boat", "path": [[0.2, 1.8], [2, 2.3]], "speed": 1.5, "length": 0.7, "beam": 0.6},
                {"type": "rain", "rate": 200, "radius": 0.15, "end": 0.1}],
    "time": {"frames": 4, "fps": 10}, "light": {"elevation": 50, "absorption": 0.3}, "foam": {"threshold": 0.05},
    "output": {"maps": ["displacement", "foam", "drift"]}})");
  if (has_terrain) scene["terrain"] = {{"rows", {{-0.2, -0.15, 0.03}, {-0.2, -0.15, 0.03}}}};
  return scene;
}

json open_sea(const json& source) {
  return {{"domain", {{"size", {30, 20}}, {"resolution", {96, 70}}, {"edges", "open"}}},
          {"water", {{"depth", 4}}},
          {"sources", source},
          {"time", {{"frames", 5}, {"fps", 4}}},
          {"foam", {{"threshold", 0.05}}},
          {"output", {{"maps", {"displacement", "foam", "drift"}}}}};
}

json ambient_sea() {
  return open_sea(
      json::parse(R"([{"type": "wind", "speed": 9}, {"type": "swell", "edge": "north", "period": 2, "amplitude": 0.1},
                                  {"type": "gerstner", "waves": [{"wavelength": 5, "steepness": 0.2, "direction": 20}]}])"));
}

// Every channel of every map of the last frame.
std::vector<Plane> last_frame(const json& scene, std::unique_ptr<Device> device = make_cpu_device()) {
  Simulation water(scene, std::move(device));
  std::vector<Plane> planes;
  std::vector<std::string> maps{"height", "normal", "caustics"};
  if (scene.contains("output")) maps.insert(maps.end(), {"displacement", "foam", "drift"});
  for (const std::string& map : maps) {
    for (Plane& plane : water.map(map, water.job().scene.time.frames - 1)) planes.push_back(std::move(plane));
  }
  // Normals are compared by their tilt, not by the half that they are stored about.
  for (const int tilt : {1, 2}) {
    for (float& value : planes[tilt].values) value -= 0.5f;
  }
  return planes;
}

void check_agreement(const std::vector<Plane>& actual, const std::vector<Plane>& expected) {
  for (std::size_t plane = 0; plane < expected.size(); ++plane) {
    CAPTURE(plane);
    if (rms(expected[plane]) == 0) {
      CHECK(rms(actual[plane]) == 0);
    } else {
      CHECK(relative_error(actual[plane], expected[plane]) < 1e-3);
    }
  }
}

TEST_CASE("the CPU gives the same bits on any thread count" * doctest::test_suite("cpu")) {
  for (const json& scene : {busy_pond(601), busy_pond(50), leapfrog_pond(), busy_shore(true), ambient_sea()}) {
    std::vector<Plane> alone;
    for (const int threads : {1, 2, 7}) {
      const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
      const std::vector<Plane> planes = tbb::task_arena(threads).execute([&] { return last_frame(scene); });
      if (threads == 1) alone = planes;
      for (std::size_t i = 0; i < planes.size(); ++i) CHECK((planes[i].values == alone[i].values));
    }
  }
}

TEST_CASE("every instruction set agrees" * doctest::test_suite("cpu")) {
  for (const json& scene : {busy_pond(201), leapfrog_pond(), busy_shore(true), ambient_sea()}) {
    const std::vector<Plane> widest = last_frame(scene);
    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
      const std::int64_t target = targets & -targets;
      CAPTURE(std::string(hwy::TargetName(target)));
      CAPTURE(scene["water"].dump());
      hwy::SetSupportedTargetsForTest(target);
      check_agreement(last_frame(scene), widest);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_CASE("Vulkan agrees with the CPU" * doctest::test_suite("vulkan")) {
  const VulkanAdapters adapters;
  REQUIRE_MESSAGE(!adapters.list().empty(), adapters.absence());
  // CTest asks for the layer and fails on anything that it prints. The loader says nothing if it is missing.
  if (std::getenv("VK_INSTANCE_LAYERS") != nullptr)
    REQUIRE(dlopen("libVkLayer_khronos_validation.so", RTLD_NOLOAD | RTLD_LAZY) != nullptr);

  json scene;
  VulkanOptions options;
  SUBCASE("an odd size") { scene = busy_pond(157); }
  SUBCASE("refined, with oblong texels") { scene = busy_pond({40, 53}); }
  SUBCASE("viscous") {
    scene = busy_pond(90);
    scene["water"]["viscosity"] = 1e-3;
  }
  SUBCASE("tiny") {
    scene = busy_pond({3, 1});
    scene.erase("boundaries");
  }
  SUBCASE("leapfrog") { scene = leapfrog_pond(); }
  SUBCASE("every source, over a level bed") { scene = busy_shore(false); }
  SUBCASE("every source, over terrain") { scene = busy_shore(true); }
  SUBCASE("waves in closed form") { scene = ambient_sea(); }
  SUBCASE("a followed boat") {
    scene = open_sea({{{"type", "boat"}, {"path", {{20, 10}, {30, 14}}}, {"speed", 5}, {"beam", 3}, {"follow", true}}});
  }
  SUBCASE("a river, and ripples on it") {
    scene = open_sea(json::array({impulse({8, 12}, 1, 0.1)}));
    scene["domain"]["resolution"] = {60, 43};
    scene["time"]["frames"] = 3;
    scene["water"]["depth"] = 1;
    scene["boundaries"] = {{{"type", "box"}, {"center", {15, 0}}, {"size", {6, 6}}, {"angle", 45}}};
    scene["flow"] = {
        {"inlets", {{{"edge", "west"}, {"discharge", 12}}}}, {"outlets", {{{"edge", "east"}}}}, {"eddy_viscosity", 5}};
  }
  SUBCASE("long waves, on fewer cells") {
    scene = busy_pond(650);
    scene["boundaries"].erase(1);
    scene["time"]["frames"] = 2;
    REQUIRE(prepare_job(scene_of(scene)).waves.coarse);
  }
  SUBCASE("a loop whose laps are summed") {
    scene = busy_pond(60);
    scene.erase("boundaries");
    scene["time"]["loop"] = true;
    REQUIRE(prepare_job(scene_of(scene)).waves.sums_laps);
  }
  SUBCASE("terrain without subgroups") {
    scene = busy_shore(true);
    options.subgroup_shuffles = false;
  }
  SUBCASE("the series without subgroups") {
    scene = busy_pond(100);
    options.subgroup_shuffles = false;
  }
  SUBCASE("the leapfrog without subgroups") {
    scene = leapfrog_pond();
    options.subgroup_shuffles = false;
  }
  for (std::size_t i = 0; i < adapters.list().size(); ++i) {
    CAPTURE(adapters.list()[i].name);
    if (adapters.list()[i].lacks.empty())
      check_agreement(last_frame(scene, adapters.open(i, options)), last_frame(scene));
  }
}

TEST_CASE("a drop on Vulkan matches the Hankel integral" * doctest::test_suite("vulkan")) {
  Simulation water({{"domain", {{"size", {1, 1}}, {"resolution", 100}}},
                    {"water", {{"depth", 0.1}}},
                    {"sources", {impulse({0.47, 0.55}, 0.03, 0.01, "crater", 0.02)}},
                    {"time", {{"frames", 22}}}},
                   VulkanAdapters().open(0));
  const Scene& scene = water.job().scene;
  CHECK(relative_error(water.height(21), hankel_drop(scene, std::get<Drop>(scene.sources[0]), 0.7)) < 0.02);
}

}  // namespace
}  // namespace ripplebake::test
