// The EXR encoder against other programs' readers.
#include <Imath/half.h>

#include <bit>

#include "core/random.h"
#include "image/exr_encoder.h"
#include "support/exr_readers.h"

namespace ripplebake::test {
namespace {

// A frame, and the planes that a reader should get from it.
struct Picture {
  Picture(Cell size, int channels, bool is_half, const std::function<float(int x, int y, int channel)>& value)
      : planes(channels, Plane(size.x, size.y)), view{nullptr, size.x, size.y, channels, size.x + 3, is_half} {
    bytes.resize(view.sample_bytes() * view.pitch * channels * size.y);
    view.samples = bytes.data();
    for (int y = 0; y < size.y; ++y) {
      for (int c = 0; c < channels; ++c) {
        for (int x = 0; x < size.x; ++x) {
          const float full = value(x, y, c);
          const Imath::half rounded(full);
          planes[channels - 1 - c].at(x, y) = is_half ? static_cast<float>(rounded) : full;
          const std::uint32_t bits = is_half ? rounded.bits() : std::bit_cast<std::uint32_t>(full);
          std::memcpy(&bytes[((y * channels + c) * view.pitch + x) * view.sample_bytes()], &bits, view.sample_bytes());
        }
      }
    }
  }

  std::vector<Plane> planes;
  std::vector<std::byte> bytes;
  FrameView view;
};

// Returns the file's size.
std::size_t check_round_trip(const Picture& picture, ExrCompression compression) {
  const Workspace workspace;
  ExrEncoder encoder;
  const ExrEncoder::Result encoded = encoder.encode(picture.view, compression);
  const std::string path =
      workspace.write("a.exr", {reinterpret_cast<const char*>(encoded.file.data()), encoded.file.size()});
  for (const std::vector<Plane>& read : {read_with_oiio(path), read_with_tinyexr(path, picture.view.channels)}) {
    REQUIRE(read.size() == picture.planes.size());
    for (std::size_t c = 0; c < read.size(); ++c) CHECK((read[c].values == picture.planes[c].values));
  }
  SampleRange expected;
  for (const Plane& plane : picture.planes) {
    const auto [low, high] = std::minmax_element(plane.values.begin(), plane.values.end());
    expected.include({*low, *high, true});
  }
  CHECK((encoded.range.low == expected.low && encoded.range.high == expected.high && encoded.range.finite));
  return encoded.file.size();
}

TEST_SUITE_BEGIN("exr");

TEST_CASE("frames of any size read back exactly in OpenImageIO and tinyexr") {
  for (const ExrCompression compression : {ExrCompression::zip, ExrCompression::none, ExrCompression::piz}) {
    for (const Cell size : {Cell{1, 1}, Cell{1, 40}, Cell{37, 16}, Cell{300, 49}}) {
      for (const int channels : {1, 3}) {
        for (const bool is_half : {true, false}) {
          INFO(static_cast<int>(compression), " ", size.x, " by ", size.y, " by ", channels, " ", is_half);
          check_round_trip(
              {size, channels, is_half,
               [](int x, int y, int c) { return static_cast<float>(std::sin(0.1 * x + c) * std::cos(0.2 * y)); }},
              compression);
        }
      }
    }
  }
}

TEST_CASE("a block that does not compress is stored as it is, among blocks that do") {
  Random random(1);
  const Picture picture({256, 48}, 3, true, [&](int, int y, int) {
    if (y / 16 != 1) return 0.25f;
    Imath::half noise;
    do noise.setBits(static_cast<std::uint16_t>(random.uniform(0, 65536)));
    while (!noise.isFinite());
    return static_cast<float>(noise);
  });
  const std::size_t size = check_round_trip(picture, ExrCompression::zip);
  constexpr std::size_t kBlockBytes = std::size_t{256} * 16 * 3 * 2;
  CHECK(size > kBlockBytes);
  CHECK(size < kBlockBytes + 1500);
}

TEST_CASE("a value that is not finite is noticed") {
  for (const float bad : {NAN, -NAN, INFINITY, -INFINITY}) {
    for (const bool is_half : {true, false}) {
      const Picture picture({50, 40}, 3, is_half,
                            [&](int x, int y, int c) { return x == 49 && y == 17 && c == 1 ? bad : 1; });
      CHECK_FALSE(ExrEncoder().encode(picture.view, ExrCompression::zip).range.finite);
    }
  }
}

TEST_CASE("noise of every strength reads back exactly") {
  Random random(2);
  for (const double strength : {1e-4, 1e-3, 0.02, 1.0}) {
    for (const bool is_half : {true, false}) {
      check_round_trip(Picture({701, 37}, 3, is_half,
                               [&](int x, int y, int channel) {
                                 return static_cast<float>(std::sin(0.01 * x + y + channel) +
                                                           strength * std::pow(random.uniform(), 9));
                               }),
                       ExrCompression::zip);
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
