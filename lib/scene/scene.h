// A validated scene as plain data, in SI units. docs/scene.md gives each key's meaning.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/geometry.h"
#include "scene/flow.h"
#include "scene/origins.h"
#include "scene/output.h"

namespace ripplebake {

enum class WaveModel { dispersive, classic };

struct Water {
  WaveModel model = WaveModel::dispersive;
  double speed = 0;  // of the classic model
  double depth = 0;  // over terrain, the greatest, once that is known
  double level = 0;
  double damping = 0;
  double viscosity = 0;
  double surface_tension = 0;
  double density = 0;
  double gravity = 0;
  double choppiness = 0;
};

enum class Channel { automatic, alpha, brightness, red, green, blue };

struct MaskBoundary {
  std::filesystem::path file;
  Channel channel = Channel::automatic;
  double threshold = 0;
};

struct CircleBoundary {
  Vec2 center;
  double radius = 0;
};

struct BoxBoundary {
  Vec2 center;
  Vec2 size;
  double angle = 0;  // degrees
};

struct PolygonBoundary {
  std::vector<Vec2> points;
  std::vector<std::vector<Vec2>> holes;
};

struct WallBoundary {
  std::vector<Vec2> points;
  double width = 0;
};

enum class UpAxis { y, z };

// What is not given comes from the file, if it says.
struct MeshPlacement {
  std::optional<UpAxis> up;
  std::optional<double> metres_per_unit;
  Vec2 position;
  double angle = 0;  // degrees
};

struct MeshBoundary {
  std::filesystem::path file;
  MeshPlacement placement;
  double elevation = 0;
};

struct Boundary {
  std::variant<MaskBoundary, CircleBoundary, BoxBoundary, PolygonBoundary, WallBoundary, MeshBoundary> form;
  bool invert = false;
  double absorb = 0;
};

enum class TerrainFormat { image, raw, mesh, rows };

struct TerrainSource {
  std::filesystem::path file;
  std::vector<std::vector<double>> rows;
  TerrainFormat format = TerrainFormat::image;
  // Elevation is offset + scale * sample, with an engine's own rule already worked in.
  double scale = 1;
  double offset = 0;
  bool names_scale = true;  // else a file that knows its own units is read in them
  bool on_vertices = false;
  bool is_south_first = false;
  Channel channel = Channel::automatic;
  std::optional<double> no_data;  // as stored; may be NaN
  std::optional<double> no_data_elevation;
  std::optional<Cell> raw_size;
  std::optional<bool> is_big_endian;
  MeshPlacement placement;
};

struct Wraps {
  bool east_west = false;
  bool north_south = false;
};

struct ShoreOptions {
  std::optional<double> band;
  bool border = false;
  double min_area = 0;
  double foam_width = 0;
};

struct Timing {
  double fps = 0;
  int frames = 0;
  double start = 0;
  bool loops = false;
  double shutter = 0;  // the share of a frame that it is open

  double length() const { return frames / fps; }
  // In a loop, the nearest frequency, in rad/s, that makes a whole number of cycles, and at least one.
  double fitted(double frequency) const {
    const double slowest = 2 * kPi / length();
    return loops ? slowest * std::max(1.0, std::round(frequency / slowest)) : frequency;
  }
  double time_of(int frame) const { return start + frame / fps; }
  double end() const { return time_of(frames - 1); }
};

struct Light {
  double azimuth = 0;  // degrees
  double elevation = 0;
  double sun_size = 0;
  double ior = 0;
  double chromatic = 0;                // multiples of real water's spread of index
  std::array<double, 3> absorption{};  // 1/m: red, green and blue

  bool has_colour() const { return chromatic > 0 || absorption[0] != absorption[1] || absorption[1] != absorption[2]; }
};

struct FoamOptions {
  double half_life = 0;
  double threshold = 0;
  double crests = 0;
  double shores = 0;
  double contact = 0;
};

struct Probe {
  std::string name;
  Vec2 position;
};

struct Scene {
  std::string name;
  std::uint64_t seed = 0;
  Grid texels;
  Wraps wraps;
  std::array<bool, 4> open_sides{};  // by Side
  Water water;
  std::optional<TerrainSource> terrain;
  bool is_terrain_level = false;  // once it has been read, if it is the same as a level bed at the water's depth
  std::vector<Boundary> boundaries;
  ShoreOptions shore;
  std::vector<Source> sources;
  std::optional<Flow> flow;
  Timing time;
  Light light;
  FoamOptions foam;
  std::vector<Probe> probes;
  Output output;

  // Paths are absolute in both. The first lacks the defaults that depend on the land or on a file's content, and the
  // second gains them as they are chosen.
  std::shared_ptr<const nlohmann::json> loaded;
  std::shared_ptr<const nlohmann::json> resolved;
  std::vector<std::filesystem::path> layers;  // its own file, and those that it extends
  std::vector<std::filesystem::path> inputs;  // the files that its keys name, each once
  Origins origins;
  std::vector<std::string> warnings;  // settings that have no effect in this scene
  std::vector<std::string> notes;     // the defaults that were chosen, and what was changed to fit a loop or a tile

  bool has_waves() const { return !output.wave_maps.empty() || !probes.empty() || output.events; }
  bool has_uneven_bed() const { return (terrain && !is_terrain_level) || flow; }
  bool is_open(Side side) const { return open_sides[static_cast<int>(side)]; }
  bool has_open_side() const { return std::count(open_sides.begin(), open_sides.end(), true) > 0; }
  bool has_wall() const {
    return (!wraps.east_west && !(is_open(Side::west) && is_open(Side::east))) ||
           (!wraps.north_south && !(is_open(Side::south) && is_open(Side::north)));
  }
  bool has_mesh() const {
    return std::any_of(boundaries.begin(), boundaries.end(),
                       [](const Boundary& each) { return std::holds_alternative<MeshBoundary>(each.form); });
  }
  // The boat that the picture moves with, if any. It is then the only source.
  const Boat* followed_boat() const {
    const Boat* boat = sources.empty() ? nullptr : std::get_if<Boat>(&sources[0]);
    return boat != nullptr && boat->is_followed ? boat : nullptr;
  }
};

// Reads a scene file or a preset, with what it extends, applies `settings` (KEY=VALUE) and validates it all.
// Throws InputError listing every problem. Of the files that the scene names, only CSV files are opened.
Scene load_scene(const std::string& file_or_preset, const std::vector<std::string>& settings = {});

// The same, of a manifest's `scene`. `label` begins its messages.
Scene resolved_scene(const nlohmann::json& root, const std::string& label);

}  // namespace ripplebake
