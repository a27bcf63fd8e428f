#include "shore/image_mask.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "image/read_image.h"
#include "shore/channels.h"
#include "shore/contour.h"
#include "shore/resample.h"

namespace ripplebake {
namespace {

Channel telling_channel(const Image& image) {
  return image.has_alpha() && varies(image, image.colour_channels()) ? Channel::alpha : Channel::brightness;
}

}  // namespace

Raster<float> read_weights(const std::filesystem::path& file, int width, int height) {
  const Image image = read_image(file);
  const Channel channel = telling_channel(image);
  const auto read = [&](int y, std::span<float> values) {
    read_channel(image, channel, 0, y, values);
    for (float& value : values) value = value > 0 ? std::min(value, 1.0f) : 0;
  };
  Raster<float> weights(width, height);
  tbb::parallel_for(0, height, [&](int y) {
    resample_row({image.width(), image.height()}, false, read, y, height, std::span(weights.row(y), width));
  });
  return weights;
}

Shoreline trace_mask(const Image& image, const MaskBoundary& mask, bool invert, const Scene& scene,
                     std::vector<std::string>& notes) {
  const Channel channel = mask.channel == Channel::automatic ? telling_channel(image) : mask.channel;
  require_channel(image, channel, mask.file);
  notes.push_back(fmt::format("mask {} ({} by {}) was read from its {}", mask.file.filename().string(), image.width(),
                              image.height(), channel_name(channel)));

  const auto read = [&, threshold = static_cast<float>(mask.threshold), sign = invert ? -1.0f : 1.0f](
                        int x, int y, std::span<float> values) {
    read_channel(image, channel, x, y, values);
    if (image.type() == SampleType::f32) {
      const auto bad = std::find_if(values.begin(), values.end(), [](float value) { return std::isnan(value); });
      if (bad != values.end()) {
        throw InputError("{}: the pixel in column {}, row {} is not a number", mask.file.string(),
                         x + (bad - values.begin()), y);
      }
      // Brighter than white is no wetter, and would only push the shore aside.
      for (float& value : values) value = std::clamp(value, 0.0f, 1.0f);
    }
    // A value at the threshold is land, and so water when inverted.
    const float tie = sign < 0 ? 1e-7f : 0;
    for (float& value : values) value = sign * (value - threshold) + tie;
  };
  return trace_contour({image.width(), image.height(), false, read}, scene.texels, scene.wraps);
}

}  // namespace ripplebake
