// The table of wave maps. A new map is a file that makes a MapKind, a line in map.cpp, and its name in
// scene/output_keys.cpp.
#pragma once

#include <functional>
#include <string>

#include "image/frame.h"
#include "waves/surface.h"

namespace ripplebake {

// Everything in it outlives the maps made from it.
struct MapContext {
  Device& device;
  const Scene& scene;
  const Shore& shore;
  const WaterMask& wet;
  const WavePlan& waves;
  Surface& surface;
};

// Each gives the device passes on the surface as it now stands.
struct MapRenderer {
  std::function<void(const Texels& frame)> draw;
  // For a map with a memory: called at every frame from the lead's first, before any drawing.
  std::function<void()> remember{};
};

// What a map will take, for the estimates.
struct MapNeeds {
  int channels = 1;
  double scratch_bytes = 0;
  double core_seconds = 0;  // for a frame, on the CPU
  double packed_share = 1;  // of its raw size, typically, after ZIP
  int lead_frames = 0;      // that it must see before the first
};

struct MapKind {
  const char* name;
  const char* unit;
  bool is_signed = false;
  Decode decode{};                // of what it draws
  std::optional<double> reach{};  // the size that no value passes, if there is one
  bool has_highlights = false;    // rare bright points, which an 8-bit range leaves out
  MapNeeds (*needs)(const Scene& scene, const SolverGrid& grid);
  MapRenderer (*make)(const MapContext& context);
  const char* overflow = "";  // follows a file's name, if the map has its own way of not being finite
};

// The name must be one that a valid scene can hold.
const MapKind& map_kind(const std::string& name);

MapKind height_map();
MapKind normal_map();
MapKind displacement_map();
MapKind drift_map();
MapKind caustics_map();
MapKind foam_map();
MapKind motion_map();

// One of the surface's sideways motions, for the kernels. The heights are left out, as they cost a sea a transform.
ChoppySurface choppy_surface(const MapContext& context, Motion motion, double choppiness);

}  // namespace ripplebake
