// A quadtree of cells, in which each square keeps only the segments that can be nearest to one of its cells.
//
// The distance to a segment is convex, so it lies above its tangent plane at the square's centre. Take the segment
// nearest that centre: its distance less that plane is convex too, and so is greatest at a corner. If the plane is
// above it at all four corners, the other segment is nearest nowhere in the square. That leaves an 8 by 8 square
// about as many segments as it is wide, however far from them it is, so the time is linear in the cells.
#include "compute/cpu/nearest_segment.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "core/error.h"

#ifndef RIPPLEBAKE_NEAREST_SEGMENT_ONCE
#define RIPPLEBAKE_NEAREST_SEGMENT_ONCE
namespace ripplebake {
namespace {

constexpr int kLeafSide = 8;
constexpr int kLevelsInTask = 5;  // squares of 256 cells and less are done on one thread

// Segments as five arrays: x, y, run_x, run_y and 1 / length^2. Each has room for a vector past its end.
class Candidates {
 public:
  static constexpr int kArrays = 5;

  void make_room(std::size_t count) {
    if (count + 32 <= capacity_) return;
    capacity_ = count + 32;
    values_ = std::make_unique_for_overwrite<float[]>(kArrays * capacity_);
  }
  float* array(int which) const { return values_.get() + which * capacity_; }

  // Ends the list, and repeats its first segment for a vector's length so that loops need no mask.
  void close(std::size_t count) {
    size = count;
    for (int which = 0; which < kArrays; ++which) std::fill_n(array(which) + count, 16, array(which)[0]);
  }

  std::size_t size = 0;

 private:
  std::size_t capacity_ = 0;
  std::unique_ptr<float[]> values_;
};

struct Square {
  int x;
  int y;
  int side;

  Square quarter(int which) const { return {x + which % 2 * side / 2, y + which / 2 * side / 2, side / 2}; }
  bool is_within(const cpu::NearestField& field) const { return x < field.width && y < field.height; }
};

}  // namespace
}  // namespace ripplebake
#endif

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/nearest_segment.cpp"
#include <hwy/foreach_target.h>
#include "compute/cpu/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ripplebake::HWY_NAMESPACE {
namespace {

struct Segments {
  Real x, y, run_x, run_y, per_square;
};

// From a segment's nearest point to a given point.
struct Offset {
  Real x, y, squared;
};

template <class Read>
HWY_INLINE Segments segments_by(const Candidates& list, const Read& read) {
  return {read(list.array(0)), read(list.array(1)), read(list.array(2)), read(list.array(3)), read(list.array(4))};
}

HWY_INLINE Segments segments_from(const Candidates& list, std::size_t first) {
  return segments_by(list, [first](const float* values) HWY_ATTR { return load(values + first); });
}

HWY_INLINE Segments one_segment(const Candidates& list, std::size_t index) {
  return segments_by(list, [index](const float* values) HWY_ATTR { return Real(values[index]); });
}

HWY_INLINE Offset offset_from(const Segments& segment, Real x, Real y) {
  const Real from_x = x - segment.x;
  const Real from_y = y - segment.y;
  const Real along = min(max(fma(from_x, segment.run_x, from_y * segment.run_y) * segment.per_square, 0.0f), 1.0f);
  const Real off_x = hn::NegMulAdd(along.lanes, segment.run_x.lanes, from_x.lanes);
  const Real off_y = hn::NegMulAdd(along.lanes, segment.run_y.lanes, from_y.lanes);
  return {off_x, off_y, fma(off_x, off_x, off_y * off_y)};
}

HWY_INLINE Mask is_less(Real a, Real b) { return {hn::Lt(a.lanes, b.lanes)}; }
HWY_INLINE Int pick_index(Mask condition, Int yes, Int no) {
  return hn::IfThenElse(hn::RebindMask(kInts, condition.lanes), yes.lanes, no.lanes);
}

// Its index, and the square of its distance.
HWY_INLINE std::pair<int, float> nearest_to(const Candidates& list, float x, float y) {
  Real least = std::numeric_limits<float>::infinity();
  Int nearest = 0;
  for (std::size_t i = 0; i < list.size; i += kLanes) {
    const Real squared = offset_from(segments_from(list, i), x, y).squared;
    nearest = pick_index(is_less(squared, least), lane_columns(static_cast<int>(i)), nearest);
    least = min(least, squared);
  }
  const float squared = hn::GetLane(hn::MinOfLanes(kFloats, least.lanes));
  return {first_lane(hn::MinOfLanes(kInts, pick_index(least == squared, nearest, static_cast<int>(list.size)).lanes)),
          squared};
}

void fill_far(const cpu::NearestField& field, Square square) {
  const auto at = [&](int y) { return static_cast<std::size_t>(y) * field.width + square.x; };
  const float value = field.inside[at(square.y)] != 0 ? field.farthest : -field.farthest;
  for (int y = square.y; y < std::min(square.y + square.side, field.height); ++y) {
    std::fill_n(field.distances + at(y), std::min(square.side, field.width - square.x), value);
  }
}

HWY_INLINE void solve_leaf(const cpu::NearestField& field, Square square, const Candidates& list) {
  constexpr int kCells = kLeafSide * kLeafSide;
  constexpr int kAtOnce = 4;  // vectors that share each segment's loads
  const int columns = std::min(kLeafSide, field.width - square.x);
  const int rows = std::min(kLeafSide, field.height - square.y);
  const bool wants_directions = field.directions != nullptr;
  alignas(64) std::array<std::array<float, kCells>, 2> results;
  alignas(64) std::array<std::uint8_t, kCells> inside{};
  for (int row = 0; row < rows; ++row) {
    const std::uint8_t* from = field.inside + static_cast<std::size_t>(square.y + row) * field.width + square.x;
    std::memcpy(&inside[row * kLeafSide], from, columns == kLeafSide ? kLeafSide : columns);
  }

  for (int first = 0; first < kCells; first += kAtOnce * kLanes) {
    Real x[kAtOnce], y[kAtOnce], least[kAtOnce], nearest[kAtOnce];
    for (int v = 0; v < kAtOnce; ++v) {
      const Int cell = lane_columns(first + v * kLanes);
      const Real column = to_real(cell & (kLeafSide - 1));
      x[v] = (column + (static_cast<float>(square.x) + 0.5f)) * field.cell_x;
      y[v] = fma(to_real(cell) - column, 1.0f / kLeafSide, static_cast<float>(square.y) + 0.5f) * field.cell_y;
      least[v] = std::numeric_limits<float>::infinity();
      nearest[v] = 0.0f;
    }
    for (std::size_t i = 0; i < list.size; ++i) {
      const Segments segment = one_segment(list, i);
      for (int v = 0; v < kAtOnce; ++v) {
        const Real squared = offset_from(segment, x[v], y[v]).squared;
        if (wants_directions) nearest[v] = pick(is_less(squared, least[v]), static_cast<float>(i), nearest[v]);
        least[v] = min(least[v], squared);
      }
    }
    for (int v = 0; v < kAtOnce; ++v) {
      const int cell = first + v * kLanes;
      const Real side = pick(load_byte(&inside[cell]) != 0, 1.0f, -1.0f);
      if (!wants_directions) {
        store(&results[0][cell], fma(side, min(sqrt(least[v]) * field.scale, field.farthest), 0.0f));
        continue;
      }
      const Int index = to_int(nearest[v]);
      const Segments segment = segments_by(
          list, [&](const float* values) HWY_ATTR { return gather(reinterpret_cast<Floats>(values), index); });
      const Offset offset = offset_from(segment, x[v], y[v]);
      // On the segment itself the offset is only rounding, and the way across it stands in.
      const Mask is_on = least[v] < 1e-4f;
      const Real to_x = pick(is_on, side * segment.run_y, -offset.x);
      const Real to_y = pick(is_on, -side * segment.run_x, -offset.y);
      const Real per_length = 1.0f / sqrt(fma(to_x, to_x, to_y * to_y));
      store(&results[0][cell], fma(-to_y, per_length, 0.0f));
      store(&results[1][cell], fma(to_x, per_length, 0.0f));
    }
  }

  const auto put = [&](float* to, const float* from) {
    columns == kLeafSide ? std::memcpy(to, from, kLeafSide * sizeof(float))
                         : std::memcpy(to, from, columns * sizeof(float));
  };
  for (int row = 0; row < rows; ++row) {
    const auto y = static_cast<std::size_t>(square.y) + row;
    if (wants_directions) {
      for (int axis = 0; axis < 2; ++axis)
        put(field.directions + (3 * y + 1 + axis) * field.width + square.x, &results[axis][row * kLeafSide]);
    } else {
      put(field.distances + y * field.width + square.x, &results[0][row * kLeafSide]);
    }
  }
}

}  // namespace

// Leaves in `kept` the candidates for a square. False if it is all too far to matter, and has been filled.
bool cull(const cpu::NearestField& field, Square square, const Candidates& list, Candidates& kept) {
  const float half_x = 0.5f * static_cast<float>(std::min(square.side, field.width - square.x) - 1) * field.cell_x;
  const float half_y = 0.5f * static_cast<float>(std::min(square.side, field.height - square.y) - 1) * field.cell_y;
  const float x = (static_cast<float>(square.x) + 0.5f) * field.cell_x + half_x;
  const float y = (static_cast<float>(square.y) + 0.5f) * field.cell_y + half_y;
  const auto [best, squared] = nearest_to(list, x, y);
  if (field.distances != nullptr && (std::sqrt(squared) - half_x - half_y) * field.scale > field.farthest) {
    fill_far(field, square);
    return false;
  }

  const Segments leader = one_segment(list, best);
  Real at_corner[4];
  for (int corner = 0; corner < 4; ++corner) {
    at_corner[corner] = sqrt(
        offset_from(leader, corner % 2 == 0 ? x - half_x : x + half_x, corner < 2 ? y - half_y : y + half_y).squared);
  }
  kept.make_room(list.size);
  std::size_t count = 0;
  for (std::size_t i = 0; i < list.size; i += kLanes) {
    const Offset offset = offset_from(segments_from(list, i), x, y);
    // The tangent plane and the leader's distance, both times this segment's distance.
    const Real distance = sqrt(offset.squared);
    const Real across = offset.x * half_x;
    const Real down = offset.y * half_y;
    const Real best_lead =
        max(max(fma(at_corner[0], distance, across + down), fma(at_corner[1], distance, down - across)),
            max(fma(at_corner[2], distance, across - down), fms(at_corner[3], distance, across + down)));
    const Int index = lane_columns(static_cast<int>(i));
    const Mask keep = (!is_less(best_lead, offset.squared) || index == best) && index < static_cast<int>(list.size);
    if (!any_lane(keep)) continue;
    for (int which = 0; which < Candidates::kArrays; ++which) {
      store(kept.array(which) + count, packed(load(list.array(which) + i), keep));
    }
    count += hn::CountTrue(kFloats, keep.lanes);
  }
  kept.close(count);
  return true;
}

// `lists` has one to spare for this square and each smaller size.
void solve_square(const cpu::NearestField& field, Square square, const Candidates& list, Candidates* lists) {
  if (!square.is_within(field) || !cull(field, square, list, *lists)) return;
  if (square.side == kLeafSide) return solve_leaf(field, square, *lists);
  for (int which = 0; which < 4; ++which) solve_square(field, square.quarter(which), *lists, lists + 1);
}

}  // namespace ripplebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ripplebake {

HWY_EXPORT(cull);
HWY_EXPORT(solve_square);

namespace {

void share_square(const cpu::NearestField& field, Square square, const Candidates& list) {
  if (square.side <= kLeafSide << kLevelsInTask) {
    std::array<Candidates, kLevelsInTask + 1> lists;
    return HWY_DYNAMIC_DISPATCH(solve_square)(field, square, list, lists.data());
  }
  // A square this large keeps nearly everything, so it is not worth asking.
  const bool is_vast = 2 * square.side >= std::max(field.width, field.height);
  Candidates kept;
  if (!square.is_within(field) || (!is_vast && !HWY_DYNAMIC_DISPATCH(cull)(field, square, list, kept))) return;
  tbb::parallel_for(0, 4, [&](int which) { share_square(field, square.quarter(which), is_vast ? list : kept); });
}

}  // namespace

void cpu::find_nearest(const std::vector<Segment>& segments, const NearestField& field) {
  if (segments.empty()) throw Failure("there is no line to measure from");
  Candidates all;
  all.make_room(segments.size());
  tbb::parallel_for(std::size_t{0}, segments.size(), [&](std::size_t i) {
    const auto [x, y, run_x, run_y] = segments[i];
    const std::array values{x, y, run_x, run_y, 1 / std::max(run_x * run_x + run_y * run_y, 1e-20f)};
    for (int which = 0; which < Candidates::kArrays; ++which) all.array(which)[i] = values[which];
  });
  all.close(segments.size());
  const unsigned side = std::bit_ceil(static_cast<unsigned>(std::max({field.width, field.height, kLeafSide})));
  share_square(field, {0, 0, static_cast<int>(side)}, all);
}

}  // namespace ripplebake
#endif
