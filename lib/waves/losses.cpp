#include "waves/losses.h"

#include "shore/distance.h"
#include "shore/neighbours.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr double kNeglectedEnergy = 1e-3;

// The rate rises as the cube of the way in, so gently that nothing echoes from its start.
std::vector<float> sponge_rates(int before, int size, int after, double cell, double fastest) {
  constexpr double kLifetimesToCross = 5;
  std::vector<float> rates(before + size + after);
  const auto rate = [&](int depth, int width) {
    return static_cast<float>(4 * kLifetimesToCross * fastest / (width * cell) * std::pow((depth + 0.5) / width, 3));
  };
  for (int i = 0; i < before; ++i) rates[before - 1 - i] = rate(i, before);
  for (int i = 0; i < after; ++i) rates[before + size + i] = rate(i, after);
  return rates;
}

// Breaking is not linear, but its outcome nearly is: in the surf a wave's height falls with the depth. A rate of
// slope * speed / depth does that, and leaves level shallows and cliffs alone. The surf begins where the waves
// would break, or would grow too short for the grid. On the way to a waterline it is also wide enough not to reflect
// them, unless the bank is so steep that real waves would surge back from it.
void add_beaches(const Scene& scene, const Excitation& excitation, const Grid& cells, const Bed& bed,
                 Raster<float>& rates) {
  constexpr double kBreakerIndex = 0.78;  // height over depth (McCowan, 1894)
  constexpr double kStrength = 2;
  const double g = scene.water.gravity;
  const double frequency = angular_frequency(scene.water, excitation.typical_wavenumber());
  const double least_surf = std::max(excitation.ambient_height() / kBreakerIndex, 3 * bed.shallowest);
  const Raster<float>& depths = bed.true_depths;
  const Raster<float> to_waterline = clearance_of(
      tabulate<std::uint8_t>(cells.width, cells.height, [&](int x, int y) { return depths.at(x, y) > 0; }));
  const double beyond_any = cells.width + cells.height;
  tbb::parallel_for(0, cells.height, [&](int y) {
    for (int x = 0; x < cells.width; ++x) {
      const double depth = std::max<double>({depths.at(x, y), bed.depths.at(x, y), bed.shallowest});
      const double east = depths.at(std::min(x + 1, cells.width - 1), y) - depths.at(std::max(x - 1, 0), y);
      const double south = depths.at(x, std::min(y + 1, cells.height - 1)) - depths.at(x, std::max(y - 1, 0));
      const double slope = std::min(std::sqrt(square(east / cells.dx()) + square(south / cells.dy())) / 2, 1.0);
      const double distance = to_waterline.at(x, y);
      const double bank = distance > beyond_any ? 0 : depth / (std::max(distance - 0.5, 0.5) * coarser_side(cells));
      const double widened = std::min(square(8 * std::min(slope, bank)), 0.8) * eased((0.7 - bank) / 0.4);
      const double surf = std::max(least_surf, widened * g / square(frequency));
      if (depth >= surf) continue;
      const double rate = kStrength * slope * std::sqrt(g / depth) * eased(1.3 * (1 - depth / surf));
      rates.at(x, y) += static_cast<float>(std::min(rate, frequency));
    }
  });
}

// Half a wavelength of water beside the boundary takes the share, on the way there and back. At that width, the
// nodes and crests of the standing wave cancel. A large share gets more half wavelengths, or the layer would echo.
void add_absorber(const Scene& scene, const Absorber& absorber, const Excitation& excitation, const SolverGrid& grid,
                  Raster<float>& rates) {
  Scene bare;
  bare.texels = scene.texels;
  bare.wraps = scene.wraps;
  const Shore shore = shore_within(absorber.line, bare, {});
  if (!has_shoreline(bare, shore)) return;
  const double k = excitation.typical_wavenumber();
  const double lifetimes = -std::log(std::max(1 - absorber.share, 0.03));
  const double width = std::ceil(lifetimes / 1.25) * kPi / k;
  const double peak = lifetimes * group_speed(scene.water, k) / width;
  Raster<float> distances(scene.texels.width, scene.texels.height);
  measure_distances(bare, shore, width, distances.values.data());
  distances = grid.extended(distances);
  tbb::parallel_for(0, rates.height, [&](int y) {
    for (int x = 0; x < rates.width; ++x) {
      const double distance = std::max(distances.at(x / grid.refinement.across, y / grid.refinement.down), 0.0f);
      if (distance < width)
        rates.at(x, y) =
            std::max(rates.at(x, y), static_cast<float>(peak * square(std::cos(kPi / 2 * distance / width))));
    }
  });
}

}  // namespace

double sponge_width(const Excitation& excitation) {
  return 1.5 * 2 * kPi / excitation.lowest_wavenumber(kNeglectedEnergy);
}

bool Losses::is_none() const {
  const auto is_zero = [](const std::vector<float>& rates) { return rates.front() == 0 && rates.back() == 0; };
  return by_shore.values.empty() && is_zero(by_column) && is_zero(by_row);
}

Losses find_losses(const Scene& scene, const Shore& shore, const Excitation& excitation, const SolverGrid& grid,
                   const Bed& bed) {
  const Grid cells = grid.cells();
  const Grid picture = grid.picture_cells();
  const Cell corner = grid.corner(grid.refinement);
  const double fastest = std::max(group_speed(scene.water, excitation.lowest_wavenumber(kNeglectedEnergy)),
                                  group_speed(scene.water, excitation.band_edge())) +
                         (shore.stream ? shore.stream->usual_top_speed() : 0);
  Losses losses;
  losses.by_column = sponge_rates(corner.x, picture.width, cells.width - picture.width - corner.x, cells.dx(),
                                  grid.wraps.east_west ? 0 : fastest);
  losses.by_row = sponge_rates(corner.y, picture.height, cells.height - picture.height - corner.y, cells.dy(),
                               grid.wraps.north_south ? 0 : fastest);
  if (bed.is_level() && shore.absorbers.empty()) return losses;
  losses.by_shore = Raster<float>(cells.width, cells.height);
  for (const Absorber& absorber : shore.absorbers) add_absorber(scene, absorber, excitation, grid, losses.by_shore);
  if (!bed.is_level()) add_beaches(scene, excitation, cells, bed, losses.by_shore);
  return losses;
}

}  // namespace ripplebake
