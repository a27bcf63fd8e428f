// A spline river's centre line.
#pragma once

#include "scene/flow.h"

namespace ripplebake {

class Course {
 public:
  explicit Course(const River& river);

  double length() const { return path_.length(); }
  // At a distance from its start. Widths, depths and levels change evenly between the points given.
  RiverPoint at(double distance) const;
  // The unit vector downstream.
  Vec2 heading(double distance) const;
  // Close enough together to be joined by straight lines.
  const std::vector<RiverPoint>& samples() const { return samples_; }
  const std::vector<double>& distances() const { return distances_; }

  // The bed's elevation `aside` metres from the centre line. Past the water's edge it rises on as a bank.
  static double bed_at(const RiverPoint& point, double aside);
  // Of the width, to each side: beyond it the bank is a wall.
  static constexpr double kReach = 0.7;

  // m^3/s that fill it to its depth at its usual slope, or else move it at a walking pace.
  double natural_discharge(double manning, double gravity) const;

 private:
  std::vector<RiverPoint> samples_;
  std::vector<double> distances_;
  Path path_;
};

}  // namespace ripplebake
