// EXR's ZIP compression through ISA-L, which deflates several times as fast as zlib.
#include "image/zip_block.h"

#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdint>
#include <memory>

namespace ripplebake {
namespace {

struct Scratch {
  isal_zstream stream;
  std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> level_buffer;
  std::vector<std::uint8_t> predicted;
  std::vector<std::uint8_t> deflated;
};

// The format's predictor: all the even bytes and then all the odd ones, each less the one before it, plus 128.
void predict(const FrameView& frame, int first_line, int end_line, std::uint8_t* even, std::uint8_t* odd) {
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

void zip_block(const FrameView& frame, int first_line, int end_line, std::vector<std::byte>& block) {
  thread_local const auto scratch = std::make_unique<Scratch>();
  const std::size_t bytes = frame.line_bytes() * (end_line - first_line);
  scratch->predicted.resize(std::max(bytes, scratch->predicted.size()));
  scratch->deflated.resize(scratch->predicted.size());
  predict(frame, first_line, end_line, scratch->predicted.data(), scratch->predicted.data() + bytes / 2);

  isal_zstream& stream = scratch->stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = scratch->level_buffer.data();
  stream.level_buf_size = scratch->level_buffer.size();
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = scratch->predicted.data();
  stream.avail_in = bytes;
  stream.next_out = scratch->deflated.data();
  stream.avail_out = bytes - 1;
  if (isal_deflate_stateless(&stream) == COMP_OK) {
    const auto* deflated = reinterpret_cast<const std::byte*>(scratch->deflated.data());
    block.assign(deflated, deflated + stream.total_out);
    return;
  }
  block.clear();
  for (int line = first_line; line < end_line; ++line)
    block.insert(block.end(), frame.line(line), frame.line(line) + frame.line_bytes());
}

}  // namespace ripplebake
