#pragma once

namespace ripplebake {

struct FrameSpan {
  int first = 0;
  int end = 0;  // one past the last

  int count() const { return end - first; }
};

}  // namespace ripplebake
