// Linear systems that balance the flows between the cells of a grid.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/geometry.h"

namespace ripplebake {

// Two systems that differ only in their sources are solved together, for little more than the price of one.
using ValuePair = std::array<double, 2>;

// diagonal * x[this cell] - sum(weight * x[neighbour]) = source.
struct CellEquation {
  struct Link {
    std::int32_t neighbour = -1;  // its place among the equations, or -1 if there is none
    double weight = 0;
  };
  Cell cell;
  double diagonal = 0;
  ValuePair sources{};
  std::array<Link, 4> links{};  // to the cells beside it, each of which must link back, if only with a weight of 0
};

// The x of each equation. No weight may be negative, and the weights on each x must add up to less than its diagonal,
// as when all that leaves one cell enters another or leaves for good. Then no pivot can vanish.
std::vector<ValuePair> solve_cell_system(const std::vector<CellEquation>& equations);

}  // namespace ripplebake
