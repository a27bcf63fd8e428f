#pragma once

#include <string>
#include <vector>

#include "image/frame.h"

namespace ripplebake {

// value = offset + scale * stored, with stored integers counted from 0 to 1.
struct Decode {
  double scale = 1;
  double offset = 0;
};

// A grey or RGB PNG of 8 or 16 bits from a frame of floats, with no gamma or profile chunk, on all threads. The
// label goes into a text chunk named kLabelKey.
std::vector<std::byte> encode_png(const FrameView& frame, int bits, Decode decode, const std::string& label);

}  // namespace ripplebake
