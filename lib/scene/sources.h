// What disturbs the water, as plain data. Angles are in radians, counter-clockwise from east. In a loop, periods and
// speeds have already been fitted to the clip.
#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "core/path.h"

namespace ripplebake {

enum class DropShape { crater, gaussian };

// One displacement of the surface, from rest. It is an `impulse`, and each drop of rain.
struct Drop {
  Vec2 position;
  double time = 0;
  double radius = 0;
  double amplitude = 0;
  DropShape shape = DropShape::crater;
};

struct Rain {
  Range rate;
  Range radius;
  Range amplitude;
  DropShape shape = DropShape::crater;
  double start = 0;
  double end = 0;  // infinite if it never stops
};

// Footsteps, or the rows of an impulse's file. Those on land do nothing.
struct DropList {
  std::vector<Drop> drops;
};

struct Boat {
  Path path;
  double speed = 0;
  double start = 0;
  double length = 0;
  double beam = 0;
  double draft = 0;
  bool is_followed = false;
};

struct Keyframe {
  double time = 0;
  Vec2 position;
  double height = 0;  // of the body's centre, above the surface at rest
  double heading = 0;
};

// All that lies within `radius` of a box: a sphere's box is a point, a capsule's a line, and a box has no radius.
struct Body {
  Vec2 half_size;  // along its heading, and across
  double half_height = 0;
  double radius = 0;
  std::vector<Keyframe> keyframes;  // in a loop, the last is the first, one clip later
};

struct Oscillator {
  Vec2 from;  // the same as `to`, for a point
  Vec2 to;
  double period = 0;
  double amplitude = 0;
  double phase = 0;
  double start = 0;
};

enum class Side { west, east, south, north };

struct Swell {
  Side edge = Side::west;
  double period = 0;
  double amplitude = 0;
  double direction = 0;  // of travel
  double phase = 0;
};

enum class WindSpectrum { jonswap, phillips };

struct Wind {
  WindSpectrum spectrum = WindSpectrum::jonswap;
  double speed = 0;
  double direction = 0;  // of travel
  double spread = 0;
  double fetch = 0;  // 0 until its default has been chosen
  double peakedness = 0;
  double shortest = 0;
  std::optional<double> height;
  std::optional<std::filesystem::path> mask;
};

struct GerstnerWave {
  Vec2 wavevector;  // rad/m; whole waves to a side that wraps
  double amplitude = 0;
  std::optional<double> steepness;
  double phase = 0;
};

struct Gerstner {
  std::vector<GerstnerWave> waves;
};

// A picture by which to check an engine's set-up.
struct Calibration {};

using Source = std::variant<Drop, Rain, DropList, Boat, Body, Oscillator, Swell, Wind, Gerstner, Calibration>;

// Calls `visit(source, index)` on each source of one kind.
template <class Kind, class Visit>
void for_each_source(const std::vector<Source>& sources, const Visit& visit) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const Kind* source = std::get_if<Kind>(&sources[i])) visit(*source, i);
  }
}

template <class... Kinds>
bool has_source(const std::vector<Source>& sources) {
  return std::any_of(sources.begin(), sources.end(),
                     [](const Source& source) { return (std::holds_alternative<Kinds>(source) || ...); });
}

// Calls `visit(drop, index of its source)` on each drop that the scene lists, which is all but the rain.
template <class Visit>
void for_each_listed_drop(const std::vector<Source>& sources, const Visit& visit) {
  for_each_source<Drop>(sources, visit);
  for_each_source<DropList>(sources, [&](const DropList& list, std::size_t index) {
    for (const Drop& drop : list.drops) visit(drop, index);
  });
}

}  // namespace ripplebake
