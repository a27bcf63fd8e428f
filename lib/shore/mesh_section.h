#pragma once

#include <functional>

#include "shore/outline.h"

namespace ripplebake {

// The water's elevation in metres, at a point of the world.
using SurfaceAt = std::function<double(Vec2)>;

// A mesh cut at the water's surface. Each connected piece is solid within its outlines, whichever way its faces
// point, and a surface that does not close is a thin wall. Adds a line to `notes` that says how it was read.
// If the water does not cut it, it has no parts; or with `must_be_cut`, that throws InputError.
Region section_of(const MeshBoundary& boundary, const SurfaceAt& surface, bool must_be_cut, const Grid& texels,
                  std::vector<std::string>& notes);

}  // namespace ripplebake
