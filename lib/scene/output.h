// What a bake writes, as plain data.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.h"
#include "image/exr_compression.h"

namespace ripplebake {

enum class Format { exr, png, png16 };
enum class Precision { half, single };
enum class Arrangement { sequence, atlas, array };
enum class Target { generic, unity, unreal, godot, godot3, blender, three };
enum class FlowConsumer { shader, water2, hdrp, crest, unreal, waterways };

struct PackedChannel {
  std::string map;
  int channel = 0;  // from red
};

struct Pack {
  std::string name;
  std::vector<PackedChannel> channels;
  Cell size;
};

struct Output {
  std::vector<std::string> listed;  // the maps that have files of their own
  // All that must be made, for those and for the packs.
  std::vector<std::string> wave_maps;   // a frame at a time, from the solver
  std::vector<std::string> shore_maps;  // one image each
  std::vector<Pack> packs;
  std::map<std::string, Cell> sizes;      // of the maps that are smaller than the domain
  std::map<std::string, double> reaches;  // at which maps are clipped, if they are scaled

  Format format = Format::exr;
  std::optional<Precision> precision;  // else each map's own
  ExrCompression compression = ExrCompression::zip;
  Arrangement arrangement = Arrangement::sequence;
  std::optional<Cell> grid;
  int gutter = 0;
  int longest_side = 16'384;  // texels
  Target target = Target::generic;
  FlowConsumer flow_consumer = FlowConsumer::shader;

  double fade = 0;  // m
  bool events = false;

  bool bakes(const std::string& map) const {
    return std::count(wave_maps.begin(), wave_maps.end(), map) + std::count(shore_maps.begin(), shore_maps.end(), map) >
           0;
  }
};

}  // namespace ripplebake
