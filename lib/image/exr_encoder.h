#pragma once

#include <span>
#include <string>
#include <vector>

#include "image/exr_compression.h"
#include "image/frame.h"

namespace ripplebake {

// Makes the EXR that imports everywhere: one part, scanlines, one sample type, data window at the origin.
// An encoder keeps its buffers from one frame to the next, and ZIP uses all threads.
class ExrEncoder {
 public:
  struct Result {
    std::span<const std::byte> file;  // valid until the next call
    SampleRange range;
  };

  // A `label` goes into the header as a text attribute named kLabelKey.
  Result encode(const FrameView& frame, ExrCompression compression, const std::string& label = "");

 private:
  SampleRange encode_zip(const FrameView& frame, const std::string& label);
  void encode_with_openexr(const FrameView& frame, ExrCompression compression, const std::string& label);

  std::vector<std::vector<std::byte>> blocks_;
  std::vector<std::byte> file_;
};

}  // namespace ripplebake
