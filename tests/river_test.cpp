// The river solver, against known answers.
#include <sstream>

#include "core/random.h"
#include "support/wave_trains.h"
#include "waves/dispersion.h"

namespace ripplebake::test {
namespace {

// A straight channel from the west to the east, with one depth.
json channel(const Grid& grid, double depth, double discharge, double manning) {
  return {{"domain", {{"size", {grid.size.x, grid.size.y}}, {"resolution", {grid.width, grid.height}}}},
          {"water", {{"depth", depth}}},
          {"flow",
           {{"inlets", {{{"edge", "west"}, {"discharge", discharge}}}},
            {"outlets", {{{"edge", "east"}}}},
            {"manning", manning}}}};
}

// m^3/s through a line, to its right. A texel that a shore cuts has its depth throughout, so the line must end there.
double discharge_through(const Job& job, Vec2 from, Vec2 to) {
  constexpr int kSamples = 2000;
  const Stream& stream = *job.shore.stream;
  double total = 0;
  for (int i = 0; i < kSamples; ++i) {
    const Cell at = job.scene.texels.cell_at(from + (i + 0.5) / kSamples * (to - from));
    const Vec2 velocity{stream.east.at(at.x, at.y), stream.north.at(at.x, at.y)};
    total += stream.depth.at(at.x, at.y) * cross(velocity, to - from) / kSamples;
  }
  return total;
}

struct Profile {
  std::vector<double> bed;
  std::vector<double> depth;
  double spacing = 0;  // m

  double at(const std::vector<double>& values, double x) const {
    const auto first = std::min(static_cast<std::size_t>(x / spacing), values.size() - 2);
    return std::lerp(values[first], values[first + 1], x / spacing - static_cast<double>(first));
  }
};

Profile read_profile(const std::string& name) {
  std::istringstream lines(read_file(fs::path(RIPPLEBAKE_TEST_DATA) / "swashes" / (name + ".csv")));
  Profile profile;
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line)) {
    std::replace(line.begin(), line.end(), ',', ' ');
    double x = 0;
    std::istringstream(line) >> x >> profile.bed.emplace_back() >> profile.depth.emplace_back();
    if (profile.bed.size() == 2) profile.spacing = x;
  }
  return profile;
}

struct SwashesCase {
  const char* name;
  double length;          // m
  double unit_discharge;  // m^2/s
  double manning;
  std::optional<double> level;
};

}  // namespace

TEST_CASE("the four steady cases of SWASHES, in four directions" * doctest::test_suite("swashes")) {
  constexpr int kCells = 500;
  constexpr int kAcross = 4;
  const std::array<std::array<const char*, 2>, 4> ends{
      {{"west", "east"}, {"east", "west"}, {"south", "north"}, {"north", "south"}}};
  for (const SwashesCase& known :
       {SwashesCase{"bump_subcritical", 25, 4.42, 0, 2}, SwashesCase{"bump_transcritical", 25, 1.53, 0, {}},
        SwashesCase{"bump_shock", 25, 0.18, 0, 0.33},
        SwashesCase{"macdonald_long_subcritical", 1000, 2, 0.033, 0.748324}}) {
    const Profile profile = read_profile(known.name);
    const double cell = known.length / kCells;
    for (int way = 0; way < 4; ++way) {
      INFO(std::string(known.name), " from the ", std::string(ends[way][0]));
      const Workspace folder;
      const Grid grid = way < 2 ? Grid{{}, {known.length, kAcross * cell}, kCells, kAcross}
                                : Grid{{}, {kAcross * cell, known.length}, kAcross, kCells};
      const auto turned = [&](double along) { return way % 2 == 0 ? along : known.length - along; };
      json scene = channel(grid, 1, known.unit_discharge * kAcross * cell, known.manning);
      scene["water"] = {{"level", -1}};
      scene["terrain"] =
          terrain_of(folder, grid, [&](Vec2 at) { return -profile.at(profile.bed, turned(way < 2 ? at.x : at.y)); });
      scene["flow"]["inlets"][0]["edge"] = ends[way][0];
      scene["flow"]["outlets"][0]["edge"] = ends[way][1];
      if (known.level) scene["flow"]["outlets"][0]["level"] = *known.level;
      const Job job = solved_job(scene);
      const Stream& stream = *job.shore.stream;

      double depth_error = 0;
      double speed_error = 0;
      double steepest = 0;
      double jump = 0;
      for (int i = 0; i < kCells; ++i) {
        const auto cell_at = [&](double along) {
          return grid.cell_at(way < 2 ? Vec2{turned(along), 1.5 * cell} : Vec2{1.5 * cell, turned(along)});
        };
        const double x = (i + 0.5) * cell;
        const Cell at = cell_at(x);
        const double depth = profile.at(profile.depth, x);
        const double speed = (way % 2 == 0 ? 1 : -1) * (way < 2 ? stream.east : stream.north).at(at.x, at.y);
        depth_error += std::abs(stream.depth.at(at.x, at.y) / depth - 1) / kCells;
        speed_error += std::abs(speed * depth / known.unit_discharge - 1) / kCells;
        const Cell before = cell_at(std::max(x - cell, cell / 2));
        if (const double rise = stream.depth.at(at.x, at.y) - stream.depth.at(before.x, before.y); rise > steepest) {
          steepest = rise;
          jump = i * cell;
        }
      }
      MESSAGE("mean errors: depth ", depth_error, ", speed ", speed_error);
      CHECK(depth_error < 0.01);
      CHECK(speed_error < 0.01);
      if (known.name == std::string_view("bump_shock")) CHECK(std::abs(jump - 11.666) <= 2 * cell);
    }
  }
}

TEST_SUITE_BEGIN("river");

TEST_CASE("a lake at rest over a rough bed stays at rest") {
  const Workspace folder;
  const Grid grid{{}, {30, 20}, 90, 60};
  Random random(3);
  json scene = channel(grid, 1, 0, 0.03);
  scene["water"] = json::object();
  scene["terrain"] = terrain_of(folder, grid, [&](Vec2 at) {
    return 0.7 + 0.8 * std::sin(at.x / 3) * std::cos(at.y / 2) + 0.4 * random.uniform();
  });
  scene["flow"].erase("inlets");
  scene["flow"]["outlets"][0]["level"] = 0;
  const Job job = solved_job(scene);
  const Stream& stream = *job.shore.stream;
  CHECK(job.shore.water_share > 0.9);
  CHECK(job.shore.water_share < 0.9999);
  CHECK(largest_magnitude(stream.east) < 1e-4);
  CHECK(largest_magnitude(stream.north) < 1e-4);
  CHECK(largest_magnitude(stream.surface) < 1e-5);
}

TEST_CASE("on an even slope it runs at Manning's depth") {
  const Workspace folder;
  const Grid grid{{}, {400, 20}, 200, 10};
  json scene = channel(grid, 1, 30, 0.03);
  scene["water"] = json::object();
  scene["terrain"] = terrain_of(folder, grid, [](Vec2 at) { return -5 + 0.002 * at.x; });
  const Job job = solved_job(scene);
  for (const int x : {10, 100, 190})
    CHECK(job.shore.stream->depth.at(x, 5) == within(std::pow(0.03 * 1.5 / std::sqrt(0.002), 0.6), 0.02));
}

TEST_CASE("discharge holds through every section of a bend with an island") {
  const Grid grid{{}, {60, 60}, 240, 240};
  json scene = channel(grid, 1.2, 14, 0.03);
  scene["flow"]["outlets"][0]["edge"] = "south";
  scene["boundaries"] = {{{"type", "circle"}, {"center", {0, 0}}, {"radius", 50}, {"invert", true}},
                         {{"type", "circle"}, {"center", {0, 0}}, {"radius", 32}},
                         {{"type", "circle"}, {"center", {29, 29}}, {"radius", 3.5}}};
  const Job job = solved_job(scene);
  for (int degrees = 1; degrees < 90; ++degrees) {
    const Vec2 out = towards(degrees * kPi / 180);
    const double abreast = dot(out, {29, 29});
    const double half_island = std::sqrt(std::max(square(3.5) - square(cross(out, {29, 29})), 0.0));
    CHECK_MESSAGE(discharge_through(job, 32 * out, (abreast - half_island) * out) +
                          discharge_through(job, (abreast + half_island) * out, 50 * out) ==
                      within(14, 0.02),
                  degrees);
  }
  const auto speed_at = [&](double degrees, double radius) {
    return length(job.shore.stream->velocity_at(grid.to_cells(radius * towards(degrees * kPi / 180))));
  };
  CHECK(speed_at(45, 35) > 1.3 * speed_at(80, 35));
  CHECK(job.convergence->discharge_error < 0.01);
}

TEST_CASE("a groyne has an eddy behind it") {
  const Grid grid{{}, {120, 16}, 360, 48};
  json scene = channel(grid, 1.5, 14, 0.025);
  scene["boundaries"] = {{{"type", "box"}, {"center", {20, 2}}, {"size", {0.8, 6}}}};
  const Job job = solved_job(scene);
  const auto velocity = [&](Vec2 at) { return job.shore.stream->velocity_at(grid.to_cells(at)); };
  CHECK(velocity({30, 0.6}).x < -0.05);
  CHECK(velocity({30, 10}).x > 0.6);
  CHECK(velocity({21.5, 2.5}).y > 0);
  // In flumes the stream is back at the bank after about twelve times the groyne's length.
  CHECK(velocity({20 + 8 * 5, 0.6}).x < 0);
  CHECK(velocity({20 + 18 * 5, 0.6}).x > 0);
}

TEST_CASE("a river that splits and joins keeps its water, and carries it over a fall") {
  const Job job = solved_job(json::parse(R"({
    "domain": {"size": [120, 60], "resolution": 360},
    "flow": {"river": {"width": 7, "depth": 0.8, "discharge": 3,
      "points": [{"position": [-3, 30], "level": 3.3}, [45, 30], {"position": [90, 30], "level": 3}, {"position": [91, 30], "level": 0.1},
                 {"position": [123, 30], "level": 0}],
      "branches": [{"width": 5, "depth": 0.7, "points": [{"position": [20, 30], "level": 3.23}, [32, 44], [50, 44], {"position": [62, 30], "level": 3.09}]},
                   {"width": 4, "depth": 0.5, "discharge": 1, "points": [[66, -3], [76, 30]]}]}}})"));
  const auto across = [&](double x, double from, double to) { return discharge_through(job, {x, from}, {x, to}); };
  CHECK(across(10, 20, 40) == within(3, 0.02));
  CHECK(across(41, 37, 55) > 0.3);
  CHECK(across(41, 20, 55) == within(3, 0.02));
  CHECK(across(84, 20, 40) == within(4, 0.02));
  CHECK(across(110, 20, 40) == within(4, 0.02));
  const auto surface_at = [&](double x) {
    return blend_at(job.shore.stream->surface, job.scene.texels.to_cells({x, 30}));
  };
  CHECK(surface_at(80) - surface_at(100) > 2.4);

  Plane foam(job.scene.texels.width, job.scene.texels.height);
  shore_map_kind("flow_foam").fill(job.scene, job.shore, foam.values.data());
  const auto foam_at = [&](double x) { return blend_at(foam, job.scene.texels.to_cells({x, 30})); };
  CHECK(foam_at(92) > 0.5);
  CHECK(foam_at(10) < 0.02);
  CHECK(foam_at(115) < foam_at(95));
}

TEST_CASE("texels far finer than the river is deep get the same river from fewer cells") {
  json scene = json::parse(R"({"domain": {"size": [3, 27], "resolution": [256, 2304]},
    "boundaries": [{"type": "circle", "center": [1.3, 13.6], "radius": 0.13}],
    "flow": {"eddy_viscosity": 3, "river": {"width": 1.6, "depth": 0.3, "discharge": 0.12,
      "points": [{"position": [-0.5, 13.4], "level": 0.004}, [1.5, 13.5], {"position": [3.5, 13.4], "level": 0}]}}})");
  const Job job = solved_job(scene);
  CHECK(job.convergence->cell_size > 1.4 * job.scene.texels.dx());
  for (const double x : {0.3, 0.9, 1.7, 2.2, 2.8})
    CHECK_MESSAGE(discharge_through(job, {x, 12}, {x, 15}) == within(0.12, 0.02), x);

  Job by_texel = prepare_job(scene_of(scene));
  by_texel.riverbed->coarse.reset();
  solve_flow(by_texel, *make_cpu_device());
  const auto discharges = [](const Stream& stream) {
    return tabulate<float>(stream.east.width, stream.east.height,
                           [&](int x, int y) { return stream.depth.at(x, y) * stream.east.at(x, y); });
  };
  CHECK(relative_error(job.shore.stream->depth, by_texel.shore.stream->depth) < 0.02);
  CHECK(relative_error(discharges(*job.shore.stream), discharges(*by_texel.shore.stream)) < 0.05);

  scene["boundaries"] = {{{"type", "wall"}, {"points", {{1.3, 12}, {1.3, 13.2}}}}};
  CHECK_FALSE(prepare_job(scene_of(scene)).riverbed->coarse);
}

TEST_CASE("below the rock that makes it, foam halves in the way that the water goes in its half-life") {
  const Grid grid{{}, {60, 8}, 480, 64};
  json scene = channel(grid, 1, 8, 0);
  scene["foam"] = {{"half_life", 10}, {"crests", 0}, {"shores", 0}};
  Job job = solved_job(scene);
  Stream stream = *job.shore.stream;
  // One kink in an even current of 1 m/s, beside a rock.
  stream.east = tabulate<float>(grid.width, grid.height, [](int x, int) { return x < 40 ? 2 : 1; });
  stream.north = Plane(grid.width, grid.height);
  stream.touches_wall = tabulate<std::uint8_t>(grid.width, grid.height, [](int x, int) { return x == 40; });
  job.shore.stream = std::make_shared<Stream>(stream);
  Plane foam(grid.width, grid.height);
  shore_map_kind("flow_foam").fill(job.scene, job.shore, foam.values.data());
  // The last 2% is cut off.
  const auto foam_at = [&](double x) { return 0.02 + 0.98 * blend_at(foam, grid.to_cells({x, 4})); };
  CHECK(foam_at(3) == within(0.02, 1e-6));
  CHECK(foam_at(10) > 0.2);
  for (int i = 0; i < 200; ++i)
    CHECK_MESSAGE(foam_at(7 + i / 8.0) == within(foam_at(7) * std::exp2(-i / 80.0), 0.05), i);
}

TEST_CASE("a spline takes its levels from the terrain, and cuts through a rise") {
  json scene = json::parse(R"({"domain": {"size": [100, 20], "resolution": 200},
    "terrain": {"rows": [[9, 8.6, 9.5, 8, 7.8], [9, 8.6, 9.5, 8, 7.8]]},
    "flow": {"river": {"width": 6, "depth": 0.5, "points": [[2, 8], [50, 12], [98, 8]]}}})");
  const Job job = solved_job(scene);
  const auto surface_at = [&](Vec2 at) { return blend_at(job.shore.stream->surface, job.scene.texels.to_cells(at)); };
  CHECK(std::abs(surface_at({96, 8}) - 7.8) < 0.15);
  CHECK(std::abs(surface_at({50, 12}) - 8.6) < 0.2);
  scene["flow"]["river"]["points"] = {{98, 8}, {2, 8}};
  CHECK(has(refusal([&] { solved_job(scene); }), "uphill"));
}

TEST_CASE("a ring of ripples drifts with a uniform current") {
  const Grid grid{{}, {6, 3}, 384, 192};
  json scene = channel(grid, 0.5, 0.5 * 3 * 0.4, 0);
  scene["sources"] = {impulse({2, 1.5}, 0.06, 0.003)};
  scene["time"] = {{"fps", 2}, {"frames", 4}};
  Simulation carried(scene);
  scene.erase("flow");
  scene["domain"]["edges"] = {{"west", "open"}, {"east", "open"}};
  const Vec2 current = carried.job().shore.stream->velocity_at(grid.to_cells({2.3, 1.5}));
  CHECK(current.x == within(0.4, 0.01));
  scene["sources"][0]["position"] = {2 + current.x * 1.5, 1.5 + current.y * 1.5};
  const Plane heights = carried.height(3);
  CHECK(relative_error(heights, Simulation(scene).height(3)) < 0.1);
  double energy = 0;
  double moment = 0;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      energy += square(heights.at(x, y));
      moment += square(heights.at(x, y)) * (x + 0.5) * grid.dx();
    }
  }
  CHECK((moment / energy - 2) / 1.5 == within(0.4, 0.01));
}

TEST_CASE("a rock in a stream raises waves that stand, at the length that keeps still in it") {
  const Grid grid{{}, {8, 4}, 320, 160};
  json scene = channel(grid, 1, 3.2, 0);
  scene["boundaries"] = {{{"type", "circle"}, {"center", {2, 2}}, {"radius", 0.1}}};
  scene["time"] = {{"fps", 3}, {"frames", 2}};
  scene["output"] = {{"maps", {"height"}}};
  scene["water"]["damping"] = 0.3;
  Simulation water(scene);
  const Plane first = water.height(0);
  CHECK(rms(first) > 1e-5);
  CHECK(relative_error(water.height(1), first) < 0.05);
  // A wave keeps still where the current across its crests is its own speed.
  double strongest = 0;
  Vec2 wavenumber;
  for (int along = 5; along < 60; ++along) {
    for (int across = -80; across <= 80; across += 2) {
      const Vec2 k{1.0 * along, 1.0 * across};
      std::complex<double> sum;
      for (int y = 10; y < 70; ++y) {
        for (int x = 140; x < 280; ++x)
          sum += std::polar<double>(1, dot(k, grid.to_world({1.0 * x, 1.0 * y}))) * static_cast<double>(first.at(x, y));
      }
      if (std::abs(sum) > strongest) wavenumber = k;
      strongest = std::max(strongest, std::abs(sum));
    }
  }
  CHECK(0.8 * wavenumber.x == within(angular_frequency(water.job().scene.water, length(wavenumber)), 0.08));
}

TEST_SUITE_END();

}  // namespace ripplebake::test
