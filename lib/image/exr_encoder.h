#pragma once

#include <span>
#include <vector>

#include "image/frame.h"

namespace ripplebake {

enum class ExrCompression { zip, none, piz };

// Makes the EXR that imports everywhere: one part, scanlines, one sample type, data window at the origin.
// An encoder keeps its buffers from one frame to the next, and ZIP uses all threads.
class ExrEncoder {
 public:
  struct Result {
    std::span<const std::byte> file;  // valid until the next call
    SampleRange range;
  };

  Result encode(const FrameView& frame, ExrCompression compression);

 private:
  SampleRange encode_zip(const FrameView& frame);
  void encode_with_openexr(const FrameView& frame, ExrCompression compression);

  std::vector<std::vector<std::byte>> blocks_;
  std::vector<std::byte> file_;
};

}  // namespace ripplebake
