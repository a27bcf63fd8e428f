#include "mesh/mesh.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {

std::vector<std::filesystem::path> buffers_of_mesh(const std::filesystem::path& file) {
  std::vector<std::filesystem::path> buffers;
  if (std::error_code ignored;
      lower_case(file.extension().string()) != ".gltf" || !std::filesystem::is_regular_file(file, ignored))
    return buffers;
  const auto gltf = nlohmann::json::parse(std::ifstream(file, std::ios::binary), nullptr, false);
  if (!gltf.contains("buffers")) return buffers;
  for (const nlohmann::json& buffer : gltf["buffers"]) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    std::string address = buffer["uri"];
    if (address.starts_with("data:")) continue;
    for (std::size_t at = address.find('%'); at != std::string::npos; at = address.find('%', at + 1))
      address.replace(at, 3, 1, static_cast<char>(std::strtol(address.substr(at + 1, 2).c_str(), nullptr, 16)));
    buffers.push_back(file.parent_path() / address);
  }
  return buffers;
}

Mesh read_mesh(const std::filesystem::path& file, const MeshPlacement& placement, std::string& note) {
  if (std::error_code error; std::filesystem::file_size(file, error) == 0 || error) {
    throw InputError("{}: cannot read: {}", file.string(), error ? error.message() : "the file is empty");
  }
  static const auto read = reinterpret_cast<decltype(&ripplebake_read_with_assimp)>(
      load_module_function("assimp", "ripplebake_read_with_assimp"));
  Mesh mesh;
  std::string error;
  read(file, mesh, error);
  if (!error.empty()) throw InputError("{}: cannot read this mesh: {}", file.string(), error);
  if (mesh.triangles.empty()) throw InputError("{}: the mesh has no faces", file.string());

  if (placement.up) mesh.up = placement.up;
  if (placement.metres_per_unit) mesh.metres_per_unit = placement.metres_per_unit;
  if (!mesh.up || !mesh.metres_per_unit) {
    throw InputError(
        R"({}: the file does not say which way is up or how long its unit is; beside "file", give "up" ("y" or "z") and "units" (metres to a unit))",
        file.string());
  }

  const bool y_is_up = mesh.up == UpAxis::y;
  const double unit = *mesh.metres_per_unit;
  const Vec2 turn{std::cos(radians(placement.angle)), std::sin(radians(placement.angle))};
  Vec2 low{INFINITY, INFINITY};
  Vec2 high = -1 * low;
  for (Point3& vertex : mesh.vertices) {
    if (!std::isfinite(vertex[0] + vertex[1] + vertex[2]))
      throw InputError("{}: a vertex is not a finite point", file.string());
    // Right-handed either way: with y up, z points south.
    const Vec2 flat = unit * Vec2{vertex[0], y_is_up ? -vertex[2] : vertex[1]};
    vertex = {placement.position.x + flat.x * turn.x - flat.y * turn.y,
              placement.position.y + flat.x * turn.y + flat.y * turn.x, unit * vertex[y_is_up ? 1 : 2]};
    low = {std::min(low.x, vertex[0]), std::min(low.y, vertex[1])};
    high = {std::max(high.x, vertex[0]), std::max(high.y, vertex[1])};
  }
  note = fmt::format("{} ({} triangles, {} up, {:g} m to a unit, from ({:g}, {:g}) to ({:g}, {:g}))",
                     file.filename().string(), mesh.triangles.size(), y_is_up ? "y" : "z", unit, low.x, low.y, high.x,
                     high.y);
  return mesh;
}

}  // namespace ripplebake
