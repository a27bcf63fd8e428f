#include "scene/read_flow.h"

#include "core/error.h"
#include "scene/obj_polyline.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

// Levels that are not given, and so NaN, lie on even slopes between those that are.
void fill_levels(std::vector<RiverPoint>& points, double fallback) {
  std::vector<double> distances{0};
  for (std::size_t i = 1; i < points.size(); ++i)
    distances.push_back(distances.back() + length(points[i].position - points[i - 1].position));
  const auto is_given = [](const RiverPoint& point) { return !std::isnan(point.level); };
  for (std::size_t i = 0, next = 0; i < points.size(); ++i) {
    if (is_given(points[i])) continue;
    if (next <= i)
      next = std::find_if(points.begin() + static_cast<std::ptrdiff_t>(i), points.end(), is_given) - points.begin();
    if (i > 0 && next < points.size()) {
      points[i].level = std::lerp(points[i - 1].level, points[next].level,
                                  (distances[i] - distances[i - 1]) / (distances[next] - distances[i - 1]));
    } else {
      points[i].level = i > 0 ? points[i - 1].level : next < points.size() ? points[next].level : fallback;
    }
  }
}

// A branch that was given no levels takes the main river's where it joins it, and has a gentle slope to any other end.
void level_with(const River& main, std::vector<RiverPoint>& branch) {
  constexpr double kSlope = 0.001;
  for (RiverPoint* end : {&branch.front(), &branch.back()}) {
    double nearest = INFINITY;
    for (std::size_t i = 1; i < main.points.size(); ++i) {
      const RiverPoint& from = main.points[i - 1];
      const Vec2 run = main.points[i].position - from.position;
      const double share = std::clamp(dot(end->position - from.position, run) / dot(run, run), 0.0, 1.0);
      // The river curves away from its chords.
      const double gap = length(end->position - from.position - share * run);
      if (gap > std::min(nearest, from.width + length(run) / 8)) continue;
      nearest = gap;
      end->level = std::lerp(from.level, main.points[i].level, share);
    }
  }
  const double fall = kSlope * length(branch.back().position - branch.front().position);
  if (std::isnan(branch.front().level)) branch.front().level = branch.back().level + fall;
  if (std::isnan(branch.back().level)) branch.back().level = branch.front().level - fall;
}

class FlowReader {
 public:
  FlowReader(Document& document, const Scene& scene) : document_(document), scene_(scene) {}

  Flow read() {
    const json& keys = document_.root["flow"];
    Flow flow{read_ports(keys, "inlets"), read_ports(keys, "outlets"), keys["manning"], keys["eddy_viscosity"],
              keys["max_steps"]};
    if (scene_.wraps.east_west || scene_.wraps.north_south)
      refuse("/domain/edges", "a river runs downhill, so it cannot wrap");
    if (keys.contains("river")) {
      flow.rivers.push_back(read_river(keys["river"], "/flow/river", nullptr));
      for (const json& branch : keys["river"]["branches"])
        flow.rivers.push_back(
            read_river(branch, fmt::format("/flow/river/branches/{}", flow.rivers.size() - 1), flow.rivers.data()));
    } else if (flow.outlets.empty()) {
      refuse("/flow/outlets", "there are none, so the water could never settle; add one, or give a \"river\"");
    }
    if (keys.contains("segments")) {
      const json& segments = keys["segments"];
      flow.segments = {segments["count"], segments["form"] == "ribbon", segments["levels"]};
      if (flow.segments->is_ribbon && flow.rivers.empty())
        refuse("/flow/segments/form", "a ribbon follows flow.river, and there is none");
    }
    return flow;
  }

 private:
  void refuse(const std::string& pointer, const std::string& cause) {
    document_.problems.add(document_.origins.place(pointer), cause);
  }

  std::vector<Port> read_ports(const json& keys, const char* list) {
    std::vector<Port> ports;
    for (const json& item : keys[list]) {
      if (item.contains("edge") == item.contains("line"))
        refuse(fmt::format("/flow/{}/{}", list, ports.size()), R"(expected either an "edge" or a "line")");
      Port& port = ports.emplace_back(
          Port{.discharge = item.value("discharge", 0.0), .level = optional_at<double>(item, "level")});
      if (item.contains("edge")) port.edge = to_side(item["edge"]);
      if (!item.contains("line")) continue;
      port.from = to_vec2(item["line"][0]);
      port.to = to_vec2(item["line"][1]);
    }
    return ports;
  }

  // The file does not say which way the water runs, so it runs from the higher end.
  std::vector<RiverPoint> points_in_file(const json& keys) {
    std::vector<RiverPoint> points;
    const double units = keys.value("units", 1.0);
    const bool is_y_up = keys.value("up", "y") == "y";
    for (const auto& [x, y, z] : read_obj_polyline(keys["file"].get<std::string>()))
      points.push_back({units * Vec2{x, is_y_up ? -z : y}, keys["width"], keys["depth"], units * (is_y_up ? y : z)});
    if (!points.empty() && points.front().level < points.back().level) std::reverse(points.begin(), points.end());
    return points;
  }

  River read_river(const json& keys, const std::string& pointer, const River* main) {
    River river{{}, optional_at<double>(keys, "discharge"), pointer};
    if (keys.contains("points") == keys.contains("file")) {
      refuse(pointer, R"(expected either "points" or a "file")");
      return river;
    }
    std::vector<RiverPoint>& points = river.points;
    if (keys.contains("file")) {
      try {
        points = points_in_file(keys);
      } catch (const InputError& error) {
        refuse(pointer + "/file", error.what());
        return river;
      }
    } else {
      if (keys.contains("up") || keys.contains("units")) refuse(pointer, R"("up" and "units" are only for a "file")");
      for (const json& given : keys["points"]) {
        const json item = given.is_array() ? json{{"position", given}} : given;
        points.push_back({to_vec2(item["position"]), item.value("width", keys["width"].get<double>()),
                          item.value("depth", keys["depth"].get<double>()), item.value("level", std::nan(""))});
      }
    }
    const auto place_of = [&](std::size_t i) {
      return keys.contains("file") ? pointer + "/file" : fmt::format("{}/points/{}", pointer, i);
    };
    for (std::size_t i = 1; i < points.size(); ++i) {
      if (length(points[i].position - points[i - 1].position) > 1e-6) continue;
      // A sheer waterfall: its foot is moved a little downstream.
      const Vec2 onward = points[i + 1 < points.size() ? i + 1 : i].position - points[i].position;
      if (length(onward) > 1e-3) {
        points[i].position = points[i].position + std::min(0.02 * points[i].width / length(onward), 0.25) * onward;
      } else {
        points.erase(points.begin() + static_cast<std::ptrdiff_t>(i--));
      }
    }
    if (points.size() < 2) refuse(pointer, "it has under two distinct points, so it leads nowhere");
    const bool has_no_level =
        std::all_of(points.begin(), points.end(), [](const RiverPoint& point) { return std::isnan(point.level); });
    river.follows_ground = has_no_level && scene_.terrain;
    if (has_no_level && !scene_.terrain && main != nullptr && !points.empty()) level_with(*main, points);
    fill_levels(points, scene_.water.level);
    for (std::size_t i = 1; i < points.size(); ++i) {
      const RiverPoint& point = points[i];
      if (point.level <= points[i - 1].level + 1e-3 * point.depth) continue;
      refuse(place_of(i),
             fmt::format("the river runs uphill on its way to ({:g}, {:g}), from {:g} to {:g} m; lower that point{}",
                         point.position.x, point.position.y, points[i - 1].level, point.level,
                         keys.contains("file") ? ", or check \"up\"" : ", or list the points from upstream"));
      break;
    }
    return river;
  }

  Document& document_;
  const Scene& scene_;
};

}  // namespace

Flow read_flow(Document& document, const Scene& scene) { return FlowReader(document, scene).read(); }

}  // namespace ripplebake
