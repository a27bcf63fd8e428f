#include "waves/bed.h"

#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// Two sweeps, down and up, as for a distance.
void limit_steps(Raster<float>& depths) {
  const auto limit = [&](float& depth, int x, int y) {
    if (x >= 0 && x < depths.width && y >= 0 && y < depths.height && depths.at(x, y) > 0)
      depth = std::min(depth, 2 * depths.at(x, y));
  };
  for (const int step : {1, -1}) {
    for (int y = step > 0 ? 0 : depths.height - 1; y >= 0 && y < depths.height; y += step) {
      for (int x = step > 0 ? 0 : depths.width - 1; x >= 0 && x < depths.width; x += step) {
        limit(depths.at(x, y), x - step, y);
        limit(depths.at(x, y), x, y - step);
      }
    }
  }
}

// The least depth at which the waves' heights are within 1% of what they would be over any greater one.
double depth_felt(const Water& water, const Excitation& excitation) {
  std::vector<double> k(1024);
  for (std::size_t i = 0; i < k.size(); ++i)
    k[i] = (static_cast<double>(i) + 0.5) * excitation.band_edge() / static_cast<double>(k.size());
  const std::vector<double> weights = excitation.error_weights(k).frequency;
  const auto error_at = [&](double depth) {
    double sum = 0;
    for (std::size_t i = 0; i < k.size(); ++i)
      sum +=
          weights[i] * square(angular_frequency(with_depth(water, depth), k[i]) / angular_frequency(water, k[i]) - 1);
    return std::sqrt(sum);
  };
  double depth = 2.5 / excitation.lowest_wavenumber(0.1);
  while (depth < water.depth && error_at(depth) > 0.01) depth *= 1.1;
  return std::min(depth, water.depth);
}

}  // namespace

Raster<float> depths_on(const Grid& grid, const Scene& scene, const Shore& shore) {
  if (shore.stream) {
    return tabulate<float>(grid.width, grid.height, [&](int x, int y) {
      return blend_at(shore.stream->depth, scene.texels.to_cells(grid.to_world({x + 0.5, y + 0.5})));
    });
  }
  const double level = scene.water.level;
  Raster<float> depths(grid.width, grid.height);
  tbb::parallel_for(0, grid.height, [&](int y) {
    const std::span<float> row(depths.row(y), grid.width);
    shore.terrain->read_texel_row(grid, y, row);
    for (float& value : row) value = std::isnan(value) ? 0 : static_cast<float>(level - value);
  });
  return depths;
}

Bed find_bed(const Scene& scene, const Shore& shore, const Excitation& excitation, const SolverGrid& grid,
             const WaterMask& wet_cells) {
  Bed bed;
  bed.true_depths = grid.extended(depths_on(grid.picture_cells(), scene, shore));
  bed.deepest = depth_felt(scene.water, excitation);
  // Where the typical wave would be five cells long.
  const double frequency = angular_frequency(scene.water, excitation.typical_wavenumber());
  const double too_shallow = square(frequency * coarser_side(grid.cells()) / 1.25) / scene.water.gravity;
  bed.shallowest = std::clamp(too_shallow, 1e-4 * bed.deepest, 0.05 * bed.deepest);

  bed.depths = tabulate<float>(wet_cells.width, wet_cells.height, [&](int x, int y) {
    // The water in a cell at the foot of a cliff is as deep as beside it, whatever lies under its centre.
    const Raster<float>& given = bed.true_depths;
    const std::array beside{given.at(std::max(x - 1, 0), y), given.at(std::min(x + 1, given.width - 1), y),
                            given.at(x, std::max(y - 1, 0)), given.at(x, std::min(y + 1, given.height - 1))};
    const bool is_on_shore = *std::min_element(beside.begin(), beside.end()) <= 0 || given.at(x, y) <= 0;
    const float depth = std::max(given.at(x, y), is_on_shore ? *std::max_element(beside.begin(), beside.end()) / 2 : 0);
    return wet_cells.at(x, y) * std::clamp<double>(depth, bed.shallowest, bed.deepest);
  });
  limit_steps(bed.depths);
  grid.copy_ghosts(bed.depths);

  std::vector<float> some{static_cast<float>(bed.deepest)};
  for (std::size_t i = 0; i < bed.depths.values.size(); i += 1 + bed.depths.values.size() / 10007) {
    if (bed.depths.values[i] > 0) some.push_back(bed.depths.values[i]);
  }
  std::sort(some.begin(), some.end());
  for (std::size_t i = 0; i < bed.usual_depths.size(); ++i)
    bed.usual_depths[i] = some[(2 * i + 1) * some.size() / (2 * bed.usual_depths.size())];
  return bed;
}

}  // namespace ripplebake
