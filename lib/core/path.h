#pragma once

#include <algorithm>
#include <vector>

#include "core/geometry.h"

namespace ripplebake {

// A line through points, walked by distance.
class Path {
 public:
  Path() = default;
  // No point may repeat the one before it. A path that `repeats` begins again from its end; any other goes
  // straight on past both ends.
  Path(std::vector<Vec2> points, bool repeats) : points_(std::move(points)), repeats_(repeats) {
    for (std::size_t i = 1; i < points_.size(); ++i)
      distances_.push_back(distances_.back() + ripplebake::length(points_[i] - points_[i - 1]));
  }

  const std::vector<Vec2>& points() const { return points_; }
  double length() const { return distances_.back(); }
  bool repeats() const { return repeats_; }

  Vec2 at(double distance) const {
    const double laps = repeats_ ? std::floor(distance / length()) : 0;
    distance -= laps * length();
    const auto next = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) - distances_.begin();
    const double share = (distance - distances_[next - 1]) / (distances_[next] - distances_[next - 1]);
    return points_[next - 1] + share * (points_[next] - points_[next - 1]) + laps * (points_.back() - points_.front());
  }

  // Radians from east, of the chord from `reach` behind to `reach` ahead, which rounds the corners.
  double heading(double distance, double reach) const {
    const Vec2 chord = at(distance + reach) - at(distance - reach);
    return std::atan2(chord.y, chord.x);
  }

 private:
  std::vector<Vec2> points_;
  std::vector<double> distances_{0};
  bool repeats_ = false;
};

}  // namespace ripplebake
