#include "waves/cell_map.h"

#include <span>

namespace ripplebake {
namespace {

// Calls `visit(from, to, real)` for each run of [first, end) that is unbroken between the ghosts.
template <class Visit>
void for_each_run(int first, int end, int size, int ghosts, const Visit& visit) {
  if (ghosts == 0) return visit(first, end, first);
  const int period = size - 2 * ghosts;
  while (first < end) {
    const int within = wrapped(first - ghosts, period);
    const int next = std::min(end, first + period - within);
    visit(first, next, ghosts + within);
    first = next;
  }
}

}  // namespace

Window CellMap::window_over(Vec2 low, Vec2 high) const {
  // A window onto a tile is bounded too, at a size that only a source far wider than the tile would pass.
  const auto bounded = [](double value, int size, int copies) {
    return static_cast<int>(copies == 0 ? std::clamp<double>(value, 0, size)
                                        : std::clamp<double>(value, -3 * size, 4 * size));
  };
  return {bounded(std::floor(low.x), grid.width, ghosts.x), bounded(std::ceil(high.x), grid.width, ghosts.x),
          bounded(std::floor(low.y), grid.height, ghosts.y), bounded(std::ceil(high.y), grid.height, ghosts.y)};
}

void CellMap::for_each_piece(const Window& window, const std::function<void(const Window&, Cell)>& visit) const {
  for_each_run(window.top, window.bottom, grid.height, ghosts.y, [&](int top, int bottom, int row) {
    for_each_run(window.left, window.right, grid.width, ghosts.x, [&](int left, int right, int column) {
      visit({left, right, top, bottom}, {column, row});
    });
  });
}

bool CellMap::is_open_water(const Window& window) const {
  std::uint8_t common = kLinkAll;
  for_each_piece(window, [&](const Window& piece, Cell corner) {
    std::uint8_t shared = kLinkAll;
    for (int y = 0; y < piece.height(); ++y) {
      for (const std::uint8_t cell : std::span(links.row(corner.y + y) + corner.x, piece.width())) shared &= cell;
    }
    common &= shared;
  });
  return common == kLinkAll;
}

Raster<std::uint8_t> CellMap::joined_to(const std::vector<Cell>& starts, const Window& window) const {
  Raster<std::uint8_t> near(window.width(), window.height());
  copy(links, window, near.values.data(), near.width);
  std::vector<Cell> open;
  for (const Cell start : starts) {
    if (window.contains(start) && near.at(start.x - window.left, start.y - window.top) != 0)
      open.push_back({start.x - window.left, start.y - window.top});
  }
  if (open.empty()) {
    for (std::uint8_t& cell : near.values) cell = static_cast<std::uint8_t>(cell != 0);
    return near;
  }
  Raster<std::uint8_t> joined(near.width, near.height);
  while (!open.empty()) {
    auto [x, y] = open.back();
    open.pop_back();
    if (joined.at(x, y) != 0) continue;
    while (x > 0 && (near.at(x, y) & kLinkWest) != 0) --x;
    // Along the whole run, noting one cell of each run that it opens into, above and below.
    for (const int first = x;; ++x) {
      const int own = near.at(x, y);
      joined.at(x, y) = 1;
      if (y > 0 && (own & kLinkNorth) != 0 && (x == first || (own & kLinkNorthWest) == 0)) open.push_back({x, y - 1});
      if (y + 1 < near.height && (own & kLinkSouth) != 0 && (x == first || (own & kLinkSouthWest) == 0))
        open.push_back({x, y + 1});
      if (x + 1 == near.width || (own & kLinkEast) == 0) break;
    }
  }
  return joined;
}

}  // namespace ripplebake
