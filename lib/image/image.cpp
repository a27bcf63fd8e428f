#include "image/image.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {

void Image::check_size(const std::filesystem::path& file, std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw InputError("{}: the image is empty", file.string());
  if (std::max(width, height) > limits::kImagePixelsPerSide) {
    throw InputError("{}: {} by {} pixels is past the limit of 32,768 a side", file.string(), width, height);
  }
}

Image::Image(const std::filesystem::path& file, std::int64_t width, std::int64_t height, int channels, SampleType type)
    : full_scale(type == SampleType::u8    ? 255
                 : type == SampleType::u16 ? 65535
                                           : 1),
      channels_(channels),
      type_(type) {
  check_size(file, width, height);
  width_ = static_cast<int>(width);
  height_ = static_cast<int>(height);
  x_stride_ = channels;
  y_stride_ = width * channels;
  bytes_ = y_stride_ * height * (type == SampleType::u8 ? 1 : type == SampleType::u16 ? 2 : 4);
  if (bytes_ > usable_memory() / 4 * 3) {
    throw InputError("{}: {} by {} pixels need {}, too much for this machine's memory of {}", file.string(), width,
                     height, format_bytes(static_cast<double>(bytes_)),
                     format_bytes(static_cast<double>(usable_memory())));
  }
  pixels_ = allocate_pages(bytes_);
}

void Image::read(int x, int y, int channel, std::span<float> values) const {
  const auto convert = [&, stride = x_stride_]<class Stored>(Stored /*type*/, float divisor) {
    const Stored* first =
        reinterpret_cast<const Stored*>(pixels_.get()) + first_ + x * stride + y * y_stride_ + channel;
    for (std::ptrdiff_t i = 0; i < std::ssize(values); ++i) values[i] = static_cast<float>(first[i * stride]);
    for (float& value : values) value /= divisor;
  };
  if (type_ == SampleType::u8) return convert(std::uint8_t{}, 255);
  if (type_ == SampleType::u16) return convert(std::uint16_t{}, 65535);
  convert(float{}, 1);
}

float Image::sample(int x, int y, int channel) const {
  float value = 0;
  read(x, y, channel, {&value, 1});
  return value;
}

void Image::orient(int orientation) {
  const auto reverse = [&](std::ptrdiff_t& stride, int count) {
    first_ += stride * (count - 1);
    stride = -stride;
  };
  if (orientation < 2 || orientation > 8) return;
  if (orientation >= 5) {
    std::swap(width_, height_);
    std::swap(x_stride_, y_stride_);
  }
  const int flips = (orientation - 1) % 4;  // none, left to right, both, top to bottom
  if (flips == 1 || flips == 2) reverse(x_stride_, width_);
  if (flips >= 2) reverse(y_stride_, height_);
}

}  // namespace ripplebake
