// Pictures of what a map holds, from straight above with north up.
#pragma once

#include "preview/landscape.h"

namespace ripplebake {

// The size of a picture of the domain whose longer side is `longest` pixels.
Cell fitted_size(const Baked& baked, int longest);

// A signed value runs from blue through white to red, and a vector's parts are red, green and blue about grey.
Picture map_picture(const Baked& baked, const std::string& name, const MapPicture& map, Cell size);

// The distance field, with a line at each round distance.
Picture contour_picture(const Baked& baked, const MapPicture& sdf, Cell size);

// Streaks along the flow, coloured by its speed, over the shaded ground.
Picture streamline_picture(const Baked& baked, const MapPicture& flow, const Landscape& landscape, Cell size);

}  // namespace ripplebake
