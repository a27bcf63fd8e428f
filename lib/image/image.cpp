#include "image/image.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {

Image::Image(const std::filesystem::path& file, std::int64_t width, std::int64_t height, int channels, SampleType type)
    : channels_(channels), type_(type) {
  if (width < 1 || height < 1) throw InputError("{}: the image is empty", file.string());
  if (std::max(width, height) > limits::kImagePixelsPerSide) {
    throw InputError("{}: {} by {} pixels is past the limit of 32,768 a side", file.string(), width, height);
  }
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
