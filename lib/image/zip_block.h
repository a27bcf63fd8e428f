#pragma once

#include <vector>

#include "image/deflate.h"
#include "image/frame.h"

namespace ripplebake {

// For neighbouring chunks of a ZIP EXR, in turn.
class BlockZipper {
 public:
  // Replaces `block` with lines [first_line, end_line): deflated, or as they are if that would be no smaller, which is
  // how a reader tells the two apart.
  void zip(const FrameView& frame, int first_line, int end_line, std::vector<std::byte>& block);

 private:
  NoiseDeflater low_bytes_;
  NoiseDeflater high_bytes_;
};

}  // namespace ripplebake
