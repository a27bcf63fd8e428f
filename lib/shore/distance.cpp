#include "shore/distance.h"

#include <algorithm>
#include <array>

#include "compute/cpu/nearest_segment.h"

namespace ripplebake {
namespace {

// Segments are measured in the texels' shorter side, from the north-west corner, east and south.
class SegmentList {
 public:
  SegmentList(const Scene& scene, const Shore& shore)
      : scene_(scene),
        far_{1.0 * scene.texels.width, 1.0 * scene.texels.height},
        unit_(std::min(scene.texels.dx(), scene.texels.dy())),
        cell_{scene.texels.dx() / unit_, scene.texels.dy() / unit_} {
    std::size_t points = 0;
    for (const Ring& ring : shore.line) points += ring.size();
    segments_.reserve(points);
    for (const Ring& ring : shore.line) add_ring(ring);
    if (scene.wraps.east_west) add_seam(0, &Vec2::y);
    if (scene.wraps.north_south) add_seam(1, &Vec2::x);
    if (scene.wraps.east_west) repeat(&cpu::Segment::x, &cpu::Segment::run_x, far_.x * cell_.x);
    if (scene.wraps.north_south) repeat(&cpu::Segment::y, &cpu::Segment::run_y, far_.y * cell_.y);
  }

  const std::vector<cpu::Segment>& segments() const { return segments_; }

  cpu::NearestField field_over(const Shore& shore) const {
    return {.width = scene_.texels.width,
            .height = scene_.texels.height,
            .cell_x = static_cast<float>(cell_.x),
            .cell_y = static_cast<float>(cell_.y),
            .inside = shore.wet_centres.values.data(),
            .scale = static_cast<float>(unit_)};
  }

 private:
  Vec2 scaled(Vec2 texels) const { return {texels.x * cell_.x, texels.y * cell_.y}; }

  void add(Vec2 from, Vec2 to) {
    const Vec2 start = scaled(from);
    const Vec2 run = scaled(to - from);
    if (square(run.x) + square(run.y) < 1e-30) return;
    segments_.push_back({static_cast<float>(start.x), static_cast<float>(start.y), static_cast<float>(run.x),
                         static_cast<float>(run.y)});
  }

  // The water's own edge is no shore unless it is asked to be. On an edge that wraps, add_seam decides.
  bool runs_along_edge(Vec2 a, Vec2 b) {
    const bool upright = a.x == b.x && (a.x == 0 || a.x == far_.x);
    if (!upright && !(a.y == b.y && (a.y == 0 || a.y == far_.y))) return false;
    if (upright ? scene_.wraps.east_west : scene_.wraps.north_south) {
      seam_ends_[upright ? 0 : 1].insert(seam_ends_[upright ? 0 : 1].end(), {upright ? a.y : a.x, upright ? b.y : b.x});
    } else if (scene_.shore.border) {
      add(a, b);
    }
    return true;
  }

  void add_ring(const Ring& ring) {
    constexpr std::size_t kLongestRun = 256;  // points; it bounds the simplification's worst case
    Ring run{ring[0]};
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 next = ring[i + 1 < ring.size() ? i + 1 : 0];
      const bool is_edge = runs_along_edge(ring[i], next);
      if (!is_edge) run.push_back(next);
      if (is_edge || run.size() == kLongestRun || i + 1 == ring.size()) {
        add_run(run);
        run.assign(1, next);
      }
    }
  }

  void add_run(const Ring& points) {
    double travelled = 0;
    for (std::size_t i = 1; i < points.size(); ++i)
      travelled += std::abs(points[i].x - points[i - 1].x) + std::abs(points[i].y - points[i - 1].y);
    if (travelled < 0.6 * static_cast<double>(points.size())) return add_simplified(points);
    for (std::size_t i = 1; i < points.size(); ++i) add(points[i - 1], points[i]);
  }

  // Douglas and Peucker's, so that points far closer together than texels cost nothing.
  void add_simplified(std::span<const Vec2> points) {
    constexpr double kTolerance = 0.005;
    const Vec2 run = scaled(points.back() - points.front());
    const double per_square = 1 / std::max(square(run.x) + square(run.y), 1e-30);
    double farthest = square(kTolerance);
    std::size_t split = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      const Vec2 from = scaled(points[i] - points.front());
      const Vec2 off = from - std::clamp((from.x * run.x + from.y * run.y) * per_square, 0.0, 1.0) * run;
      if (square(off.x) + square(off.y) <= farthest) continue;
      farthest = square(off.x) + square(off.y);
      split = i;
    }
    // An island smaller than the tolerance closes on itself, and must still be there.
    if (split == 0 && square(run.x) + square(run.y) == 0) return add(points.front(), points[points.size() / 2]);
    if (split == 0) return add(points.front(), points.back());
    // A rough line would lose only one point at each turn, so the cut is kept near the middle.
    if (points.size() > 16) split = std::clamp(split, points.size() / 4, points.size() * 3 / 4);
    add_simplified(points.first(split + 1));
    add_simplified(points.subspan(split));
  }

  // Across a wrapped edge there is a shore wherever just one side is wet.
  void add_seam(int which, double Vec2::*along) {
    std::vector<double>& ends = seam_ends_[which];
    std::sort(ends.begin(), ends.end());
    for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
      Vec2 from;
      Vec2 to;
      from.*along = ends[i];
      to.*along = ends[i + 1];
      if (ends[i + 1] - ends[i] > 1e-6) add(from, to);  // else both sides end here, but for rounding
    }
  }

  // A copy a period away can be the nearer only within half a period of the picture.
  void repeat(float cpu::Segment::*start, float cpu::Segment::*run, double length) {
    const auto period = static_cast<float>(length);
    for (std::size_t i = 0, count = segments_.size(); i < count; ++i) {
      const cpu::Segment segment = segments_[i];
      for (const float side : {1.0f, -1.0f}) {
        if (std::min(side * (segment.*start - period / 2), side * (segment.*start + segment.*run - period / 2)) > 0)
          continue;
        segments_.emplace_back(segment).*start += side * period;
      }
    }
  }

  const Scene& scene_;
  Vec2 far_;
  double unit_;  // m
  Vec2 cell_;
  std::vector<cpu::Segment> segments_;
  std::array<std::vector<double>, 2> seam_ends_;  // of the wet stretches: on the west and east, then north and south
};

}  // namespace

bool has_shoreline(const Scene& scene, const Shore& shore) {
  // A point within the domain settles it, and spares a large line being listed twice.
  const auto is_within = [&](Vec2 at) {
    return at.x > 0 && at.y > 0 && at.x < scene.texels.width && at.y < scene.texels.height;
  };
  for (const Ring& ring : shore.line) {
    if (std::any_of(ring.begin(), ring.end(), is_within)) return true;
  }
  return !SegmentList(scene, shore).segments().empty();
}

void measure_distances(const Scene& scene, const Shore& shore, double band, float* distances) {
  const SegmentList list(scene, shore);
  cpu::NearestField field = list.field_over(shore);
  field.distances = distances;
  field.farthest = static_cast<float>(band);
  cpu::find_nearest(list.segments(), field);
}

void measure_directions(const Scene& scene, const Shore& shore, float* directions) {
  const SegmentList list(scene, shore);
  cpu::NearestField field = list.field_over(shore);
  field.directions = directions;
  cpu::find_nearest(list.segments(), field);
}

}  // namespace ripplebake
