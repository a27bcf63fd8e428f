#include "image/deflate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/error.h"
#include "core/platform.h"

namespace ripplebake {
namespace {

struct Scratch {
  isal_zstream stream;
  std::array<std::uint8_t, ISAL_DEF_LVL1_DEFAULT> level_buffer;
  isal_huff_histogram histogram;
};

Scratch& scratch() {
  thread_local const auto own = std::make_unique<Scratch>();
  return *own;
}

// Least significant bit first. It writes up to eight bytes past its end.
struct BitWriter {
  std::uint8_t* out;
  std::uint64_t held = 0;
  unsigned count = 0;

  // At most 56 bits.
  void write(std::uint64_t bits, unsigned length) {
    held |= bits << count;
    count += length;
    std::memcpy(out, &held, sizeof held);
    out += count / 8;
    held >>= count & ~7U;
    count %= 8;
  }
};

constexpr int kLongestCode = 14;  // so that four fit in one write
constexpr int kEndOfBlock = 256;

RIPPLEBAKE_FOR_EACH_PROCESSOR BitWriter write_codes(std::span<const std::uint8_t> bytes, const isal_hufftables& tables,
                                                    BitWriter writer) {
  const auto& codes = tables.lit_table;
  const auto& lengths = tables.lit_table_sizes;
  const std::uint8_t* at = bytes.data();
  for (const std::uint8_t* end = at + bytes.size() / 4 * 4; at < end; at += 4) {
    const unsigned first = lengths[at[0]];
    const unsigned third = lengths[at[2]];
    const unsigned pair = first + lengths[at[1]];
    const std::uint64_t low = codes[at[0]] | std::uint64_t{codes[at[1]]} << first;
    const std::uint64_t high = codes[at[2]] | std::uint64_t{codes[at[3]]} << third;
    writer.write(low | high << pair, pair + third + lengths[at[3]]);
  }
  for (; at < bytes.data() + bytes.size(); ++at) writer.write(codes[*at], lengths[*at]);
  return writer;
}

}  // namespace

// False if a code would be too long.
bool NoiseDeflater::fit_code(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kSamples = 2048;
  constexpr double kSamplingBits = 0.25;  // by which two samples of one noise may differ
  const std::size_t stride = bytes.size() / kSamples | 1;
  const auto sampled_bits = [&] {
    std::size_t bits = 0;
    for (std::size_t i = 0; i < bytes.size(); i += stride) bits += tables_.lit_table_sizes[bytes[i]];
    return static_cast<double>(bits * stride) / static_cast<double>(bytes.size());
  };
  if (bits_a_byte_ > 0 && std::abs(sampled_bits() - bits_a_byte_) < std::min(kSamplingBits, 0.04 * bits_a_byte_))
    return true;

  // Every byte needs a code, seen or not. Lengths and distances need none.
  isal_huff_histogram& histogram = scratch().histogram;
  std::fill(std::begin(histogram.lit_len_histogram), std::end(histogram.lit_len_histogram), 0);
  std::fill_n(histogram.lit_len_histogram, kEndOfBlock + 1, 1);
  for (std::size_t i = 0; i < bytes.size(); i += stride) histogram.lit_len_histogram[bytes[i]] += 3;
  const bool fits = isal_create_hufftables_subset(&tables_, &histogram) == 0 &&
                    *std::max_element(tables_.lit_table_sizes, tables_.lit_table_sizes + kEndOfBlock) <= kLongestCode;
  bits_a_byte_ = fits ? sampled_bits() : 0;
  return fits;
}

std::uint8_t* NoiseDeflater::deflate(std::span<const std::uint8_t> bytes, bool is_last, std::uint8_t* out) {
  if (!fit_code(bytes)) return deflate_run(bytes, is_last, out);
  std::memcpy(out, tables_.deflate_hdr, tables_.deflate_hdr_count);
  out[0] &= 0xfe;  // not the last block
  BitWriter writer{out + tables_.deflate_hdr_count};
  writer.write(tables_.deflate_hdr[tables_.deflate_hdr_count] & ((1U << tables_.deflate_hdr_extra_bits) - 1),
               tables_.deflate_hdr_extra_bits);
  writer = write_codes(bytes, tables_, writer);
  writer.write(tables_.lit_table[kEndOfBlock], tables_.lit_table_sizes[kEndOfBlock]);
  // An empty stored block reaches the boundary.
  writer.write(is_last ? 1 : 0, 3);
  writer.write(0, (8 - writer.count) % 8);
  writer.write(0xffff0000, 32);
  return writer.out;
}

bool is_noise(std::span<const std::uint8_t> bytes, std::size_t stride, double share) {
  constexpr std::size_t kShortest = 4096;  // that repays a table of its own
  constexpr std::size_t kSamples = 128;
  constexpr std::size_t kWord = 8;
  if (bytes.size() < std::max(kShortest, 2 * stride) || stride < kWord) return false;
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < kSamples; ++i) {
    const std::uint8_t* at = &bytes[stride + (bytes.size() - stride - kWord) * (i * i * 40503 % 65536) / 65536];
    repeats +=
        static_cast<std::size_t>(std::memcmp(at, at - kWord, kWord) == 0 || std::memcmp(at, at - stride, kWord) == 0);
  }
  return static_cast<double>(repeats) < share * kSamples;
}

std::uint8_t* deflate_run(std::span<const std::uint8_t> bytes, bool is_last, std::uint8_t* out) {
  // With nothing before its input, ISA-L hashes an address by mistake, and its output varies from run to run. So the
  // first byte goes in a stored block, and is its dictionary.
  out = std::copy_n(std::array<std::uint8_t, 6>{0, 1, 0, 0xfe, 0xff, bytes[0]}.begin(), 6, out);
  isal_zstream& stream = scratch().stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = scratch().level_buffer.data();
  stream.level_buf_size = scratch().level_buffer.size();
  stream.end_of_stream = is_last ? 1 : 0;
  stream.flush = FULL_FLUSH;
  stream.next_in = const_cast<std::uint8_t*>(bytes.data()) + 1;  // it is only read
  stream.avail_in = bytes.size() - 1;
  stream.next_out = out;
  stream.avail_out = deflated_size_at_most(bytes.size()) - 6;
  if (isal_deflate_set_dict(&stream, stream.next_in - 1, 1) != COMP_OK || isal_deflate(&stream) != COMP_OK ||
      stream.avail_out == 0)
    throw Failure("could not compress a picture");
  return stream.next_out;
}

}  // namespace ripplebake
