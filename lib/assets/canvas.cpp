#include "assets/canvas.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <bit>
#include <numeric>

#include "core/error.h"
#include "core/platform.h"
#include "image/png_encoder.h"

namespace ripplebake {
namespace {

// The samples that one of fewer covers, and the share of each.
struct Cover {
  int first;
  std::vector<float> shares;
};

Cover cover_of(int at, int fewer, int samples) {
  const double from = 1.0 * at * samples / fewer;
  const double to = (at + 1.0) * samples / fewer;
  Cover cover{static_cast<int>(from), {}};
  for (int i = cover.first; i < to && i < samples; ++i)
    cover.shares.push_back(static_cast<float>((std::min<double>(i + 1, to) - std::max<double>(i, from)) / (to - from)));
  return cover;
}

// The loops below give stored = gain * value + bias.

template <int Bytes>
inline void store_levels_with(std::span<const float> values, float gain, float bias, std::uint8_t* __restrict to) {
  constexpr float kTop = Bytes == 1 ? 255 : 65535;
  const float* __restrict from = values.data();
  for (std::size_t x = 0, end = values.size(); x < end; ++x) {
    const int level =
        std::min(std::max(static_cast<int>(from[x] * (gain * kTop) + (bias * kTop + 0.5f)), 0), static_cast<int>(kTop));
    if (Bytes == 2) to[x * Bytes] = static_cast<std::uint8_t>(level >> 8);
    to[x * Bytes + Bytes - 1] = static_cast<std::uint8_t>(level);
  }
}

RIPPLEBAKE_FOR_EACH_PROCESSOR void store_levels(std::span<const float> values, float gain, float bias, int bytes,
                                                std::uint8_t* to) {
  if (bytes == 1) return store_levels_with<1>(values, gain, bias, to);
  store_levels_with<2>(values, gain, bias, to);
}

// To the nearest, as the kernels round, and never negative zero.
RIPPLEBAKE_FOR_EACH_PROCESSOR void store_halves(std::span<const float> values, float gain, float bias,
                                                std::uint16_t* __restrict to) {
  const float* __restrict from = values.data();
  for (std::size_t x = 0, end = values.size(); x < end; ++x) {
    const auto bits = std::bit_cast<std::int32_t>(from[x] * gain + bias);
    const std::int32_t size = std::min(bits & 0x7fffffff, 0x47800000);  // 65536, which becomes infinity
    // Adding 2^13 times its power of two leaves the half's ten bits of fraction at the end of the float's.
    const std::int32_t pusher = std::max(size & 0x7f800000, 0x38800000) + (13 << 23);
    const std::int32_t sum = std::bit_cast<std::int32_t>(std::bit_cast<float>(size) + std::bit_cast<float>(pusher));
    const std::int32_t half = ((pusher >> 13) - (126 << 10)) + (sum - pusher);
    to[x] = static_cast<std::uint16_t>(half == 0 ? 0 : half | ((bits >> 16) & 0x8000));
  }
}

}  // namespace

Canvas::Canvas(const Textures& plan, const Texture& texture, std::vector<Decode> decodes, Wraps wraps)
    : plan_(plan),
      texture_(texture),
      decodes_(std::move(decodes)),
      wraps_(wraps),
      samples_(allocate_pages(static_cast<std::size_t>(texture.file_bytes()))) {}

// A row's channels lie one after another, last first, as in a FrameView.
std::byte* Canvas::sample_at(int channel, int x, int y) {
  const std::size_t line = (y + 1) * texture_.channels.size() - 1 - channel;
  return samples_.get() + (line * texture_.file_size().x + x) * bytes_of(texture_.storage);
}

void Canvas::store(int channel, int x, int y, std::span<const float> values) {
  const Decode made = plan_.maps[texture_.channels[channel].map].as_made;
  const auto gain = static_cast<float>(made.scale / decodes_[channel].scale);
  const auto bias = static_cast<float>((made.offset - decodes_[channel].offset) / decodes_[channel].scale);
  const int bytes = bytes_of(texture_.storage);
  std::byte* to = sample_at(channel, x, y);
  if (is_integer(texture_.storage)) return store_levels(values, gain, bias, bytes, reinterpret_cast<std::uint8_t*>(to));
  if (texture_.storage == Storage::half) return store_halves(values, gain, bias, reinterpret_cast<std::uint16_t*>(to));
  std::transform(values.begin(), values.end(), reinterpret_cast<float*>(to),
                 [&](float value) { return value * gain + bias + 0.0f; });
}

void Canvas::draw(int frame, const std::vector<FrameView>& maps) {
  const Cell size = texture_.size;
  const int gutter = texture_.gutter;
  const int cell = frame % (texture_.grid.x * texture_.grid.y);
  const Cell corner{cell % texture_.grid.x * (size.x + 2 * gutter), cell / texture_.grid.x * (size.y + 2 * gutter)};
  const FrameView& any = maps[texture_.channels[0].map];
  const bool shrinks = size.x != any.width || size.y != any.height;
  std::vector<Cover> columns;
  for (int x = 0; shrinks && x < size.x; ++x) columns.push_back(cover_of(x, size.x, any.width));
  const auto shown = [](int at, int count, bool wraps) {
    return wraps ? wrapped(at, count) : std::clamp(at, 0, count - 1);
  };
  const auto fill_gutters = [&](auto* row) {
    for (int i = 1; i <= gutter; ++i) {
      row[-i] = row[shown(-i, size.x, wraps_.east_west)];
      row[size.x - 1 + i] = row[shown(size.x - 1 + i, size.x, wraps_.east_west)];
    }
  };

  const auto draw_rows = [&](const tbb::blocked_range<int>& rows) {
    std::vector<float> wide(shrinks ? any.width : 0);
    std::vector<float> narrow(size.x + 2 * gutter);
    for (int y = rows.begin(); y < rows.end(); ++y) {
      const int row = shown(y - gutter, size.y, wraps_.north_south);
      for (int channel = 0; channel < std::ssize(texture_.channels); ++channel) {
        const FrameView& map = maps[texture_.channels[channel].map];
        const auto line_at = [&](int j) {
          return map.line((j + 1) * map.channels - 1 - texture_.channels[channel].channel);
        };
        const auto row_at = [&](int j) { return reinterpret_cast<const float*>(line_at(j)); };
        if (map.is_half) {
          std::byte* to = sample_at(channel, corner.x + gutter, corner.y + y);
          std::copy_n(line_at(row), map.line_bytes(), to);
          fill_gutters(reinterpret_cast<std::uint16_t*>(to));
          continue;
        }
        if (!shrinks && gutter == 0) {
          store(channel, corner.x, corner.y + y, {row_at(row), narrow.size()});
          continue;
        }
        if (shrinks) {
          const Cover down = cover_of(row, size.y, map.height);
          std::fill(wide.begin(), wide.end(), 0.0f);
          for (int j = 0; j < std::ssize(down.shares); ++j) {
            std::transform(wide.begin(), wide.end(), row_at(down.first + j), wide.begin(),
                           [share = down.shares[j]](float sum, float value) { return sum + share * value; });
          }
          for (int x = 0; x < size.x; ++x)
            narrow[gutter + x] = std::inner_product(columns[x].shares.begin(), columns[x].shares.end(),
                                                    wide.begin() + columns[x].first, 0.0f);
        } else {
          std::copy_n(row_at(row), size.x, narrow.begin() + gutter);
        }
        fill_gutters(narrow.data() + gutter);
        store(channel, corner.x, corner.y + y, narrow);
      }
    }
  };
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(tbb::blocked_range(0, size.y + 2 * gutter, 32), draw_rows); });
}

std::span<const std::byte> Canvas::encode(ExrCompression compression, const std::string& what,
                                          const std::string& label) {
  const Cell size = texture_.file_size();
  const int channels = static_cast<int>(texture_.channels.size());
  if (is_integer(texture_.storage)) {
    png_ = encode_png(
        {reinterpret_cast<const std::uint8_t*>(samples_.get()), size.x, size.y, channels, bytes_of(texture_.storage)},
        label);
    return png_;
  }
  const FrameView view{samples_.get(), size.x, size.y, channels, size.x, texture_.storage == Storage::half};
  const ExrEncoder::Result encoded = encoder_.encode(view, compression, label);
  // Once another thread has failed, TBB skips tasks, and the range is not known.
  if (!tbb::is_current_task_group_canceling()) require_finite(encoded.range, view.is_half, what);
  return encoded.file;
}

void require_finite(const SampleRange& range, bool is_half, const std::string& what) {
  if (range.finite) return;
  throw Failure("{}: a value is not finite{}", what,
                is_half ? R"(; half floats end at 65504, and precision "float" goes further)" : "");
}

SampleRange range_of(const FrameView& frame) {
  const auto joined = [](SampleRange a, const SampleRange& b) {
    a.include(b);
    return a;
  };
  return tbb::this_task_arena::isolate([&] {
    return tbb::parallel_reduce(
        tbb::blocked_range(0, frame.height * frame.channels, 256), SampleRange{},
        [&](const tbb::blocked_range<int>& lines, const SampleRange& so_far) {
          return joined(so_far, sample_range(frame, lines.begin(), lines.end()));
        },
        joined);
  });
}

}  // namespace ripplebake
