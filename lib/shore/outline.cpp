#include "shore/outline.h"

namespace ripplebake {
namespace {

constexpr double kSagInCells = 0.005;  // the most that a chord may stray from its arc

// Makes the rings of each kind of shape, in metres.
struct Outliner {
  double cell;  // m, the smaller side
  double most_corners;

  Ring circle(Vec2 center, double radius) const {
    const double wanted = kPi * std::sqrt(radius / (2 * kSagInCells * cell));
    const int corners =
        4 * static_cast<int>(std::clamp(wanted / 4 + 1, 4.0, std::clamp(most_corners / 4, 4.0, 65536.0)));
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

  Part operator()(const MaskBoundary& /*mask*/) const { return {}; }
  Part operator()(const MeshBoundary& /*mesh*/) const { return {}; }
  Part operator()(const CircleBoundary& shape) const {
    return {.solids = {circle(shape.center, shape.radius)}, .is_plain = true};
  }
  Part operator()(const PolygonBoundary& shape) const { return {.solids = {shape.points}, .holes = shape.holes}; }

  Part operator()(const BoxBoundary& shape) const {
    const Vec2 along{std::cos(radians(shape.angle)), std::sin(radians(shape.angle))};
    return {.solids = {rectangle(shape.center, shape.size.x / 2 * along, shape.size.y / 2 * Vec2{-along.y, along.x})},
            .is_plain = true};
  }

  // Out along one side and back along the other, round each end and the outside of each bend. Inside a bend the
  // ring goes by way of the centre line, so it winds at least once round every point of the wall.
  Part operator()(const WallBoundary& shape) const {
    const double reach = std::max(shape.width, cell / 100) / 2;
    const double turn_step =
        std::max({std::min(std::sqrt(8 * kSagInCells * cell / reach), kPi / 2), 1e-4,
                  std::min(kPi * static_cast<double>(shape.points.size()) / most_corners, kPi / 4)});
    Ring path;
    for (const Vec2 point : shape.points) {
      if (path.empty() || length(point - path.back()) > 0) path.push_back(point);
    }
    if (path.size() == 1) return (*this)(CircleBoundary{path[0], reach});
    const std::size_t far_end = path.size() - 1;
    for (std::size_t i = far_end - 1; i > 0; --i) path.push_back(path[i]);

    Ring ring;
    for (std::size_t i = 0; i < path.size(); ++i) {
      const Vec2 in = path[i] - path[(i + path.size() - 1) % path.size()];
      const Vec2 out = path[(i + 1) % path.size()] - path[i];
      const double heading = std::atan2(in.y, in.x);
      const double aside = cross(in, out);
      const double along = dot(in, out);
      const double turn = i == 0 || i == far_end || (aside == 0 && along < 0) ? kPi : std::atan2(aside, along);
      const auto on_right = [&](double angle) { return path[i] + reach * Vec2{std::sin(angle), -std::cos(angle)}; };
      // A bend too slight to show is cut across, which keeps a finely drawn curve from crossing itself at each point.
      if (std::abs(turn) < turn_step && std::abs(turn) * reach < std::min(length(in), length(out))) {
        ring.push_back(on_right(heading + turn / 2));
      } else if (turn < 0) {
        ring.insert(ring.end(), {on_right(heading), path[i], on_right(heading + turn)});
      } else {
        const int steps = static_cast<int>(turn / turn_step) + 1;
        for (int step = 0; step <= steps; ++step) ring.push_back(on_right(heading + turn * step / steps));
      }
    }
    return {.solids = {std::move(ring)}};
  }
};

}  // namespace

Region outline_of(const Boundary& boundary, const Grid& grid, std::size_t shapes) {
  constexpr double kCornersForAll = 4e6;
  Part part =
      std::visit(Outliner{std::min(grid.dx(), grid.dy()), kCornersForAll / static_cast<double>(shapes)}, boundary.form);
  for (std::vector<Ring>* rings : {&part.solids, &part.holes}) {
    for (Ring& ring : *rings) {
      for (Vec2& point : ring) point = grid.to_cells(point);
    }
  }
  return {{std::move(part)}, boundary.invert};
}

}  // namespace ripplebake
