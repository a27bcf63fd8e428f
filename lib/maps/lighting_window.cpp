#include "maps/lighting_window.h"

#include "compute/kernel_params.h"
#include "maps/sunlight.h"

namespace ripplebake {
namespace {

struct Axis {
  int before;  // cells of margin
  int cells;   // of the picture
  int whole;   // with both margins
  bool wraps;
};

// `drifts` are the least and greatest shifts through still water, and `sway` what waves can add, in cells.
LitSpan lit_span(const Axis& axis, Range drifts, double sway) {
  const double margin = sway + 3;
  const int period = axis.wraps ? axis.cells : 2 * axis.whole;
  // No part of the surface may shine twice.
  const double count = std::min<double>(std::ceil(axis.cells + drifts.high - drifts.low + 2 * margin), period);
  const double first = std::round((axis.cells - drifts.low - drifts.high - count) / 2);
  LitSpan span{static_cast<int>(std::fmod(first, period)) - kWindowApron,
               static_cast<int>(count) + 2 * kWindowApron,
               period,
               {}};
  for (int at = span.first; at < span.first + span.count; ++at) {
    const int folded = wrapped(axis.before + at, period);
    span.shown.push_back(axis.wraps ? axis.before + wrapped(at, axis.cells) : std::min(folded, period - 1 - folded));
  }
  return span;
}

}  // namespace

LightingWindow lighting_window(const Scene& scene, const SolverGrid& grid) {
  // Linear waves cannot be much steeper than this, and steeper cells outside the picture would be few.
  constexpr double kSteepestSlope = 0.6;
  const std::vector<Sunbeam> beams = sunbeams(scene.light, scene.water.depth);
  const auto span = [&](const Axis& axis, double cell, double Vec2::*part, double sign) {
    const double blue = sign * beams.front().drift.*part * scene.water.depth / cell;
    const double red = sign * beams.back().drift.*part * scene.water.depth / cell;
    const double shallowest = scene.has_uneven_bed() ? 0 : red;
    return lit_span(axis, {std::min({blue, red, shallowest}), std::max({blue, red, shallowest})},
                    kSteepestSlope * beams.front().sway / cell);
  };
  const Grid picture = grid.picture_cells();
  const Grid whole = grid.cells();
  const Cell corner = grid.corner(grid.refinement);
  return {span({corner.x, picture.width, whole.width, grid.wraps.east_west}, picture.dx(), &Vec2::x, 1),
          span({corner.y, picture.height, whole.height, grid.wraps.north_south}, picture.dy(), &Vec2::y, -1)};
}

}  // namespace ripplebake
