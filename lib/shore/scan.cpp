#include "shore/scan.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

namespace ripplebake {
namespace {

// The first centre at or after `position`, within 0 to `count`.
int next_centre(double position, int count) {
  return static_cast<int>(std::clamp<double>(std::ceil(position - 0.5), 0, count));
}

template <class Visit>
void for_each_edge(const Shoreline& line, const Visit& visit) {
  for (const Ring& ring : line) {
    for (std::size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[i + 1 < ring.size() ? i + 1 : 0]);
  }
}

template <class CellAt>
void seal_line(const std::vector<double>& shores, int length, const CellAt& cell_at) {
  for (std::size_t i = 1; i + 1 < shores.size(); i += 2) {
    // The centres on either side of this land. It covers the one between them, if any, though rounding may have
    // decided otherwise in that centre's row.
    const int before = next_centre(shores[i], length) - 1;
    const int after = next_centre(shores[i + 1], length);
    if (after - before > 2 || before < 0 || after == length) continue;
    if (cell_at(before) != 0 && cell_at(after) != 0) cell_at(static_cast<int>((shores[i] + shores[i + 1]) / 2)) = 0;
  }
}

}  // namespace

std::vector<std::vector<double>> crossings(const Shoreline& line, double Vec2::*along, double Vec2::*across,
                                           int count) {
  std::vector<std::vector<double>> found(count);
  for_each_edge(line, [&](Vec2 a, Vec2 b) {
    if (a.*across > b.*across) std::swap(a, b);
    for (int i = next_centre(a.*across, count), end = next_centre(b.*across, count); i < end; ++i) {
      found[i].push_back(a.*along + (i + 0.5 - a.*across) / (b.*across - a.*across) * (b.*along - a.*along));
    }
  });
  tbb::parallel_for(0, count, [&](int i) { std::sort(found[i].begin(), found[i].end()); });
  return found;
}

WaterMask centres_in_water(const Shoreline& line, int width, int height) {
  WaterMask wet(width, height);
  const auto rows = crossings(line, &Vec2::x, &Vec2::y, height);
  tbb::parallel_for(0, height, [&](int y) {
    for (std::size_t i = 0; i + 1 < rows[y].size(); i += 2) {
      std::fill(wet.row(y) + next_centre(rows[y][i], width), wet.row(y) + next_centre(rows[y][i + 1], width), 1);
    }
  });
  return wet;
}

void seal_thin_land(const Shoreline& line, WaterMask& wet) {
  const auto rows = crossings(line, &Vec2::x, &Vec2::y, wet.height);
  for (int y = 0; y < wet.height; ++y)
    seal_line(rows[y], wet.width, [&](int x) -> std::uint8_t& { return wet.at(x, y); });
  const auto columns = crossings(line, &Vec2::y, &Vec2::x, wet.width);
  for (int x = 0; x < wet.width; ++x)
    seal_line(columns[x], wet.height, [&](int y) -> std::uint8_t& { return wet.at(x, y); });
}

// Each piece of an edge within a texel adds its rise to all that lies east of it. That is noted as a change from
// one texel to the next, and summed along the rows.
void cover_with_water(const Shoreline& line, int width, int height, float* coverage) {
  const auto row_of = [&](int y) { return coverage + static_cast<std::size_t>(y) * width; };
  for_each_edge(line, [&](Vec2 a, Vec2 b) {
    const double sign = a.y > b.y ? 1 : -1;
    if (a.y > b.y) std::swap(a, b);
    const auto x_at = [&](double y) {
      return std::clamp<double>(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x), 0, width);
    };
    for (int y = static_cast<int>(a.y); a.y < b.y && y < b.y; ++y) {
      const double top = std::max<double>(a.y, y);
      const double bottom = std::min<double>(b.y, y + 1);
      const double west = std::min(x_at(top), x_at(bottom));
      const double east = std::max(x_at(top), x_at(bottom));
      for (int x = static_cast<int>(west); x <= east && x < width; ++x) {
        const double from = std::max<double>(west, x);
        const double to = std::min<double>(east, x + 1);
        const double rise = sign * (bottom - top) * (east > west ? (to - from) / (east - west) : 1);
        const double spared = (from + to) / 2 - x;
        row_of(y)[x] += static_cast<float>(rise * (1 - spared));
        if (x + 1 < width) row_of(y)[x + 1] += static_cast<float>(rise * spared);
      }
    }
  });
  tbb::parallel_for(0, height, [&](int y) {
    constexpr float kRounding = 2e-5f;
    float sum = 0;
    for (float& value : std::span(row_of(y), width)) {
      if (value != 0) {
        sum += value;
        sum = sum < kRounding ? 0 : sum > 1 - kRounding ? 1 : sum;
      }
      value = sum;
    }
  });
}

}  // namespace ripplebake
