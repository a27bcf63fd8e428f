// Shore maps of a domain of 4 by 3 metres, in memory.
#pragma once

#include "support/simulation.h"

namespace ripplebake::test {

inline Job shore_job(const json& keys, const json& resolution = {160, 120}, const std::string& map = "sdf") {
  json scene = {{"domain", {{"size", {4, 3}}, {"resolution", resolution}}}, {"output", {{"maps", {map}}}}};
  scene.merge_patch(keys);
  return prepare_job(scene_of(scene));
}

// Y, or R, G and B.
inline std::vector<Plane> planes_of(const Job& job) {
  const ShoreMapKind& kind = *job.shore_maps.at(0);
  const Grid& grid = job.scene.texels;
  Plane lines(grid.width, grid.height * kind.channels);
  kind.fill(job.scene, job.shore, lines.values.data());
  std::vector<Plane> planes(kind.channels, Plane(grid.width, grid.height));
  for (int line = 0; line < lines.height; ++line) {
    std::copy_n(lines.row(line), grid.width,
                planes[kind.channels - 1 - line % kind.channels].row(line / kind.channels));
  }
  return planes;
}

inline double worst_difference(const Plane& actual, const Plane& expected) {
  Plane difference = actual;
  for (std::size_t i = 0; i < difference.values.size(); ++i) difference.values[i] -= expected.values.at(i);
  return largest_magnitude(difference);
}

inline double worst_error(const Job& job, const std::function<double(Vec2)>& expected) {
  return worst_difference(planes_of(job)[0], sampled(job.scene.texels, expected));
}

inline double worst_error_in_texels(const Job& job, const std::function<double(Vec2)>& expected) {
  return worst_error(job, expected) / std::min(job.scene.texels.dx(), job.scene.texels.dy());
}

inline double distance_to_segment(Vec2 at, Vec2 a, Vec2 b) {
  const Vec2 run = b - a;
  const double along = ((at.x - a.x) * run.x + (at.y - a.y) * run.y) / square(length(run));
  return length(at - (a + std::clamp(along, 0.0, 1.0) * run));
}

// Positive outside.
inline double distance_to_box(Vec2 at, Vec2 centre, Vec2 size) {
  const Vec2 beyond{std::abs(at.x - centre.x) - size.x / 2, std::abs(at.y - centre.y) - size.y / 2};
  return length({std::max(beyond.x, 0.0), std::max(beyond.y, 0.0)}) + std::min(std::max(beyond.x, beyond.y), 0.0);
}

}  // namespace ripplebake::test
