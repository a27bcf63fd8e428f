#pragma once

#include <array>

#include "compute/field.h"

namespace ripplebake {

// Of the samples at -2 to 3, in the polynomial through them at `at`.
inline std::array<double, 6> six_point_weights(double at) {
  std::array<double, 6> weights{};
  for (int i = 0; i < 6; ++i) {
    weights[i] = 1;
    for (int j = 0; j < 6; ++j) weights[i] *= j == i ? 1 : (at + 2 - j) / (i - j);
  }
  return weights;
}

// result(x, y) = values(x + by.x, y + by.y), in cells, and zero from outside the field. Between cells it follows the
// polynomial through six. The result may be `values`; `spare` is overwritten.
inline void slide(Device& device, const Layout& layout, Floats result, Floats values, Floats spare, Vec2 by) {
  const auto along = [&](Floats to, Floats from, int is_down, double distance) {
    const double whole = std::floor(distance);
    SlideParams params{to, from, layout, is_down, static_cast<int>(whole) - 2, {}};
    const std::array weights = six_point_weights(distance - whole);
    std::transform(weights.begin(), weights.end(), params.taps, single);
    device.run<Pass::slide>(params, layout.width, layout.height);
  };
  along(spare, values, 0, by.x);
  along(result, spare, 1, by.y);
}

// A distance east and north in metres, as cells east and south.
inline Vec2 in_cells(Vec2 metres, const Grid& grid) { return {metres.x / grid.dx(), -metres.y / grid.dy()}; }

}  // namespace ripplebake
