#include "waves/enlarger.h"

#include "shore/distance.h"
#include "waves/slide.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

// One axis of a solver's grid.
struct Axis {
  int before;  // cells of margin
  int picture;
  int whole;
};

// EnlargeParams::taps.
std::vector<float> taps_along(Axis coarse, Axis fine, bool wraps) {
  const int pitch = round_up(fine.whole, kBorderColumns);
  std::vector<float> table(std::size_t{2} * kEnlargeTaps * pitch);
  for (int at = 0; at < fine.whole; ++at) {
    const int own = wraps ? wrapped(at - fine.before, fine.picture) : at - fine.before;
    const double place = (own + 0.5) * coarse.picture / fine.picture - 0.5;
    const std::array weights = six_point_weights(place - std::floor(place));
    for (int i = 0; i < kEnlargeTaps; ++i) {
      const int cell = static_cast<int>(std::floor(place)) - 2 + i;
      const int folded = wrapped(coarse.before + cell, 2 * coarse.whole);
      table[2 * i * pitch + at] = single(wraps ? coarse.before + wrapped(cell, coarse.picture)
                                               : std::min(folded, 2 * coarse.whole - 1 - folded));
      table[(2 * i + 1) * pitch + at] = single(weights[i]);
    }
  }
  return table;
}

// The weights that give, at a cell by the shore, the surface that best fits the wet cells round its mirror image and is
// level across the shore. `distances` are in cells. Where there are too few to fix it, it tends to their mean.
std::vector<Term> fit_at(Cell own, const Raster<float>& distances, const WaterMask& wet) {
  constexpr int kPowers = 6;
  using Powers = std::array<double, kPowers>;
  const auto rise = [&](Vec2 step) {
    return blend_at(distances, Vec2{own.x + 0.5, own.y + 0.5} + step) -
           blend_at(distances, Vec2{own.x + 0.5, own.y + 0.5} - step);
  };
  const Vec2 slope{rise({1, 0}), rise({0, 1})};
  const Vec2 seaward = 1 / std::max(length(slope), 1e-9) * slope;
  const double distance = distances.at(own.x, own.y);
  const auto powers_at = [&](Cell cell) {
    const double along = cross(seaward, {1.0 * cell.x - own.x, 1.0 * cell.y - own.y});
    const double across = (square(distances.at(cell.x, cell.y)) - square(distance)) / 3;
    return Powers{1, along, across, along * along, along * across, across * across};
  };
  const Vec2 point = Vec2{1.0 * own.x, 1.0 * own.y} + (std::max(std::abs(distance), 1.0) - distance) * seaward;
  std::vector<Term> terms;
  for (int i = 0; i < 49; ++i) {
    const Cell cell{static_cast<int>(std::lround(point.x)) + i % 7 - 3,
                    static_cast<int>(std::lround(point.y)) + i / 7 - 3};
    if (cell.x >= 0 && cell.y >= 0 && cell.x < wet.width && cell.y < wet.height && wet.at(cell.x, cell.y) != 0)
      terms.push_back({cell, std::exp(-(square(cell.x - point.x) + square(cell.y - point.y)) / 1.5)});
  }
  std::stable_sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) { return a.weight > b.weight; });
  if (terms.size() > kSumTerms) terms.erase(terms.begin() + kSumTerms, terms.end());
  if (terms.empty()) return terms;

  // The normal equations, with the unit vector that picks the constant as their last column.
  std::array<std::array<double, kPowers + 1>, kPowers> rows{};
  for (const Term& term : terms) {
    const Powers powers = powers_at(term.cell);
    for (int i = 0; i < kPowers * kPowers; ++i)
      rows[i / kPowers][i % kPowers] += term.weight * powers[i / kPowers] * powers[i % kPowers];
  }
  for (int i = 1; i < kPowers; ++i) rows[i][i] += 1e-4 * rows[0][0];
  rows[0][kPowers] = 1;
  for (int pivot = 0; pivot < kPowers; ++pivot) {
    for (int i = 0; i < kPowers; ++i) {
      const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
      for (int j = 0; j <= kPowers; ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  }
  for (Term& term : terms) {
    const Powers powers = powers_at(term.cell);
    double gain = 0;
    for (int i = 0; i < kPowers; ++i) gain += powers[i] * rows[i][kPowers] / rows[i][i];
    term.weight *= gain;
  }
  return terms;
}

// The sum for each cell of land that a texel of water may read, and each that the shore cuts; and in `slots`, its place
// among them, from 1.
std::vector<std::vector<Term>> mirror_images(const CoarseWater& coarse, Raster<float>& slots) {
  constexpr double kDeepest = 4.6;  // cells: the far corner of six by six
  const Grid& picture = coarse.scene.texels;
  const double side = coarser_side(picture);
  Raster<float> within(picture.width, picture.height);
  measure_distances(coarse.scene, coarse.shore, 2 * kDeepest * side, within.values.data());
  for (float& distance : within.values) distance /= single(side);
  const Raster<float> distances = coarse.plan.grid.extended(within);
  const WaterMask& wet = coarse.plan.water.wet_texels;
  std::vector<std::vector<Term>> sums;
  for (int y = 0; y < wet.height; ++y) {
    for (int x = 0; x < wet.width; ++x) {
      if (distances.at(x, y) < -kDeepest || (distances.at(x, y) > 0.7 && wet.at(x, y) != 0)) continue;
      sums.push_back(fit_at({x, y}, distances, wet));
      slots.at(x, y) = static_cast<float>(sums.size());
    }
  }
  return sums;
}

}  // namespace

Enlarger::Enlarger(Device& device, const WavePlan& plan, Bytes links) : device_(device) {
  const CoarseWater& coarse = *plan.coarse;
  const auto axes = [](const SolverGrid& grid) {
    return std::array{Axis{grid.corner({}).x, grid.picture.width, grid.texels().width},
                      Axis{grid.corner({}).y, grid.picture.height, grid.texels().height}};
  };
  const std::array from = axes(coarse.plan.grid);
  const std::array to = axes(plan.grid);
  const Layout cells = layout_for(from[0].whole, from[1].whole);
  const Layout wide = layout_for(to[0].whole, from[1].whole);
  const auto taps = [&](int axis, bool wraps) {
    return keep_(upload_values(device, taps_along(from[axis], to[axis], wraps)));
  };
  rows_ = {keep_(allocate_floats(device, wide)), 0, taps(0, plan.grid.wraps.east_west), 0, cells, wide,
           round_up(to[0].whole, kBorderColumns)};
  columns_ = {0,
              rows_.result,
              taps(1, plan.grid.wraps.north_south),
              links,
              wide,
              layout_for(to[0].whole, to[1].whole),
              round_up(to[1].whole, kBorderColumns)};
  if (!has_shoreline(coarse.scene, coarse.shore)) return;
  Raster<float> slots(cells.width, cells.height);
  const int count = mirrored_.emplace(device, mirror_images(coarse, slots)).count();
  fill_ = {keep_(allocate_floats(device, cells)), 0, keep_(upload_field(device, slots)),
           keep_(device.allocate(sizeof(float) * (count + 1), Access::device_only)), cells};
}

void Enlarger::enlarge(Floats coarse, Floats fine) const {
  EnlargeParams rows = rows_;
  rows.values = coarse;
  if (mirrored_) {
    FillLandParams fill = fill_;
    fill.values = std::exchange(rows.values, fill.result);
    mirrored_->take(fill.sums, coarse, fill.cells);
    device_.run<Pass::fill_land>(fill, fill.cells.width, fill.cells.height);
  }
  device_.run<Pass::enlarge_rows>(rows, rows.to.width, rows.to.height);
  EnlargeParams columns = columns_;
  columns.result = fine;
  device_.run<Pass::enlarge_columns>(columns, columns.to.width, columns.to.height);
}

}  // namespace ripplebake
