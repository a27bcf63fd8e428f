// Marching squares, followed ring by ring.
//
// Round the samples go two more rows of nodes, both exactly on the domain's edge. The inner one carries the water
// out to the edge, and the outer one is land, so every ring closes.
#include "shore/contour.h"

#include <tbb/parallel_for.h>

#include <bit>
#include <cstring>

#include "core/raster.h"

namespace ripplebake {
namespace {

constexpr int kMargin = 2;

Cell moved(Cell from, Cell by, int times = 1) { return {from.x + times * by.x, from.y + times * by.y}; }

// One axis of the nodes. Node i is sample i - kMargin.
struct Axis {
  int samples;
  int texels;
  bool on_vertices;
  bool wraps;

  int nodes() const { return samples + 2 * kMargin; }
  bool is_outer(int node) const { return node == 0 || node == nodes() - 1; }
  bool is_edge(int node) const { return node < kMargin || node >= samples + kMargin; }

  double position(int node) const {
    const double at = on_vertices && samples > 1 ? (node - kMargin) * 1.0 * texels / (samples - 1)
                                                 : (node - kMargin + 0.5) * texels / samples;
    return std::clamp<double>(at, 0, texels);
  }

  // The samples whose mean a node is. A wrapped edge lies midway between the first and the last.
  std::pair<int, int> sources(int node) const {
    const int nearest = std::clamp(node - kMargin, 0, samples - 1);
    return {nearest, wraps && is_edge(node) ? samples - 1 - nearest : nearest};
  }
};

class Tracer {
 public:
  Tracer(const WetnessGrid& samples, const Grid& texels, Wraps wraps)
      : samples_(samples),
        columns_{samples.width, texels.width, samples.on_vertices, wraps.east_west},
        rows_{samples.height, texels.height, samples.on_vertices, wraps.north_south},
        wet_(divide_up(columns_.nodes(), 64), rows_.nodes()),
        traced_(wet_) {
    tbb::parallel_for(tbb::blocked_range(1, rows_.nodes() - 1), [&](const tbb::blocked_range<int>& range) {
      std::vector<float> values(64 * wet_.width);
      for (int y = range.begin(); y < range.end(); ++y) classify_row(y, values);
    });
  }

  // Every ring passes somewhere between a wet node and land to its west.
  Shoreline trace() {
    Shoreline line;
    for (int y = 1; y < rows_.nodes() - 1; ++y) {
      std::uint64_t carry = 0;
      for (int word = 0; word < wet_.width; ++word) {
        const std::uint64_t wet = wet_.at(word, y);
        const std::uint64_t starts = wet & ~(wet << 1 | carry);
        carry = wet >> 63;
        while (const std::uint64_t untraced = starts & ~traced_.at(word, y)) {
          line.push_back(follow({64 * word + std::countr_zero(untraced), y}));
        }
      }
    }
    return line;
  }

 private:
  float sample(int x, int y) const {
    float value = 0;
    samples_.read(x, y, {&value, 1});
    return value;
  }

  float value_at(Cell node) const {
    if (columns_.is_outer(node.x) || rows_.is_outer(node.y)) return NAN;
    const auto [x, other_x] = columns_.sources(node.x);
    const auto [y, other_y] = rows_.sources(node.y);
    if (x == other_x && y == other_y) return sample(x, y);
    return ((sample(x, y) + sample(other_x, other_y)) + (sample(other_x, y) + sample(x, other_y))) / 4;
  }

  void classify_row(int y, std::vector<float>& values) {
    if (rows_.is_edge(y)) {
      for (int x = 1; x < columns_.nodes() - 1; ++x) values[x] = value_at({x, y});
    } else {
      samples_.read(0, y - kMargin, std::span(values).subspan(kMargin, samples_.width));
      for (const int x : {1, columns_.nodes() - 2}) values[x] = value_at({x, y});
    }
    for (int word = 0; word < wet_.width; ++word) {
      std::array<std::uint8_t, 64> flags;
      for (int i = 0; i < 64; ++i) flags[i] = static_cast<std::uint8_t>(values[64 * word + i] > 0);
      for (int eight = 0; eight < 8; ++eight) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, &flags[8 * eight], 8);
        wet_.at(word, y) |= (bytes * 0x0102040810204080 >> 56) << (8 * eight);  // gathers each byte's low bit
      }
    }
  }

  bool is_wet(Cell node) const { return (wet_.at(node.x / 64, node.y) >> (node.x % 64) & 1) != 0; }

  Vec2 crossing(Cell wet, Cell land) const {
    const double above = value_at(wet);
    const double share = above / (above - value_at(land));
    const auto between = [&](const Axis& axis, int from, int to) {
      return std::lerp(axis.position(from), axis.position(to), std::isnan(share) ? 0.5 : share);
    };
    return {between(columns_, wet.x, land.x), between(rows_, wet.y, land.y)};
  }

  // Over the last half sample to the domain's edge, a shore keeps the heading that it had, unless another is near.
  Vec2 crossing_on_course(Cell wet, Cell landward) const {
    const Vec2 plain = crossing(wet, moved(wet, landward, 1));
    const bool along_row = landward.x != 0;
    const Axis& across = along_row ? rows_ : columns_;
    const Axis& along = along_row ? columns_ : rows_;
    const int level = along_row ? wet.y : wet.x;
    const int place = along_row ? wet.x : wet.y;
    if (!across.is_edge(level) || across.wraps || across.on_vertices || across.samples < 2) return plain;
    if (along.is_edge(place - 3) || along.is_edge(place + 3)) return plain;
    for (int i = -2; i <= 3; ++i) {
      if (is_wet(moved(wet, landward, i)) != (i <= 0)) return plain;
    }
    const int sign = level < kMargin ? 1 : -1;
    const Cell second_sample = moved(wet, along_row ? Cell{0, sign} : Cell{sign, 0}, 2);
    for (const int i : {0, 1, -1, 2, -2}) {
      const Cell inner = moved(second_sample, landward, i);
      if (!is_wet(inner) || is_wet(moved(inner, landward, 1))) continue;
      const Vec2 drift = 0.5 * (plain - crossing(inner, moved(inner, landward, 1)));
      return plain + (along_row ? Vec2{drift.x, 0} : Vec2{0, drift.y});
    }
    return plain;
  }

  // Walks with a wet node on one hand and land on the other.
  Ring follow(Cell start) {
    Ring ring;
    Cell wet = start;
    Cell landward{-1, 0};
    do {
      if (landward.x == -1) traced_.at(wet.x / 64, wet.y) |= std::uint64_t{1} << (wet.x % 64);
      const Cell land = moved(wet, landward);
      extend(ring, crossing_on_course(wet, landward));

      const Cell ahead{-landward.y, landward.x};
      const Cell wet_side = moved(wet, ahead);
      const Cell land_side = moved(land, ahead);
      const auto middle_is_wet = [&] {
        constexpr float kClearly = 1.001f;  // a tie, as in a two-colour mask, goes to the land
        return value_at(wet) + value_at(land_side) > -kClearly * (value_at(land) + value_at(wet_side));
      };
      if (is_wet(land_side) && (is_wet(wet_side) || middle_is_wet())) {
        wet = land_side;
        landward = {-ahead.x, -ahead.y};
      } else if (is_wet(wet_side)) {
        wet = wet_side;
      } else {
        landward = ahead;
      }
    } while (wet.x != start.x || wet.y != start.y || landward.x != -1);
    return ring;
  }

  // A straight run along an axis keeps only its ends.
  static void extend(Ring& ring, Vec2 point) {
    const std::size_t count = ring.size();
    const auto runs_on = [&](double Vec2::*level) {
      return point.*level == ring[count - 1].*level && point.*level == ring[count - 2].*level;
    };
    if (count >= 2 && (runs_on(&Vec2::x) || runs_on(&Vec2::y))) ring.pop_back();
    ring.push_back(point);
  }

  const WetnessGrid& samples_;
  Axis columns_;
  Axis rows_;
  Raster<std::uint64_t> wet_;  // a bit a node
  Raster<std::uint64_t> traced_;
};

}  // namespace

Shoreline trace_contour(const WetnessGrid& samples, const Grid& texels, Wraps wraps) {
  return Tracer(samples, texels, wraps).trace();
}

}  // namespace ripplebake
