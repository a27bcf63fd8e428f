// A river, as plain data.
#pragma once

#include <string>

#include "scene/sources.h"

namespace ripplebake {

// Where water enters or leaves: an edge of the domain, or else a line.
struct Port {
  std::optional<Side> edge;
  Vec2 from;
  Vec2 to;
  double discharge = 0;         // m^3/s, of an inlet
  std::optional<double> level;  // m, that an outlet holds
};

struct RiverPoint {
  Vec2 position;
  double width = 0;
  double depth = 0;
  double level = 0;  // m, of the surface

  // Whether its bed is below standing water at some level.
  bool is_level_with(double water_level) const { return level - depth < water_level; }
};

// A spline, from upstream to downstream.
struct River {
  std::vector<RiverPoint> points;
  std::optional<double> discharge;
  std::string pointer;          // to its keys
  bool follows_ground = false;  // its levels are yet to be taken from the terrain
};

struct Segments {
  int count = 1;
  bool is_ribbon = false;
  int levels = 1;  // of detail
};

struct Flow {
  std::vector<Port> inlets;
  std::vector<Port> outlets;
  double manning = 0;
  double eddy_viscosity = 0;  // over the friction velocity times the depth
  int most_steps = 0;
  std::vector<River> rivers;  // the main one, then its branches
  std::optional<Segments> segments;
};

}  // namespace ripplebake
