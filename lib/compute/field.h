// Fields: rasters laid out on a device as kernels/params.h describes.
#pragma once

#include <algorithm>
#include <vector>

#include "compute/device.h"
#include "core/geometry.h"
#include "core/raster.h"

namespace ripplebake {

// The border before a row is also the border after the row above.
constexpr Layout layout_for(int width, int height) {
  return {width, height, round_up(width, kBorderColumns) + kBorderColumns};
}

constexpr std::size_t element_count(const Layout& layout) {
  return static_cast<std::size_t>(layout.height + 2 * kBorderRows + 1) * layout.pitch;
}

constexpr std::size_t element_index(const Layout& layout, int x, int y) {
  return static_cast<std::size_t>(y + kBorderRows) * layout.pitch + x + kBorderColumns;
}

inline Buffer allocate_floats(Device& device, const Layout& layout, Access access = Access::device_only) {
  return device.allocate(element_count(layout) * sizeof(float), access);
}

// Keeps buffers alive for an owner that needs only their addresses.
class BufferKeeper {
 public:
  Address operator()(Buffer buffer) { return buffers_.emplace_back(std::move(buffer)).address; }

 private:
  std::vector<Buffer> buffers_;
};

template <class T>
Buffer upload_values(Device& device, const std::vector<T>& values) {
  Buffer buffer = device.allocate(values.size() * sizeof(T), Access::device_only);
  device.upload(buffer, std::as_bytes(std::span(values)));
  return buffer;
}

template <class T>
std::vector<T> with_border(const Raster<T>& raster) {
  const Layout layout = layout_for(raster.width, raster.height);
  std::vector<T> field(element_count(layout));
  for (int y = 0; y < raster.height; ++y) {
    std::copy_n(raster.row(y), raster.width, field.data() + element_index(layout, 0, y));
  }
  return field;
}

template <class T>
Buffer upload_field(Device& device, const Raster<T>& raster) {
  return upload_values(device, with_border(raster));
}

}  // namespace ripplebake
