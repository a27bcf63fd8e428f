#include "scene/terrain_keys.h"

#include <fmt/core.h>

#include "core/text.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

TerrainFormat format_of(const std::string& extension, const json& keys) {
  if (extension == ".obj" || extension == ".gltf" || extension == ".glb" || extension == ".fbx")
    return TerrainFormat::mesh;
  const bool is_raw =
      extension == ".raw" || extension == ".r16" || keys.contains("samples") || keys.contains("byte_order");
  return is_raw ? TerrainFormat::raw : TerrainFormat::image;
}

// Both engines divide by 65536, where a sample counts from 0 to 1 by 65535. Unreal's height is
// (value - 32768) / 128 centimetres for each unit of Z scale.
void apply_engine_rule(const std::string& engine, TerrainSource& source) {
  constexpr double kUnrealMetresPerZScale = 65536.0 / 128 / 100;
  if (engine == "unreal") {
    source.scale *= kUnrealMetresPerZScale;
    source.offset -= source.scale / 2;
  }
  source.scale *= 65535.0 / 65536;
}

TerrainSource read_rows(json& keys, Document& document) {
  const auto refuse = [&](const std::string& key, const std::string& cause) {
    document.problems.add(document.origins.place("/terrain/" + key), cause);
  };
  if (!keys.contains("rows")) refuse("file", "missing; expected a path, or else \"rows\"");
  keys.emplace("scale", 1);
  TerrainSource source{.file = "in the scene",
                       .format = TerrainFormat::rows,
                       .scale = keys["scale"],
                       .offset = keys["offset"],
                       .on_vertices = true};
  source.rows = keys.value("rows", source.rows);
  for (const auto& item : keys.items()) {
    if (keys.contains("rows") && item.key() != "rows" && item.key() != "scale" && item.key() != "offset")
      refuse(item.key(), "is only for a file");
  }
  for (std::size_t i = 1; i < source.rows.size(); ++i) {
    if (source.rows[i].size() != source.rows[0].size())
      refuse(fmt::format("rows/{}", i), fmt::format("expected {} numbers, as in the first row", source.rows[0].size()));
  }
  return source;
}

}  // namespace

TerrainSource read_terrain(json& keys, Document& document) {
  if (!keys.contains("file")) return read_rows(keys, document);
  TerrainSource source;
  source.file = keys["file"].get<std::string>();
  const std::string extension = lower_case(source.file.extension().string());
  source.format = format_of(extension, keys);
  const bool is_mesh = source.format == TerrainFormat::mesh;

  const auto refuse = [&](const char* key, const std::string& cause) {
    document.problems.add(document.origins.place(std::string("/terrain/") + key), cause);
  };
  const std::vector<const char*> mesh_keys = {"up", "units", "position", "angle"};
  const std::vector<const char*> image_keys = {"engine", "align",   "first_row", "channel",
                                               "nodata", "samples", "byte_order"};
  for (const char* key : is_mesh ? image_keys : mesh_keys) {
    if (keys.contains(key))
      refuse(key, fmt::format("is only for {}", is_mesh ? "an image or a RAW heightmap" : "a mesh"));
  }
  if (keys.contains("rows")) refuse("rows", "the file gives the ground; leave out one or the other");
  const std::string engine = keys.value("engine", "");
  if (!engine.empty() && !keys.contains("scale")) {
    refuse("scale", fmt::format("missing; the file does not hold it, so give {}",
                                engine == "unity" ? "the terrain's height in metres"
                                                  : "the landscape's Z scale, which is 100 unless changed"));
  }

  // Only the file can tell an image's default.
  source.names_scale = keys.contains("scale") || is_mesh;
  if (is_mesh) keys.emplace("scale", 1);
  if (!is_mesh) {
    const bool is_unity_raw =
        source.format == TerrainFormat::raw && (engine.empty() ? extension == ".raw" : engine == "unity");
    keys.emplace("align", engine.empty() ? "center" : "vertex");
    keys.emplace("first_row", is_unity_raw ? "south" : "north");
    source.on_vertices = keys["align"] == "vertex";
    source.is_south_first = keys["first_row"] == "south";
  }
  source.scale = keys.value("scale", 1.0);
  source.offset = keys["offset"];
  if (!engine.empty()) apply_engine_rule(engine, source);
  source.channel = to_channel(keys.value("channel", "auto"));
  if (keys.contains("nodata")) source.no_data = keys["nodata"].is_string() ? NAN : keys["nodata"].get<double>();
  source.no_data_elevation = optional_at<double>(keys, "nodata_elevation");
  if (keys.contains("samples")) source.raw_size = Cell{keys["samples"][0], keys["samples"][1]};
  if (keys.contains("byte_order")) source.is_big_endian = keys["byte_order"] == "big";
  source.placement = to_placement(keys);
  return source;
}

}  // namespace ripplebake
