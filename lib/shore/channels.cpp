#include "shore/channels.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/error.h"

namespace ripplebake {
namespace {

// Bit for bit, so that NaN equals itself. `expected` may keep a row from one call to the next.
template <class Expected>
bool every_row_is(const Image& image, int channel, const Expected& expected) {
  std::vector<float> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    image.read(0, y, channel, row);
    if (std::memcmp(row.data(), expected(y).data(), row.size() * sizeof(float)) != 0) return false;
  }
  return true;
}

}  // namespace

const char* channel_name(Channel channel) {
  constexpr std::array kNames = {"auto", "alpha", "brightness", "red", "green", "blue"};
  return kNames[static_cast<int>(channel)];
}

void require_channel(const Image& image, Channel channel, const std::filesystem::path& file) {
  if (channel == Channel::alpha && !image.has_alpha()) {
    throw InputError("{}: the image has no alpha channel; choose the channel \"brightness\"", file.string());
  }
}

void read_channel(const Image& image, Channel channel, int x, int y, std::span<float> values) {
  if (channel == Channel::alpha) return image.read(x, y, image.colour_channels(), values);
  if (image.colour_channels() == 1 || channel == Channel::red) return image.read(x, y, 0, values);
  image.read(x, y, channel == Channel::blue ? 2 : 1, values);
  if (channel != Channel::brightness) return;

  // Rec. 709, as differences from green so that grey stays exact.
  std::array<float, 256> red;
  std::array<float, 256> blue;
  for (std::size_t done = 0; done < values.size(); done += red.size()) {
    const std::span<float> green = values.subspan(done, std::min(red.size(), values.size() - done));
    image.read(x + static_cast<int>(done), y, 0, std::span(red).first(green.size()));
    image.read(x + static_cast<int>(done), y, 2, std::span(blue).first(green.size()));
    for (std::size_t i = 0; i < green.size(); ++i)
      green[i] += 0.2126f * (red[i] - green[i]) + 0.0722f * (blue[i] - green[i]);
  }
}

bool varies(const Image& image, int channel) {
  const std::vector<float> level(image.width(), image.sample(0, 0, channel));
  return !every_row_is(image, channel, [&](int /*y*/) -> const std::vector<float>& { return level; });
}

bool are_equal(const Image& image, int channel, int other) {
  std::vector<float> row(image.width());
  return every_row_is(image, channel, [&](int y) -> const std::vector<float>& {
    image.read(0, y, other, row);
    return row;
  });
}

}  // namespace ripplebake
