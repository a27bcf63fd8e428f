#include "shore/image_mask.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "shore/channels.h"
#include "shore/contour.h"

namespace ripplebake {

Shoreline trace_mask(const Image& image, const MaskBoundary& mask, bool invert, const Scene& scene,
                     std::vector<std::string>& notes) {
  Channel channel = mask.channel;
  if (channel == Channel::automatic) {
    channel = image.has_alpha() && varies(image, image.colour_channels()) ? Channel::alpha : Channel::brightness;
  }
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
