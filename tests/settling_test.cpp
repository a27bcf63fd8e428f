// Rivers on the ground that users bring: hollows, cliffs, sheets, seas and wakes.
#include "flow/cell_system.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

json river_over(const Workspace& folder, const Grid& grid, double discharge,
                const std::function<double(Vec2)>& ground) {
  return {{"domain", {{"size", {grid.size.x, grid.size.y}}, {"resolution", {grid.width, grid.height}}}},
          {"terrain", terrain_of(folder, grid, [&](Vec2 at) { return -ground(at); })},
          {"flow", {{"inlets", {{{"edge", "west"}, {"discharge", discharge}}}}, {"outlets", {{{"edge", "east"}}}}}}};
}

// m^3/s, from the maps.
double discharge_at(const Job& job, double east) {
  const Grid& grid = job.scene.texels;
  const int x = grid.cell_at({east, 0}).x;
  double total = 0;
  for (int y = 0; y < grid.height; ++y) total += job.shore.stream->depth.at(x, y) * job.shore.stream->east.at(x, y);
  return total * grid.dy();
}

double value_at(const Job& job, const Plane Stream::*map, Vec2 at) {
  return blend_at(job.shore.stream.get()->*map, job.scene.texels.to_cells(at));
}

}  // namespace

TEST_SUITE_BEGIN("settling");

TEST_CASE("a system on ragged cells is solved exactly, however unequal its weights") {
  constexpr int kSide = 60;
  Random random(1);
  Raster<std::int32_t> places(kSide, kSide, -1);
  std::vector<CellEquation> equations;
  std::vector<double> known;
  for (int i = 0; i < kSide * kSide; ++i) {
    if (random.uniform() < 0.2) continue;
    places.values[i] = static_cast<std::int32_t>(equations.size());
    equations.push_back({{i % kSide, i / kSide}, 1e-2});
    known.push_back(random.uniform(-1, 1));
  }
  for (CellEquation& equation : equations) {
    for (int side = 0; side < 4; ++side) {
      const Cell next{equation.cell.x + std::array{1, -1, 0, 0}[side], equation.cell.y + std::array{0, 0, 1, -1}[side]};
      if (std::min(next.x, next.y) < 0 || std::max(next.x, next.y) == kSide || places.at(next.x, next.y) < 0) continue;
      equation.links[side] = {places.at(next.x, next.y), std::pow(10, random.uniform(-3, 4))};
      equations[equation.links[side].neighbour].diagonal += equation.links[side].weight;
    }
  }
  for (std::size_t i = 0; i < equations.size(); ++i) {
    double source = equations[i].diagonal * known[i];
    for (const CellEquation::Link& link : equations[i].links)
      source -= link.neighbour < 0 ? 0 : link.weight * known[link.neighbour];
    equations[i].sources = {source, -2 * source};
  }
  const std::vector<ValuePair> solved = solve_cell_system(equations);
  double worst = 0;
  for (std::size_t i = 0; i < known.size(); ++i)
    worst = std::max({worst, std::abs(solved[i][0] - known[i]), std::abs(solved[i][1] + 2 * known[i])});
  CHECK(worst < 1e-7);
}

// Filled by its brook, this lake would take two months.
TEST_CASE("a deep lake stands over its sill by the head of a weir, and its water barely moves") {
  const Workspace folder;
  const Grid grid{{}, {400, 300}, 100, 75};
  json scene = river_over(folder, grid, 0.5, [](Vec2 at) {
    const double notch = std::abs(at.y - 150) < 6 ? 0 : 9;
    if (at.x < 40) return 102 - at.x / 20 + notch;
    return at.x < 340 ? 100 - 90 * eased(std::min(at.x - 40, 340 - at.x) / 60)
                      : 100 + notch - std::max(at.x - 350, 0.0) / 10;
  });
  scene["flow"]["manning"] = 0.01;
  const Job job = solved_job(scene);
  const double head = 1.5 * std::cbrt(square(0.5 / 12) / 9.81);
  CHECK(value_at(job, &Stream::surface, {200, 100}) - 100 == within(head, 0.15));
  CHECK(value_at(job, &Stream::depth, {200, 100}) == within(90 + head, 0.001));
  CHECK(std::abs(value_at(job, &Stream::east, {200, 100})) < 1e-3);
  for (const double east : {20.0, 200.0, 380.0}) CHECK(discharge_at(job, east) == within(0.5, 0.02));
  CHECK(job.convergence->steps < 10'000);
}

TEST_CASE("a sheet thinner than a millimetre, and a stream narrower than a texel, run at Manning's depth") {
  const Workspace folder;
  const Job sheet = solved_job(river_over(folder, {{}, {2, 1}, 64, 32}, 1e-5, [](Vec2 at) { return 1 - 0.2 * at.x; }));
  CHECK(value_at(sheet, &Stream::depth, {1, 0.5}) == within(std::pow(0.035 * 1e-5 / std::sqrt(0.2), 0.6), 0.02));
  CHECK(discharge_at(sheet, 1.5) == within(1e-5, 0.01));
  const Job creek = solved_job(river_over(folder, {{}, {6400, 3300}, 64, 33}, 2,
                                          [](Vec2 at) { return 700 - 0.1 * at.x + 0.3 * std::abs(at.y - 1650); }));
  CHECK(value_at(creek, &Stream::depth, {3250, 1650}) == within(std::pow(0.035 * 0.02 / std::sqrt(0.1), 0.6), 0.02));
  CHECK(discharge_at(creek, 5000) == within(2, 0.01));
}

TEST_CASE("a river keeps its water down cliffs, and tells of its progress") {
  const Workspace folder;
  Job job = prepare_job(scene_of(river_over(folder, {{}, {120, 40}, 120, 40}, 6, [](Vec2 at) {
    return 90 - 25 * std::floor((at.x + 0.3 * at.y) / 35) - 0.01 * at.x + square(at.y - 20) / 60;
  })));
  std::vector<double> shares;
  solve_flow(job, *make_cpu_device(), [&](double share) { shares.push_back(share); });
  for (const double east : {12.0, 45.0, 80.0, 112.0}) CHECK(discharge_at(job, east) == within(6, 0.02));
  CHECK((shares.size() > 2 && std::is_sorted(shares.begin(), shares.end()) && shares.back() <= 1));
}

TEST_CASE("a spline runs into the sea or the lake that is already there, and leaves it water") {
  json scene = json::parse(R"({"domain": {"size": [200, 100], "resolution": 200},
    "flow": {"river": {"width": 8, "depth": 1, "points": [[-2, 50], [50, 55], [100, 45], [140, 50]]}}})");
  for (const char* rows : {"[[8, 5, 2, -2, -5], [7, 4, 1, -2, -5], [8, 5, 2, -2, -5]]",
                           "[[8, 5, 3, 3, 3], [7, 4, 1, -4, 2], [8, 5, 3, 3, 3]]"}) {
    scene["terrain"]["rows"] = json::parse(rows);
    const Job job = solved_job(scene);
    const Plane ground = job.shore.terrain->elevations(job.scene.texels);
    int sea = 0;
    for (int y = 0; y < 100; ++y) {
      for (int x = 125; x < 200; ++x) {
        if (ground.at(x, y) > -0.2) continue;
        ++sea;
        REQUIRE(job.shore.wet_centres.at(x, y) == 1);
        REQUIRE(std::abs(job.shore.stream->surface.at(x, y)) < 0.15);
      }
    }
    CHECK(sea > 1000);
    CHECK(std::abs(value_at(job, &Stream::surface, {165, 50})) < 0.02);
    CHECK(discharge_at(job, 60) == within(job.convergence->discharge, 0.02));
    CHECK(value_at(job, &Stream::east, {128, 48}) > 0.1);
  }
}

TEST_CASE("a river runs on through a lake that lies in its way") {
  const Job job = solved_job(json::parse(R"({"domain": {"size": [200, 100], "resolution": 100},
    "terrain": {"rows": [[5, 4, 4, 4, 4], [2, 1, -3, 1, 1], [5, 4, 4, 4, 4]]},
    "flow": {"river": {"width": 12, "depth": 1, "discharge": 2, "points": [[-2, 50], [202, 50]]}}})"));
  CHECK(value_at(job, &Stream::depth, {100, 70}) > 0.2);
  for (const double east : {20.0, 100.0, 180.0}) CHECK(discharge_at(job, east) == within(2, 0.02));
}

// Lloyd and Stansby (1997), case SB4_02: a cone just under the surface of a flume. Held steady, its wake would be
// nearly still where they measured.
TEST_CASE("the mean wake of a submerged island is as Lloyd and Stansby measured") {
  const Workspace folder;
  json scene = river_over(folder, {{2, 0}, {6.6, 1.52}, 220, 51}, 0.00944, [](Vec2 at) {
    return -0.054 + 0.049 * std::clamp((0.375 - length(at - Vec2{5, 0.76})) / 0.35, 0.0, 1.0);
  });
  scene["flow"]["manning"] = 0.012;
  scene["flow"]["outlets"][0]["level"] = 0;
  const Job job = solved_job(scene);
  CHECK(job.convergence->is_averaged);
  CHECK(value_at(job, &Stream::east, {3 + 1.02, 0.76}) == within(0.092, 0.3));
  CHECK(value_at(job, &Stream::east, {3 + 1.02, 0.76 + 0.27}) == within(0.137, 0.3));
}

TEST_SUITE_END();

}  // namespace ripplebake::test
