#include "shore/outline.h"

namespace ripplebake {
namespace {

// Makes the rings of each kind of shape, in metres.
struct Outliner {
  double cell;  // m, the smaller side

  Ring circle(Vec2 center, double radius) const {
    constexpr double kSagInCells = 0.005;
    const double wanted = kPi * std::sqrt(radius / (2 * kSagInCells * cell));
    const int corners = 4 * static_cast<int>(std::clamp(wanted / 4 + 1, 1.0, 16384.0));
    Ring ring(corners);
    for (int i = 0; i < corners; ++i) {
      ring[i] = center + radius * Vec2{std::cos(2 * kPi * i / corners), std::sin(2 * kPi * i / corners)};
    }
    return ring;
  }

  static Ring rectangle(Vec2 center, Vec2 half_along, Vec2 half_across) {
    return {center - half_along - half_across, center + half_along - half_across, center + half_along + half_across,
            center - half_along + half_across};
  }

  Region operator()(const MaskBoundary& /*mask*/) const { return {}; }
  Region operator()(const CircleBoundary& shape) const { return {{circle(shape.center, shape.radius)}, {}}; }
  Region operator()(const PolygonBoundary& shape) const { return {{shape.points}, shape.holes}; }

  Region operator()(const BoxBoundary& shape) const {
    const Vec2 along{std::cos(radians(shape.angle)), std::sin(radians(shape.angle))};
    return {{rectangle(shape.center, shape.size.x / 2 * along, shape.size.y / 2 * Vec2{-along.y, along.x})}, {}};
  }

  Region operator()(const WallBoundary& shape) const {
    const double half_width = std::max(shape.width, cell / 500) / 2;
    Region region;
    for (std::size_t i = 0; i < shape.points.size(); ++i) {
      region.solids.push_back(circle(shape.points[i], half_width));
      const Vec2 run = i > 0 ? shape.points[i] - shape.points[i - 1] : Vec2{};
      if (length(run) == 0) continue;
      region.solids.push_back(
          rectangle(shape.points[i] - 0.5 * run, 0.5 * run, half_width / length(run) * Vec2{-run.y, run.x}));
    }
    return region;
  }
};

}  // namespace

Region outline_of(const Boundary& boundary, const Grid& grid) {
  Region region = std::visit(Outliner{std::min(grid.dx(), grid.dy())}, boundary.form);
  region.invert = boundary.invert;
  for (std::vector<Ring>* rings : {&region.solids, &region.holes}) {
    for (Ring& ring : *rings) {
      for (Vec2& point : ring) point = grid.to_cells(point);
    }
  }
  return region;
}

}  // namespace ripplebake
