#include "shore/merge.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <span>

#include "shore/polygon_boolean.h"

namespace ripplebake {
namespace {

using ClipperLib::Paths;

// Cuts off what lies beyond `limit` on one axis, without changing how the ring winds round what is left
// (Sutherland and Hodgman, 1974). `side` is 1 to keep the lesser values, and -1 the greater.
Ring cut_at(const Ring& ring, double Vec2::*axis, double limit, double side) {
  Ring kept;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 a = ring[i];
    const Vec2 b = ring[(i + 1) % ring.size()];
    const double beyond_a = side * (a.*axis - limit);
    const double beyond_b = side * (b.*axis - limit);
    if (beyond_a <= 0) kept.push_back(a);
    if ((beyond_a <= 0) != (beyond_b <= 0)) kept.push_back(a + beyond_a / (beyond_a - beyond_b) * (b - a));
  }
  return kept;
}

void append(Paths& to, Paths from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

// Moves each ring's edges a hair outwards: a two-millionth of the domain at most. Shapes that abut along a slanted
// edge then overlap, where rounding would have left a crack between them to be measured as shore.
Paths swollen(Paths paths) {
  constexpr double kHair = 128;
  for (ClipperLib::Path& path : paths) {
    path.erase(std::unique(path.begin(), path.end()), path.end());
    if (path.size() > 1 && path.front() == path.back()) path.pop_back();
    if (path.size() < 3) continue;
    std::vector<Vec2> outwards(path.size());
    for (std::size_t i = 0; i < path.size(); ++i) {
      const ClipperLib::IntPoint to = path[(i + 1) % path.size()];
      const Vec2 normal{static_cast<double>(to.Y - path[i].Y), static_cast<double>(path[i].X - to.X)};
      outwards[i] = 1 / length(normal) * normal;
    }
    for (std::size_t i = 0; i < path.size(); ++i) {
      const Vec2 before = outwards[(i + path.size() - 1) % path.size()];
      const double agreement = 1 + before.x * outwards[i].x + before.y * outwards[i].y;
      const Vec2 shift = kHair / std::max(agreement, 0.02) * (before + outwards[i]);
      path[i] = {path[i].X + std::llround(shift.x), path[i].Y + std::llround(shift.y)};
    }
  }
  return paths;
}

// Neighbours in the list are joined first, so what they hide of each other is gone before the next round.
Paths united(std::span<const ClipperLib::Path> rings) {
  if (rings.size() == 1) return combine(ClipperLib::ctUnion, {rings[0]}, {});
  std::array<Paths, 2> halves;
  tbb::parallel_invoke([&] { halves[0] = united(rings.first(rings.size() / 2)); },
                       [&] { halves[1] = united(rings.subspan(rings.size() / 2)); });
  append(halves[0], std::move(halves[1]));
  return combine(ClipperLib::ctUnion, halves[0], {});
}

class Merger {
 public:
  // A power of two keeps the domain's edges exact, and 2^29 keeps Clipper's products within 64 bits.
  explicit Merger(const Grid& texels)
      : far_{1.0 * texels.width, 1.0 * texels.height},
        scale_(0x1p29 / std::bit_ceil(static_cast<unsigned>(std::max(texels.width, texels.height) + 1))) {}

  Ring domain() const { return {{0, 0}, {far_.x, 0}, far_, {0, far_.y}}; }

  Paths to_paths(const std::vector<Ring>& rings) const {
    const auto is_near = [&](Vec2 at) { return at.x >= -1 && at.y >= -1 && at.x <= far_.x + 1 && at.y <= far_.y + 1; };
    Paths paths;
    for (Ring ring : rings) {
      if (!std::all_of(ring.begin(), ring.end(), is_near)) {
        for (const auto axis : {&Vec2::x, &Vec2::y}) ring = cut_at(cut_at(ring, axis, -1, -1), axis, far_.*axis + 1, 1);
      }
      ClipperLib::Path& path = paths.emplace_back();
      for (const Vec2 point : ring) path.emplace_back(std::llround(point.x * scale_), std::llround(point.y * scale_));
    }
    return paths;
  }

  Shoreline to_shoreline(const Paths& paths) const {
    Shoreline line;
    for (const ClipperLib::Path& path : paths) {
      Ring& ring = line.emplace_back();
      for (const auto& point : path)
        ring.push_back(1 / scale_ * Vec2{static_cast<double>(point.X), static_cast<double>(point.Y)});
    }
    return line;
  }

  // Rings that wind positively round the part, so that parts which overlap add up and do not cancel.
  Paths wound(const Part& part) const {
    Paths solids = to_paths(part.solids);
    if (part.is_plain) {
      for (ClipperLib::Path& path : solids) {
        if (!ClipperLib::Orientation(path)) ClipperLib::ReversePath(path);
      }
      return solids;
    }
    Paths holes;
    for (const Ring& hole : part.holes) append(holes, swollen(wound({.solids = {hole}})));
    return combine(ClipperLib::ctDifference, solids.size() > 1 ? united(solids) : solids, holes);
  }

  Paths wound(const Region& region) const {
    Paths paths;
    for (const Part& part : region.parts) append(paths, swollen(wound(part)));
    return paths;
  }

 private:
  Vec2 far_;
  double scale_;
};

}  // namespace

Shoreline merge(std::vector<Shoreline> waters, const std::vector<Region>& regions, const Grid& texels) {
  const Merger merger(texels);
  if (waters.empty()) waters.push_back({merger.domain()});
  if (waters.size() == 1 && regions.empty()) return std::move(waters[0]);

  Paths water = merger.to_paths(waters[0]);
  for (std::size_t i = 1; i < waters.size(); ++i)
    water = combine(ClipperLib::ctIntersection, water, merger.to_paths(waters[i]));
  // A lone outline can be filled wherever it winds, so it need not be untangled first.
  const auto outline = [&](const Region& region) {
    const bool is_lone = region.parts.size() == 1 && region.parts[0].solids.size() == 1 &&
                         region.parts[0].holes.empty() && (region.invert || regions.size() == 1);
    return is_lone ? merger.to_paths(region.parts[0].solids) : merger.wound(region);
  };
  Paths land;
  for (const Region& region : regions) {
    if (region.invert) {
      water = combine(ClipperLib::ctIntersection, water, outline(region));
    } else {
      append(land, outline(region));
    }
  }
  return merger.to_shoreline(land.empty() ? water : combine(ClipperLib::ctDifference, water, land));
}

}  // namespace ripplebake
