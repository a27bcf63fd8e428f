// Normals and caustics against geometry.
#include <doctest/doctest.h>

#include <array>

#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

// At frame 0 the surface is the drops' own formula.
double surface(const Scene& scene, Vec2 at) {
  double height = 0;
  for (const Source& source : scene.sources) height += drop_height(std::get<Drop>(source), at);
  return height;
}

using Vec3 = std::array<double, 3>;

Vec3 true_normal(const Scene& scene, Vec2 at) {
  constexpr double kStep = 1e-6;
  const double east = (surface(scene, at + Vec2{kStep, 0}) - surface(scene, at - Vec2{kStep, 0})) / (2 * kStep);
  const double north = (surface(scene, at + Vec2{0, kStep}) - surface(scene, at - Vec2{0, kStep})) / (2 * kStep);
  const double norm = std::hypot(east, north, 1.0);
  return {-east / norm, -north / norm, 1 / norm};
}

// Follows many rays a texel, by the angles of Snell's law, and counts where they land. The sun is a point.
Plane ray_trace(const Scene& scene, double ior) {
  constexpr int kRays = 12;
  const Grid& grid = scene.texels;
  const double azimuth = radians(scene.light.azimuth);
  const double elevation = radians(scene.light.elevation);
  const Vec3 sun{std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth), std::sin(elevation)};
  const int margin = static_cast<int>(0.6 * scene.water.depth / grid.dx()) * kRays;
  Plane light(grid.width, grid.height);
  for (int j = -margin; j < grid.height * kRays + margin; ++j) {
    for (int i = -margin; i < grid.width * kRays + margin; ++i) {
      // Staggered, so that a texel's edge meets the rays one at a time and not a row at a time.
      const auto stagger = [](int n) { return ((n % kRays + kRays) * 5 % kRays + 0.5) / kRays; };
      const Vec2 at{(i + stagger(j)) * grid.dx() / kRays, (j + stagger(i)) * grid.dy() / kRays};
      const Vec3 n = true_normal(scene, at);
      const double cos_in = n[0] * sun[0] + n[1] * sun[1] + n[2] * sun[2];
      const double in = std::acos(cos_in);
      const double out = std::asin(std::sin(in) / ior);
      Vec3 ray{};
      for (int c = 0; c < 3; ++c)
        ray[c] = -std::cos(out) * n[c] - std::sin(out) * (sun[c] - cos_in * n[c]) / std::sin(in);
      const Vec2 landing = at + (scene.water.depth + surface(scene, at)) / -ray[2] * Vec2{ray[0], ray[1]};
      if (!grid.contains(landing)) continue;
      const int x = static_cast<int>(landing.x / grid.dx());
      const int y = grid.height - 1 - static_cast<int>(landing.y / grid.dy());
      light.at(x, y) += static_cast<float>(cos_in / n[2] / sun[2] / (kRays * kRays));
    }
  }
  return light;
}

// Sums of 2 by 2 texels, less still water's: what the waves did, without the trace's own counting noise.
Plane pattern(const Plane& light) {
  Plane coarse(light.width / 2, light.height / 2, -4);
  for (int y = 0; y < light.height; ++y) {
    for (int x = 0; x < light.width; ++x) coarse.at(x / 2, y / 2) += light.at(x, y);
  }
  return coarse;
}

double mean(const Plane& plane) { return sum(plane) / static_cast<double>(plane.values.size()); }

json lenses(double strength) {
  return {{"domain", {{"size", {1, 0.8}}, {"resolution", 200}}},
          {"water", {{"depth", 0.4}}},
          {"sources",
           {impulse({0.45, 0.5}, 0.05, 0.004 * strength), impulse({0.62, 0.42}, 0.04, -0.004 * strength, "gaussian")}},
          {"light", {{"azimuth", 35}, {"elevation", 55}, {"sun_size", 0}}}};
}

json rain_on(const json& light) {
  return {{"domain", {{"size", {2, 1.5}}, {"resolution", 256}}},
          {"water", {{"depth", 0.8}}},
          {"sources", {{{"type", "rain"}, {"rate", 30}, {"radius", {0.02, 0.05}}, {"amplitude", {0.002, 0.008}}}}},
          {"light", light}};
}

TEST_SUITE_BEGIN("maps");

TEST_CASE("normals match an analytic slope, in sign and size") {
  json scene = lenses(5);
  SUBCASE("square texels") {}
  SUBCASE("oblong texels") { scene["domain"]["resolution"] = {150, 200}; }
  Simulation water(scene);
  const std::vector<Plane> stored = water.map("normal", 0);
  for (int c = 0; c < 3; ++c) {
    // Each component's departure from still water's.
    const double still = c == 2 ? 1 : 0;
    Plane decoded = stored[c];
    for (float& value : decoded.values) value = static_cast<float>(2 * value - 1 - still);
    CHECK(relative_error(decoded, sampled(water.grid(), [&](Vec2 at) {
                           return true_normal(water.job().scene, at)[c] - still;
                         })) < 0.005);
  }
}

TEST_CASE("beside a wall the normal is that of the reflected wave, and on land it points up") {
  const json open = {{"domain", {{"size", {1, 1}}, {"resolution", 600}}},
                     {"sources", {impulse({0.35, 0.5}, 0.02), impulse({0.65, 0.5}, 0.02)}},
                     {"time", {{"frames", 20}}}};
  json walled = open;
  walled["sources"].erase(1);
  walled["boundaries"] = {{{"type", "box"}, {"center", {0.75, 0.5}}, {"size", {0.5, 2}}}};
  const Plane mirrored = Simulation(open).map("normal", 19)[0];
  const Plane reflected = Simulation(walled).map("normal", 19)[0];
  for (const int x : {297, 298, 299}) {
    CHECK(std::abs(mirrored.at(x, 300) - 0.5) > 1e-4);
    CHECK(reflected.at(x, 300) - 0.5 == doctest::Approx(mirrored.at(x, 300) - 0.5).epsilon(0.02).scale(0));
  }
  CHECK(reflected.at(300, 300) == 0.5f);
}

TEST_CASE("caustics match an independent ray trace under a slanted sun") {
  double strength = 1;
  double brightest = 1.3;
  SUBCASE("gentle waves") {}
  SUBCASE("past the focus") {
    strength = 6;
    brightest = 10;
  }
  Simulation water(lenses(strength));
  const Plane traced = ray_trace(water.job().scene, 1.333);
  const Plane baked = water.map("caustics", 0)[0];
  CHECK(largest_magnitude(traced) > brightest);
  CHECK(relative_error(baked, traced) < 0.05);
  CHECK(relative_error(pattern(baked), pattern(traced)) < 0.08);
}

TEST_CASE("caustics have no speckle") {
  // Broad waves well before their focus give smooth light.
  json scene = lenses(1);
  scene["domain"]["resolution"] = 600;
  scene["sources"] = {impulse({0.5, 0.4}, 0.1, -0.025)};
  SUBCASE("at once") {}
  SUBCASE("after many steps' rounding") { scene["time"] = {{"start", 0.62}, {"frames", 1}}; }
  const Plane light = Simulation(scene).map("caustics", 0)[0];
  // The fourth difference over 16 is the size of a pattern that alternates from texel to texel.
  Plane grain(200, 200);
  for (int y = 0; y < grain.height; ++y) {
    for (int x = 0; x < grain.width; ++x) {
      const float* at = &light.at(x + 110, y + 200);  // where the drop's light lands
      grain.at(x, y) = (at[-2] - 4 * at[-1] + 6 * at[0] - 4 * at[1] + at[2]) / 16 / at[0];
    }
  }
  CHECK(*std::min_element(light.values.begin(), light.values.end()) < 0.9);
  CHECK(rms(grain) < 0.005);
  CHECK(largest_magnitude(grain) < 0.06);
}

TEST_CASE("with no land, the mean of the caustics is 1 in every frame") {
  json scene;
  SUBCASE("overhead") { scene = rain_on({{"elevation", 90}}); }
  SUBCASE("slanted") { scene = rain_on({{"azimuth", 200}, {"elevation", 40}}); }
  SUBCASE("a wide sun") { scene = rain_on({{"azimuth", 90}, {"elevation", 60}, {"sun_size", 8}}); }
  SUBCASE("a small texture over a deep bed") {
    scene = rain_on({{"elevation", 90}});
    scene["domain"]["resolution"] = 64;
    scene["water"]["depth"] = 30;
  }
  Simulation water(scene);
  for (const int frame : {0, 10, 30, 63}) {
    const Plane light = water.map("caustics", frame)[0];
    CHECK(mean(light) == doctest::Approx(1).epsilon(0.01).scale(0));
    if (frame == 0) CHECK(relative_error(light, Plane(light.width, light.height, 1)) < 1e-4);
  }
}

TEST_CASE("a tile keeps all of its light, however often the rays go round it") {
  json scene = rain_on({{"azimuth", 200}, {"elevation", 90}});
  scene["domain"].update({{"resolution", {64, 37}}, {"edges", "wrap"}});
  scene["water"]["depth"] = 30;
  scene["light"]["sun_size"] = 0;
  Simulation deep(scene);
  const Plane light = deep.map("caustics", 30)[0];
  CHECK(relative_error(light, Plane(light.width, light.height, 1)) > 0.02);
  CHECK(mean(light) == doctest::Approx(1).epsilon(0.001).scale(0));
}

TEST_CASE("a focus too bright to count is infinite, never wrapped round") {
  Simulation water({{"domain", {{"size", {1, 1}}, {"resolution", 256}}},
                    {"water", {{"depth", 35.5}}},
                    {"sources", {impulse({0.5, 0.5}, 3, 1, "gaussian")}},
                    {"light", {{"sun_size", 0}}}});
  const Plane light = water.map("caustics", 0)[0];
  CHECK(*std::min_element(light.values.begin(), light.values.end()) >= 0);
  CHECK((std::isinf(mean(light)) || std::abs(mean(light) - 1) < 0.01));
}

TEST_CASE("the sun's size spreads the light by its refracted image") {
  json scene = lenses(1);
  scene["light"] = {{"sun_size", 0}};
  const Plane sharp = Simulation(scene).map("caustics", 0)[0];
  scene["light"] = {{"sun_size", 12}};
  Simulation water(scene);
  const Plane soft = water.map("caustics", 0)[0];

  // A disc of radius R multiplies a wave of light by 2 J1(k R) / (k R).
  const BoxMode mode(water.grid(), 12, 0);
  const double reach = mode.k * 0.4 * radians(6) / 1.333;
  CHECK(mode.amplitude_in(soft) / mode.amplitude_in(sharp) == doctest::Approx(2 * j1(reach) / reach).epsilon(0.005));
}

TEST_CASE("colour fringes bend blue more than red") {
  json scene = lenses(3);
  scene["light"]["chromatic"] = 10;
  Simulation water(scene);
  const std::vector<Plane> rgb = water.map("caustics", 0);
  REQUIRE(rgb.size() == 3);
  const Plane red = pattern(ray_trace(water.job().scene, 1.313));
  const Plane blue = pattern(ray_trace(water.job().scene, 1.3696));
  CHECK(relative_error(pattern(rgb[0]), red) < 0.08);
  CHECK(relative_error(pattern(rgb[2]), blue) < 0.08);
  CHECK(relative_error(red, blue) > 0.3);
}

TEST_CASE("land casts a shadow away from the sun, and the domain's edge does not") {
  Simulation water({{"domain", {{"size", {2, 1}}, {"resolution", 200}}},
                    {"water", {{"depth", 0.5}}},
                    {"boundaries", {{{"type", "box"}, {"center", {1.05, 0.5}}, {"size", {0.1, 0.4}}}}},
                    {"light", {{"azimuth", 0}, {"elevation", 45}, {"sun_size", 0}}}});
  const Plane light = water.map("caustics", 0)[0];
  const double shadow = 0.5 * std::tan(std::asin(std::sin(radians(45)) / 1.333));
  const Plane expected = sampled(water.grid(), [&](Vec2 at) {
    return std::abs(at.y - 0.5) < 0.2 && at.x < 1.1 ? std::clamp((1 - shadow - at.x) / 0.01 + 0.5, 0.0, 1.0) : 1;
  });
  // The ray that grazes the land's foot is judged for its whole texel, so one column there may be short.
  CHECK(relative_error(light, expected) < 0.02);
  CHECK(light.at(199, 50) == doctest::Approx(1).epsilon(1e-3));
  CHECK(light.at(80, 50) == 0);
}

TEST_CASE("no light is refracted through a wall") {
  json scene = rain_on({{"sun_size", 0}});
  scene["sources"] = {impulse({0.9, 0.75}, 0.03, 0.02)};
  scene["boundaries"] = {{{"type", "wall"}, {"points", {{1.001, -1}, {1.001, 3}}}}};
  const Plane light = Simulation(scene).map("caustics", 8)[0];
  double in_front = 0;
  double behind = 0;
  for (int y = 0; y < light.height; ++y) {
    in_front = std::max<double>(in_front, std::abs(light.at(126, y) - 1));
    for (int x = 129; x < light.width; ++x) behind = std::max<double>(behind, std::abs(light.at(x, y) - 1));
  }
  CHECK(in_front > 0.3);
  CHECK(behind < 1e-3);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
