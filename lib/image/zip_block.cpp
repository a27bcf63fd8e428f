#include "image/zip_block.h"

#include <cstdint>

#include "core/platform.h"

namespace ripplebake {
namespace {

// The format's predictor: all the even bytes and then all the odd ones, each less the one before it, plus 128.
RIPPLEBAKE_FOR_EACH_PROCESSOR void predict(const FrameView& frame, int first_line, int end_line, std::uint8_t* even,
                                           std::uint8_t* odd) {
  const std::size_t pairs = frame.line_bytes() / 2;
  const auto pairs_of = [&](int line) { return reinterpret_cast<const std::uint16_t*>(frame.line(line)); };
  // The first even byte stands as it is, and the first odd byte follows the last even one.
  auto before = static_cast<std::uint16_t>(pairs_of(end_line - 1)[pairs - 1] << 8 | 128);
  for (int line = first_line; line < end_line; ++line, even += pairs, odd += pairs) {
    const std::uint16_t* __restrict from = pairs_of(line);
    std::uint8_t* __restrict to_even = even;
    std::uint8_t* __restrict to_odd = odd;
    const auto write = [&](std::size_t i, std::uint16_t previous) {
      to_even[i] = static_cast<std::uint8_t>(from[i] - previous + 128);
      to_odd[i] = static_cast<std::uint8_t>((from[i] >> 8) - (previous >> 8) + 128);
    };
    write(0, before);
    for (std::size_t i = 1; i < pairs; ++i) write(i, from[i - 1]);
    before = from[pairs - 1];
  }
}

}  // namespace

void BlockZipper::zip(const FrameView& frame, int first_line, int end_line, std::vector<std::byte>& block) {
  thread_local std::vector<std::uint8_t> predicted;
  thread_local std::vector<std::uint8_t> deflated;
  const std::size_t bytes = frame.line_bytes() * (end_line - first_line);
  predicted.resize(std::max(bytes, predicted.size()));
  deflated.resize(2 * deflated_size_at_most(predicted.size() / 2));
  predict(frame, first_line, end_line, predicted.data(), predicted.data() + bytes / 2);

  // The two halves are the samples' low bytes and their high ones, which have little in common.
  const std::span<const std::uint8_t> whole(predicted.data(), bytes);
  const std::size_t row = frame.line_bytes() * frame.channels / 2;
  std::uint8_t* end = deflated.data();
  *end++ = 0x78;  // zlib's header
  *end++ = 0x01;
  if (is_noise(whole.first(bytes / 2), row)) {
    end = low_bytes_.deflate(whole.first(bytes / 2), false, end);
    // Beside that noise, a bit for each repeated byte adds little.
    const std::span<const std::uint8_t> high = whole.last(bytes / 2);
    end = is_noise(high, row, 0.6) ? high_bytes_.deflate(high, true, end) : deflate_run(high, true, end);
  } else {
    end = deflate_run(whole, true, end);
  }
  const std::uint32_t adler = isal_adler32(1, whole.data(), bytes);
  for (const int shift : {24, 16, 8, 0}) *end++ = static_cast<std::uint8_t>(adler >> shift);
  if (const auto stream = std::as_bytes(std::span(deflated.data(), end)); stream.size() < bytes)
    return block.assign(stream.begin(), stream.end());
  block.clear();
  for (int line = first_line; line < end_line; ++line)
    block.insert(block.end(), frame.line(line), frame.line(line) + frame.line_bytes());
}

}  // namespace ripplebake
