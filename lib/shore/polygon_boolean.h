// Unions, intersections and differences of polygons, by Clipper, which is exact on integers.
#pragma once

#include <polyclipping/clipper.hpp>

namespace ripplebake {

// Each side is filled wherever it winds. The result's rings do not cross, and wind
// positively round its inside. Coordinates must be within 2^30.
ClipperLib::Paths combine(ClipperLib::ClipType operation, const ClipperLib::Paths& subject,
                          const ClipperLib::Paths& other);

}  // namespace ripplebake
