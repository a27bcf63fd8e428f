#pragma once

#include <tbb/parallel_for.h>

#include <cstddef>
#include <vector>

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

// The raster whose cell (i, j) is the cell (columns[i], rows[j]) of `from`.
template <class T>
Raster<T> resampled(const Raster<T>& from, const std::vector<int>& columns, const std::vector<int>& rows) {
  return tabulate<T>(static_cast<int>(columns.size()), static_cast<int>(rows.size()),
                     [&](int x, int y) { return from.at(columns[x], rows[y]); });
}

}  // namespace ripplebake
