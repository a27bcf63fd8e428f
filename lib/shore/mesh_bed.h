#pragma once

#include "image/image.h"
#include "scene/scene.h"

namespace ripplebake {

// The elevation of a mesh's highest surface over the domain, in metres, on samples at least as fine as the texels.
// Where the mesh is not, there is no data. Sets `note` to how it was read.
Image top_of_mesh(const std::filesystem::path& file, const MeshPlacement& placement, const Grid& texels,
                  std::string& note);

}  // namespace ripplebake
