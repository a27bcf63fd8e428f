// What happens where the water ends: open edges, tiles, walls that absorb, and walls that curve.
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

Plane cropped(const Plane& plane, Cell corner, Cell size) {
  return tabulate<float>(size.x, size.y, [&](int x, int y) { return plane.at(corner.x + x, corner.y + y); });
}

Plane rolled(const Plane& plane, Cell by) {
  return tabulate<float>(plane.width, plane.height, [&](int x, int y) {
    return plane.at(wrapped(x - by.x, plane.width), wrapped(y - by.y, plane.height));
  });
}

}  // namespace

TEST_SUITE_BEGIN("edges");

TEST_CASE("an open edge echoes under 2% of a swell") {
  const Grid grid{{0, 0}, {100, 2}, 200, 4};
  for (const double depth : {0.5, 3.0, 50.0}) {
    json scene = swell_scene(grid, {{"west", "open"}, {"east", "open"}}, 3, 0.05);
    scene["water"]["depth"] = depth;
    Simulation water(scene);
    const Train train(water);
    CHECK_MESSAGE(train.reflection(0, 200, 2) < 0.02, depth);
    for (const int x : {0, 77, 199}) CHECK_MESSAGE(std::abs(train.at(x, 2)) == within(0.05, 0.03), depth);
  }
}

TEST_CASE("an open edge echoes under 2% of a drop's rings, from any side and corner") {
  for (const char* shape : {"crater", "gaussian"}) {
    for (const double depth : {0.02, 1.0}) {
      json scene = {{"domain", domain_of({{0, 0}, {1, 1}, 64, 64}, "open")},
                    {"water", {{"depth", depth}, {"damping", 0}}},
                    {"sources", {impulse({0.3, 0.4}, 0.04, 0.01, shape)}},
                    {"time", {{"fps", 10}, {"frames", 41}}}};
      Simulation open(scene);
      const Scene& read = open.job().scene;
      double tallest_at_edge = 0;
      double echo = 0;
      for (int frame = 4; frame <= 40; frame += 4) {
        const Plane unbounded = hankel_drop(read, std::get<Drop>(read.sources[0]), frame / 10.0);
        const Plane heights = open.height(frame);
        tallest_at_edge = std::max(tallest_at_edge, largest_magnitude(cropped(unbounded, {0, 0}, {1, 64})));
        for (std::size_t i = 0; i < heights.values.size(); ++i)
          echo = std::max<double>(echo, std::abs(heights.values[i] - unbounded.values[i]));
      }
      CHECK_MESSAGE(echo / tallest_at_edge < 0.02, std::string(shape), " ", depth);
    }
  }
}

TEST_CASE("a swell fills the picture between open sides, at any angle, as it does in closed form") {
  const Grid grid{{0, 0}, {60, 50}, 120, 100};
  for (const auto& [edge, direction] : {std::pair{"west", 0}, {"north", -60}, {"east", 215}, {"south", 100}}) {
    json scene = swell_scene(grid, "open", 3, 0.1);
    scene["water"]["depth"] = 5;
    scene["sources"][0].update({{"edge", edge}, {"direction", direction}});
    Simulation closed(scene);
    REQUIRE(closed.job().waves.is_still());
    const Plane expected = closed.height(0);
    CHECK(rms(expected) == within(0.1 / std::sqrt(2), 0.03));
    // A speck of land brings in the solver.
    scene["boundaries"] = {{{"type", "circle"}, {"center", {30, 25}}, {"radius", 0.1}}};
    Simulation solved(scene);
    REQUIRE_FALSE(solved.job().waves.is_still());
    const std::string from = edge;
    CHECK_MESSAGE(relative_error(solved.height(0), expected) < 0.03, from);
  }
}

TEST_CASE("a boundary absorbs the share that it is given") {
  const Grid grid{{0, 0}, {100, 2}, 200, 4};
  for (const double depth : {1.0, 30.0}) {
    for (const double share : {0.0, 0.3, 0.6, 0.9}) {
      json scene = swell_scene(grid, {{"west", "open"}}, 3, 0.05);
      scene["water"]["depth"] = depth;
      scene["boundaries"] = {{{"type", "box"}, {"center", {100, 1}}, {"size", {20.3, 10}}, {"absorb", share}}};
      Simulation water(scene);
      CHECK_MESSAGE(std::abs(Train(water).reflection(0, 120, 2) - (1 - share)) < 0.07, depth, " ", share);
    }
  }
}

TEST_CASE("a slanted wall reflects as a mirror does, with no staircase") {
  const Grid grid{{0, 0}, {3, 3}, 600, 600};
  for (const double angle : {10.0, 27.0, 45.0}) {
    const Vec2 normal = towards(radians(angle));
    const Vec2 on_wall{1.5, 1.5};
    const Vec2 behind = on_wall - 2 * normal;
    const Vec2 centre = on_wall + 0.12 * normal;
    json scene = {
        {"domain", domain_of(grid, "wall")},
        {"water", {{"depth", 0.03}}},
        {"boundaries", {{{"type", "box"}, {"center", {behind.x, behind.y}}, {"size", {4, 9}}, {"angle", angle}}}},
        {"sources", {impulse(centre, 0.02)}},
        {"time", {{"fps", 10}, {"frames", 16}}}};
    Simulation water(scene);
    Drop drop = std::get<Drop>(water.job().scene.sources[0]);
    Plane expected = hankel_drop(water.job().scene, drop, 1.5);
    drop.position = on_wall - 0.12 * normal;
    const Plane image = hankel_drop(water.job().scene, drop, 1.5);
    for (std::size_t i = 0; i < image.values.size(); ++i)
      expected.values[i] = static_cast<float>(water.job().wet.values[i]) * (expected.values[i] + image.values[i]);
    CHECK_MESSAGE(relative_error(water.height(15), expected) < 0.02, angle);
  }
}

TEST_CASE("a round basin brings a ring back round") {
  const Grid grid{{-1, -1}, {2, 2}, 200, 200};
  Simulation water({{"domain", domain_of(grid, "wall")},
                    {"water", {{"model", "classic"}, {"speed", 1}, {"damping", 0}}},
                    {"boundaries", {{{"type", "circle"}, {"center", {0, 0}}, {"radius", 0.9}, {"invert", true}}}},
                    {"sources", {impulse({0, 0}, 0.05)}},
                    {"time", {{"fps", 10}, {"frames", 15}}}});
  // It reflects at 0.9 s, so at 1.4 s it is 0.4 m from the centre. Texels equally far from there must agree.
  const Plane heights = water.height(14);
  const double tallest = largest_magnitude(heights);
  std::map<int, float> by_square;
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 200; ++x) {
      const int squared = (2 * x - 199) * (2 * x - 199) + (2 * y - 199) * (2 * y - 199);
      const float first = by_square.try_emplace(squared, heights.at(x, y)).first->second;
      if (squared < 170 * 170) REQUIRE(std::abs(heights.at(x, y) - first) < 0.01 * tallest);
    }
  }
}

TEST_CASE("a tile has no seam: moving everything across its edges only rolls the picture") {
  const Grid grid{{0, 0}, {2, 1.5}, 100, 60};
  const auto scene_at = [&](Vec2 shift) {
    const auto place = [&](double x, double y) { return json{wrapped(x + shift.x, 2.0), wrapped(y + shift.y, 1.5)}; };
    const auto free_place = [&](double x, double y) { return json{x + shift.x, y + shift.y}; };
    json drop = impulse({}, 0.06, 0.02);
    drop["position"] = place(1, 0.75);
    return json{
        {"domain", domain_of(grid, "wrap")},
        {"water", {{"depth", 0.6}}},
        {"sources",
         {drop,
          {{"type", "oscillator"}, {"position", place(1.1, 0.6)}, {"period", 0.45}},
          {{"type", "boat"}, {"path", {free_place(0.6, 0.5), free_place(2, 1.4)}}, {"speed", 0.9}, {"length", 0.4}}}},
        {"time", {{"frames", 25}}},
        {"light", {{"azimuth", 50}, {"elevation", 40}, {"sun_size", 5}}},
        {"foam", {{"threshold", 0.05}}},
        {"output", {{"maps", {"height", "normal", "caustics", "displacement", "foam", "drift"}}}}};
  };
  Simulation middle(scene_at({0, 0}));
  Simulation corner(scene_at({0.96, 0.725}));
  for (const char* map : {"height", "normal", "caustics", "displacement", "foam", "drift"}) {
    const Plane expected = rolled(middle.map(map, 24)[0], {48, -29});
    CHECK(rms(expected) > 0);
    CHECK_MESSAGE(relative_error(corner.map(map, 24)[0], expected) < 1e-3, std::string(map));
  }
  CHECK(sum(corner.map("caustics", 24)[0]) / 6000 == within(1, 0.01));
}

TEST_CASE("on a tile, land casts its shadow across the edge") {
  const auto light_with_post_at = [](double x) {
    return Simulation({{"domain", domain_of({{0, 0}, {2, 1}, 128, 64}, "wrap")},
                       {"water", {{"depth", 1}}},
                       {"boundaries", {{{"type", "circle"}, {"center", {x, 0.5}}, {"radius", 0.1}}}},
                       {"light", {{"elevation", 30}}}})
        .map("caustics", 0)[0];
  };
  const Plane across = light_with_post_at(0.25);
  CHECK(across.at(120, 32) == 0);
  CHECK(relative_error(across, rolled(light_with_post_at(1.25), {64, 0})) < 0.01);
}

TEST_SUITE_END();

}  // namespace ripplebake::test
