#include "image/frame.h"

#include <Imath/half.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/platform.h"

namespace ripplebake {
namespace {

// Flipping a negative half's other bits makes integers that sort as the halves do, with infinities and NaNs at the
// ends. The flip undoes itself.
std::int16_t sortable(std::int16_t bits) { return static_cast<std::int16_t>(bits ^ ((bits >> 15) & 0x7fff)); }

RIPPLEBAKE_FOR_EACH_PROCESSOR SampleRange range_of_halves(std::span<const std::int16_t> line) {
  std::int16_t low = std::numeric_limits<std::int16_t>::max();
  std::int16_t high = std::numeric_limits<std::int16_t>::min();
  for (const std::int16_t bits : line) {
    low = std::min(low, sortable(bits));
    high = std::max(high, sortable(bits));
  }
  const float least = Imath::half(Imath::half::FromBits, static_cast<std::uint16_t>(sortable(low)));
  const float greatest = Imath::half(Imath::half::FromBits, static_cast<std::uint16_t>(sortable(high)));
  return {least, greatest, std::isfinite(least) && std::isfinite(greatest)};
}

// In several columns at once, which the compiler can keep in vectors without reordering any comparison.
RIPPLEBAKE_FOR_EACH_PROCESSOR SampleRange range_of_floats(std::span<const float> line) {
  constexpr std::size_t kColumns = 64;
  std::array<float, kColumns> lows;
  std::array<float, kColumns> highs;
  std::array<float, kColumns> zeros{};  // NaN once a value has not been finite
  lows.fill(line[0]);
  highs.fill(line[0]);
  for (std::size_t first = 0; first < line.size(); first += kColumns) {
    for (std::size_t i = 0, end = std::min(kColumns, line.size() - first); i < end; ++i) {
      const float value = line[first + i];
      lows[i] = value < lows[i] ? value : lows[i];
      highs[i] = value > highs[i] ? value : highs[i];
      zeros[i] += 0 * value;
    }
  }
  SampleRange range;
  for (std::size_t i = 0; i < kColumns; ++i) range.include({lows[i], highs[i], zeros[i] == 0});
  return range;
}

}  // namespace

void SampleRange::include(const SampleRange& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  finite = finite && other.finite;
}

SampleRange sample_range(const FrameView& frame, int first_line, int end_line) {
  const std::size_t width = frame.width;
  SampleRange range;
  for (int line = first_line; line < end_line; ++line) {
    range.include(frame.is_half ? range_of_halves({reinterpret_cast<const std::int16_t*>(frame.line(line)), width})
                                : range_of_floats({reinterpret_cast<const float*>(frame.line(line)), width}));
  }
  return range;
}

}  // namespace ripplebake
