// The shore maps against geometry and brute force.
#include <hwy/targets.h>

#include "core/random.h"
#include "support/images.h"
#include "support/shore_maps.h"

namespace ripplebake::test {
namespace {

json circle(Vec2 centre, double radius) {
  return {{"type", "circle"}, {"center", {centre.x, centre.y}}, {"radius", radius}};
}
json box(Vec2 centre, Vec2 size) {
  return {{"type", "box"}, {"center", {centre.x, centre.y}}, {"size", {size.x, size.y}}};
}
json land(const std::vector<json>& boundaries) { return {{"boundaries", boundaries}}; }

constexpr Vec2 kIsland{1.37, 1.81};
double to_island(Vec2 at) { return length(at - kIsland) - 0.62; }

// Positive outside, by the distance to every edge and a count of crossings.
double brute_force(Vec2 at, const std::vector<Vec2>& polygon) {
  double nearest = INFINITY;
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i];
    const Vec2 b = polygon[(i + 1) % polygon.size()];
    nearest = std::min(nearest, distance_to_segment(at, a, b));
    if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)) inside = !inside;
  }
  return inside ? -nearest : nearest;
}

json points_of(const std::vector<Vec2>& points) {
  json list = json::array();
  for (const Vec2 point : points) list.push_back({point.x, point.y});
  return list;
}

TEST_SUITE_BEGIN("distance");

TEST_CASE("a circle's field is exact at any resolution, with texels of any shape, on every instruction set") {
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets & -targets);
    for (const json& resolution : {json{1, 1}, json{7, 5}, json{160, 120}, json{301, 53}, json{40, 290}}) {
      CAPTURE(resolution.dump());
      CHECK(worst_error_in_texels(shore_job(land({circle(kIsland, 0.62)}), resolution), to_island) < 0.05);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  CHECK(worst_error_in_texels(shore_job(land({circle(kIsland, 0.62)}), 3000), to_island) < 0.05);
}

TEST_CASE("seeded ragged polygons match brute force, whichever way they wind") {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::vector<Vec2> polygon(seed == 0 ? 20'000 : 3 + 9 * seed);
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const double angle =
          (seed % 2 == 0 ? 2 : -2) * kPi * static_cast<double>(i) / static_cast<double>(polygon.size());
      polygon[i] = Vec2{2, 1.5} + random.uniform(seed == 0 ? 1.38 : 0.2, 1.4) * Vec2{std::cos(angle), std::sin(angle)};
    }
    const bool invert = seed % 3 == 0;
    const Job job =
        shore_job(land({{{"type", "polygon"}, {"points", points_of(polygon)}, {"invert", invert}}}), {97, 61 + seed});
    CHECK(worst_error_in_texels(job, [&](Vec2 at) { return (invert ? -1 : 1) * brute_force(at, polygon); }) < 0.05);
  }
}

TEST_CASE("overlapping and abutting shapes are merged before they are measured") {
  const std::vector<Vec2> ell = {{1, 0.5}, {3, 0.5}, {3, 1.5}, {2, 1.5}, {2, 2.5}, {1, 2.5}};
  const auto to_ell = [&](Vec2 at) { return brute_force(at, ell); };
  CHECK(worst_error_in_texels(shore_job(land({box({2, 1}, {2, 1}), box({1.5, 1.5}, {1, 2})})), to_ell) < 0.05);
  CHECK(worst_error_in_texels(shore_job(land({box({2, 1}, {2, 1}), box({1.5, 2}, {1, 1}), circle({1.5, 1}, 0.3)})),
                              to_ell) < 0.05);

  // Along a slant, where one has corners that the other lacks.
  const json first = {{"type", "polygon"}, {"points", {{0.4, 0.4}, {3.6, 0.4}, {3.6, 2.8}}}};
  const json second = {{"type", "polygon"}, {"points", {{0.4, 0.4}, {1.36, 1.12}, {2.32, 1.84}, {0.4, 1.84}}}};
  for (const int resolution : {100, 128, 333, 512}) {
    CHECK(worst_error_in_texels(shore_job(land({first, second}), resolution), [](Vec2 at) {
            return brute_force(at, {{0.4, 0.4}, {3.6, 0.4}, {3.6, 2.8}, {2.32, 1.84}, {0.4, 1.84}});
          }) < 0.05);
  }

  // A mask's land and a shape's.
  const Workspace workspace;
  write_soft_mask(workspace / "foot.png", 640, 480, [](Vec2 at) { return distance_to_box(at, {2, 1}, {2, 1}) > 0; });
  CHECK(worst_error_in_texels(
            shore_job(land({{{"type", "mask"}, {"file", workspace / "foot.png"}}, box({1.5, 1.5}, {1, 2})})), to_ell) <
        0.25);
}

TEST_CASE("thousands of overlapping shapes merge to the outside of them all") {
  Random random(6);
  std::vector<json> circles;
  std::vector<Vec2> centres(1500);
  for (Vec2& centre : centres) {
    centre = {random.uniform(0.1, 3.9), random.uniform(0.1, 2.9)};
    circles.push_back(circle(centre, 0.05));
  }
  const Job job = shore_job(land(circles));
  Plane in_water = planes_of(job)[0];
  for (float& value : in_water.values) value = std::max(value, 0.0f);
  const Plane expected = sampled(job.scene.texels, [&](Vec2 at) {
    double nearest = INFINITY;
    for (const Vec2 centre : centres) nearest = std::min(nearest, square(at.x - centre.x) + square(at.y - centre.y));
    return std::max(std::sqrt(nearest) - 0.05, 0.0);
  });
  CHECK(worst_difference(in_water, expected) < 0.05 * 0.025);
}

TEST_CASE("a wall is its centre line grown by half its width") {
  std::vector<Vec2> line = {{0.5, 0.5}, {2, 0.6}, {1.9, 2.2}, {3.4, 0.4}};
  SUBCASE("with sharp bends") {}
  SUBCASE("finely drawn") {
    line.resize(500);
    for (int i = 0; i < 500; ++i) line[i] = {0.5 + 0.006 * i, 1.5 + 0.7 * std::sin(0.02 * i)};
  }
  const Job job = shore_job(land({{{"type", "wall"}, {"points", points_of(line)}, {"width", 0.3}}}));
  Plane in_water = planes_of(job)[0];
  for (float& value : in_water.values) value = std::max(value, 0.0f);
  const Plane expected = sampled(job.scene.texels, [&](Vec2 at) {
    double nearest = INFINITY;
    for (std::size_t i = 1; i < line.size(); ++i)
      nearest = std::min(nearest, distance_to_segment(at, line[i - 1], line[i]));
    return std::max(nearest - 0.15, 0.0);
  });
  CHECK(worst_difference(in_water, expected) < 0.05 * 0.025);
}

TEST_CASE("the domain's edge is a shore only when asked") {
  json scene = land({box({0.5, 1.5}, {1, 3})});
  CHECK(worst_error_in_texels(shore_job(scene), [](Vec2 at) { return at.x - 1; }) < 0.05);
  scene["shore"]["border"] = true;
  CHECK(worst_error_in_texels(shore_job(scene), [](Vec2 at) {
          return -distance_to_box(at, {2.5, 1.5}, {3, 3});
        }) < 0.05);
}

TEST_CASE("distance reaches across edges that wrap") {
  const Workspace workspace;
  const auto on_torus = [](Vec2 centre, bool wraps_north) {
    return [=](Vec2 at) {
      return std::hypot(std::remainder(at.x - centre.x, 4),
                        wraps_north ? std::remainder(at.y - centre.y, 3) : at.y - centre.y) -
             0.4;
    };
  };
  json scene = land({circle({0.5, 2.5}, 0.4)});
  scene["domain"]["edges"] = "wrap";
  CHECK(worst_error_in_texels(shore_job(scene), on_torus({0.5, 2.5}, true)) < 0.05);

  // An island that lies across the corner of a tile.
  write_soft_mask(workspace / "tile.png", 160, 120, [&](Vec2 at) { return on_torus({0.1, 2.83}, true)(at) > 0; });
  scene["boundaries"] = {{{"type", "mask"}, {"file", workspace / "tile.png"}}};
  CHECK(worst_error_in_texels(shore_job(scene), on_torus({0.1, 2.83}, true)) < 0.25);

  scene["domain"]["edges"] = {{"west", "wrap"}, {"east", "wrap"}, {"north", "open"}};
  scene["boundaries"] = {circle({0.5, 2.5}, 0.4)};
  CHECK(worst_error_in_texels(shore_job(scene), on_torus({0.5, 2.5}, false)) < 0.05);

  // Land that stops at the edge has a shore there, where the next tile's water meets it.
  scene["boundaries"] = {box({0.5, 1.5}, {1, 3})};
  CHECK(worst_error_in_texels(shore_job(scene), [](Vec2 at) { return std::abs(std::remainder(at.x - 0.5, 4)) - 0.5; }) <
        0.05);
}

TEST_CASE("a soft mask's shore lies between its pixels, and does not move with the resolution") {
  const Workspace workspace;
  write_soft_mask(workspace / "island.png", 160, 120, [](Vec2 at) { return to_island(at) > 0; });
  const json scene = land({{{"type", "mask"}, {"file", workspace / "island.png"}}});
  for (const json& resolution : {json{160, 120}, json{32, 24}, json{800, 600}, json{100, 200}}) {
    CHECK(worst_error(shore_job(scene, resolution), to_island) < 0.25 * 4 / 160);
  }
  // A straight shore that leaves the picture at a slant.
  write_soft_mask(workspace / "coast.png", 160, 120, [](Vec2 at) { return 3 * at.x + 4 * at.y < 10; });
  CHECK(worst_error_in_texels(shore_job(land({{{"type", "mask"}, {"file", workspace / "coast.png"}}})), [](Vec2 at) {
          return (3 * at.x + 4 * at.y < 10 ? 1 : -1) * distance_to_segment(at, {0, 2.5}, {10.0 / 3, 0});
        }) < 0.25);

  // Every fifth texel of the finer map shares its centre with one of the coarser.
  const Plane coarse = planes_of(shore_job(scene, {32, 24}))[0];
  const Plane fine = planes_of(shore_job(scene, {160, 120}))[0];
  Plane shared = coarse;
  for (int y = 0; y < 24; ++y) {
    for (int x = 0; x < 32; ++x) shared.at(x, y) = fine.at(5 * x + 2, 5 * y + 2);
  }
  CHECK(worst_difference(coarse, shared) < 0.01 * 4 / 32);
}

TEST_CASE("a noisy mask matches brute force over its own shoreline, and keeps each pixel's side") {
  const Workspace workspace;
  Random random(8);
  WaterMask pixels(67, 45);
  for (std::uint8_t& pixel : pixels.values) pixel = static_cast<std::uint8_t>(random.uniform() > 0.3);
  write_image(workspace / "noise.png", {67, 45, 1, OIIO::TypeDesc::UINT8}, [&](Vec2 at) {
    return std::vector<float>{1.0f * pixels.at(static_cast<int>(at.x / 4 * 67), static_cast<int>((3 - at.y) / 3 * 45))};
  });
  json scene = land({{{"type", "mask"}, {"file", workspace / "noise.png"}}});
  scene["shore"]["border"] = true;
  const Job job = shore_job(scene, {67, 45});
  CHECK((job.shore.wet_centres.values == pixels.values));
  const Grid& grid = job.scene.texels;
  const auto to_world = [&](Vec2 at) { return Vec2{at.x * grid.dx(), 3 - at.y * grid.dy()}; };
  CHECK(worst_error_in_texels(job, [&](Vec2 at) {
          double nearest = INFINITY;
          for (const Ring& ring : job.shore.line) {
            for (std::size_t i = 0; i < ring.size(); ++i) {
              nearest =
                  std::min(nearest, distance_to_segment(at, to_world(ring[i]), to_world(ring[(i + 1) % ring.size()])));
            }
          }
          return pixels.at(grid.cell_at(at).x, grid.cell_at(at).y) != 0 ? nearest : -nearest;
        }) < 0.01);
}

TEST_CASE("an island far smaller than a texel is still a shore") {
  CHECK(worst_error_in_texels(shore_job(land({circle(kIsland, 2e-5)}), 40),
                              [](Vec2 at) { return length(at - kIsland); }) < 0.05);
}

TEST_CASE("a band clamps the distance, and specks are removed") {
  json scene = land({circle(kIsland, 0.62), circle({3, 1}, 0.05)});
  scene["shore"] = {{"band", 0.2}, {"min_area", 0.01}};
  CHECK(worst_error_in_texels(shore_job(scene, 700), [](Vec2 at) { return std::clamp(to_island(at), -0.2, 0.2); }) <
        0.05);
}

TEST_CASE("shore_direction points at the nearest shore, from water and from land") {
  const Job job = shore_job(land({circle(kIsland, 0.62)}), {200, 90}, "shore_direction");
  const std::vector<Plane> rgb = planes_of(job);
  const auto towards = [](Vec2 at) { return (to_island(at) > 0 ? -1 : 1) / length(at - kIsland) * (at - kIsland); };
  CHECK(relative_error(rgb[0], sampled(job.scene.texels, [&](Vec2 at) { return towards(at).x; })) < 0.02);
  CHECK(relative_error(rgb[1], sampled(job.scene.texels, [&](Vec2 at) { return towards(at).y; })) < 0.02);
  CHECK(largest_magnitude(rgb[2]) == 0);

  // A shore through the centres of a column still gives them a direction.
  const Plane east = planes_of(shore_job(land({box({0, 1.5}, {2.025, 9})}), {160, 120}, "shore_direction"))[0];
  CHECK((east.at(39, 7) == 1 && east.at(40, 7) == -1 && east.at(41, 7) == -1));
}

TEST_CASE("mask is each texel's share of water, depth the water's, and shore_foam fades over its width") {
  json scene = land({circle(kIsland, 0.62), box({3, 1}, {0.51, 0.5})});
  const Plane coverage = planes_of(shore_job(scene, {40, 30}, "mask"))[0];
  CHECK(sum(coverage) * 0.01 == doctest::Approx(12 - kPi * square(0.62) - 0.51 * 0.5).epsilon(2e-4).scale(0));
  CHECK(coverage.at(27, 20) == doctest::Approx(0.45));
  CHECK(coverage.at(27, 17) == doctest::Approx(1 - 0.55 * 0.5));
  CHECK((coverage.at(39, 12) == 1 && coverage.at(13, 12) == 0));

  scene = land({box({0.5, 1.5}, {1, 3})});
  scene["water"]["depth"] = 2;
  CHECK(worst_error(shore_job(scene, 80, "depth"), [](Vec2 at) { return at.x < 1 ? 0 : 2; }) == 0);
  scene["shore"]["foam_width"] = 0.45;
  const Plane foam = planes_of(shore_job(scene, 80, "shore_foam"))[0];
  CHECK((foam.at(19, 3) == 1 && foam.at(20, 3) > 0.98 && foam.at(29, 3) == 0));
  CHECK(foam.at(24, 3) == doctest::Approx(0.5));
}

TEST_CASE("the waves and the distance field share one shoreline") {
  const Workspace workspace;
  write_soft_mask(workspace / "island.png", 100, 75, [](Vec2 at) { return to_island(at) > 0; });
  json scene = land({{{"type", "mask"}, {"file", workspace / "island.png"}}, box({3, 1}, {0.71, 0.53})});
  scene["output"]["maps"] = {"sdf", "height"};
  const Job job = shore_job(scene, 233);
  const Plane distances = planes_of(job)[0];
  int differing = 0;
  for (std::size_t i = 0; i < distances.values.size(); ++i)
    differing += static_cast<int>((distances.values[i] > 0) != (job.wet.values[i] != 0));
  CHECK(differing == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
