// PNG libraries deflate one stream on one thread. Here each band of rows is deflated apart, as a chunk of its own.
#include "image/png_encoder.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "core/geometry.h"
#include "core/platform.h"
#include "image/deflate.h"

namespace ripplebake {
namespace {

using Bytes = std::vector<std::uint8_t>;

void append_number(Bytes& to, std::uint32_t number) {
  for (const int shift : {24, 16, 8, 0}) to.push_back(static_cast<std::uint8_t>(number >> shift));
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, std::span<const std::uint8_t> data) {
  Bytes head;
  append_number(head, data.size());
  head.insert(head.end(), type.begin(), type.end());
  Bytes tail;
  append_number(tail, crc32_gzip_refl(crc32_gzip_refl(0, &head[4], 4), data.data(), data.size()));
  for (const std::span<const std::uint8_t> part :
       {std::span<const std::uint8_t>(head), data, std::span<const std::uint8_t>(tail)})
    file.insert(file.end(), std::as_bytes(part).begin(), std::as_bytes(part).end());
}

// A row as the file holds it, each byte less the one above.
template <int Channels, int Size>
inline void filter_row_of(const std::uint8_t* __restrict row, const std::uint8_t* __restrict above, std::size_t width,
                          std::uint8_t* __restrict to) {
  for (std::size_t x = 0; x < width; ++x) {
    for (int i = 0; i < Channels * Size; ++i) {
      const std::size_t from = ((Channels - 1 - i / Size) * width + x) * Size + i % Size;
      to[x * Channels * Size + i] = static_cast<std::uint8_t>(row[from] - above[from]);
    }
  }
}

RIPPLEBAKE_FOR_EACH_PROCESSOR void filter_row(const PngView& picture, const std::uint8_t* row,
                                              const std::uint8_t* above, std::uint8_t* to) {
  if (picture.channels == 1) return filter_row_of<1, 1>(row, above, picture.width * picture.bytes, to);
  if (picture.bytes == 1 && picture.channels == 3) return filter_row_of<3, 1>(row, above, picture.width, to);
  if (picture.bytes == 1) return filter_row_of<4, 1>(row, above, picture.width, to);
  if (picture.channels == 3) return filter_row_of<3, 2>(row, above, picture.width, to);
  filter_row_of<4, 2>(row, above, picture.width, to);
}

struct Band {
  Bytes deflated;
  std::uint32_t adler;
  std::size_t bytes;  // before deflating
};

Band encode_band(const PngView& picture, int first_row, int end_row) {
  constexpr std::uint8_t kUpFilter = 2;
  const std::size_t row_bytes = static_cast<std::size_t>(picture.width) * picture.channels * picture.bytes;
  const std::size_t bytes = (row_bytes + 1) * (end_row - first_row);
  thread_local Bytes filtered;
  thread_local Bytes deflated;
  filtered.resize(std::max(filtered.size(), bytes));
  deflated.resize(deflated_size_at_most(filtered.size()));
  const Bytes nothing(first_row == 0 ? row_bytes : 0);
  for (int y = first_row; y < end_row; ++y) {
    std::uint8_t* line = &filtered[(y - first_row) * (row_bytes + 1)];
    const std::uint8_t* row = picture.lines + y * row_bytes;
    line[0] = kUpFilter;
    filter_row(picture, row, y == 0 ? nothing.data() : row - row_bytes, line + 1);
  }
  const std::span<const std::uint8_t> run(filtered.data(), bytes);
  const bool is_last = end_row == picture.height;
  std::uint8_t* end = is_noise(run, row_bytes + 1) ? NoiseDeflater().deflate(run, is_last, deflated.data())
                                                   : deflate_run(run, is_last, deflated.data());
  return {{deflated.data(), end}, isal_adler32(1, run.data(), bytes), bytes};
}

// The Adler-32 of two runs of bytes, from each one's: its low half sums the bytes, and its high half those sums.
std::uint32_t join_adler(std::uint32_t first, const Band& second) {
  constexpr std::uint64_t kModulus = 65521;
  const std::uint64_t carried = (first & 0xffff) + kModulus - 1;
  const std::uint64_t low = (carried + (second.adler & 0xffff)) % kModulus;
  const std::uint64_t high = ((first >> 16) + (second.adler >> 16) + second.bytes % kModulus * carried) % kModulus;
  return static_cast<std::uint32_t>(high << 16 | low);
}

// Its zlib stream, in pieces.
std::vector<Bytes> compress(const PngView& picture) {
  constexpr int kSamplesPerBand = 1 << 17;
  const int rows = divide_up(kSamplesPerBand, picture.width * picture.channels);
  std::vector<Band> bands(divide_up(picture.height, rows));
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, static_cast<int>(bands.size()), [&](int band) {
      bands[band] = encode_band(picture, band * rows, std::min((band + 1) * rows, picture.height));
    });
  });
  std::vector<Bytes> pieces{{0x78, 0x01}};  // zlib's header
  std::uint32_t adler = 1;
  for (Band& band : bands) {
    adler = join_adler(adler, band);
    pieces.push_back(std::move(band.deflated));
  }
  append_number(pieces.emplace_back(), adler);
  return pieces;
}

std::vector<std::byte> begin_file(const PngView& picture) {
  const auto signature = std::as_bytes(std::span("\x89PNG\r\n\x1a\n", 8));
  std::vector<std::byte> file(signature.begin(), signature.end());
  Bytes header;
  append_number(header, picture.width);
  append_number(header, picture.height);
  header.insert(header.end(), {static_cast<std::uint8_t>(8 * picture.bytes),
                               static_cast<std::uint8_t>(picture.channels == 1   ? 0
                                                         : picture.channels == 3 ? 2
                                                                                 : 6),
                               0, 0, 0});
  append_chunk(file, "IHDR", header);
  return file;
}

}  // namespace

std::vector<std::byte> encode_png(const PngView& picture, const std::string& label) {
  std::vector<std::byte> file = begin_file(picture);
  const std::string text = std::string(kLabelKey) + '\0' + label;
  if (!label.empty()) append_chunk(file, "tEXt", Bytes(text.begin(), text.end()));
  const std::vector<Bytes> pieces = compress(picture);
  file.reserve(std::accumulate(pieces.begin(), pieces.end(), file.size() + 12,
                               [](std::size_t sum, const Bytes& piece) { return sum + piece.size() + 12; }));
  for (const Bytes& piece : pieces) append_chunk(file, "IDAT", piece);
  append_chunk(file, "IEND", {});
  return file;
}

std::vector<std::byte> encode_animation(std::span<const PngView> frames, double fps) {
  std::vector<std::byte> file = begin_file(frames[0]);
  const auto numbers = [](std::initializer_list<std::uint32_t> values) {
    Bytes bytes;
    for (const std::uint32_t value : values) append_number(bytes, value);
    return bytes;
  };
  append_chunk(file, "acTL", numbers({static_cast<std::uint32_t>(frames.size()), 0}));
  const auto milliseconds = static_cast<std::uint32_t>(std::clamp(std::lround(1000 / fps), 20L, 60'000L));
  std::uint32_t order = 0;
  for (const PngView& frame : frames) {
    Bytes control = numbers({order++, static_cast<std::uint32_t>(frame.width), static_cast<std::uint32_t>(frame.height),
                             0, 0, milliseconds << 16 | 1000});
    control.resize(control.size() + 2);  // it replaces the frame before
    append_chunk(file, "fcTL", control);
    const bool is_first = &frame == frames.data();
    Bytes data = is_first ? Bytes() : numbers({order++});
    for (const Bytes& piece : compress(frame)) data.insert(data.end(), piece.begin(), piece.end());
    append_chunk(file, is_first ? "IDAT" : "fdAT", data);
  }
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace ripplebake
