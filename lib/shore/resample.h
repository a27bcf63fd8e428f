#pragma once

#include <functional>
#include <span>

#include "core/geometry.h"

namespace ripplebake {

using RowReader = std::function<void(int y, std::span<float> values)>;

// Row y of `rows`, of a grid over the same rectangle as some samples, blended from the four round each cell's centre.
// A sample that is NaN gives way to its neighbours.
void resample_row(Cell samples, bool on_vertices, const RowReader& read, int y, int rows, std::span<float> values);

}  // namespace ripplebake
