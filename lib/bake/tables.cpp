#include "bake/tables.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "waves/drop_schedule.h"

namespace ripplebake {
namespace {

std::string as_cell(const std::string& text) {
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

struct Impact {
  double time;  // s
  std::size_t source;
  Vec2 position;
  double radius;  // m
  double energy;  // J
};

// The work of raising its shape against gravity.
double energy_of(const Drop& drop, const Water& water) {
  return water.density * water.gravity * kPi * square(drop.radius * drop.amplitude) /
         (drop.shape == DropShape::crater ? 4 : 2);
}

// A body strikes when its lowest point comes down through the surface. Its energy is that of the water that it sets
// moving: a disc's added mass, 4/3 density radius^3 on one side.
void add_entries(const Body& body, std::size_t source, const Water& water, std::vector<Impact>& impacts) {
  const double half = body.half_height + body.radius;
  const double radius = std::sqrt((body.half_size.x + body.radius) * (body.half_size.y + body.radius));
  for (std::size_t i = 1; i < body.keyframes.size(); ++i) {
    const Keyframe& from = body.keyframes[i - 1];
    const Keyframe& to = body.keyframes[i];
    if (from.height < half || to.height >= half) continue;
    const double share = (from.height - half) / (from.height - to.height);
    const double speed = (from.height - to.height) / (to.time - from.time);
    impacts.push_back({std::lerp(from.time, to.time, share), source,
                       from.position + share * (to.position - from.position), radius,
                       2.0 / 3 * water.density * std::pow(radius, 3) * square(speed)});
  }
}

}  // namespace

std::string probes_table(const Job& job, const std::vector<float>& values) {
  std::string table = "frame,time";
  for (const Probe& probe : job.scene.probes) {
    for (const char* quantity : {"_height", "_slope_east", "_slope_north"})
      table += "," + as_cell(probe.name + quantity);
  }
  auto value = values.begin();
  for (int frame = 0; frame < job.clip.frames; ++frame) {
    fmt::format_to(std::back_inserter(table), "\n{},{:.9g}", frame, job.clip.time_of(frame));
    for (std::size_t i = 0; i < 3 * job.scene.probes.size(); ++i)
      fmt::format_to(std::back_inserter(table), ",{:.6g}", *value++ + 0.0f);
  }
  return table + "\n";
}

std::string events_table(const Job& job) {
  const Scene& scene = job.scene;
  const Timing& timing = job.clip;
  const double slack = 1e-6 / timing.fps;
  std::vector<Impact> impacts;
  DropSchedule(scene, timing.start - slack, slack)
      .take_until(timing.time_of(timing.frames), [&](const Drop& drop, std::size_t source) {
        impacts.push_back({drop.time, source, drop.position, drop.radius, energy_of(drop, scene.water)});
      });
  for_each_source<Body>(scene.sources,
                        [&](const Body& body, std::size_t source) { add_entries(body, source, scene.water, impacts); });
  for (Impact& impact : impacts) {
    if (timing.loops)
      impact.time =
          std::max(timing.start + wrapped(impact.time - timing.start + slack, timing.length()) - slack, timing.start);
  }
  std::erase_if(impacts, [&](const Impact& impact) {
    if (impact.time < timing.start - slack || impact.time >= timing.time_of(timing.frames) - slack) return true;
    if (!scene.texels.contains(impact.position)) return true;
    const Cell texel = scene.texels.cell_at(impact.position);
    return job.wet.at(texel.x, texel.y) == 0;
  });
  std::stable_sort(impacts.begin(), impacts.end(), [](const Impact& a, const Impact& b) { return a.time < b.time; });

  std::string table = "time,frame,source,type,x,y,radius,energy\n";
  for (const Impact& impact : impacts) {
    fmt::format_to(std::back_inserter(table), "{:.9g},{:.3f},{},{},{:.9g},{:.9g},{:.6g},{:.6g}\n", impact.time,
                   std::max(impact.time - timing.start, 0.0) * timing.fps, impact.source,
                   (*scene.resolved)["sources"][impact.source]["type"].get<std::string>(), impact.position.x,
                   impact.position.y, impact.radius, impact.energy);
  }
  return table;
}

}  // namespace ripplebake
