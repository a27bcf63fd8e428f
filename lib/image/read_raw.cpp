#include "image/read_raw.h"

#include <fstream>

#include "core/error.h"

namespace ripplebake {
namespace {

// The mean step from one sample to the next, over a stretch in the middle.
double roughness(std::span<const std::uint16_t> samples, bool swapped) {
  const auto stretch = samples.subspan(samples.size() / 2).first(std::min<std::size_t>(samples.size() / 2, 1 << 18));
  const auto value = [&](std::size_t i) { return swapped ? (stretch[i] >> 8 | (stretch[i] & 255) << 8) : stretch[i]; };
  double sum = 0;
  for (std::size_t i = 1; i < stretch.size(); ++i) sum += std::abs(value(i) - value(i - 1));
  return sum / static_cast<double>(std::max<std::size_t>(stretch.size(), 1));
}

}  // namespace

Image read_raw(const std::filesystem::path& file, std::optional<Cell> size, std::optional<bool> is_big_endian) {
  std::error_code error;
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(file, error));
  if (error) throw InputError("{}: cannot read: {}", file.string(), error.message());
  const std::int64_t side = std::llround(std::sqrt(static_cast<double>(bytes) / 2));
  const std::int64_t width = size ? size->x : side;
  const std::int64_t height = size ? size->y : side;
  if (2 * width * height != bytes && size) {
    throw InputError("{}: {} by {} samples of 16 bits take {} bytes, but it has {}", file.string(), width, height,
                     2 * width * height, bytes);
  }
  if (2 * width * height != bytes) {
    throw InputError(
        "{}: its {} bytes fit no square of 16-bit samples; it may be truncated or 8-bit, or else give its size in "
        "terrain.samples",
        file.string(), bytes);
  }

  Image image(file, width, height, 1, SampleType::u16);
  if (!std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(image.data()), bytes)) {
    throw InputError("{}: cannot read: {}", file.string(), std::generic_category().message(errno));
  }
  const std::span samples(reinterpret_cast<std::uint16_t*>(image.data()), width * height);
  // In the wrong order ground turns to noise, whose steps average a third of the range.
  if (!is_big_endian && roughness(samples, false) > std::max(8000.0, 4 * roughness(samples, true))) {
    throw InputError(
        "{}: it is noise in little-endian order and smooth in big-endian; say which it is in terrain.byte_order",
        file.string());
  }
  if (is_big_endian.value_or(false)) {
    for (std::uint16_t& sample : samples) sample = static_cast<std::uint16_t>(sample >> 8 | sample << 8);
  }
  return image;
}

}  // namespace ripplebake
