#include "shore/image_mask.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "image/read_image.h"

namespace ripplebake {
namespace {

bool alpha_varies(const Image& image) {
  if (!image.has_alpha()) return false;
  const int alpha = image.colour_channels();
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.sample(x, y, alpha) != image.sample(0, 0, alpha)) return true;
    }
  }
  return false;
}

// The image as one number a pixel, above zero in water.
class Wetness {
 public:
  Wetness(const MaskBoundary& mask, bool invert)
      : mask_(mask), image_(read_image(mask.file)), channel_(mask.channel), sign_(invert ? -1 : 1) {
    if (channel_ == MaskChannel::automatic)
      channel_ = alpha_varies(image_) ? MaskChannel::alpha : MaskChannel::brightness;
    if (channel_ == MaskChannel::alpha && !image_.has_alpha()) {
      throw InputError(R"({}: the image has no alpha channel; set "channel" to "brightness")", mask.file.string());
    }
  }

  int width() const { return image_.width(); }
  int height() const { return image_.height(); }

  const char* channel_name() const {
    constexpr std::array kNames = {"", "alpha", "brightness", "red", "green", "blue"};
    return kNames[static_cast<int>(channel_)];
  }

  double at(int x, int y) const {
    const double value = stored(x, y);
    if (std::isnan(value))
      throw InputError("{}: the pixel in column {}, row {} is not a number", mask_.file.string(), x, y);
    return sign_ * (std::clamp(value, -1e9, 1e9) - mask_.threshold);
  }

 private:
  double stored(int x, int y) const {
    if (channel_ == MaskChannel::alpha) return image_.sample(x, y, image_.colour_channels());
    if (image_.colour_channels() == 1 || channel_ == MaskChannel::red) return image_.sample(x, y, 0);
    if (channel_ != MaskChannel::brightness) return image_.sample(x, y, channel_ == MaskChannel::green ? 1 : 2);
    return 0.2126 * image_.sample(x, y, 0) + 0.7152 * image_.sample(x, y, 1) +
           0.0722 * image_.sample(x, y, 2);  // Rec. 709
  }

  const MaskBoundary& mask_;
  Image image_;
  MaskChannel channel_;
  double sign_;
};

// Where a texel's centre falls among the pixels of one axis. A coarse mask is blended, which rounds off its
// steps. A fine one is not, since blending would thin its thinnest lines away.
struct Tap {
  int first;
  int second;
  double blend;  // the second's share
};

std::vector<Tap> taps_for(int texels, int pixels) {
  std::vector<Tap> taps(texels);
  for (int i = 0; i < texels; ++i) {
    const double centre = (i + 0.5) * pixels / texels;
    const double position = pixels < texels ? std::clamp(centre - 0.5, 0.0, pixels - 1.0) : std::floor(centre);
    const int first = static_cast<int>(position);
    taps[i] = {first, std::min(first + 1, pixels - 1), position - first};
  }
  return taps;
}

template <class ValueAt>
double blended(const Tap& tap, const ValueAt& value_at) {
  return tap.blend == 0 ? value_at(tap.first) : std::lerp(value_at(tap.first), value_at(tap.second), tap.blend);
}

// Where a pixel of land lies between the centres of two wet texels, the nearer of them becomes land.
template <class WetnessAt>
void block_thin_land(const Tap& from, const Tap& to, std::uint8_t& near, std::uint8_t& far,
                     const WetnessAt& wetness_at) {
  if (near == 0 || far == 0) return;
  for (int pixel = from.first + 1; pixel <= to.first; ++pixel) {
    if (wetness_at(pixel) > 0) continue;
    (2 * pixel < from.first + from.blend + to.first + to.blend ? near : far) = 0;
    return;
  }
}

}  // namespace

std::string cut_out_mask(const MaskBoundary& mask, bool invert, WaterMask& wet) {
  const Wetness wetness(mask, invert);
  const std::vector<Tap> columns = taps_for(wet.width, wetness.width());
  const std::vector<Tap> rows = taps_for(wet.height, wetness.height());
  const auto on_row = [&](int y, int pixel_x) {
    return blended(rows[y], [&](int pixel_y) { return wetness.at(pixel_x, pixel_y); });
  };
  const auto on_column = [&](int x, int pixel_y) {
    return blended(columns[x], [&](int pixel_x) { return wetness.at(pixel_x, pixel_y); });
  };

  tbb::parallel_for(0, wet.height, [&](int y) {
    const auto along = [&](int pixel_x) { return on_row(y, pixel_x); };
    for (int x = 0; x < wet.width; ++x) {
      if (blended(columns[x], along) <= 0) wet.at(x, y) = 0;
      if (x > 0 && wetness.width() != wet.width)
        block_thin_land(columns[x - 1], columns[x], wet.at(x - 1, y), wet.at(x, y), along);
    }
  });
  if (wetness.height() != wet.height) {
    tbb::parallel_for(tbb::blocked_range(0, wet.width, 256), [&](const tbb::blocked_range<int>& strip) {
      for (int y = 1; y < wet.height; ++y) {
        for (int x = strip.begin(); x < strip.end(); ++x) {
          block_thin_land(rows[y - 1], rows[y], wet.at(x, y - 1), wet.at(x, y),
                          [&](int pixel_y) { return on_column(x, pixel_y); });
        }
      }
    });
  }
  return fmt::format("{} ({} by {}) was read from its {}", mask.file.filename().string(), wetness.width(),
                     wetness.height(), wetness.channel_name());
}

}  // namespace ripplebake
