// A finished picture in memory, on its way to a file.
#pragma once

#include <cstddef>
#include <limits>

namespace ripplebake {

// Top row first. Each row holds its channels one after another, as an EXR scanline does: Y alone, or B, G, R,
// perhaps after A.
struct FrameView {
  const std::byte* samples = nullptr;
  int width = 0;
  int height = 0;
  int channels = 0;
  int pitch = 0;  // samples from one channel's row to the next
  bool is_half = true;

  std::size_t sample_bytes() const { return is_half ? 2 : 4; }
  std::size_t line_bytes() const { return width * sample_bytes(); }
  // Lines are counted through rows and channels together: y * channels + channel.
  const std::byte* line(int index) const { return samples + static_cast<std::size_t>(index) * pitch * sample_bytes(); }
};

// value = offset + scale * stored, with stored integers counted from 0 to 1.
struct Decode {
  double scale = 1;
  double offset = 0;
};

// Names the text that a single image carries near its start: who made it, and how to decode it.
inline constexpr const char* kLabelKey = "ripplebake";

struct SampleRange {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();
  bool finite = true;

  void include(const SampleRange& other);
};

// Of lines [first_line, end_line).
SampleRange sample_range(const FrameView& frame, int first_line, int end_line);

}  // namespace ripplebake
