// Which cells of a grid water joins, and windows onto them that may reach round a wrapped edge.
#pragma once

#include <functional>

#include "compute/kernel_params.h"
#include "core/geometry.h"
#include "core/raster.h"

namespace ripplebake {

// Columns [left, right) of rows [top, bottom).
struct Window {
  int left;
  int right;
  int top;
  int bottom;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  bool is_empty() const { return right <= left || bottom <= top; }
  bool contains(Cell cell) const { return cell.x >= left && cell.x < right && cell.y >= top && cell.y < bottom; }
};

struct CellMap {
  Grid grid;
  Cell ghosts;  // copies on each side of an axis that wraps; else 0
  Raster<std::uint8_t> links;
  bool has_land = false;

  // The cells from `low` to `high`, in Grid::to_cells's terms. It ends at the grid's edge unless that wraps.
  Window window_over(Vec2 low, Vec2 high) const;
  // Calls `visit(piece, corner)` for each part of a window, with the cell of the grid at which that part really begins.
  void for_each_piece(const Window& window, const std::function<void(const Window&, Cell)>& visit) const;

  // Copies a window of a raster on this grid to rows `pitch` apart.
  template <class T>
  void copy(const Raster<T>& from, const Window& window, T* to, int pitch) const {
    for_each_piece(window, [&](const Window& piece, Cell corner) {
      for (int y = 0; y < piece.height(); ++y) {
        std::copy_n(from.row(corner.y + y) + corner.x, piece.width(),
                    to + static_cast<std::size_t>(piece.top - window.top + y) * pitch + piece.left - window.left);
      }
    });
  }

  bool is_open_water(const Window& window) const;
  // 1 for the cells that water joins to any of `starts` without leaving the window. If none of them is on its
  // water, that is all the water in it.
  Raster<std::uint8_t> joined_to(const std::vector<Cell>& starts, const Window& window) const;
};

}  // namespace ripplebake
