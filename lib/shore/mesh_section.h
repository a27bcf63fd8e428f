#pragma once

#include "shore/outline.h"

namespace ripplebake {

// A mesh cut at the water's level. Each connected piece is solid within its outlines, whichever way its faces
// point, and a surface that does not close is a thin wall. Adds a line to `notes` that says how it was read.
// Throws InputError if the water does not cut it.
Region section_of(const MeshBoundary& boundary, double level, const Grid& texels, std::vector<std::string>& notes);

}  // namespace ripplebake
