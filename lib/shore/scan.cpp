// Scan conversion along the lines through the cells' centres: first the rows, then the columns.
#include "shore/scan.h"

#include <algorithm>

namespace ripplebake {
namespace {

// The mask seen along rows or along columns.
struct Lines {
  WaterMask& wet;
  bool are_rows;

  int count() const { return are_rows ? wet.height : wet.width; }
  int length() const { return are_rows ? wet.width : wet.height; }
  std::uint8_t& at(int line, int cell) const { return are_rows ? wet.at(cell, line) : wet.at(line, cell); }
  // x along a line, and y across the lines.
  Vec2 view(Vec2 point) const { return are_rows ? point : Vec2{point.y, point.x}; }
};

struct Edge {
  int first_line;
  int end_line;
  Vec2 start;
  double slope;  // along, for each line crossed
  int winding;
  bool of_hole;
};

// The first centre at or after `position`, within 0 to `count`.
int next_centre(double position, int count) {
  return static_cast<int>(std::clamp<double>(std::ceil(position - 0.5), 0, count));
}

void add_edges(const Ring& ring, bool of_hole, const Lines& lines, std::vector<Edge>& edges) {
  // Rings are all made to wind one way, so that where two overlap they add up and do not cancel.
  double area = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    const Vec2 a = ring[i] - ring[0];
    const Vec2 b = ring[i + 1] - ring[0];
    area += a.x * b.y - a.y * b.x;
  }
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 a = lines.view(ring[i]);
    const Vec2 b = lines.view(ring[(i + 1) % ring.size()]);
    const int first = next_centre(std::min(a.y, b.y), lines.count());
    const int end = next_centre(std::max(a.y, b.y), lines.count());
    if (first < end)
      edges.push_back({first, end, a, (b.x - a.x) / (b.y - a.y), (b.y > a.y) == (area > 0) ? 1 : -1, of_hole});
  }
}

void mark_land(const Lines& lines, int line, double from, double to) {
  const int length = lines.length();
  const int first = next_centre(from, length);
  const int end = next_centre(to, length);
  if (lines.are_rows) std::fill(lines.wet.row(line) + first, lines.wet.row(line) + end, 0);
  if (first < end && end - first <= 2) {
    for (int cell = first; cell < end; ++cell) lines.at(line, cell) = 0;  // rounding may have spared it in its row
  } else if (first == end && first > 0 && first < length && lines.at(line, first - 1) != 0 &&
             lines.at(line, first) != 0) {
    lines.at(line, (from + to) / 2 < first ? first - 1 : first) = 0;
  }
}

void scan_line(const Lines& lines, int line, const std::vector<Edge>& active, bool invert) {
  std::vector<std::pair<double, const Edge*>> crossings;
  crossings.reserve(active.size());
  for (const Edge& edge : active)
    crossings.emplace_back(edge.start.x + (line + 0.5 - edge.start.y) * edge.slope, &edge);
  std::sort(crossings.begin(), crossings.end());

  int in_solids = 0;
  int in_holes = 0;
  bool on_land = invert;
  double land_start = 0;
  for (std::size_t i = 0; i < crossings.size(); ++i) {
    const auto [position, edge] = crossings[i];
    (edge->of_hole ? in_holes : in_solids) += edge->winding;
    // Edges that coincide, as where one ring abuts another, are crossed together.
    if (i + 1 < crossings.size() && crossings[i + 1].first == position) continue;
    const bool land = (in_solids != 0 && in_holes == 0) != invert;
    if (land && !on_land) land_start = position;
    if (!land && on_land && position > land_start) mark_land(lines, line, land_start, position);
    on_land = land;
  }
  if (on_land && land_start < lines.length()) mark_land(lines, line, land_start, lines.length());
}

void scan(const Region& region, const Lines& lines) {
  std::vector<Edge> waiting;
  for (const Ring& ring : region.solids) add_edges(ring, false, lines, waiting);
  for (const Ring& ring : region.holes) add_edges(ring, true, lines, waiting);
  std::sort(waiting.begin(), waiting.end(), [](const Edge& a, const Edge& b) { return a.first_line > b.first_line; });

  std::vector<Edge> active;
  for (int line = region.invert || waiting.empty() ? 0 : waiting.back().first_line; line < lines.count(); ++line) {
    for (; !waiting.empty() && waiting.back().first_line == line; waiting.pop_back()) active.push_back(waiting.back());
    std::erase_if(active, [&](const Edge& edge) { return edge.end_line <= line; });
    if (active.empty() && waiting.empty() && !region.invert) return;
    scan_line(lines, line, active, region.invert);
  }
}

}  // namespace

void cut_out_region(const Region& region, WaterMask& wet) {
  scan(region, {wet, true});
  scan(region, {wet, false});
}

}  // namespace ripplebake
