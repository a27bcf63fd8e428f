// An artist's image, as stored: no gamma, profile or premultiplication is applied.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace ripplebake {

enum class SampleType { u8, u16, f32 };

class Image {
 public:
  // Zeroed. Throws InputError, before allocating, if the size is past the limit or the machine's memory.
  Image(const std::filesystem::path& file, std::int64_t width, std::int64_t height, int channels, SampleType type);

  // Throws InputError if the size is empty or past the limit.
  static void check_size(const std::filesystem::path& file, std::int64_t width, std::int64_t height);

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

  SampleType type() const { return type_; }
  // Fills `values` with one channel, from column x onwards. Row 0 is the top. Integers count from 0 to 1.
  void read(int x, int y, int channel, std::span<float> values) const;
  float sample(int x, int y, int channel) const;

  // What a value, as the file stores it, reads as. Text often rounds the largest float up past the largest.
  float sample_of(double stored) const {
    return static_cast<float>(std::clamp<double>(stored, -FLT_MAX, FLT_MAX)) / full_scale;
  }

  float full_scale;              // the stored integer that counts as 1; 1 if the file holds floats
  std::optional<float> no_data;  // the sample that the file says marks missing data; may be NaN
  // If the file is a model of the ground, as signed or georeferenced ones are: metres = offset + scale * sample.
  struct Elevations {
    double scale = 1;
    double offset = 0;
  };
  std::optional<Elevations> elevations;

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
