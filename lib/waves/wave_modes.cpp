#include "waves/wave_modes.h"

#include "waves/dispersion.h"
#include "waves/series_fit.h"

namespace ripplebake {

int most_useful_samples(const Grid& cells) {
  const StencilSpectrum stencil(cells);
  const double reach = std::max(cells.size.x, cells.size.y) / std::min(stencil.dx(), stencil.dy());
  return static_cast<int>(std::clamp<double>(12 * reach, 1536, 1 << 15));
}

WaveModes::WaveModes(const Water& water, const StencilSpectrum& stencil, double band_edge, int count) {
  const auto true_frequency = [&](double phi) { return angular_frequency(water, stencil.wavenumber(phi)); };
  const double last = stencil.angle(1.25 * band_edge);
  const double last_frequency = true_frequency(last);
  const double slope = (last_frequency - true_frequency(0.99 * last)) / (0.01 * last);
  for (const double phi : sample_angles(count)) {
    mu.push_back(share_at_angle(phi));
    k.push_back(stencil.wavenumber(phi));
    frequency.push_back(phi <= last ? true_frequency(phi) : last_frequency + slope * (phi - last));
  }
}

}  // namespace ripplebake
