// PNG libraries deflate one stream on one thread. Here each band of rows is deflated apart, as a chunk of its own.
#include "image/png_encoder.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

#include "core/geometry.h"
#include "image/deflate.h"

namespace ripplebake {
namespace {

using Bytes = std::vector<std::uint8_t>;

void append_number(Bytes& to, std::uint32_t number) {
  for (const int shift : {24, 16, 8, 0}) to.push_back(static_cast<std::uint8_t>(number >> shift));
}

Bytes chunk(std::string_view type, std::span<const std::uint8_t> data) {
  Bytes bytes;
  bytes.reserve(data.size() + 12);
  append_number(bytes, data.size());
  bytes.insert(bytes.end(), type.begin(), type.end());
  bytes.insert(bytes.end(), data.begin(), data.end());
  append_number(bytes, crc32_gzip_refl(0, bytes.data() + 4, bytes.size() - 4));
  return bytes;
}

// One row as the file holds it: R, G, B, most significant byte first.
void quantise_row(const FrameView& frame, int y, int bits, Decode decode, std::uint8_t* row) {
  const auto top = static_cast<float>((1 << bits) - 1);
  const auto gain = static_cast<float>(top / decode.scale);
  const auto bias = static_cast<float>(0.5 - top * decode.offset / decode.scale);
  const int width = frame.width;
  const int stride = frame.channels * bits / 8;
  for (int channel = 0; channel < frame.channels; ++channel) {
    const auto* values = reinterpret_cast<const float*>(frame.line((y + 1) * frame.channels - 1 - channel));
    std::uint8_t* __restrict to = row + channel * bits / 8;
    const auto level = [&](int x) { return std::clamp(static_cast<int>(values[x] * gain + bias), 0, (1 << bits) - 1); };
    if (bits == 8) {
      for (int x = 0; x < width; ++x) to[x * stride] = static_cast<std::uint8_t>(level(x));
      continue;
    }
    for (int x = 0; x < width; ++x) {
      to[x * stride] = static_cast<std::uint8_t>(level(x) >> 8);
      to[x * stride + 1] = static_cast<std::uint8_t>(level(x));
    }
  }
}

struct Band {
  Bytes chunk;
  std::uint32_t adler;
  std::size_t bytes;  // before deflating
};

Band encode_band(const FrameView& frame, int first_row, int end_row, int bits, Decode decode) {
  constexpr std::uint8_t kUpFilter = 2;  // each byte less the one above it
  const std::size_t row_bytes = static_cast<std::size_t>(frame.width) * frame.channels * bits / 8;
  Bytes above(row_bytes);
  Bytes row(row_bytes);
  Bytes filtered((row_bytes + 1) * (end_row - first_row));
  if (first_row > 0) quantise_row(frame, first_row - 1, bits, decode, above.data());
  for (int y = first_row; y < end_row; ++y) {
    quantise_row(frame, y, bits, decode, row.data());
    const auto line = filtered.begin() + static_cast<std::ptrdiff_t>((y - first_row) * (row_bytes + 1));
    *line = kUpFilter;
    std::transform(row.begin(), row.end(), above.begin(), line + 1, std::minus<std::uint8_t>());
    row.swap(above);
  }

  Bytes deflated(deflated_size_at_most(filtered.size()));
  std::uint8_t* end =
      deflate_run(filtered, is_noise(filtered, row_bytes + 1), end_row == frame.height, deflated.data());
  return {chunk("IDAT", std::span(deflated.data(), end)), isal_adler32(1, filtered.data(), filtered.size()),
          filtered.size()};
}

// The Adler-32 of two runs of bytes, from each one's: its low half sums the bytes, and its high half those sums.
std::uint32_t join_adler(std::uint32_t first, const Band& second) {
  constexpr std::uint64_t kModulus = 65521;
  const std::uint64_t carried = (first & 0xffff) + kModulus - 1;
  const std::uint64_t low = (carried + (second.adler & 0xffff)) % kModulus;
  const std::uint64_t high = ((first >> 16) + (second.adler >> 16) + second.bytes % kModulus * carried) % kModulus;
  return static_cast<std::uint32_t>(high << 16 | low);
}

}  // namespace

std::vector<std::byte> encode_png(const FrameView& frame, int bits, Decode decode, const std::string& label) {
  constexpr int kSamplesPerBand = 1 << 18;
  const int rows = divide_up(kSamplesPerBand, frame.width * frame.channels);
  std::vector<Band> bands(divide_up(frame.height, rows));
  tbb::parallel_for(0, static_cast<int>(bands.size()), [&](int band) {
    bands[band] = encode_band(frame, band * rows, std::min((band + 1) * rows, frame.height), bits, decode);
  });

  std::vector<std::byte> file;
  const auto append = [&](const Bytes& bytes) {
    const auto view = std::as_bytes(std::span(bytes));
    file.insert(file.end(), view.begin(), view.end());
  };
  Bytes header;
  append_number(header, frame.width);
  append_number(header, frame.height);
  header.insert(header.end(),
                {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(frame.channels == 1 ? 0 : 2), 0, 0, 0});
  const std::string text = std::string(kLabelKey) + '\0' + label;

  append({0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'});
  append(chunk("IHDR", header));
  append(chunk("tEXt", Bytes(text.begin(), text.end())));
  append(chunk("IDAT", Bytes{0x78, 0x01}));  // zlib's header
  std::uint32_t adler = 1;
  for (const Band& band : bands) {
    append(band.chunk);
    adler = join_adler(adler, band);
  }
  Bytes trailer;
  append_number(trailer, adler);
  append(chunk("IDAT", trailer));
  append(chunk("IEND", {}));
  return file;
}

}  // namespace ripplebake
