#pragma once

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

}  // namespace ripplebake
