// Long waves on fine texels, which are solved on fewer cells.
#include <doctest/doctest.h>

#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

json fine_pond(int resolution) {
  return {{"domain", {{"size", {2, 1.5}}, {"resolution", resolution}}},
          {"water", {{"depth", 0.2}}},
          {"sources", {impulse({0.8, 0.7}, 0.03)}},
          {"time", {{"frames", 4}, {"fps", 4}}}};
}

TEST_SUITE_BEGIN("coarsening");

TEST_CASE("a drop still matches the Hankel integral, from as few cells at any resolution") {
  Simulation water(fine_pond(900));
  const Scene& scene = water.job().scene;
  const int cells = water.job().waves.solver().grid.cells().width;
  CHECK(cells < 450);
  CHECK(relative_error(water.height(2), hankel_drop(scene, std::get<Drop>(scene.sources[0]), 0.5)) < 0.02);
  CHECK(prepare_job(scene_of(fine_pond(2700))).waves.solver().grid.cells().width < 1.1 * cells);
}

TEST_CASE("among shores, and round a tile, it is the water of a grid that is solved as it is") {
  const auto with_land = [](int resolution) {
    json scene = fine_pond(resolution);
    scene["domain"]["edges"] = {{"west", "wrap"}, {"east", "wrap"}, {"south", "open"}};
    scene["sources"].push_back(impulse({0.05, 1.4}, 0.04));
    scene["boundaries"] = {{{"type", "circle"}, {"center", {1.05, 0.7}}, {"radius", 0.12}},
                           {{"type", "box"}, {"center", {0.6, 0.95}}, {"size", {0.3, 0.1}}, {"angle", 25}}};
    return scene;
  };
  Simulation plain(with_land(512));
  Simulation fine(with_land(1536));
  REQUIRE((!plain.job().waves.coarse && fine.job().waves.coarse));
  for (const auto& limit : std::map<std::string, double>{{"height", 0.01}, {"normal", 0.03}, {"drift", 0.03}}) {
    Plane expected = plain.map(limit.first, 3)[0];
    const Plane all = fine.map(limit.first, 3)[0];
    // Every third texel shares its centre with one of the plain grid's.
    Plane actual =
        tabulate<float>(expected.width, expected.height, [&](int x, int y) { return all.at(3 * x + 1, 3 * y + 1); });
    for (Plane* plane : {&expected, &actual}) {
      for (float& value : plane->values) value -= limit.first == "normal" ? 0.5f : 0;
    }
    CHECK_MESSAGE(relative_error(actual, expected) < limit.second, limit.first);
  }
}

TEST_CASE("no wave crosses a wall, and a narrow gap stays open") {
  for (const double width : {0.0005, 0.012, 0.05}) {
    CAPTURE(width);
    json scene = fine_pond(800);
    scene["boundaries"] = {{{"type", "wall"}, {"points", {{0.8, -0.1}, {1.2, 1.6}}}, {"width", width}}};
    Simulation water(scene);
    const Plane heights = water.height(3);
    CHECK(largest_magnitude(heights) > 1e-4);
    CHECK(largest_magnitude(tabulate<float>(heights.width, heights.height, [&](int x, int y) {
            const Vec2 at = water.grid().to_world({x + 0.5, y + 0.5});
            return at.x > 0.8 + 0.4 * (at.y + 0.1) / 1.7 + 0.003 ? heights.at(x, y) : 0;
          })) == 0);
  }
  json scene = fine_pond(800);
  scene["boundaries"] = {{{"type", "box"}, {"center", {1, 0.2}}, {"size", {0.2, 0.994}}},
                         {{"type", "box"}, {"center", {1, 1.2}}, {"size", {0.2, 0.994}}}};
  CHECK(!prepare_job(scene_of(scene)).waves.coarse);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
