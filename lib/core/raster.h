#pragma once

#include <tbb/parallel_for.h>

#include <cstddef>
#include <vector>

#include "core/geometry.h"

namespace ripplebake {

// One value a cell in host memory, top row first, with no padding.
template <class T>
struct Raster {
  int width = 0;
  int height = 0;
  std::vector<T> values;

  Raster() = default;
  Raster(int columns, int rows, T fill = T{})
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, fill) {}

  T* row(int y) { return values.data() + static_cast<std::size_t>(y) * width; }
  const T* row(int y) const { return values.data() + static_cast<std::size_t>(y) * width; }
  T& at(int x, int y) { return row(y)[x]; }
  const T& at(int x, int y) const { return row(y)[x]; }
};

// The raster of `value_at(x, y)`, worked out in parallel.
template <class T, class ValueAt>
Raster<T> tabulate(int width, int height, const ValueAt& value_at) {
  Raster<T> raster(width, height);
  tbb::parallel_for(0, height, [&](int y) {
    T* row = raster.row(y);
    for (int x = 0; x < width; ++x) row[x] = static_cast<T>(value_at(x, y));
  });
  return raster;
}

// Blended from the four values round a position, at which cell (i, j) is centred on (i + 0.5, j + 0.5). Past the
// edge it is as at the edge.
inline double blend_at(const Raster<float>& raster, Vec2 at) {
  const double x = std::clamp<double>(at.x - 0.5, 0, raster.width - 1);
  const double y = std::clamp<double>(at.y - 0.5, 0, raster.height - 1);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const auto along = [&](const float* row) {
    return row[left] + (x - left) * (row[std::min(left + 1, raster.width - 1)] - row[left]);
  };
  const double upper = along(raster.row(top));
  return upper + (y - top) * (along(raster.row(std::min(top + 1, raster.height - 1))) - upper);
}

// The raster whose cell (i, j) is the cell (columns[i], rows[j]) of `from`.
template <class T>
Raster<T> resampled(const Raster<T>& from, const std::vector<int>& columns, const std::vector<int>& rows) {
  return tabulate<T>(static_cast<int>(columns.size()), static_cast<int>(rows.size()),
                     [&](int x, int y) { return from.at(columns[x], rows[y]); });
}

}  // namespace ripplebake
