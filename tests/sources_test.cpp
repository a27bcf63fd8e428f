// Boats, bodies, oscillators, footsteps and heavy rain.
#include "support/wave_trains.h"
#include "waves/drop_schedule.h"

namespace ripplebake::test {
namespace {

// Eastwards along the middle row, on 25 texels a wavelength. At the only frame the boat is 2 wavelengths from the east
// edge, and has come `behind` of them from the west edge. Its wake is whole over under half of that way.
json wake_scene(double speed, double length, int behind) {
  const double wavelength = 2 * kPi * square(speed) / 9.81;
  return {{"domain", domain_of({{-behind * wavelength, -5.02 * wavelength},
                                {(behind + 2) * wavelength, 10.04 * wavelength},
                                25 * (behind + 2),
                                251},
                               "open")},
          {"water", {{"depth", 100}, {"damping", 0}, {"viscosity", 0}}},
          {"sources",
           {{{"type", "boat"},
             {"path", {{-behind * wavelength, 0}, {100 * wavelength, 0}}},
             {"speed", speed},
             {"length", length},
             {"beam", length},
             {"draft", 0.05}}}},
          {"time", {{"frames", 1}, {"fps", 2}, {"start", behind * wavelength / speed}}}};
}

Plane last_columns(const Plane& plane, int count) {
  return tabulate<float>(count, plane.height, [&](int x, int y) { return plane.at(plane.width - count + x, y); });
}

// Texels from one upward crossing of zero to the next, along a row.
double wavelength_along(const Plane& heights, int row, int first, int end) {
  std::vector<double> crossings;
  for (int x = first; x < end; ++x) {
    if (heights.at(x, row) < 0 && heights.at(x + 1, row) >= 0)
      crossings.push_back(x + heights.at(x, row) / (heights.at(x, row) - heights.at(x + 1, row)));
  }
  return (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

// Havelock's integral for a round Gaussian pressure on deep water, well behind it.
Plane kelvin_wake(const Grid& grid, double speed, double spread, double strength) {
  const double k0 = 9.81 / square(speed);
  return sampled(grid, [&](Vec2 at) {
    constexpr int kSteps = 1200;
    double sum = 0;
    for (int i = 0; i < kSteps; ++i) {
      const double angle = 2.6 * ((i + 0.5) / kSteps - 0.5);
      const double k = k0 / square(std::cos(angle));
      sum += k * k * std::exp(-square(k * spread) / 2) * std::sin(k * dot(at, towards(angle))) * 2.6 / kSteps;
    }
    return 2 * strength * square(spread) * sum;
  });
}

}  // namespace

TEST_SUITE_BEGIN("sources");

TEST_CASE("a boat leaves Kelvin's wake") {
  for (const double speed : {2.0, 5.0}) {
    const double length = 0.3 * square(speed);
    Simulation water(wake_scene(speed, length, 32));
    const Plane heights = last_columns(water.height(0), 350);
    CHECK(wavelength_along(heights, 125, 100, 270) == within(25, 0.03));

    // At the wedge the waves are an Airy function of the distance from it, which has fallen there to 0.663 of its peak.
    const auto energy = [&](int first, int row) {
      double sum = 0;
      for (int x = first; x < first + 40; ++x)
        sum += square(heights.at(x, static_cast<int>(std::lround(125 - row * (299.5 - x) / (279.5 - first)))));
      return sum;
    };
    const int first = 100;
    int peak = 40;
    for (int row = 40; row < 90; ++row) peak = energy(first, row) > energy(first, peak) ? row : peak;
    int edge = peak;
    while (energy(first, edge) > square(0.663) * energy(first, peak)) ++edge;
    CHECK(std::atan((edge - 0.5) / (279.5 - first)) * 180 / kPi == within(19.47, 0.04));

    // Its height is the theory's too.
    const Grid behind{water.grid().to_world({620, 201}), {130 * water.grid().dx(), 151 * water.grid().dy()}, 130, 151};
    const Plane seen = tabulate<float>(130, 151, [&](int x, int y) { return heights.at(120 + x, 50 + y); });
    CHECK(relative_error(seen, kelvin_wake(behind, speed, length / 4, 0.05)) < 0.08);
  }
}

TEST_CASE("a wake grows with speed") {
  double last = 0;
  for (const double speed : {1.2, 1.8, 2.6, 3.6}) {
    Simulation water({{"domain", domain_of({{-30, -12}, {24, 24}, 64, 64}, "open")},
                      {"water", {{"depth", 20}, {"damping", 0}}},
                      {"sources", {{{"type", "boat"}, {"path", {{-45, 0}, {99, 0}}}, {"speed", speed}}}},
                      {"time", {{"frames", 1}, {"fps", 4}, {"start", 45 / speed}}}});
    const double now = rms(water.height(0));
    CHECK(now > 1.3 * last);
    last = now;
  }
}

TEST_CASE("a followed boat stays at its pivot, in a wake like the passing one's, within flat borders") {
  json scene = wake_scene(2, 1.2, 24);
  scene["water"]["damping"] = 0.3;
  const Plane passing = last_columns(Simulation(scene).height(0), 350);
  scene["domain"] = wake_scene(2, 1.2, 12)["domain"];
  scene["sources"][0].update({{"path", {{0, 0}, {1, 0}}}, {"follow", true}});
  scene["time"] = {{"frames", 7}, {"fps", 7 * 2 / (19 * 2 * kPi * 4 / 9.81 / 25)}, {"loop", true}};
  scene["output"] = {{"fade", 1}, {"maps", {"height", "normal", "foam"}}};
  Simulation water(scene);
  const auto inner = [](const Plane& plane) {
    return tabulate<float>(300, 200, [&](int x, int y) { return plane.at(x + 25, y + 25); });
  };
  const Plane first = water.height(0);
  CHECK(relative_error(inner(first), inner(passing)) < 0.03);
  for (const int frame : {2, 5}) {
    CHECK(relative_error(water.height(frame), first) < 0.01);
    for (const char* map : {"height", "normal", "foam"}) {
      const Plane plane = water.map(map, frame)[0];
      for (int y = 0; y < plane.height; ++y) REQUIRE(plane.at(0, y) == (std::string(map) == "normal" ? 0.5f : 0));
    }
  }
}

TEST_CASE("a fast boat leaves the same unbroken trail at any frame rate") {
  const auto map_at = [](int fps, const char* map) {
    return Simulation(
               {{"domain", domain_of({{0, 0}, {40, 10}, 256, 64}, "open")},
                {"water", {{"depth", 2}}},
                {"sources",
                 {{{"type", "boat"}, {"path", {{-9, 5}, {99, 5}}}, {"speed", 40}, {"length", 1.5}, {"beam", 1.5}}}},
                {"time", {{"frames", fps + 1}, {"fps", fps}}},
                {"output", {{"maps", {"foam"}}}}})
        .map(map, fps)[0];
  };
  const auto behind = [](const Plane& plane) {
    return tabulate<float>(150, 64, [&](int x, int y) { return plane.at(x, y); });
  };
  for (const char* map : {"height", "foam"})
    CHECK_MESSAGE(relative_error(behind(map_at(6, map)), behind(map_at(120, map))) < 0.05, std::string(map));
}

TEST_CASE("an oscillator's waves have its period and amplitude") {
  const Grid grid{{-3, -3}, {6, 6}, 150, 150};
  json scene = swell_scene(grid, "open", 0.7, 0);
  scene["sources"] = {{{"type", "oscillator"}, {"position", {0, 0}}, {"period", 0.7}, {"amplitude", 0.004}}};
  Simulation point(scene);
  const double k = true_wavenumber(point.job().scene.water, 0.5, 0.7);
  const Train rings(point);
  for (const double wavelengths : {1.5, 3.0})
    CHECK(rings.amplitude_at(wavelengths * 2 * kPi / k * towards(1)) == within(0.004 / std::sqrt(wavelengths), 0.03));

  scene["sources"][0].erase("position");
  scene["sources"][0]["line"] = {{-2, -30}, {-2, 30}};
  scene["domain"]["edges"] = {{"west", "open"}, {"east", "open"}};
  Simulation line(scene);
  const Train crests(line);
  CHECK(crests.amplitude_at({1, 0}) == within(0.004, 0.03));
  CHECK(std::arg(crests.at(101, 70) / crests.at(100, 70)) / grid.dx() == within(k, 0.01));
}

TEST_CASE("a body disturbs the water as it enters, moves and leaves, and not from the air or the deep") {
  const auto waves_of = [](const json& form, const std::vector<std::array<double, 3>>& times_x_and_z) {
    json body = form;
    body["type"] = "body";
    for (const auto& [time, x, z] : times_x_and_z)
      body["keyframes"].push_back({{"time", time}, {"position", {x, 1.5, z}}});
    Simulation water({{"domain", domain_of({{0, 0}, {3, 3}, 96, 96}, "open")},
                      {"water", {{"depth", 3}, {"damping", 1}}},
                      {"sources", {body}},
                      {"time", {{"start", 9}, {"frames", 4}}}});
    const Plane before = water.height(0);
    const Plane after = water.height(3);
    return rms(tabulate<float>(96, 96, [&](int x, int y) { return after.at(x, y) - before.at(x, y); }));
  };
  for (const json& form :
       {json{{"shape", "sphere"}}, json{{"shape", "box"}, {"size", {0.4, 0.2, 0.2}}}, json{{"shape", "capsule"}}}) {
    const double resting = waves_of(form, {{0, 1.5, 0}});
    CHECK(waves_of(form, {{7.4, 1.5, 0.5}, {7.6, 1.5, 0}}) > 30 * resting);
    CHECK(waves_of(form, {{7.4, 1.5, 0}, {7.6, 1.5, 0.5}}) > 30 * resting);
    const double moving = waves_of(form, {{7, 0.5, 0}, {8.5, 2, 0}});
    CHECK(moving > 30 * resting);
    CHECK(waves_of(form, {{7, 0.5, 0.2}, {8.5, 2, 0.2}}) == 0);
    CHECK(waves_of(form, {{7, 0.5, -1}, {8.5, 2, -1}}) < 0.01 * moving);
  }
}

TEST_CASE("a wide, shallow box at rest makes a hollow of the volume that it displaces") {
  Simulation water({{"domain", domain_of({{0, 0}, {6, 6}, 96, 96}, "wall")},
                    {"water", {{"damping", 0.05}}},
                    {"sources",
                     {{{"type", "body"},
                       {"shape", "box"},
                       {"size", {2, 1, 0.2}},
                       {"keyframes", {{{"time", 0}, {"position", {3, 3, 0.09}}}}}}}},
                    {"time", {{"start", 120}, {"frames", 1}, {"fps", 5}}}});
  const Plane heights = water.height(0);
  // In a closed basin, that water stands everywhere else.
  CHECK(heights.at(2, 2) * 36 == within(2 * 1 * 0.01, 0.05));
}

TEST_CASE("every source respects a thin wall") {
  const json sources = json::parse(R"([
    {"type": "boat", "path": [[0.93, 0.1], [0.93, 0.9]], "speed": 0.7, "length": 0.3},
    {"type": "oscillator", "position": [0.95, 0.5]},
    {"type": "body", "keyframes": [{"time": 0, "position": [0.94, 0.3, 0.2]}, {"time": 0.3, "position": [0.94, 0.3, 0]}]},
    {"type": "footsteps", "path": [[0.85, 0.1], [0.85, 0.9]], "stride": 0.2},
    {"type": "swell", "edge": "west", "period": 0.4, "amplitude": 0.003}])");
  for (const json& source : sources) {
    Simulation water({{"domain", domain_of({{0, 0}, {2, 1}, 128, 64}, {{"west", "open"}})},
                      {"boundaries", {{{"type", "wall"}, {"points", {{0.99, -1}, {1.02, 2}}}}}},
                      {"sources", {source}},
                      {"time", {{"frames", 30}, {"fps", 10}}}});
    const Plane heights = water.height(29);
    CHECK_MESSAGE(largest_magnitude(heights) > 1e-5, source["type"]);
    CHECK_MESSAGE(largest_magnitude(tabulate<float>(62, 64, [&](int x, int y) { return heights.at(66 + x, y); })) == 0,
                  source["type"]);
  }
}

TEST_CASE("footsteps fall left and right, a stride apart") {
  const Scene scene = scene_of(
      {{"domain", {{"size", {4, 2}}}},
       {"sources",
        {{{"type", "footsteps"}, {"path", {{0.5, 1}, {3.5, 1}}}, {"stride", 0.75}, {"speed", 1.5}, {"start", 1}}}}});
  std::vector<Drop> falls;
  DropSchedule(scene, 0, 0).take_until(99, [&](const Drop& drop, std::size_t /*source*/) {
    if (drop.amplitude < 0) falls.push_back(drop);
  });
  REQUIRE(falls.size() == 5);
  for (int i = 0; i < 5; ++i) {
    CHECK(falls[i].time == doctest::Approx(1 + 0.5 * i));
    CHECK(falls[i].position.x == doctest::Approx(0.5 + 0.75 * i));
    CHECK(falls[i].position.y == doctest::Approx(i % 2 == 0 ? 1.1 : 0.9));
  }
}

TEST_CASE("a downpour is the sum of its drops") {
  for (const int fps : {12, 200}) {
    json scene = {{"domain", domain_of({{0, 0}, {1, 1}, 96, 96}, {{"west", "wrap"}, {"east", "wrap"}})},
                  {"boundaries", {{{"type", "wall"}, {"points", {{0.3, 0.2}, {0.6, 0.7}}}}}},
                  {"sources", {{{"type", "rain"}, {"rate", 60 * fps}, {"radius", {0.025, 0.04}}, {"end", 1.0 / fps}}}},
                  {"time", {{"fps", fps}, {"frames", fps / 2 + 1}}}};
    const Plane together = Simulation(scene).height(fps / 2);
    const Scene read = scene_of(scene);
    const WaterMask wet = prepare_job(read).wet;
    Plane apart(96, 96);
    json few = json::array();
    const auto add_few = [&] {
      scene["sources"] = std::exchange(few, json::array());
      const Plane heights = Simulation(scene).height(fps / 2);
      for (std::size_t i = 0; i < apart.values.size(); ++i) apart.values[i] += heights.values[i];
    };
    DropSchedule(read, 0, 0).take_until(1, [&](const Drop& drop, std::size_t /*source*/) {
      const Cell texel = read.texels.cell_at(drop.position);
      if (wet.at(texel.x, texel.y) != 0)
        few.push_back(impulse(drop.position, drop.radius, drop.amplitude, "crater", drop.time));
      if (few.size() == 3) add_few();
    });
    add_few();
    CHECK_MESSAGE(relative_error(together, apart) < 0.02, fps);
  }
}

TEST_SUITE_END();

}  // namespace ripplebake::test
