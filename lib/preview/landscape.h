// What does not move in a preview: the ground, and where the water lies on it at rest.
#pragma once

#include "preview/bake_reader.h"

namespace ripplebake {

struct Landscape {
  // Metres above the scene's water level, of the ground in x, and of the water at rest in y. z is the water's cover.
  MapPicture levels;
  // From 0 to 1: x for a rock or a wall, and y for dry ground.
  MapPicture kinds;
  Range elevations;  // of what can be seen from above
  bool has_land = false;
  bool is_natural = false;  // terrain or a river, as against a built basin
  std::vector<std::string> warnings;
};

// From the scene's own land, if its files can still be read, and else from the maps alone.
Landscape find_landscape(const BakeReader& reader);

}  // namespace ripplebake
