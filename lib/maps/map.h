// The table of wave maps. A new map is a file that makes a MapKind, a line in map.cpp, and its name in scene/keys.cpp.
#pragma once

#include <functional>
#include <string>

#include "waves/wave_solver.h"

namespace ripplebake {

// Everything in it outlives the maps made from it.
struct MapContext {
  Device& device;
  const Scene& scene;
  const WavePlan& waves;
  const WaterMask& wet;
};

// Gives the device the passes that turn one instant of the surface into a frame of the map.
using MapRenderer = std::function<void(const SurfaceFields& surface, const Texels& frame)>;

// What a map will take, for the estimates.
struct MapNeeds {
  int channels = 1;
  double scratch_bytes = 0;
  double core_seconds = 0;  // for a frame, on the CPU
  double packed_share = 1;  // of its raw size, typically, after ZIP
};

struct MapKind {
  const char* name;
  const char* unit;
  double decode_scale;  // value = offset + scale * stored
  double decode_offset;
  MapNeeds (*needs)(const Scene& scene, const Grid& cells);
  MapRenderer (*make)(const MapContext& context);
  const char* overflow = "";  // follows a file's name, if the map has its own way of not being finite
};

// The name must be one that a valid scene can hold.
const MapKind& map_kind(const std::string& name);

MapKind height_map();
MapKind normal_map();
MapKind caustics_map();

}  // namespace ripplebake
