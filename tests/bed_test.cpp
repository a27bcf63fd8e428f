// Waves and light over terrain.
#include <sstream>

#include "core/random.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

const json kFlume = {{"west", "open"}, {"east", "open"}};

double ramp(double x, double from, double to, double first, double last) {
  return std::lerp(first, last, std::clamp((x - from) / (to - from), 0.0, 1.0));
}

}  // namespace

TEST_SUITE_BEGIN("bed");

TEST_CASE("shoaling follows the energy flux") {
  const Workspace folder;
  const Grid grid{{0, 0}, {28, 0.4}, 560, 8};
  const auto depth = [](Vec2 at) { return ramp(at.x, 3, 22, 0.45, 0.07); };
  json scene = swell_scene(grid, kFlume, 1, 0.002);
  scene["terrain"] = terrain_of(folder, grid, depth);
  Simulation water(scene);
  const Train train(water);
  const Water& kind = water.job().scene.water;
  for (int metres = 1; metres < 28; ++metres) {
    const Vec2 at{1.0 * metres, 0.2};
    const double gain = std::sqrt(true_group_speed(kind, 0.45, 1) / true_group_speed(kind, depth(at), 1));
    CHECK_MESSAGE(train.amplitude_at(at) == within(0.002 * gain, 0.03), metres);
  }
}

TEST_CASE("refraction follows Snell's law") {
  const Workspace folder;
  const Grid grid{{0, 0}, {200, 60}, 400, 120};
  const auto depth = [](Vec2 at) { return ramp(at.x, 20, 170, 8, 1); };
  json scene = swell_scene(grid, {{"west", "open"}, {"east", "open"}, {"south", "wrap"}, {"north", "wrap"}}, 4, 0.02);
  scene["sources"][0]["direction"] = 52;
  scene["terrain"] = terrain_of(folder, grid, depth);
  Simulation water(scene);
  const Train train(water);
  const Water& kind = water.job().scene.water;
  // Over 20 m, which averages out the faint beats of the echo.
  const auto heading = [&](int x) {
    double turned = 0;
    for (int i = x - 17; i < x + 23; ++i) turned += std::arg(train.at(i + 1, 60) / train.at(i, 60));
    return std::atan2(std::arg(train.at(x, 59) / train.at(x, 60)), turned / 40);
  };
  const double entering = heading(17);
  // Two crests cross the tile.
  CHECK(std::sin(entering) == within(2 * 2 * kPi / 60 / true_wavenumber(kind, 8, 4), 0.02));
  for (const int x : {150, 250, 300, 370}) {
    const double d = depth({(x + 3.5) / 2, 0});
    const double expected = std::asin(std::sin(entering) * true_wavenumber(kind, 8, 4) / true_wavenumber(kind, d, 4));
    CHECK(heading(x) == within(expected, 0.02));
    const double flux =
        true_group_speed(kind, 8, 4) * std::cos(entering) / (true_group_speed(kind, d, 4) * std::cos(expected));
    CHECK(std::abs(train.at(x + 3, 60)) == within(0.02 * std::sqrt(flux), 0.03));
  }
}

TEST_CASE("waves die on a beach, and reflect off a wall that stands in deep water") {
  const Workspace folder;
  const Grid grid{{0, 0}, {260, 4}, 520, 8};
  for (const double slope : {0.02, 0.05, 0.1}) {
    for (const double amplitude : {0.01, 0.4}) {
      json scene = swell_scene(grid, {{"west", "open"}}, 5, amplitude);
      scene["terrain"] = terrain_of(folder, grid, [&](Vec2 at) { return std::min(4.0, slope * (250 - at.x)); });
      Simulation water(scene);
      CHECK_MESSAGE(Train(water).reflection(0, 80, 4) < 0.1, slope, " ", amplitude);
    }
  }
  json scene = swell_scene(grid, {{"west", "open"}}, 5, 0.1);
  scene["terrain"] = terrain_of(folder, grid, [&](Vec2 at) { return at.x < 250 ? 4 : -2; });
  Simulation water(scene);
  CHECK(Train(water).reflection(0, 80, 4) > 0.9);
}

TEST_CASE("a drop over level terrain follows the Hankel integral") {
  const Workspace folder;
  const Grid grid{{0, 0}, {2.4, 2.4}, 240, 240};
  for (const double depth : {0.02, 0.5}) {
    json scene = {{"domain", domain_of(grid, "wall")},
                  {"sources", {impulse({1.2, 1.2}, 0.045, 0.003, "crater", 0.01)}},
                  {"time", {{"frames", 31}}}};
    // Terrain that is exactly level would be solved as a level bed.
    scene["terrain"] = terrain_of(folder, grid, [&](Vec2 at) { return depth + 1e-6 * at.x; });
    Simulation water(scene);
    const Scene& read = water.job().scene;
    CHECK_MESSAGE(relative_error(water.height(30), hankel_drop(read, std::get<Drop>(read.sources[0]), 1)) < 0.02,
                  depth);
  }
}

TEST_CASE("undamped waves over a rough bed stay bounded") {
  const Workspace folder;
  const Grid grid{{0, 0}, {1, 1}, 40, 40};
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    json scene = {{"domain", domain_of(grid, seed % 2 == 0 ? "wall" : "wrap")},
                  {"water", {{"damping", 0}, {"viscosity", 0}}},
                  {"sources", {impulse({0.5, 0.5}, 0.12)}},
                  {"time", {{"frames", 2}, {"fps", 1 + seed}}}};
    const double deepest = 0.01 * std::pow(2, seed);
    scene["terrain"] = terrain_of(folder, grid, [&](Vec2 at) {
      return length(at - Vec2{0.5, 0.5}) < 0.1 ? deepest : deepest * (std::pow(random.uniform(), 3) - 0.001);
    });
    // On the grid that is cheap, as a finer one would smooth out the very roughness that is being tried, and in the
    // long steps of a short clip, which are the nearest to being unstable.
    Job job{.scene = scene_of(scene)};
    job.shore = find_shore(job.scene);
    job.wet = wave_texels(job.scene, job.shore);
    job.waves = size_waves(job.scene, job.shore, job.wet);
    plan_waves(job.waves, job.scene, job.shore, job.wet);
    job.scene.time.frames = 600;
    Simulation water(std::move(job), make_cpu_device(Threading::calling_thread));
    const double first = rms(water.height(0));
    CHECK_MESSAGE(rms(water.height(40 * (1 + seed))) < 1.5 * first, seed);
  }
}

TEST_CASE("sunlight reaches the real bed, past the shadow of land, dimmed by the water") {
  const Workspace folder;
  const Grid grid{{0, 0}, {8, 1}, 256, 32};
  // A bank 1 m high at the east end, and a floor that falls gently to the west.
  const auto depth = [](Vec2 at) { return at.x > 7 ? -1 : 1.5 - at.x / 7; };
  json scene = {{"domain", domain_of(grid, "wall")},
                {"light", {{"azimuth", 0}, {"elevation", 45}, {"sun_size", 0}, {"absorption", {0.6, 0.2, 0}}}},
                {"output", {{"maps", {"caustics"}}}}};
  scene["terrain"] = terrain_of(folder, grid, depth);
  Simulation water(scene);
  const std::vector<Plane> light = water.map("caustics", 0);
  const double sine = std::sin(radians(45)) / 1.333;
  const double drift = sine / std::sqrt(1 - square(sine));
  // The bank shades 1 m of the surface, and the first light then travels on west as it sinks.
  const double shadow_end = (6 - drift * 1.5) / (1 - drift / 7);
  for (int x = 40; x < 220; ++x) {
    const double east = (x + 0.5) / 32;
    if (std::abs(east - shadow_end) < 0.1) continue;
    // The floor falls away from the sun, which spreads its light.
    const double spread = east > shadow_end ? 0 : 1 - drift / 7;
    const double path = depth({east, 0}) * std::hypot(1, drift);
    CHECK(light[2].at(x, 16) == doctest::Approx(spread).epsilon(0.01));
    CHECK(light[0].at(x, 16) == doctest::Approx(spread * std::exp(-0.6 * path)).epsilon(0.01));
  }
}

TEST_CASE("waves make the same caustics on level terrain as on a level bed") {
  const Workspace folder;
  const Grid grid{{0, 0}, {2, 2}, 128, 128};
  json scene = {{"domain", domain_of(grid, "wall")},
                {"water", {{"depth", 0.8}}},
                {"sources", {impulse({1, 1}, 0.1, 0.02)}},
                {"light", {{"azimuth", 30}, {"elevation", 50}}}};
  const Plane level = Simulation(scene).map("caustics", 0)[0];
  // Deeper in one corner, so that every ray must find the bed short of the greatest depth.
  scene["terrain"] = terrain_of(folder, grid, [](Vec2 at) { return at.x > 1.9 && at.y > 1.9 ? 3 : 0.8; });
  const Plane over_terrain = Simulation(scene).map("caustics", 0)[0];
  for (int y = 30; y < 128; y += 3) {
    for (int x = 0; x < 100; x += 3) CHECK(over_terrain.at(x, y) == doctest::Approx(level.at(x, y)).epsilon(0.03));
  }
}

TEST_SUITE_END();

TEST_CASE("Berkhoff's shoal" * doctest::test_suite("berkhoff")) {
  const Workspace folder;
  const Grid grid{{-13, -10}, {25, 20}, 400, 320};
  json scene = swell_scene(grid, kFlume, 1, 0.0232);
  scene["terrain"] = terrain_of(folder, grid, [](Vec2 at) {
    const double u = dot(at, towards(radians(-20)));
    const double v = dot(at, towards(radians(70)));
    const double slope = u < -5.84 ? 0.45 : std::max(0.07, 0.45 - 0.02 * (5.84 + u));
    return slope +
           (square(u / 3) + square(v / 4) < 1 ? 0.3 - 0.5 * std::sqrt(1 - square(u / 3.75) - square(v / 5)) : 0);
  });
  scene["time"] = {{"fps", 32}, {"frames", 32}, {"start", 45}};
  Simulation water(scene);
  const Train train(water);

  std::string text = read_file(RIPPLEBAKE_TEST_DATA "/berkhoff/sections.csv");
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream rows(text.substr(text.find('\n')));
  double squares = 0;
  int count = 0;
  Vec2 at;
  for (double section = 0, millimetres = 0, ratio = 0; rows >> section >> at.x >> at.y >> millimetres >> ratio; ++count)
    squares += square(train.amplitude_at(at) / 0.0232 - ratio);
  REQUIRE(count == 207);
  MESSAGE("RMS error: ", std::sqrt(squares / count));
  CHECK(std::sqrt(squares / count) <= 0.25);
}

}  // namespace ripplebake::test
