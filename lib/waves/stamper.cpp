#include "waves/stamper.h"

#include <cstring>

#include "compute/field.h"

namespace ripplebake {

// Neighbours in the list that lie close together share a window.
void Stamper::stamp(std::span<const Footprint> footprints, const StampParams& into) {
  constexpr std::size_t kMostTogether = 32;
  while (!footprints.empty()) {
    const Footprint& first = footprints[0];
    std::size_t count = 1;
    while (count < std::min(footprints.size(), kMostTogether) &&
           length(footprints[count].centre - first.centre) < kFootprintReach * first.spread.x)
      ++count;
    stamp_together(footprints.first(count), into);
    footprints = footprints.subspan(count);
  }
}

void Stamper::stamp_together(std::span<const Footprint> footprints, StampParams params) {
  const Grid& grid = map_.grid;
  // Whole tiles are taken off, so that a far-travelled source is stamped on the near one.
  const Vec2 first = grid.to_cells(footprints[0].centre);
  const auto tiles_before = [](double at, int size, int ghosts) {
    return ghosts == 0 ? 0 : at - ghosts - wrapped(at - ghosts, size - 2.0 * ghosts);
  };
  const Vec2 skipped{tiles_before(first.x, grid.width, map_.ghosts.x),
                     tiles_before(first.y, grid.height, map_.ghosts.y)};

  Vec2 low{INFINITY, INFINITY};
  Vec2 high = -1 * low;
  for (const Footprint& print : footprints) {
    const Vec2 centre = grid.to_cells(print.centre) - skipped;
    const Vec2 along = towards(print.heading);
    const auto reach = [&](double forward, double aside) {
      return std::abs(forward) * print.half_size.x + std::abs(aside) * print.half_size.y +
             kFootprintReach * std::sqrt(square(forward * print.spread.x) + square(aside * print.spread.y));
    };
    const Vec2 extent{reach(along.x, along.y) / grid.dx(), reach(along.y, along.x) / grid.dy()};
    low = {std::min(low.x, centre.x - extent.x), std::min(low.y, centre.y - extent.y)};
    high = {std::max(high.x, centre.x + extent.x), std::max(high.y, centre.y + extent.y)};
  }
  const Window window = map_.window_over(low, high);
  if (window.is_empty()) return;

  Raster<std::uint8_t> joined;
  if (map_.has_land && !map_.is_open_water(window)) {
    const Footprint& print = footprints[0];
    const int samples = static_cast<int>(std::min(print.half_size.x / print.spread.x, 1e5));
    std::vector<Cell> spine;
    for (int i = -samples; i <= samples; ++i) {
      const Vec2 at = grid.to_cells(print.centre + i * print.spread.x * towards(print.heading)) - skipped;
      spine.push_back({static_cast<int>(std::clamp(std::floor(at.x), -1e9, 1e9)),
                       static_cast<int>(std::clamp(std::floor(at.y), -1e9, 1e9))});
    }
    joined = map_.joined_to(spine, window);
  }

  params.cells = layout_for(grid.width, grid.height);
  params.count = static_cast<int>(footprints.size());
  map_.for_each_piece(window, [&](const Window& piece, Cell corner) {
    lent_.clear();
    for (const Footprint& print : footprints) {
      const Vec2 centre = grid.to_cells(print.centre) - skipped;
      const Vec2 along = towards(print.heading);
      const Vec2 spread = print.spread;
      for (const double value :
           {centre.x - piece.left, centre.y - piece.top, grid.dx() * along.x / spread.x,
            -grid.dy() * along.y / spread.x, print.half_size.x / spread.x, grid.dx() * along.y / spread.y,
            grid.dy() * along.x / spread.y, print.half_size.y / spread.y, print.strength})
        lent_.push_back(single(value));
    }
    const std::size_t mask_start = lent_.size();
    params.mask_pitch = joined.values.empty() ? 0 : round_up(piece.width(), kBorderColumns);
    lent_.resize(mask_start + static_cast<std::size_t>(params.mask_pitch) * piece.height() / sizeof(float));
    for (int y = 0; params.mask_pitch > 0 && y < piece.height(); ++y) {
      std::memcpy(&lent_[mask_start + y * params.mask_pitch / sizeof(float)],
                  joined.row(piece.top - window.top + y) + piece.left - window.left, piece.width());
    }
    params.footprints = device_.lend(std::as_bytes(std::span(lent_)));
    params.mask = params.footprints + mask_start * sizeof(float);
    params.first_column = corner.x;
    params.first_row = corner.y;
    params.columns = piece.width();
    device_.run<Pass::stamp>(params, piece.width(), piece.height());
  });
}

}  // namespace ripplebake
