// Rounding leaves a sawtooth of half a code on every slope, with teeth from a pixel to a hundred long. It is taken out
// an octave at a time, from the finest, by a filter that leaves any cubic as it is. Where an octave holds more than
// rounding could have put there, it is the ground's own shape, and is kept.
#include "shore/terraces.h"

#include "core/raster.h"
#include "shore/channels.h"

namespace ripplebake {
namespace {

constexpr float kCodes = 255;
constexpr int kLongestStride = 64;

// Values are in codes, and NaN where they must not be used.
void smooth_along(Raster<float>& values, Cell stride) {
  // Past an edge the ground goes on as its own image turned about the edge, which keeps its slope.
  const auto at = [&](int x, int y) {
    const int edge_x = std::clamp(x, 0, values.width - 1);
    const int edge_y = std::clamp(y, 0, values.height - 1);
    if (edge_x == x && edge_y == y) return values.at(x, y);
    return 2 * values.at(edge_x, edge_y) - values.at(2 * edge_x - x, 2 * edge_y - y);
  };
  const Raster<float> details = tabulate<float>(values.width, values.height, [&](int x, int y) {
    const auto pair = [&](int steps) {
      return at(x - steps * stride.x, y - steps * stride.y) + at(x + steps * stride.x, y + steps * stride.y);
    };
    return (6 * values.at(x, y) - 4 * pair(1) + pair(2)) / 16;
  });
  tbb::parallel_for(0, values.height, [&](int y) {
    for (int x = 0; x < values.width; ++x) {
      if (std::isnan(details.at(x, y))) continue;
      // A large feature's detail passes through zero here and there, so its size is judged from the neighbours too.
      float size = 0;
      for (int half = -2; half <= 2; ++half) {
        size = std::max(size, std::abs(details.at(std::clamp(x + half * stride.x / 2, 0, values.width - 1),
                                                  std::clamp(y + half * stride.y / 2, 0, values.height - 1))));
      }
      values.at(x, y) -= static_cast<float>(eased(2 - size / 0.4)) * details.at(x, y);
    }
  });
}

}  // namespace

Image without_terraces(const Image& image, Channel channel, std::optional<float> no_data, double water) {
  Image result("terrain", image.width(), image.height(), 1, SampleType::f32);
  result.full_scale = kCodes;
  const auto stored_row = [&](int y) {
    return std::span(reinterpret_cast<float*>(result.data()) + static_cast<std::size_t>(y) * image.width(),
                     image.width());
  };
  tbb::parallel_for(0, image.height(), [&](int y) { read_channel(image, channel, 0, y, stored_row(y)); });
  Raster<float> values = tabulate<float>(image.width(), image.height(), [&](int x, int y) {
    return stored_row(y)[x] == no_data ? NAN : kCodes * stored_row(y)[x];
  });
  // Keeping within half a code leaves creases, which a second, shorter round takes out.
  for (const int longest : {kLongestStride, 4}) {
    for (int stride = 1; stride <= longest; stride *= 2) {
      if (2 * stride < values.width) smooth_along(values, {stride, 0});
      if (2 * stride < values.height) smooth_along(values, {0, stride});
    }
    tbb::parallel_for(0, values.height, [&](int y) {
      for (int x = 0; x < values.width; ++x) {
        const float stored = kCodes * stored_row(y)[x];
        values.at(x, y) = std::clamp(values.at(x, y), stored - 0.5f, stored + 0.5f);
      }
    });
  }
  tbb::parallel_for(0, values.height, [&](int y) {
    for (int x = 0; x < values.width; ++x) {
      float& sample = stored_row(y)[x];
      if (sample != no_data && std::abs(sample - water) * kCodes > 1e-3) sample = values.at(x, y) / kCodes;
    }
  });
  return result;
}

}  // namespace ripplebake
