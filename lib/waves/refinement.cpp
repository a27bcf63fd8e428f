#include "waves/refinement.h"

#include <algorithm>

#include "core/limits.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr double kGoodEnough = 0.012;

}  // namespace

std::vector<double> band_samples(const Excitation& excitation) {
  std::vector<double> k(128);
  for (std::size_t i = 0; i < k.size(); ++i) {
    k[i] = (static_cast<double>(i) + 0.5) * excitation.band_edge() / static_cast<double>(k.size());
  }
  return k;
}

double anisotropy_error(const Water& water, const Excitation& excitation, const Grid& cells) {
  const StencilSpectrum stencil(cells);
  const std::vector<double> k = band_samples(excitation);
  const std::vector<double> weights = excitation.error_weights(k).frequency;
  const auto frequency_of = [&](double eigenvalue) {
    return angular_frequency(water,
                             stencil.wavenumber(2 * std::asin(std::sqrt(eigenvalue / stencil.largest_eigenvalue()))));
  };
  double sum = 0;
  for (std::size_t i = 0; i < k.size(); ++i) {
    for (const double direction : stencil.directions()) {
      sum +=
          weights[i] * square(frequency_of(stencil.eigenvalue(k[i], direction)) / angular_frequency(water, k[i]) - 1);
    }
  }
  return std::sqrt(sum / static_cast<double>(stencil.directions().size()));
}

bool is_too_oblong(const Grid& cells) {
  const StencilSpectrum stencil(cells);
  return square(std::max(stencil.dx() / stencil.dy(), stencil.dy() / stencil.dx())) > 5;
}

// Over terrain the fit cannot cancel the grid's own dispersion at every depth, and waves shorten in the shallows.
double grid_error(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  const double error = anisotropy_error(scene.water, excitation, cells);
  if (!scene.has_uneven_bed()) return error;
  if (is_too_oblong(cells)) return 1e9;
  constexpr double kCellsPerWavelength = 20;
  return std::max(error, kGoodEnough * square(excitation.typical_wavenumber() * coarser_side(cells) *
                                              kCellsPerWavelength / (2 * kPi)));
}

Refinement choose_refinement(const Scene& scene, const Excitation& excitation, int least) {
  // Work grows as the cube of the refinement, so only small grids can afford it for its own sake. Making cells
  // square cures a larger error, and may take more.
  constexpr double kAffordableCells = 512 * 512;
  constexpr double kAffordableToSquare = 1536 * 1536;
  constexpr int kMostOnFinerAxis = 6;
  if (excitation.is_still()) return {};

  const Grid& texels = scene.texels;
  const double aspect = texels.width == 1 || texels.height == 1 ? 1 : texels.dx() / texels.dy();
  const double stretch = std::max(aspect, 1 / aspect);
  const auto cells = static_cast<double>(texels.cells());
  const double affordable = stretch < 1.01 ? kAffordableCells : std::max(kAffordableToSquare, 2 * cells);

  const auto error_on = [&](const Grid& grid) { return grid_error(scene, excitation, grid); };
  const auto cut_into = [&](int finer, double coarser) {
    const Vec2 times = aspect >= 1 ? Vec2{coarser, 1.0 * finer} : Vec2{1.0 * finer, coarser};
    return Refinement{texels.width == 1 ? 1 : static_cast<int>(times.x),
                      texels.height == 1 ? 1 : static_cast<int>(times.y)};
  };
  if (least > 0) return cut_into(least, std::round(least * stretch));
  Refinement best;
  double least_error = error_on(texels);
  for (int finer = 1; finer <= kMostOnFinerAxis && least_error > kGoodEnough; ++finer) {
    const double coarser = std::min(std::round(finer * stretch), std::floor(affordable / cells / finer));
    const Refinement tried = cut_into(finer, coarser);
    if (coarser < finer || std::max(tried.across * texels.width, tried.down * texels.height) > limits::kTexelsPerSide)
      break;
    const double error = error_on(texels.refined(tried.across, tried.down));
    if (error < 0.7 * least_error) {
      best = tried;
      least_error = error;
    }
  }
  return best;
}

}  // namespace ripplebake
