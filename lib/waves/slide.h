#pragma once

#include "compute/field.h"

namespace ripplebake {

// result(x, y) = values(x + by.x, y + by.y), in cells, and zero from outside the field. Between cells it follows the
// polynomial through six. The result may be `values`; `spare` is overwritten.
inline void slide(Device& device, const Layout& layout, Floats result, Floats values, Floats spare, Vec2 by) {
  const auto along = [&](Floats to, Floats from, int is_down, double distance) {
    const double whole = std::floor(distance);
    SlideParams params{to, from, layout, is_down, static_cast<int>(whole) - 2, {}};
    for (int i = 0; i < 6; ++i) {
      double tap = 1;
      for (int j = 0; j < 6; ++j) tap *= j == i ? 1 : (distance - whole + 2 - j) / (i - j);
      params.taps[i] = single(tap);
    }
    device.run<Pass::slide>(params, layout.width, layout.height);
  };
  along(spare, values, 0, by.x);
  along(result, spare, 1, by.y);
}

// A distance east and north in metres, as cells east and south.
inline Vec2 in_cells(Vec2 metres, const Grid& grid) { return {metres.x / grid.dx(), -metres.y / grid.dy()}; }

}  // namespace ripplebake
