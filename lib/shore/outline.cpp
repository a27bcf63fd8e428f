#include "shore/outline.h"

#include <utility>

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

  // A ring crosses itself at each sharp bend, and where bends are closer than the wall is wide, each crosses all the
  // others. So a wall is cut into lengths with a few such bends each, which overlap at their round ends.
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
    constexpr int kBendsInLength = 8;
    Part part;
    int bends = 0;
    for (auto first = path.begin(), at = first + 1; at != path.end(); ++at) {
      const bool is_last = at + 1 == path.end();
      if (!is_last && !is_slight(at[0] - at[-1], at[1] - at[0], reach, turn_step)) ++bends;
      if (!is_last && bends < kBendsInLength) continue;
      part.solids.push_back(round(Ring(std::exchange(first, at), at + 1), reach, turn_step));
      bends = 0;
    }
    return part;
  }

  // A bend too slight to show is cut across, which keeps a finely drawn curve from crossing itself at each point.
  static bool is_slight(Vec2 in, Vec2 out, double reach, double turn_step) {
    const double turn = std::abs(std::atan2(cross(in, out), dot(in, out)));
    return turn < turn_step && turn * reach < std::min(length(in), length(out));
  }

  // Out along one side and back along the other, round each end and the outside of each bend. Inside a bend the
  // ring goes by way of the centre line, so it winds at least once round every point of the wall.
  static Ring round(Ring path, double reach, double turn_step) {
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
      if (is_slight(in, out, reach, turn_step)) {
        ring.push_back(on_right(heading + turn / 2));
      } else if (turn < 0) {
        ring.insert(ring.end(), {on_right(heading), path[i], on_right(heading + turn)});
      } else {
        const int steps = static_cast<int>(turn / turn_step) + 1;
        for (int step = 0; step <= steps; ++step) ring.push_back(on_right(heading + turn * step / steps));
      }
    }
    return ring;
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

void repeat_over_tiles(Region& region, const Grid& grid, Wraps wraps) {
  // A shape that spans more tiles than this is meant as a half of the world, which its nearest copies cover.
  constexpr double kMostTiles = 8;
  const auto repeat = [&](double Vec2::*axis, double period) {
    std::vector<Part> copies;
    for (const Part& part : region.parts) {
      Range span{INFINITY, -INFINITY};
      for (const Ring& ring : part.solids) {
        for (const Vec2 point : ring) span = {std::min(span.low, point.*axis), std::max(span.high, point.*axis)};
      }
      double first = std::floor(span.low / period + 1e-9);
      const double tiles = std::max(std::ceil(span.high / period - 1e-9) - first, 1.0);
      if (tiles > kMostTiles) first = std::clamp(-kMostTiles / 2, first, first + tiles - kMostTiles);
      for (int tile = 0; tile < std::min(tiles, kMostTiles); ++tile) {
        Part& copy = copies.emplace_back(part);
        for (std::vector<Ring>* rings : {&copy.solids, &copy.holes}) {
          for (Ring& ring : *rings) {
            for (Vec2& point : ring) point.*axis -= (first + tile) * period;
          }
        }
      }
    }
    region.parts = std::move(copies);
  };
  if (wraps.east_west) repeat(&Vec2::x, grid.width);
  if (wraps.north_south) repeat(&Vec2::y, grid.height);
}

}  // namespace ripplebake
