// Clipper's time grows with the square of a ragged outline's points. So a large job is cut in two along a level
// seam, the halves are done apart and in parallel, and their rings are sewn together again.
#include "shore/polygon_boolean.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "core/error.h"

namespace ripplebake {
namespace {

using ClipperLib::cInt;
using ClipperLib::IntPoint;
using ClipperLib::Path;
using ClipperLib::Paths;

std::size_t count_points(const Paths& subject, const Paths& other) {
  std::size_t count = 0;
  for (const Paths* paths : {&subject, &other}) {
    for (const Path& path : *paths) count += path.size();
  }
  return count;
}

// Near the middle of the points, and through none of them.
std::optional<cInt> choose_seam(const Paths& subject, const Paths& other) {
  std::vector<cInt> levels;
  for (const Paths* paths : {&subject, &other}) {
    for (const Path& path : *paths) {
      for (const IntPoint& point : path) levels.push_back(point.Y);
    }
  }
  const auto middle = levels.begin() + std::ssize(levels) / 2;
  std::nth_element(levels.begin(), middle, levels.end());
  for (const cInt seam : {*middle + 101, *middle - 211, *middle + 307}) {
    if (std::find(levels.begin(), levels.end(), seam) == levels.end()) return seam;
  }
  return std::nullopt;
}

// The parts on each side. Each ring winds as it did round every point of its side, and both sides get the very same
// point for each crossing.
std::array<Paths, 2> cut(const Paths& paths, cInt seam) {
  std::array<Paths, 2> sides;
  for (const Path& path : paths) {
    std::array<Path, 2> parts;
    for (std::size_t i = 0; i < path.size(); ++i) {
      const IntPoint a = path[i];
      const IntPoint b = path[i + 1 < path.size() ? i + 1 : 0];
      parts[a.Y > seam ? 1 : 0].push_back(a);
      if ((a.Y > seam) == (b.Y > seam)) continue;
      const auto [low, high] = a.Y < b.Y ? std::pair(a, b) : std::pair(b, a);
      for (Path& part : parts) part.emplace_back(low.X + (high.X - low.X) * (seam - low.Y) / (high.Y - low.Y), seam);
    }
    for (int side = 0; side < 2; ++side) {
      if (!parts[side].empty()) sides[side].push_back(std::move(parts[side]));
    }
  }
  return sides;
}

// Empty if the halves do not meet exactly, as when two edges cross within a unit of the seam.
std::optional<Paths> sew(std::array<Paths, 2> halves, cInt seam) {
  Paths rings;
  std::array<std::multimap<cInt, Path>, 2> arcs;  // from the seam and back to it, by where they start
  for (int side = 0; side < 2; ++side) {
    for (Path& path : halves[side]) {
      const auto is_on_seam = [&](const IntPoint& point) { return point.Y == seam; };
      const auto first = std::find_if(path.begin(), path.end(), is_on_seam);
      if (first == path.end()) {
        rings.push_back(std::move(path));
        continue;
      }
      std::rotate(path.begin(), first, path.end());
      path.push_back(path.front());
      for (auto from = path.begin(); from + 1 != path.end();) {
        const auto to = std::find_if(from + 1, path.end(), is_on_seam);
        if (to != from + 1) arcs[side].emplace(from->X, Path(from, to + 1));
        from = to;
      }
    }
  }
  while (!arcs[0].empty()) {
    Path& ring = rings.emplace_back();
    const cInt start = arcs[0].begin()->first;
    cInt at = start;
    for (int side = 0; ring.empty() || side == 1 || at != start; side ^= 1) {
      const auto arc = arcs[side].find(at);
      if (arc == arcs[side].end()) return std::nullopt;
      ring.insert(ring.end(), arc->second.begin(), arc->second.end() - 1);
      at = arc->second.back().X;
      arcs[side].erase(arc);
    }
  }
  return arcs[1].empty() ? std::optional(std::move(rings)) : std::nullopt;
}

std::optional<Paths> combine_in_halves(ClipperLib::ClipType operation, const Paths& subject, const Paths& other) {
  constexpr std::size_t kPointsDoneWhole = 3000;
  const std::size_t points = count_points(subject, other);
  const std::optional<cInt> seam = points > kPointsDoneWhole ? choose_seam(subject, other) : std::nullopt;
  if (!seam) return std::nullopt;
  const std::array<Paths, 2> subjects = cut(subject, *seam);
  const std::array<Paths, 2> others = cut(other, *seam);
  // Long edges cross the seam, and then the halves are hardly smaller.
  if (std::max(count_points(subjects[0], others[0]), count_points(subjects[1], others[1])) > points * 3 / 4)
    return std::nullopt;
  std::array<Paths, 2> halves;
  tbb::parallel_invoke([&] { halves[0] = combine(operation, subjects[0], others[0]); },
                       [&] { halves[1] = combine(operation, subjects[1], others[1]); });
  return sew(std::move(halves), *seam);
}

}  // namespace

Paths combine(ClipperLib::ClipType operation, const Paths& subject, const Paths& other) {
  if (std::optional<Paths> sewn = combine_in_halves(operation, subject, other)) return std::move(*sewn);
  ClipperLib::Clipper clipper;
  const bool has_subject = clipper.AddPaths(subject, ClipperLib::ptSubject, true);
  clipper.AddPaths(other, ClipperLib::ptClip, true);
  Paths result;
  if (has_subject && !clipper.Execute(operation, result, ClipperLib::pftNonZero, ClipperLib::pftNonZero))
    throw Failure("could not merge the boundaries");
  return result;
}

}  // namespace ripplebake
