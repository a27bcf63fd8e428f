// A validated scene as plain data, in SI units. docs/scene.md gives each key's meaning.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/geometry.h"
#include "scene/origins.h"

namespace ripplebake {

struct Range {
  double low = 0;
  double high = 0;
};

enum class WaveModel { dispersive, classic };

struct Water {
  WaveModel model = WaveModel::dispersive;
  double speed = 0;  // of the classic model
  double depth = 0;
  double level = 0;
  double damping = 0;
  double viscosity = 0;
  double surface_tension = 0;
  double density = 0;
  double gravity = 0;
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
};

enum class TerrainFormat { image, raw, mesh };

struct TerrainSource {
  std::filesystem::path file;
  TerrainFormat format = TerrainFormat::image;
  // Elevation is offset + scale * sample, with an engine's own rule already worked in.
  double scale = 1;
  double offset = 0;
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

using Source = std::variant<Drop, Rain>;

struct Timing {
  double fps = 0;
  int frames = 0;
  double start = 0;

  double time_of(int frame) const { return start + frame / fps; }
  double end() const { return time_of(frames - 1); }
};

struct Light {
  double azimuth = 0;  // degrees
  double elevation = 0;
  double sun_size = 0;
  double ior = 0;
  double chromatic = 0;  // multiples of real water's spread of index
};

enum class Format { exr, png, png16 };
enum class Precision { half, single };
enum class Compression { zip, none, piz };

struct Output {
  std::vector<std::string> wave_maps;   // a frame at a time, from the solver
  std::vector<std::string> shore_maps;  // one image each
  Format format = Format::exr;
  std::optional<Precision> precision;  // else each map's own
  Compression compression = Compression::zip;
};

struct Scene {
  std::string name;
  std::uint64_t seed = 0;
  Grid texels;
  Wraps wraps;
  Water water;
  std::optional<TerrainSource> terrain;
  std::vector<Boundary> boundaries;
  ShoreOptions shore;
  std::vector<Source> sources;
  Timing time;
  Light light;
  Output output;

  std::shared_ptr<const nlohmann::json> resolved;  // every default filled in, and paths absolute
  Origins origins;
  std::vector<std::string> warnings;  // settings that have no effect in this scene
};

// Reads a scene file or a preset, with what it extends, applies `settings` (KEY=VALUE) and validates it all.
// Throws InputError listing every problem. Files that the scene names are not opened.
Scene load_scene(const std::string& file_or_preset, const std::vector<std::string>& settings = {});

}  // namespace ripplebake
