#include "flow/course.h"

namespace ripplebake {
namespace {

RiverPoint between(const RiverPoint& a, const RiverPoint& b, double t) {
  return {a.position + t * (b.position - a.position), std::lerp(a.width, b.width, t), std::lerp(a.depth, b.depth, t),
          std::lerp(a.level, b.level, t)};
}

}  // namespace

// Hermite's cubics, each tangent being a parabola's through three points, so that uneven spacing makes no loops.
Course::Course(const River& river) {
  const std::vector<RiverPoint>& points = river.points;
  const auto chord = [&](std::size_t i) { return points[i + 1].position - points[i].position; };
  const auto tangent = [&](std::size_t i) {
    const Vec2 before = chord(i > 0 ? i - 1 : i);
    const Vec2 after = chord(i + 1 < points.size() ? i : i - 1);
    const double a = ripplebake::length(before);
    const double b = ripplebake::length(after);
    return b / (a + b) / a * before + a / (a + b) / b * after;
  };
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const double span = ripplebake::length(chord(i));
    const int pieces =
        static_cast<int>(std::clamp(std::ceil(6 * span / std::min(points[i].width, points[i + 1].width)), 1.0, 2000.0));
    for (int piece = 0; piece < pieces; ++piece) {
      const double t = 1.0 * piece / pieces;
      RiverPoint& sample = samples_.emplace_back(between(points[i], points[i + 1], t));
      sample.position =
          points[i].position + eased(t) * chord(i) + span * t * (1 - t) * ((1 - t) * tangent(i) - t * tangent(i + 1));
    }
  }
  samples_.push_back(points.back());
  std::vector<Vec2> positions;
  for (const RiverPoint& sample : samples_) {
    distances_.push_back(
        positions.empty() ? 0 : distances_.back() + ripplebake::length(sample.position - positions.back()));
    positions.push_back(sample.position);
  }
  path_ = Path(std::move(positions), false);
}

RiverPoint Course::at(double distance) const {
  const auto next = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) - distances_.begin();
  return between(samples_[next - 1], samples_[next],
                 (distance - distances_[next - 1]) / (distances_[next] - distances_[next - 1]));
}

Vec2 Course::heading(double distance) const { return towards(path_.heading(distance, at(distance).width / 4)); }

double Course::bed_at(const RiverPoint& point, double aside) {
  return point.level + point.depth * (std::pow(2 * aside / point.width, 3) - 1);
}

// Manning's formula, summed across the section, at the median of each piece's answer.
double Course::natural_discharge(double manning, double gravity) const {
  constexpr double kMeanOfDepthToFiveThirds = 0.675;
  constexpr double kMeanOfDepth = 0.75;
  std::vector<double> discharges;
  for (int i = 0; i < 101; ++i) {
    const RiverPoint from = at(length() * i / 101);
    const double slope = (from.level - at(length() * (i + 1) / 101).level) * 101 / length();
    const double critical = kMeanOfDepth * from.width * from.depth * std::sqrt(gravity * kMeanOfDepth * from.depth);
    const double normal =
        kMeanOfDepthToFiveThirds * from.width * std::pow(from.depth, 5.0 / 3) * std::sqrt(slope) / manning;
    discharges.push_back(slope > 1e-6 && manning > 0 ? std::min(normal, 1.2 * critical) : 0.2 * critical);
  }
  std::nth_element(discharges.begin(), discharges.begin() + 50, discharges.end());
  return discharges[50];
}

}  // namespace ripplebake
