#include "assets/detail.h"

#include "compute/cpu/cpu_device.h"
#include "compute/fourier.h"
#include "core/random.h"
#include "image/png_encoder.h"

namespace ripplebake {
namespace {

// Random waves from `longest` to `shortest` of a tile's side, which each add as much slope to an octave. With
// `are_slopes` the two results are those east and north; else the first is the height.
std::array<Raster<float>, 2> random_waves(std::uint64_t seed, double longest, double shortest, bool are_slopes) {
  const std::unique_ptr<Device> device = make_cpu_device(Threading::calling_thread);
  InverseFourier fourier(*device, kDetailTexels, kDetailTexels);
  const Layout& bins = fourier.spectrum_layout();
  auto* spectrum = reinterpret_cast<float*>(fourier.spectrum());
  Random random(seed);
  for (int east = 0; east < kDetailTexels / 2; ++east) {
    for (int south = east == 0 ? 1 : 1 - kDetailTexels / 2; south < kDetailTexels / 2; ++south) {
      const double k = std::hypot(east, south);
      const Vec2 height = std::exp(-1 / square(k * longest) - square(k * shortest)) / (are_slopes ? k * k : k) *
                          towards(2 * kPi * random.uniform());
      for (const int sign : {1, -1}) {
        // As for a sea's shift: the height times (k south + i k east).
        const Vec2 factor = are_slopes ? Vec2{1.0 * sign * south, 1.0 * sign * east} : Vec2{1, 0};
        float* bin =
            spectrum + element_index(bins, wrapped(sign * south, kDetailTexels), wrapped(sign * east, kDetailTexels));
        bin[0] = single(height.x * factor.x - sign * height.y * factor.y);
        bin[element_count(bins)] = single(height.x * factor.y + sign * height.y * factor.x);
      }
    }
  }
  const auto* values = reinterpret_cast<const float*>(fourier.transform());
  const auto at = [&](int plane, int x, int y) {
    return values[plane * element_count(fourier.result_layout()) + element_index(fourier.result_layout(), x, y)];
  };
  double squares = 0;
  for (int i = 0; i < kDetailTexels * kDetailTexels; ++i)
    squares += square(at(0, i % kDetailTexels, i / kDetailTexels));
  const double gain = 0.3 * kDetailTexels / std::sqrt(squares);
  const auto plane_of = [&](int plane) {
    return tabulate<float>(kDetailTexels, kDetailTexels,
                           [&](int x, int y) { return std::clamp(gain * at(plane, x, y), -1.0, 1.0); });
  };
  return {plane_of(0), plane_of(1)};
}

}  // namespace

const std::array<Raster<float>, 3>& detail_tile() {
  static const std::array<Raster<float>, 3> kTile = [] {
    const std::array slopes = random_waves(1, 1.0 / 4, 1.0 / 32, true);
    return std::array{slopes[0], slopes[1], random_waves(2, 1.0 / 8, 1.0 / 64, false)[0]};
  }();
  return kTile;
}

std::vector<std::byte> detail_png() {
  std::vector<std::uint8_t> lines;
  for (int y = 0; y < kDetailTexels; ++y) {
    for (const int channel : {2, 1, 0}) {
      for (int x = 0; x < kDetailTexels; ++x)
        lines.push_back(static_cast<std::uint8_t>(std::lround(128 + 127 * detail_tile()[channel].at(x, y))));
    }
  }
  return encode_png({lines.data(), kDetailTexels, kDetailTexels, 3, 1}, "");
}

}  // namespace ripplebake
