// Wind, Gerstner waves, and the maps of a choppy surface.
#include "compute/fourier.h"
#include "image/png_encoder.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

json sea(const json& wind, double size, const json& resolution, const json& edges = "wrap") {
  json source = wind;
  source["type"] = "wind";
  return {{"domain", {{"size", {size, size}}, {"resolution", resolution}, {"edges", edges}}},
          {"water", {{"depth", 1000}}},
          {"sources", {source}}};
}

}  // namespace

TEST_SUITE_BEGIN("sea");

TEST_CASE("the Fourier transform is right at any size") {
  const auto device = make_cpu_device();
  for (const Cell size : {Cell{1, 1}, Cell{64, 32}, Cell{30, 7}, Cell{17, 256}, Cell{512, 9}}) {
    InverseFourier fourier(*device, size.x, size.y);
    const Cell bin{size.x / 3, size.y * 4 / 5};
    auto* spectrum =
        reinterpret_cast<float*>(fourier.spectrum()) + element_index(fourier.spectrum_layout(), bin.y, bin.x);
    spectrum[0] = 2;
    spectrum[element_count(fourier.spectrum_layout())] = -1;
    const auto* result = reinterpret_cast<const float*>(fourier.transform());
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const float* at = result + element_index(fourier.result_layout(), x, y);
        const auto expected = std::complex<double>(2, -1) *
                              std::polar(1.0, 2 * kPi * (1.0 * bin.x * x / size.x + 1.0 * bin.y * y / size.y));
        REQUIRE(std::abs(std::complex<double>(at[0], at[element_count(fourier.result_layout())]) - expected) < 1e-5);
      }
    }
  }
}

TEST_CASE("wind gives its spectrum's significant height") {
  // JONSWAP's variance is 0.305 alpha g^2 / peak^4 at a gamma of 3.3, and 0.2 of that at 1. Phillips's is alpha L^2
  // / 4.
  const auto jonswap = [](double speed, double fetch, double share) {
    const double scaled = 9.81 * fetch / square(speed);
    return 4 * std::sqrt(share * 0.076 * std::pow(scaled, -0.22)) * 9.81 /
           square(22 * 9.81 / speed / std::cbrt(scaled));
  };
  const auto height_of = [](const json& scene) { return 4 * rms(Simulation(scene).height(7)); };
  CHECK(height_of(sea({{"speed", 12}, {"fetch", 5e4}}, 500, 256)) == within(jonswap(12, 5e4, 0.305), 0.05));
  CHECK(height_of(sea({{"speed", 8}, {"fetch", 3e3}, {"peakedness", 1}, {"spread", 70}}, 70, {210, 180}, "open")) ==
        within(jonswap(8, 3e3, 0.2), 0.05));
  CHECK(height_of(sea({{"speed", 3}, {"fetch", 200}, {"spread", 12}}, 5, 256)) == within(jonswap(3, 200, 0.305), 0.05));
  CHECK(height_of(sea({{"speed", 7}, {"spectrum", "phillips"}}, 300, 256)) == within(2 * 0.09 * 49 / 9.81, 0.05));
  CHECK(height_of(sea({{"speed", 12}, {"fetch", 5e4}, {"height", 0.7}}, 500, 256)) == within(0.7, 0.05));
}

TEST_CASE("a sea travels downwind, and is the same at any resolution") {
  json scene = sea({{"speed", 10}, {"fetch", 2e4}, {"direction", 120}, {"spread", 15}, {"shortest", 8}}, 200, 128);
  Simulation coarse(scene);
  const Plane heights = coarse.height(20);
  // Under a crest the water moves with the wave.
  const std::vector<Plane> drift = coarse.map("drift", 20);
  Vec2 carried;
  for (std::size_t i = 0; i < heights.values.size(); ++i)
    carried = carried + heights.values[i] * Vec2{drift[0].values[i], drift[1].values[i]};
  CHECK(std::atan2(carried.y, carried.x) == within(radians(120), 0.02));

  scene["domain"]["resolution"] = 384;
  const Plane fine = Simulation(scene).height(20);
  CHECK(relative_error(tabulate<float>(128, 128, [&](int x, int y) { return fine.at(3 * x + 1, 3 * y + 1); }),
                       heights) < 0.005);
}

TEST_CASE("the solver carries a sea as the closed form has it") {
  json scene = sea({{"speed", 6}, {"fetch", 2e3}, {"shortest", 2.5}}, 40, 128);
  scene["time"] = {{"start", 6}, {"fps", 10}};
  Simulation closed(scene);
  scene["boundaries"] = {{{"type", "circle"}, {"center", {20, 20}}, {"radius", 0.05}}};
  Simulation solved(scene);
  REQUIRE(solved.job().waves.carries_ambient);
  for (const char* map : {"height", "displacement", "drift"})
    CHECK_MESSAGE(relative_error(solved.map(map, 3)[0], closed.map(map, 3)[0]) < 0.06, std::string(map));
}

TEST_CASE("among walls, and in a loop, wind keeps its height") {
  for (const bool loops : {false, true}) {
    json scene = sea({{"speed", 4}, {"fetch", 400}, {"height", 0.04}, {"direction", 20}}, 14, 256, "wall");
    scene["time"] = {{"start", 9}, {"fps", 12}, {"frames", 36}, {"loop", loops}};
    // The walls shelter the water just downwind of them.
    const Plane heights = Simulation(scene).height(0);
    CHECK_MESSAGE(4 * rms(tabulate<float>(192, 192, [&](int x, int y) { return heights.at(x + 48, y + 16); })) ==
                      within(0.04, 0.05),
                  loops);
  }
}

TEST_CASE("a mask shapes the wind") {
  const Workspace folder;
  json scene = sea({{"speed", 5}}, 40, 64);
  const Plane whole = Simulation(scene).height(0);
  const std::array<std::uint8_t, 2> black_and_white{0, 255};
  const std::vector<std::byte> png = encode_png({black_and_white.data(), 2, 1, 1, 1}, "");
  scene["sources"][0]["mask"] = folder.write("mask.png", {reinterpret_cast<const char*>(png.data()), png.size()});
  const Plane masked = Simulation(scene).height(0);
  for (int y = 0; y < 64; ++y) {
    CHECK(masked.at(10, y) == 0);
    CHECK(masked.at(60, y) == whole.at(60, y));
  }
}

TEST_CASE("a Gerstner wave matches its formula, in every map") {
  const Grid grid{{3, -2}, {20, 12}, 200, 150};
  const double k = 2 * kPi / 7;
  const Vec2 heading = towards(radians(35));
  Simulation water(
      {{"domain", domain_of(grid, "open")},
       {"water", {{"depth", 100}, {"surface_tension", 0}}},
       {"sources",
        {{{"type", "gerstner"},
          {"waves", {{{"wavelength", 7}, {"amplitude", 0.3}, {"steepness", 0.6}, {"direction", 35}, {"phase", 40}}}}}}},
       {"time", {{"start", 2}}},
       {"output", {{"maps", {"displacement", "normal"}}}}});
  const double frequency = std::sqrt(9.81 * k);
  const auto expected = [&](const std::function<double(double)>& of_phase) {
    return sampled(grid, [&](Vec2 at) { return of_phase(k * dot(heading, at) - frequency * 2.5 + radians(40)); });
  };
  const std::vector<Plane> moved = water.map("displacement", 15);
  CHECK(relative_error(moved[0], expected([&](double p) { return -0.6 / k * heading.x * std::sin(p); })) < 1e-4);
  CHECK(relative_error(moved[1], expected([&](double p) { return -0.6 / k * heading.y * std::sin(p); })) < 1e-4);
  CHECK(relative_error(moved[2], expected([&](double p) { return 0.3 * std::cos(p); })) < 1e-4);
  CHECK(relative_error(water.map("drift", 15)[1],
                       expected([&](double p) { return 0.6 / k * frequency * heading.y * std::cos(p); })) < 1e-4);
  CHECK(relative_error(water.map("normal", 15)[0], expected([&](double p) {
                         const double tilt = 0.3 * k * std::sin(p);
                         return 0.5 + 0.5 * heading.x * tilt / std::hypot(tilt, 1 - 0.6 * std::cos(p));
                       })) < 1e-4);
}

TEST_CASE("solved waves carry the surface round ellipses, over a level bed and over terrain") {
  const Workspace folder;
  const Grid grid{{0, 0}, {120, 2}, 240, 4};
  for (const bool has_terrain : {false, true}) {
    json scene = swell_scene(grid, {{"west", "open"}, {"east", "open"}}, 4, 0.02);
    scene["water"]["depth"] = 1.5;
    if (has_terrain)
      scene["terrain"] = terrain_of(folder, grid, [](Vec2 at) { return std::clamp(7 - at.x / 15, 1.5, 6.0); });
    const auto train_of = [&](const char* map) {
      Simulation water(scene);
      return Train(water, map).at(215, 2);
    };
    const std::complex<double> height = train_of("height");
    const double stretch = 1 / std::tanh(1.5 * true_wavenumber(scene_of(scene).water, 1.5, 4));
    CHECK_MESSAGE(std::abs(train_of("displacement") / (height * std::complex<double>(0, stretch)) - 1.0) < 0.04,
                  has_terrain);
    CHECK_MESSAGE(std::abs(train_of("drift") / (height * stretch * (2 * kPi / 4)) - 1.0) < 0.04, has_terrain);
  }
}

TEST_CASE("foam forms on steep crests only, and fades by its half-life") {
  const auto gerstner = [](double steepness) {
    return json{{"domain", domain_of({{0, 0}, {40, 2}, 400, 20}, "wrap")},
                {"water", {{"depth", 100}, {"surface_tension", 0}}},
                {"sources", {{{"type", "gerstner"}, {"waves", {{{"wavelength", 40}, {"steepness", steepness}}}}}}},
                {"time", {{"start", 20}}},
                {"foam", {{"half_life", 0.8}}},
                {"output", {{"maps", {"foam"}}}}};
  };
  CHECK(largest_magnitude(Simulation(gerstner(0.3)).map("foam", 0)[0]) == 0);
  Simulation water(gerstner(0.8));
  const Plane first = water.map("foam", 0)[0];
  const double crest = wrapped(20 * std::sqrt(9.81 * 40 / (2 * kPi)), 40.0);
  CHECK(first.at(static_cast<int>(10 * crest), 5) == 1);
  const int behind = static_cast<int>(10 * wrapped(crest - 8, 40.0));
  CHECK(first.at(behind, 5) > 0.3);
  CHECK(water.map("foam", 24)[0].at(behind, 5) == within(first.at(behind, 5) / 2, 0.01));
}

TEST_CASE("foam forms where waves break on a beach, and not out at sea") {
  const Workspace folder;
  const Grid grid{{0, 0}, {200, 4}, 400, 8};
  json scene = swell_scene(grid, {{"west", "open"}}, 6, 0.4);
  scene["terrain"] = terrain_of(folder, grid, [](Vec2 at) { return std::min(4.0, 0.03 * (190 - at.x)); });
  scene["output"] = {{"maps", {"foam"}}};
  scene["foam"] = {{"crests", 0}};
  const Plane foam = Simulation(scene).map("foam", 0)[0];
  const auto most = [&](int first, int end) { return *std::max_element(foam.row(4) + first, foam.row(4) + end); };
  CHECK(most(0, 200) == 0);
  CHECK(most(290, 370) > 0.8);
  CHECK(most(382, 400) == 0);
}

TEST_SUITE_END();

}  // namespace ripplebake::test
