// The hot traversal: several sweeps of a recurrence as a wavefront down one tile.
//
// Rows pass through a small ring. When row y comes in, sweep 1 is made on row y - 1, sweep 2 on row y - 2, and so
// on, each overwriting the level before last; the row that has had them all goes out. So a field crosses the
// memory bus once for all the sweeps. Each sweep spoils one more ring of cells at the rim, so the tile takes in a
// block of 16 columns on each side and as many rows as sweeps.
//
// Each block of 16 cells is open water, shore or land by its links alone, so the bits of the result depend on
// neither the tiling nor the thread count.
#include <algorithm>
#include <cstring>

#include "compute/cpu/vector_code.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/sweeps.cpp"
#include <hwy/foreach_target.h>
#include "compute/cpu/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ripplebake::HWY_NAMESPACE {
namespace {

constexpr int kBlock = kBorderColumns;
constexpr int kRowsAhead = 2;        // of prefetching
constexpr int kIntoSecondLevel = 2;  // the ring needs all of the first-level cache

// The widest vectors need the rows in flight to fit a 48 KiB first-level cache. The second level can keep up with
// narrower ones, which then gain more from having less rim.
constexpr int widest_strip(Recurrence recurrence) {
  if (kLanes < 16) return 400;
  return recurrence == Recurrence::series ? cpu::kNarrowestStrip : 256;
}

// Three rows of the newer level, and the middle row of the older level, which is overwritten.
struct Rows {
  const float* north;
  const float* centre;
  const float* south;
  float* older;
  const float* constants;  // the series' source, or the leapfrog's centre weights in blocks of shore
  int index;               // of their first cell, in a field
};

// Unrolled, since otherwise a third of the instructions count, or move the vectors that each turn hands on.
template <class Visit>
HWY_INLINE void for_each_vector(std::ptrdiff_t first, std::ptrdiff_t end, const Visit& visit) {
  constexpr int kUnrolled = 4;
  std::ptrdiff_t x = first;
  for (; x + kUnrolled * kLanes <= end; x += kUnrolled * kLanes) {
#pragma GCC unroll 8
    for (int i = 0; i < kUnrolled; ++i) visit(x + i * kLanes);
  }
  for (; x < end; x += kLanes) visit(x);
}

struct Leapfrog {
  static constexpr Recurrence kKind = Recurrence::leapfrog;

  static HWY_INLINE void open(const Rows& rows, int first, int end, const Stencil& stencil, float /*coefficient*/) {
    const Weights& weights = stencil.weights;
    const Real centre_weight = leapfrog_centre_weight(kLinkAll, weights);
    Real before = load(rows.centre + first - kLanes);
    Real here = load(rows.centre + first);
    for_each_vector(first, end, [&](std::ptrdiff_t x) HWY_ATTR {
      const Real after = load(rows.centre + x + kLanes);
      store(rows.older + x,
            leapfrog_wet(here, west_of(before, here) + east_of(here, after),
                         load(rows.north + x) + load(rows.south + x), load(rows.older + x), centre_weight, weights));
      before = here;
      here = after;
    });
  }

  static HWY_INLINE void shore(const Rows& rows, int x, const Stencil& stencil, float /*coefficient*/) {
    const Weights& weights = stencil.weights;
    const Real here = load(rows.centre + x);
    const Real sides = west_of(load(rows.centre + x - kLanes), here) + east_of(here, load(rows.centre + x + kLanes));
    store(rows.older + x, leapfrog(here, sides, load(rows.north + x) + load(rows.south + x), load(rows.older + x),
                                   load(rows.constants + x), weights));
  }
};

// With `Graded`, the grades are read where they lie: copies would crowd the ring out of the first-level cache.
template <bool Graded>
struct Series {
  static constexpr Recurrence kKind = Recurrence::series;

  static HWY_INLINE Column column_at(const Rows& rows, std::ptrdiff_t x, Real centre, const Weights& weights) {
    return column_of(load(rows.north + x), centre, load(rows.south + x), weights);
  }

  static HWY_INLINE void open(const Rows& rows, int first, int end, const Stencil& stencil, float coefficient) {
    const Weights& weights = stencil.weights;
    const float* speeds = Graded ? pointer<float>(stencil.grades) + rows.index : nullptr;
    const float* potentials = Graded ? speeds + plane_of(stencil.cells) : nullptr;
    Real before = column_at(rows, first - kLanes, load(rows.centre + first - kLanes), weights).blended;
    Real centre = load(rows.centre + first);
    Column here = column_at(rows, first, centre, weights);
    for_each_vector(first, end, [&](std::ptrdiff_t x) HWY_ATTR {
      const Real next_centre = load(rows.centre + x + kLanes);
      const Column after = column_at(rows, x + kLanes, next_centre, weights);
      const Real term = series_term(centre, load(rows.older + x), load(rows.constants + x), coefficient);
      const Real sum = add_open_laplacian(Graded ? Real(0.0f) : term, west_of(before, here.blended), here,
                                          east_of(here.blended, after.blended), weights);
      store(rows.older + x, Graded ? add_graded(term, centre, sum, load(speeds + x), load(potentials + x)) : sum);
      before = here.blended;
      here = after;
      centre = next_centre;
    });
  }

  static HWY_INLINE void three_at(const float* at, Real& west, Real& centre, Real& east) {
    centre = load(at);
    west = west_of(load(at - kLanes), centre);
    east = east_of(centre, load(at + kLanes));
  }

  static HWY_INLINE void shore(const Rows& rows, int x, const Stencil& stencil, float coefficient) {
    Around h;
    three_at(rows.north + x, h.north_west, h.north, h.north_east);
    three_at(rows.centre + x, h.west, h.centre, h.east);
    three_at(rows.south + x, h.south_west, h.south, h.south_east);
    const Real term = series_term(h.centre, load(rows.older + x), load(rows.constants + x), coefficient);
    store(rows.older + x, add_operator(term, stencil, h, rows.index + x));
  }
};

template <class Scheme>
class Wavefront {
 public:
  HWY_INLINE Wavefront(const SweepParams& params, cpu::Tile tile)
      : p_(params),
        tile_(tile),
        columns_((tile.end_column - tile.first_column + kBlock - 1) / kBlock * kBlock + 2 * kBlock) {}

  HWY_INLINE void run() {
    const int sweeps = p_.sweeps;
    const int ring = sweeps + 2;
    // Reads reach one vector past either end of a row, so the slots beside the ring are cleared too.
    std::memset(static_cast<void*>(slots_.data()), 0, (ring + 2) * sizeof(Slot));
    // Listed twice over, so that counting back from the newest row needs no wrapping.
    std::array<Slot*, 2 * kRing> order{};
    for (int i = 0; i < 2 * ring; ++i) order[i] = &slots_[1 + i % ring];

    const Stencil stencil = p_.stencil;
    const Floats coefficients = p_.coefficients;
    const int blocks = columns_ / kBlock;
    int newest = 0;
    for (int y = tile_.first_row - sweeps; y < tile_.end_row + sweeps; ++y) {
      Slot* const* back = &order[newest + ring];
      take_in(*back[0], y);
      const Prefetcher prefetcher = prefetcher_for(y + kRowsAhead, y - sweeps + kRowsAhead);
      // Sweep s is needed only on rows within sweeps - s of the tile.
      const std::ptrdiff_t last = std::min(sweeps, (y - tile_.first_row + sweeps) / 2);
      std::ptrdiff_t newer = 0;  // where in a slot the newer level is
      for (std::ptrdiff_t sweep = 1; sweep <= last; ++sweep, newer ^= kColumns) {
        if (sweep <= blocks) prefetcher.fetch(sweep - 1);
        Slot& slot = *back[-sweep];
        const Rows rows{&back[-sweep - 1]->values[newer], &slot.values[newer], &back[-sweep + 1]->values[newer],
                        &slot.values[newer ^ kColumns],   slot.constants(),    slot.index};
        sweep_row(rows, slot, stencil, kIsSeries ? pointer<float>(coefficients)[sweep] : 0.0f);
      }
      for (std::ptrdiff_t block = last; block < blocks; ++block) prefetcher.fetch(block);
      if (y - sweeps >= tile_.first_row) give_out(*back[-sweeps], y - sweeps);
      newest = newest + 1 == ring ? 0 : newest + 1;
    }
  }

 private:
  static constexpr bool kIsSeries = Scheme::kKind == Recurrence::series;
  static constexpr int kColumns = widest_strip(Scheme::kKind) + 2 * kBlock;
  static constexpr int kRing = cpu::kMostSweeps + 2;
  static constexpr std::uint32_t kEveryBlock = (1U << (kColumns / kBlock)) - 1;

  struct alignas(64) Slot {
    std::array<float, 3 * kColumns> values;
    const std::uint8_t* links;
    int index;
    std::uint32_t open_blocks;  // a bit a block
    std::uint32_t shore_blocks;

    HWY_INLINE float* level(int parity) { return values.data() + parity * kColumns; }
    HWY_INLINE float* constants() { return level(2); }
  };

  HWY_INLINE void copy_in(float* to, Floats field, int index) const {
    const float* from = pointer<float>(field) + index;
    for (int x = 0, end = columns_; x < end; x += kLanes) store(to + x, load(from + x));
  }

  // The processor does not foresee a walk down a narrow strip. One block of each field is asked for before each
  // sweep, so that memory works while the core computes; a burst would only stall it.
  struct Prefetcher {
    std::array<const float*, kIsSeries ? 5 : 4> rows;

    HWY_INLINE void fetch(std::ptrdiff_t block) const {
      for (const float* row : rows) __builtin_prefetch(row + block * kBlock, 0, kIntoSecondLevel);
    }
  };

  HWY_INLINE Prefetcher prefetcher_for(int row_in, int row_out) const {
    const auto at = [&](Floats field, int y) {
      return pointer<float>(field) +
             index_of(p_.stencil.cells, tile_.first_column - kBlock, std::clamp(y, 0, p_.stencil.cells.height));
    };
    Prefetcher prefetcher{{at(p_.next_current, row_out), at(p_.ends != 0 ? p_.addend : p_.next_previous, row_out),
                           at(p_.starts != 0 ? p_.source : p_.current, row_in),
                           at(p_.starts != 0 ? p_.source : p_.previous, row_in)}};
    if constexpr (kIsSeries) prefetcher.rows[4] = at(p_.source, row_in);
    return prefetcher;
  }

  HWY_INLINE void take_in(Slot& slot, int y) const {
    slot.open_blocks = 0;
    slot.shore_blocks = 0;
    if (y < 0 || y >= p_.stencil.cells.height) {
      slot.values.fill(0);
      return;
    }
    const int index = index_of(p_.stencil.cells, tile_.first_column - kBlock, y);
    if constexpr (kIsSeries) copy_in(slot.constants(), p_.source, index);
    if (kIsSeries && p_.starts != 0) {
      const Real leading = load_one(p_.coefficients, 0);
      for (int x = 0; x < columns_; x += kLanes) {
        store(slot.level(0) + x, leading * load(slot.constants() + x));
        store(slot.level(1) + x, 0.0f);
      }
    } else {
      copy_in(slot.level(0), p_.current, index);
      copy_in(slot.level(1), p_.previous, index);
    }
    slot.links = pointer<std::uint8_t>(p_.stencil.links) + index;
    slot.index = index;
    classify(slot);
    for (int x = 0; p_.stencil.is_graded != 0 && x < columns_; x += kBlock) {
      const float* speeds = pointer<float>(p_.stencil.grades) + index + p_.stencil.cells.pitch + x;
      __builtin_prefetch(speeds, 0, kIntoSecondLevel);
      __builtin_prefetch(speeds + plane_of(p_.stencil.cells), 0, kIntoSecondLevel);
    }
    if constexpr (!kIsSeries) {
      for_each_shore_vector(slot, [&](int x) HWY_ATTR {
        store(slot.constants() + x, leapfrog_centre_weight(load_byte(slot.links + x), p_.stencil.weights));
      });
    }
  }

  // A block with no links is left alone. Any water in it is single cells, in which no wave can move.
  HWY_INLINE void classify(Slot& slot) const {
    std::uint32_t open = 0;
    std::uint32_t linked = 0;
    for (int block = 0; block < columns_ / kBlock; ++block) {
      std::array<std::uint64_t, 2> links{};
      std::memcpy(links.data(), slot.links + block * kBlock, kBlock);
      open |= static_cast<std::uint32_t>((links[0] & links[1]) == ~std::uint64_t{0}) << block;
      linked |= static_cast<std::uint32_t>((links[0] | links[1]) != 0) << block;
    }
    for (int x = 0; x < columns_; x += 64) __builtin_prefetch(slot.links + x + kRowsAhead * p_.stencil.cells.pitch);
    slot.open_blocks = open;
    slot.shore_blocks = linked & ~open;
  }

  static HWY_INLINE void sweep_row(const Rows& rows, const Slot& slot, const Stencil& stencil, float coefficient) {
    if (slot.open_blocks == kEveryBlock) return Scheme::open(rows, 0, kColumns, stencil, coefficient);
    for (std::uint32_t left = slot.open_blocks; left != 0;) {
      const int first = std::countr_zero(left);
      const int end = first + std::countr_one(left >> first);
      Scheme::open(rows, first * kBlock, end * kBlock, stencil, coefficient);
      left &= ~std::uint32_t{0} << end;
    }
    for_each_shore_vector(slot, [&](int x) HWY_ATTR { Scheme::shore(rows, x, stencil, coefficient); });
  }

  template <class Visit>
  static HWY_INLINE void for_each_shore_vector(const Slot& slot, const Visit& visit) {
    for (std::uint32_t left = slot.shore_blocks; left != 0; left &= left - 1) {
      const int first = std::countr_zero(left) * kBlock;
      for (int lane = 0; lane < kBlock; lane += kLanes) visit(first + lane);
    }
  }

  HWY_INLINE void give_out(Slot& slot, int y) const {
    const int index = index_of(p_.stencil.cells, tile_.first_column - kBlock, y);
    const float* newer = slot.level(p_.sweeps & 1);
    const float* older = slot.level((p_.sweeps & 1) ^ 1);
    const Floats next_current = p_.next_current;
    const Floats next_previous = p_.next_previous;
    const Floats addend = p_.addend;
    const Real scale = p_.scale;
    const int end = columns_ - kBlock;
    if (kIsSeries && p_.ends != 0) {
      for (int x = kBlock; x < end; x += kLanes) {
        store(next_current, index + x, fma(scale, load(addend, index + x), load(newer + x)));
      }
      return;
    }
    for (int x = kBlock; x < end; x += kLanes) {
      store(next_current, index + x, kIsSeries ? load(newer + x) : scale * load(newer + x));
      store(next_previous, index + x, kIsSeries ? load(older + x) : scale * load(older + x));
    }
  }

  const SweepParams p_;
  const cpu::Tile tile_;
  const int columns_;  // in a ring row, rim included
  std::array<Slot, kRing + 2> slots_;
};

}  // namespace

int strip_columns(Recurrence recurrence) { return widest_strip(recurrence); }

void sweep_tile(Recurrence recurrence, const SweepParams& params, cpu::Tile tile) {
  if (params.stencil.is_graded != 0) {
    Wavefront<Series<true>>(params, tile).run();
  } else if (recurrence == Recurrence::series) {
    Wavefront<Series<false>>(params, tile).run();
  } else {
    Wavefront<Leapfrog>(params, tile).run();
  }
}

}  // namespace ripplebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ripplebake {

HWY_EXPORT(strip_columns);
HWY_EXPORT(sweep_tile);

int cpu::strip_columns(Recurrence recurrence) { return HWY_DYNAMIC_DISPATCH(strip_columns)(recurrence); }

void cpu::sweep_tile(Recurrence recurrence, const SweepParams& params, Tile tile) {
  HWY_DYNAMIC_DISPATCH(sweep_tile)(recurrence, params, tile);
}

}  // namespace ripplebake
#endif
