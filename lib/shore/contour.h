// The shoreline of a grid of samples: a mask, or a terrain.
#pragma once

#include <functional>
#include <span>

#include "scene/scene.h"
#include "shore/ring.h"

namespace ripplebake {

// Samples that cover the domain, north row first.
struct WetnessGrid {
  int width = 0;
  int height = 0;
  bool on_vertices = false;  // the outermost lie on the domain's edge, not half a sample within it
  // Fills `values` from column x onwards. Above zero is water, and NaN is land. Called from several threads.
  std::function<void(int x, int y, std::span<float> values)> read;
};

// The line runs where the samples, blended linearly, cross zero, so it is as fine as they are whatever the texels.
// Land that touches diagonally is joined unless the samples say otherwise.
Shoreline trace_contour(const WetnessGrid& samples, const Grid& texels, Wraps wraps);

}  // namespace ripplebake
