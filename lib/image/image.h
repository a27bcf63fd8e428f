// An artist's image, as stored: no gamma, profile or premultiplication is applied.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>

namespace ripplebake {

enum class SampleType { u8, u16, f32 };

class Image {
 public:
  // Zeroed. Throws InputError, before allocating, if the size is past the limit or the machine's memory.
  Image(const std::filesystem::path& file, std::int64_t width, std::int64_t height, int channels, SampleType type);

  int width() const { return width_; }
  int height() const { return height_; }
  // One or two channels are grey and alpha; three or four are red, green, blue and alpha.
  int colour_channels() const { return channels_ < 3 ? 1 : 3; }
  bool has_alpha() const { return channels_ > colour_channels(); }

  // Where a reader puts the pixels: top row first, channels interleaved.
  std::byte* data() { return pixels_.get(); }
  std::size_t bytes() const { return bytes_; }
  // Turns the filled image as an EXIF orientation, 1 to 8, asks. Other values leave it as it is.
  void orient(int orientation);

  // Row 0 is the top. Integers count from 0 to 1.
  float sample(int x, int y, int channel) const {
    const std::ptrdiff_t index = first_ + x * x_stride_ + y * y_stride_ + channel;
    if (type_ == SampleType::u8)
      return static_cast<float>(reinterpret_cast<const std::uint8_t*>(pixels_.get())[index]) / 255;
    if (type_ == SampleType::u16)
      return static_cast<float>(reinterpret_cast<const std::uint16_t*>(pixels_.get())[index]) / 65535;
    return reinterpret_cast<const float*>(pixels_.get())[index];
  }

 private:
  int width_ = 0;
  int height_ = 0;
  int channels_;
  SampleType type_;
  std::size_t bytes_ = 0;
  std::shared_ptr<std::byte> pixels_;
  std::ptrdiff_t first_ = 0;  // in samples, as are the strides
  std::ptrdiff_t x_stride_ = 0;
  std::ptrdiff_t y_stride_ = 0;
};

}  // namespace ripplebake
