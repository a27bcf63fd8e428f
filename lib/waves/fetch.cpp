#include "waves/fetch.h"

#include "waves/solver_grid.h"

namespace ripplebake {
namespace {

// Whether a wind that reaches this point, just outside the picture, has come over water.
bool is_beyond_open_edge(const Scene& scene, Vec2 point) {
  const Vec2 within = point - scene.texels.origin;
  if (within.x < 0 || within.x > scene.texels.size.x)
    return scene.wraps.east_west || scene.is_open(within.x < 0 ? Side::west : Side::east);
  return scene.wraps.north_south || scene.is_open(within.y < 0 ? Side::south : Side::north);
}

}  // namespace

bool waves_can_leave(const Scene& scene, const WaterMask& wet) {
  const std::array sides{Side::west, Side::east, Side::south, Side::north};
  return std::any_of(sides.begin(), sides.end(),
                     [&](Side side) { return scene.is_open(side) && has_water_along(side, wet); });
}

// It follows evenly spaced lines down the wind, at the same places whatever the resolution.
std::optional<double> enclosed_fetch(const Scene& scene, const WaterMask& wet, double direction) {
  constexpr int kLines = 128;
  constexpr int kSamples = 1024;  // on each
  constexpr double kExposedShare = 0.25;
  const Grid& picture = scene.texels;
  const Vec2 downwind = towards(direction);
  const Vec2 aside{-downwind.y, downwind.x};
  const auto span = [&](Vec2 unit) { return std::abs(unit.x) * picture.size.x + std::abs(unit.y) * picture.size.y; };
  const double step = span(downwind) / kSamples;
  int longest = 0;
  int water = 0;
  int exposed = 0;
  for (int line = 0; line < kLines; ++line) {
    const Vec2 middle = picture.origin + 0.5 * picture.size + ((line + 0.5) / kLines - 0.5) * span(aside) * aside;
    int stretch = 0;
    bool is_exposed = false;
    for (int i = -1; i < kSamples; ++i) {
      const Vec2 at = middle + (i + 0.5 - kSamples / 2.0) * step * downwind;
      const bool is_inside = picture.contains(at);
      if (!is_inside || wet.at(picture.cell_at(at).x, picture.cell_at(at).y) == 0) {
        stretch = 0;
        is_exposed = !is_inside && is_beyond_open_edge(scene, at);
        continue;
      }
      longest = std::max(longest, ++stretch);
      ++water;
      exposed += is_exposed ? 1 : 0;
    }
  }
  if (exposed > kExposedShare * water) return std::nullopt;
  return std::max(longest, 1) * step;
}

}  // namespace ripplebake
