// Gaussian elimination in the order of nested dissection (George, 1973), by the multifrontal method (Duff and Reid,
// 1983). A line of cells cuts the water in two, each half is eliminated by itself, and what they leave couples only the
// cells on such lines.
//
// The solve is direct because a lake's cells are linked millions of times more strongly than those of the sill that
// sets its level, which defeats iterative methods. A square of n cells takes a time of n^1.5, and a narrow river of n.
#include "flow/cell_system.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

namespace ripplebake {
namespace {

// A part of the water. Unknowns are numbered in the order in which they are eliminated: those of its two halves, and
// then its own, from `first` up to `end`, which lie on the line between those.
struct Region {
  std::int32_t first = 0;
  std::int32_t end = 0;
  std::array<std::unique_ptr<Region>, 2> halves;
  std::vector<std::int32_t> front;  // its own unknowns, and then the later ones that it touches, in rising order
  // A row for each of `front`, with a column for each and then the sources. Once it is eliminated only its own
  // unknowns' rows are kept, each divided by its pivot.
  std::vector<double> rows;

  int pivots() const { return end - first; }
  std::size_t columns() const { return front.size() + 2; }
};

// Takes the pivot rows before `count` out of `row`, four at a time, so that it is read and written a quarter as often.
void eliminate_from(double* __restrict row, const double* pivot_rows, int count, std::size_t columns) {
  int k = 0;
  for (; k + 4 <= count; k += 4) {
    const double* a = pivot_rows + k * columns;
    const double* b = a + columns;
    const double* c = b + columns;
    const double* d = c + columns;
    const double of_a = row[k];
    const double of_b = row[k + 1] - of_a * a[k + 1];
    const double of_c = row[k + 2] - of_a * a[k + 2] - of_b * b[k + 2];
    const double of_d = row[k + 3] - of_a * a[k + 3] - of_b * b[k + 3] - of_c * c[k + 3];
    if (of_a == 0 && of_b == 0 && of_c == 0 && of_d == 0) continue;
    for (std::size_t j = k + 4; j < columns; ++j) row[j] -= (of_a * a[j] + of_b * b[j]) + (of_c * c[j] + of_d * d[j]);
  }
  for (; k < count; ++k) {
    const double* pivot = pivot_rows + k * columns;
    const double factor = row[k];
    for (std::size_t j = k + 1; factor != 0 && j < columns; ++j) row[j] -= factor * pivot[j];
  }
}

class Dissection {
 public:
  explicit Dissection(const std::vector<CellEquation>& equations)
      : equations_(equations), order_(equations.size()), number_of_(equations.size()), x_(equations.size()) {}

  std::vector<ValuePair> solve() {
    std::iota(order_.begin(), order_.end(), 0);
    const std::unique_ptr<Region> whole = dissect(0, static_cast<std::int32_t>(order_.size()));
    for (std::size_t i = 0; i < order_.size(); ++i) number_of_[order_[i]] = static_cast<std::int32_t>(i);
    eliminate(*whole);
    substitute(*whole);
    std::vector<ValuePair> by_equation(x_.size());
    for (std::size_t i = 0; i < order_.size(); ++i) by_equation[order_[i]] = x_[i];
    return by_equation;
  }

 private:
  template <class Work>
  static void for_both_halves(std::int32_t cells, const Work& work) {
    constexpr std::int32_t kCellsWorthSharing = 1000;
    if (cells >= kCellsWorthSharing) return tbb::parallel_invoke([&] { work(0); }, [&] { work(1); });
    work(0);
    work(1);
  }

  std::unique_ptr<Region> dissect(std::int32_t first, std::int32_t end) {
    constexpr std::int32_t kCellsLeftWhole = 10;
    auto region = std::make_unique<Region>(Region{first, end});
    if (end - first <= kCellsLeftWhole) return region;
    const auto from = order_.begin() + first;
    const auto to = order_.begin() + end;
    Cell low = equations_[*from].cell;
    Cell high = low;
    std::for_each(from, to, [&](std::int32_t i) {
      const Cell cell = equations_[i].cell;
      low = {std::min(low.x, cell.x), std::min(low.y, cell.y)};
      high = {std::max(high.x, cell.x), std::max(high.y, cell.y)};
    });
    const int Cell::*axis = high.x - low.x > high.y - low.y ? &Cell::x : &Cell::y;
    const int line = (low.*axis + high.*axis) / 2;
    const auto middle = std::partition(from, to, [&](std::int32_t i) { return equations_[i].cell.*axis < line; });
    const auto own = std::partition(middle, to, [&](std::int32_t i) { return equations_[i].cell.*axis > line; });
    const std::array ends{first, static_cast<std::int32_t>(middle - order_.begin()),
                          static_cast<std::int32_t>(own - order_.begin())};
    region->first = ends[2];
    for_both_halves(end - first, [&](int half) { region->halves[half] = dissect(ends[half], ends[half + 1]); });
    return region;
  }

  // How many unknowns its first half has shows whether it is worth another thread.
  static std::int32_t size_of(const Region& region) { return 2 * (region.halves[1]->end - region.halves[0]->end); }

  void find_front(Region& region) const {
    std::vector<std::int32_t>& front = region.front;
    for (std::int32_t own = region.first; own < region.end; ++own) {
      front.push_back(own);
      for (const CellEquation::Link& link : equations_[order_[own]].links) {
        if (link.neighbour >= 0 && number_of_[link.neighbour] >= region.end)
          front.push_back(number_of_[link.neighbour]);
      }
    }
    for (const std::unique_ptr<Region>& half : region.halves) {
      if (half) front.insert(front.end(), half->front.begin() + half->pivots(), half->front.end());
    }
    std::sort(front.begin(), front.end());
    front.erase(std::unique(front.begin(), front.end()), front.end());
  }

  // Its own equations, its own unknowns' terms in later ones, and what eliminating its halves has left.
  void assemble(Region& region) const {
    const std::size_t columns = region.columns();
    const auto place = [&](std::int32_t number) -> std::size_t {
      return std::lower_bound(region.front.begin(), region.front.end(), number) - region.front.begin();
    };
    region.rows.resize(region.front.size() * columns);
    for (int i = 0; i < region.pivots(); ++i) {
      const std::int32_t own = order_[region.first + i];
      region.rows[i * columns + i] = equations_[own].diagonal;
      std::copy_n(equations_[own].sources.begin(), 2, &region.rows[i * columns + columns - 2]);
      for (const CellEquation::Link& link : equations_[own].links) {
        if (link.neighbour < 0 || number_of_[link.neighbour] < region.first) continue;
        const std::size_t other = place(number_of_[link.neighbour]);
        region.rows[i * columns + other] = -link.weight;
        for (const CellEquation::Link& back : equations_[link.neighbour].links) {
          if (back.neighbour == own) region.rows[other * columns + i] = -back.weight;
        }
      }
    }
    for (const std::unique_ptr<Region>& half : region.halves) {
      if (!half) continue;
      std::vector<std::size_t> places(half->columns() - half->pivots(), columns - 2);
      places.back() = columns - 1;
      std::transform(half->front.begin() + half->pivots(), half->front.end(), places.begin(), place);
      for (std::size_t i = 0; i + 2 < places.size(); ++i) {
        const double* left = &half->rows[(half->pivots() + i) * half->columns() + half->pivots()];
        for (std::size_t j = 0; j < places.size(); ++j) region.rows[places[i] * columns + places[j]] += left[j];
      }
      half->rows.resize(half->pivots() * half->columns());
      half->rows.shrink_to_fit();
    }
  }

  void eliminate(Region& region) const {
    if (region.halves[0]) for_both_halves(size_of(region), [&](int half) { eliminate(*region.halves[half]); });
    find_front(region);
    assemble(region);
    const std::size_t columns = region.columns();
    for (int i = 0; i < std::ssize(region.front); ++i) {
      double* row = &region.rows[i * columns];
      eliminate_from(row, region.rows.data(), std::min(i, region.pivots()), columns);
      if (i >= region.pivots()) continue;
      const double scale = 1 / row[i];
      for (std::size_t j = i + 1; j < columns; ++j) row[j] *= scale;
    }
  }

  void substitute(Region& region) {
    for (int i = region.pivots() - 1; i >= 0; --i) {
      const double* row = &region.rows[i * region.columns()];
      ValuePair value{row[region.front.size()], row[region.front.size() + 1]};
      for (std::size_t j = i + 1; j < region.front.size(); ++j) {
        for (int k = 0; k < 2; ++k) value[k] -= row[j] * x_[region.front[j]][k];
      }
      x_[region.first + i] = value;
    }
    if (!region.halves[0]) return;
    for_both_halves(size_of(region), [&](int half) { substitute(*std::exchange(region.halves[half], nullptr)); });
  }

  const std::vector<CellEquation>& equations_;
  std::vector<std::int32_t> order_;      // the equation of each unknown
  std::vector<std::int32_t> number_of_;  // the unknown of each equation
  std::vector<ValuePair> x_;             // by unknown
};

}  // namespace

std::vector<ValuePair> solve_cell_system(const std::vector<CellEquation>& equations) {
  return Dissection(equations).solve();
}

}  // namespace ripplebake
