// Fields: rasters laid out on a device as kernels/params.h describes.
#pragma once

#include <algorithm>
#include <vector>

#include "compute/device.h"
#include "core/geometry.h"
#include "core/raster.h"

namespace ripplebake {

constexpr float single(double value) { return static_cast<float>(value); }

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

inline Buffer allocate_planes(Device& device, const Layout& layout, int planes) {
  return device.allocate(planes * element_count(layout) * sizeof(float), Access::device_only);
}

inline Floats plane_at(Floats buffer, const Layout& layout, int plane) {
  return buffer + plane * element_count(layout) * sizeof(float);
}

// result = gain * first + lag * second, the first also multiplied by `weights` if there are any.
struct Combination {
  Floats first = 0;
  double gain = 1;
  Floats weights = 0;
  Floats second = 0;
  double lag = 0;
};

inline void combine(Device& device, const Layout& layout, Floats result, const Combination& of) {
  device.run<Pass::combine>({result, of.first, of.weights, of.second, layout, static_cast<int>(of.weights != 0),
                             single(of.gain), single(of.lag)},
                            layout.width, layout.height);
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

// Rasters of one size, as the planes of one buffer. A null one is left as zeros.
inline std::vector<float> as_planes(std::initializer_list<const Raster<float>*> rasters) {
  const Layout layout = layout_for((*rasters.begin())->width, (*rasters.begin())->height);
  std::vector<float> planes(rasters.size() * element_count(layout));
  float* plane = planes.data();
  for (const Raster<float>* raster : rasters) {
    for (int y = 0; raster != nullptr && y < layout.height; ++y)
      std::copy_n(raster->row(y), layout.width, plane + element_index(layout, 0, y));
    plane += element_count(layout);
  }
  return planes;
}

}  // namespace ripplebake
