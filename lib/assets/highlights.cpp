#include "assets/highlights.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace ripplebake {
namespace {

std::span<const float> line_of(const FrameView& frame, int line) {
  return {reinterpret_cast<const float*>(frame.line(line)), static_cast<std::size_t>(frame.width)};
}

}  // namespace

// A positive float's bits rise with its value, so their top few count it into bins of equal ratio.
float range_without_highlights(const FrameView& frame, float brightest) {
  constexpr int kDroppedBits = 18;
  constexpr double kClippedShare = 0.01;
  constexpr float kLeastGain = 1.5f;
  std::vector<std::uint32_t> counts(std::size_t{1} << (32 - kDroppedBits));
  for (int line = 0; line < frame.height * frame.channels; ++line) {
    for (const float value : line_of(frame, line)) ++counts[std::bit_cast<std::uint32_t>(value) >> kDroppedBits];
  }
  const double lit = 1.0 * frame.width * frame.height * frame.channels - counts[0];
  std::uint32_t bin = std::bit_cast<std::uint32_t>(brightest) >> kDroppedBits;
  for (double above = counts[bin]; bin > 0 && above <= kClippedShare * lit; above += counts[bin]) --bin;
  const auto limit = std::bit_cast<float>((bin + 1) << kDroppedBits);
  return brightest > kLeastGain * limit ? limit : brightest;
}

double share_above(const FrameView& frame, double limit) {
  const auto is_above = [most = static_cast<float>(limit)](float value) { return value > most; };
  double count = 0;
  for (int line = 0; line < frame.height * frame.channels; ++line)
    count += static_cast<double>(std::ranges::count_if(line_of(frame, line), is_above));
  return count / frame.width / frame.height / frame.channels;
}

}  // namespace ripplebake
