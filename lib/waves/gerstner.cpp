// A list of plane waves. Each is a factor for the column times a factor for the row.
#include <complex>

#include "waves/ambient.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

double tallest_wavenumber(const Gerstner& gerstner) {
  const auto is_lower = [](const GerstnerWave& a, const GerstnerWave& b) { return a.amplitude < b.amplitude; };
  return length(std::max_element(gerstner.waves.begin(), gerstner.waves.end(), is_lower)->wavevector);
}

bool wraps(const Scene& scene) { return scene.wraps.east_west || scene.wraps.north_south; }

class GerstnerWaves final : public SustainedWaves {
 public:
  GerstnerWaves(const AmbientContext& context, const Gerstner& gerstner)
      : SustainedWaves(context, tallest_wavenumber(gerstner), context.scene.time.loops && wraps(context.scene)) {
    const Grid& grid = plan_.water.cells.grid;
    std::vector<float> across(2 * gerstner.waves.size() * cells_.pitch);
    std::vector<float> down;
    for (const GerstnerWave& given : gerstner.waves) {
      double k = length(given.wavevector);
      const Vec2 direction = 1 / k * given.wavevector;
      const double frequency = scene_.time.fitted(angular_frequency(scene_.water, k));
      // The solver carries only true waves, so there the wavelength follows the loop's frequency.
      if (plan_.carries_ambient && !wraps(scene_)) k = wavenumber_of(scene_.water, frequency);
      const double shown = texel_filter(coarser_side(scene_.texels), k);
      const double sideways = given.steepness ? *given.steepness / k : given.amplitude * k * chop(scene_.water, k);

      float* row = &across[2 * waves_.size() * cells_.pitch];
      for (int x = 0; x < grid.width; ++x) {
        const double phase = k * direction.x * grid.to_world({x + 0.5, 0}).x;
        row[x] = single(std::cos(phase));
        row[cells_.pitch + x] = single(std::sin(phase));
      }
      for (int y = 0; y < grid.height; ++y) {
        const double phase = k * direction.y * grid.to_world({0, y + 0.5}).y;
        down.insert(down.end(), {single(std::cos(phase)), single(std::sin(phase))});
      }
      waves_.push_back({shown * given.amplitude, shown * sideways * direction, frequency, given.phase});
    }
    across_ = keep_(upload_values(device_, across));
    down_ = keep_(upload_values(device_, down));
  }

  void add(Motion motion, double since, MotionFields base, MotionFields result) override {
    using namespace std::complex_literals;
    for (int i = 0; i < field_count(motion); ++i) {
      std::vector<float> coefficients;
      for (const Wave& wave : waves_) {
        std::complex<double> gain = std::polar(1.0, wave.phase - wave.frequency * (scene_.time.start + since));
        gain *= motion == Motion::height ? wave.amplitude : 1i * (i == 0 ? wave.sideways.x : wave.sideways.y);
        if (motion == Motion::drift) gain *= -1i * wave.frequency;
        coefficients.insert(coefficients.end(), {single(gain.real()), single(gain.imag())});
      }
      device_.run<Pass::plane_waves>({result[i], base[i], device_.lend(std::as_bytes(std::span(coefficients))), across_,
                                      down_, cells_, static_cast<int>(base[i] != 0), static_cast<int>(waves_.size())},
                                     cells_.width, cells_.height);
    }
  }

 private:
  struct Wave {
    double amplitude;
    Vec2 sideways;  // m
    double frequency;
    double phase;
  };

  std::vector<Wave> waves_;
  Floats across_ = 0;
  Floats down_ = 0;
};

}  // namespace

std::unique_ptr<Ambient> make_gerstner(const AmbientContext& context, const Gerstner& gerstner) {
  return std::make_unique<GerstnerWaves>(context, gerstner);
}

}  // namespace ripplebake
