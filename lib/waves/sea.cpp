// A wind's waves: every wave that fits the picture a whole number of times, with the spectrum's height and a random
// phase, summed by a Fourier transform. Past the picture's edge they repeat.
#include <complex>

#include "compute/fourier.h"
#include "core/random.h"
#include "shore/image_mask.h"
#include "waves/ambient.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"
#include "waves/wind_spectrum.h"

namespace ripplebake {
namespace {

constexpr std::uint64_t kWindLabel = 0x77696e64;

class Sea final : public SustainedWaves {
 public:
  Sea(const AmbientContext& context, const Wind& wind, const WindWaves& waves, std::uint64_t index)
      : SustainedWaves(context, waves.peak_wavenumber(), context.scene.time.loops),
        waves_(waves),
        random_(Random(scene_.seed).branch(kWindLabel).branch(index)),
        tile_(plan_.grid.picture_cells()),
        unit_{2 * kPi / tile_.size.x, 2 * kPi / tile_.size.y},
        time_unit_(scene_.time.length()),
        fourier_(device_, tile_.width, tile_.height) {
    upload_modes();
    if (!wind.mask) return;
    mask_ = plan_.grid.extended(read_weights(*wind.mask, tile_.width, tile_.height));
    if (!plan_.carries_ambient) weights_ = keep_(upload_field(device_, mask_));
  }

  void add(Motion motion, double since, MotionFields base, MotionFields result) override {
    const Layout& bins = fourier_.spectrum_layout();
    device_.run<Pass::spectrum>({fourier_.spectrum(), modes_, bins, static_cast<int>(motion), tile_.height, tile_.width,
                                 single(since / time_unit_), single(unit_.x), single(unit_.y), single(time_unit_)},
                                tile_.height, tile_.width);
    const Floats planes = fourier_.transform();
    const Layout& upright = fourier_.result_layout();
    const Cell corner = plan_.grid.corner(plan_.grid.refinement);
    for (int i = 0; i < field_count(motion); ++i) {
      device_.run<Pass::tile>({result[i],
                               base[i],
                               weights_,
                               plane_at(planes, upright, i),
                               cells_,
                               {tile_.width, tile_.height, upright.pitch},
                               corner.x,
                               corner.y,
                               static_cast<int>(base[i] != 0),
                               static_cast<int>(weights_ != 0)},
                              cells_.width, cells_.height);
    }
  }

  double presence(int x, int y) const override {
    return SustainedWaves::presence(x, y) * (mask_.values.empty() ? 1 : mask_.at(x, y));
  }

 private:
  double variance_at(Vec2 wavevector) const {
    const double k = std::sqrt(dot(wavevector, wavevector));
    return waves_.density(k) / k * waves_.spreading(wavevector) * unit_.x * unit_.y;
  }

  // The longest waves stand for a part of the spectrum that is far from level, so it is averaged over them.
  double variance_round(Vec2 wavevector) const {
    const int parts = static_cast<int>(std::clamp(48 * std::max(unit_.x, unit_.y) / length(wavevector), 1.0, 16.0));
    double sum = 0;
    for (int j = 0; j < parts; ++j) {
      for (int i = 0; i < parts; ++i)
        sum += variance_at(wavevector + Vec2{((i + 0.5) / parts - 0.5) * unit_.x, ((j + 0.5) / parts - 0.5) * unit_.y});
    }
    return sum / (parts * parts);
  }

  // Half the complex amplitude, at the first frame, of the wave with these many crests east and south. Its phase is
  // that at the picture's corner, so it does not depend on the resolution.
  std::complex<double> half_wave(int east, int south, double shown, double frequency) const {
    const double phase =
        2 * kPi *
        random_.branch(static_cast<std::uint32_t>(east) | std::uint64_t{static_cast<std::uint32_t>(south)} << 32)
            .uniform();
    const double to_centre = kPi * (1.0 * east / tile_.width + 1.0 * south / tile_.height);
    return std::polar(shown * std::sqrt(variance_round({east * unit_.x, -south * unit_.y}) / 2),
                      phase + to_centre - frequency * scene_.time.start);
  }

  // A bin holds its own wave, and the conjugate of the opposite one, so that the sum is real.
  void upload_modes() {
    const Layout& bins = fourier_.spectrum_layout();
    const std::size_t plane = element_count(bins);
    const double texel = coarser_side(scene_.texels);
    std::vector<float> modes(6 * plane);
    tbb::parallel_for(0, (tile_.width + 1) / 2, [&](int east) {
      for (int south = east == 0 ? 1 : -(tile_.height - 1) / 2; 2 * south < tile_.height; ++south) {
        const double k = std::sqrt(square(east * unit_.x) + square(south * unit_.y));
        const double shown = texel_filter(texel, k);
        if (shown < 1e-4) continue;
        const double frequency = scene_.time.fitted(angular_frequency(scene_.water, k));
        const double cycles = frequency * time_unit_ / (2 * kPi);
        const std::complex<double> own = half_wave(east, south, shown, frequency);
        const std::complex<double> opposite = std::conj(half_wave(-east, -south, shown, frequency));
        const std::complex<double> even = own + opposite;
        const std::complex<double> odd = (opposite - own) * std::complex<double>(0, 1);
        const double sideways = chop(scene_.water, k);
        for (const int sign : {1, -1}) {
          float* bin =
              &modes[element_index(bins, wrapped(sign * south, tile_.height), wrapped(sign * east, tile_.width))];
          for (const double value :
               {even.real(), sign * even.imag(), odd.real(), sign * odd.imag(), cycles, sideways}) {
            *bin = single(value);
            bin += plane;
          }
        }
      }
    });
    modes_ = keep_(upload_values(device_, modes));
  }

  WindWaves waves_;
  Random random_;
  Grid tile_;
  Vec2 unit_;  // rad/m, from one wave to the next
  double time_unit_;
  InverseFourier fourier_;
  Floats modes_ = 0;
  Raster<float> mask_;
  Floats weights_ = 0;
};

}  // namespace

std::unique_ptr<Ambient> make_sea(const AmbientContext& context, const Wind& wind, std::uint64_t index) {
  return std::make_unique<Sea>(context, wind, WindWaves(wind, context.scene.water), index);
}

}  // namespace ripplebake
