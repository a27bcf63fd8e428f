#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image/frame.h"

namespace ripplebake {

// Integers in the lines of a FrameView with no padding, most significant byte first.
struct PngView {
  const std::uint8_t* lines;
  int width;
  int height;
  int channels;  // 1, 3 or 4
  int bytes;     // of a sample: 1 or 2
};

// With no gamma or profile chunk, on all threads. A label goes into a text chunk named kLabelKey.
std::vector<std::byte> encode_png(const PngView& picture, const std::string& label);

// An animated PNG, which plays for ever. Its frames must all be of one shape.
std::vector<std::byte> encode_animation(std::span<const PngView> frames, double fps);

}  // namespace ripplebake
