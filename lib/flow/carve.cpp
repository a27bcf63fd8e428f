#include "flow/carve.h"

#include <array>

#include "core/error.h"
#include "flow/course.h"
#include "flow/standing_water.h"

namespace ripplebake {
namespace {

// A cell within a river's banks.
struct Touched {
  Cell cell;
  float aside;  // m from the centre line
  float along;  // m down it
};

std::vector<Touched> cells_along(const Course& course, const Grid& grid, Raster<std::int32_t>& places) {
  std::vector<Touched> touched;
  const std::vector<RiverPoint>& samples = course.samples();
  for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
    const Vec2 from = samples[i].position;
    const Vec2 run = samples[i + 1].position - from;
    const double reach = Course::kReach * std::max(samples[i].width, samples[i + 1].width) + length(run) / 2;
    const Vec2 low = grid.to_cells(from + 0.5 * run + Vec2{-reach, reach});
    const Vec2 high = grid.to_cells(from + 0.5 * run + Vec2{reach, -reach});
    const auto within = [](double at, int size) { return static_cast<int>(std::clamp<double>(at, 0, size)); };
    for (int y = within(low.y, grid.height); y < within(high.y + 1, grid.height); ++y) {
      for (int x = within(low.x, grid.width); x < within(high.x + 1, grid.width); ++x) {
        const Vec2 offset = grid.to_world({x + 0.5, y + 0.5}) - from;
        const double unbounded = dot(offset, run) / dot(run, run);
        const double t = std::clamp(unbounded, 0.0, 1.0);
        const Vec2 gap = offset - t * run;
        // Past either end, the distance along goes on, so that the end can be cut square.
        const bool is_past_an_end = (i == 0 && unbounded < 0) || (i + 2 == samples.size() && unbounded > 1);
        const Touched here{{x, y},
                           static_cast<float>(std::sqrt(dot(gap, gap))),
                           static_cast<float>(std::lerp(course.distances()[i], course.distances()[i + 1],
                                                        is_past_an_end ? unbounded : t))};
        std::int32_t& place = places.at(x, y);
        if (place < 0) {
          place = static_cast<std::int32_t>(touched.size());
          touched.push_back(here);
        } else if (here.aside < touched[place].aside) {
          touched[place] = here;
        }
      }
    }
  }
  for (const Touched& each : touched) places.at(each.cell.x, each.cell.y) = -1;
  return touched;
}

// Metres from each end to where it is first within the domain.
std::array<double, 2> lengths_outside(const Course& course, const Grid& domain) {
  std::array<double, 2> lengths{course.length(), course.length()};
  for (std::size_t i = 0; i < course.samples().size(); ++i) {
    if (domain.contains(course.samples()[i].position))
      lengths = {std::min(lengths[0], course.distances()[i]),
                 std::min(lengths[1], course.length() - course.distances()[i])};
  }
  return lengths;
}

bool lies_within(Vec2 point, const Course& course) {
  return std::any_of(course.samples().begin(), course.samples().end(),
                     [&](const RiverPoint& sample) { return length(sample.position - point) < sample.width / 2; });
}

}  // namespace

void carve_rivers(const Scene& scene, Riverbed& riverbed) {
  const Grid& grid = riverbed.grid;
  const std::vector<River>& rivers = scene.flow->rivers;
  const std::vector<Course> courses(rivers.begin(), rivers.end());
  const double cell = std::max(grid.dx(), grid.dy());
  Raster<std::int32_t> places(grid.width, grid.height, -1);
  Raster<std::uint8_t> is_carved(grid.width, grid.height);
  std::vector<Cell> in_sea;
  riverbed.narrowest = INFINITY;
  riverbed.width = courses[0].at(courses[0].length() / 2).width;

  for (std::size_t i = 0; i < courses.size(); ++i) {
    const Course& course = courses[i];
    for (const RiverPoint& point : rivers[i].points) riverbed.narrowest = std::min(riverbed.narrowest, point.width);
    // The main river always has its own inlet, even if a branch begins beside it.
    const auto is_free = [&](Vec2 end) {
      return i == 0 || std::none_of(courses.begin(), courses.end(),
                                    [&](const Course& other) { return &other != &course && lies_within(end, other); });
    };
    const std::array<bool, 2> is_port{
        is_free(rivers[i].points.front().position),
        is_free(rivers[i].points.back().position) && !ends_in_standing_water(course, scene, riverbed)};
    const std::array<double, 2> outside = lengths_outside(course, scene.texels);
    std::array<std::vector<Touched>, 2> ports;
    for (const Touched& each : cells_along(course, grid, places)) {
      const auto [x, y] = each.cell;
      const int end = each.along < course.length() / 2 ? 0 : 1;
      const double from_end = end == 0 ? each.along : course.length() - each.along;
      const RiverPoint point = course.at(std::clamp<double>(each.along, 0, course.length()));
      if (each.aside > Course::kReach * point.width || (is_port[end] && from_end < -kRiverMargin * cell)) continue;
      // Standing water keeps its own bed where that is deeper, unless the river is passing high above it.
      const bool is_in_sea =
          riverbed.is_standing(each.cell) && (point.is_level_with(scene.water.level) || (end == 1 && from_end < 0));
      const auto bed = static_cast<float>(Course::bed_at(point, each.aside) - riverbed.datum);
      riverbed.bed.at(x, y) = is_carved.at(x, y) != 0 || is_in_sea ? std::min(riverbed.bed.at(x, y), bed) : bed;
      if (!is_in_sea) is_carved.at(x, y) = 1;
      const bool is_outermost = x == 0 || y == 0 || x == grid.width - 1 || y == grid.height - 1;
      const bool leaves = is_outermost && outside[end] > 0 && from_end < outside[end] + 2 * point.width;
      if (is_port[end] && riverbed.is_open.at(x, y) != 0 && (from_end < -0.5 * cell || leaves)) {
        ports[end].push_back(each);
        is_carved.at(x, y) = 1;
      }
      if (is_in_sea && each.aside < point.width / 2) in_sea.push_back(each.cell);
    }

    for (int end = 0; end < 2; ++end) {
      if (!is_port[end] || !ports[end].empty()) continue;
      const Vec2 at = (end == 0 ? rivers[i].points.front() : rivers[i].points.back()).position;
      const double width = (end == 0 ? rivers[i].points.front() : rivers[i].points.back()).width;
      throw InputError("{}: its {} at ({:g}, {:g}) has no water, as {}", scene.origins.place(rivers[i].pointer),
                       end == 0 ? "start" : "end", at.x, at.y,
                       outside[end] >= course.length() ? "the river never enters the domain"
                       : width < 3 * cell
                           ? fmt::format("it is {:g} m wide, on texels of {:.3g} m; raise the resolution", width, cell)
                           : "it is on land");
    }
    if (is_port[0]) {
      Inlet& inlet = riverbed.inlets.emplace_back(
          Inlet{rivers[i].discharge.value_or(course.natural_discharge(scene.flow->manning, scene.water.gravity)),
                {},
                rivers[i].pointer});
      for (const Touched& each : ports[0]) inlet.cells.push_back(each.cell);
    } else if (rivers[i].discharge) {
      throw InputError("{}: this branch begins within another river, so it takes what that gives it",
                       scene.origins.place(rivers[i].pointer + "/discharge"));
    }
    for (const Touched& each : ports[1])
      riverbed.outlets.push_back(
          {each.cell,
           static_cast<float>(course.at(std::min<double>(each.along, course.length())).level - riverbed.datum), cell});
  }
  for (const Course& course : courses) join_standing_water(course, scene, riverbed, is_carved);
  // A channel that has been cut deeper than the sea is still full, where it is too far out to be solved.
  for (const auto [x, y] : in_sea)
    riverbed.standing.at(x, y) = static_cast<float>(scene.water.level - riverbed.datum - riverbed.bed.at(x, y));
  for (std::size_t i = 0; i < is_carved.values.size(); ++i) riverbed.is_open.values[i] &= is_carved.values[i];
}

}  // namespace ripplebake
