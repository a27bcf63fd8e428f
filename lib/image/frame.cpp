#include "image/frame.h"

#include <Imath/half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace ripplebake {
namespace {

// Flipping a negative float's other bits makes integers that sort as the floats do, with infinities and NaNs at
// the ends. The flip undoes itself. Integer comparisons vectorise, where those of floats would not.
template <class Bits>
Bits sortable(Bits bits) {
  return static_cast<Bits>(bits ^ ((bits >> (8 * sizeof(Bits) - 1)) & std::numeric_limits<Bits>::max()));
}

float to_float(std::int16_t bits) { return Imath::half(Imath::half::FromBits, static_cast<std::uint16_t>(bits)); }
float to_float(std::int32_t bits) { return std::bit_cast<float>(bits); }

template <class Bits>
SampleRange range_of(const FrameView& frame, int first_line, int end_line) {
  Bits low = std::numeric_limits<Bits>::max();
  Bits high = std::numeric_limits<Bits>::min();
  for (int line = first_line; line < end_line; ++line) {
    const Bits* samples = reinterpret_cast<const Bits*>(frame.line(line));
    for (int x = 0; x < frame.width; ++x) {
      low = std::min(low, sortable(samples[x]));
      high = std::max(high, sortable(samples[x]));
    }
  }
  const float least = to_float(sortable(low));
  const float greatest = to_float(sortable(high));
  return {least, greatest, std::isfinite(least) && std::isfinite(greatest)};
}

}  // namespace

void SampleRange::include(const SampleRange& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  finite = finite && other.finite;
}

SampleRange sample_range(const FrameView& frame, int first_line, int end_line) {
  return frame.is_half ? range_of<std::int16_t>(frame, first_line, end_line)
                       : range_of<std::int32_t>(frame, first_line, end_line);
}

}  // namespace ripplebake
