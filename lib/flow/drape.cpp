#include "flow/drape.h"

#include "core/error.h"
#include "flow/course.h"

namespace ripplebake {

void drape_rivers(Scene& scene, const Shore& shore) {
  std::vector<River>& rivers = scene.flow->rivers;
  if (std::none_of(rivers.begin(), rivers.end(), [](const River& river) { return river.follows_ground; })) return;
  const Grid& texels = scene.texels;
  const Raster<float> ground = shore.terrain->elevations(texels);
  for (River& river : rivers) {
    if (!river.follows_ground) continue;
    const Course course(river);
    std::vector<RiverPoint> points;
    for (double along = 0; points.empty() || along < course.length() + points.back().width / 4;
         along += points.back().width / 2) {
      const double distance = std::min(along, course.length());
      RiverPoint& point = points.emplace_back(course.at(distance));
      const Vec2 ahead = course.heading(distance);
      point.level = INFINITY;
      for (const double aside : {-0.5, 0.0, 0.5})
        point.level = std::fmin(
            point.level,
            blend_at(ground, texels.to_cells(point.position + aside * point.width * Vec2{ahead.y, -ahead.x})));
    }
    const RiverPoint first = points.front();
    const RiverPoint last = points.back();
    if (!(last.level <= first.level + first.depth) || std::isinf(first.level)) {
      throw InputError(
          "{}: the ground is at {:.4g} m at its start, ({:g}, {:g}), and {:.4g} m at its end, ({:g}, {:g}), so it "
          "would run uphill; list its points from upstream",
          scene.origins.place(river.pointer), first.level, first.position.x, first.position.y, last.level,
          last.position.x, last.position.y);
    }
    // A river that begins above the sea runs into it, and not down its bed.
    for (RiverPoint& point : points)
      point.level = first.level > scene.water.level ? std::max(point.level, scene.water.level) : point.level;
    for (std::size_t i = 1; i < points.size(); ++i) points[i].level = std::min(points[i].level, points[i - 1].level);
    if (points.size() == 1) points.push_back({river.points.back().position, first.width, first.depth, first.level});
    river.points = std::move(points);
  }
}

}  // namespace ripplebake
