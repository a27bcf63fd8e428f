// Artists' meshes, as triangles.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace ripplebake {

using Point3 = std::array<double, 3>;

struct Mesh {
  std::vector<Point3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  // Where the file itself says.
  std::optional<UpAxis> up;
  std::optional<double> metres_per_unit;
};

// The mesh in the world: metres east, north and up. Sets `note` to how it was read. Throws InputError, naming the
// file and the cause, also when neither the file nor `placement` gives its up axis and units.
Mesh read_mesh(const std::filesystem::path& file, const MeshPlacement& placement, std::string& note);

// The files that hold a glTF file's geometry. None for any other kind of file, or one that cannot be read.
std::vector<std::filesystem::path> buffers_of_mesh(const std::filesystem::path& file);

}  // namespace ripplebake

// The one function of the module that links Assimp, which is loaded on first need. It sets `mesh`, in the file's
// own axes and units, or else `error`. It does not throw.
extern "C" void ripplebake_read_with_assimp(const std::filesystem::path& file, ripplebake::Mesh& mesh,
                                            std::string& error);
