// Every shape boundary as polygons.
#pragma once

#include "scene/scene.h"
#include "shore/ring.h"

namespace ripplebake {

// The inside of any of `solids`, less the inside of any of `holes`. Rings may run either way and cross themselves.
struct Part {
  std::vector<Ring> solids;
  std::vector<Ring> holes{};
  bool is_plain = false;  // it has no holes, and no ring crosses itself
};

// Land is inside any of the parts; with `invert`, everywhere else.
struct Region {
  std::vector<Part> parts;
  bool invert = false;
};

// Of a boundary that is neither a mask nor a mesh. Among tens of thousands of `shapes`, arcs get fewer corners, which
// bounds the memory.
Region outline_of(const Boundary& boundary, const Grid& grid, std::size_t shapes = 1);

// Adds the copies of its parts that reach into the domain from the tiles round it, on each axis that wraps.
void repeat_over_tiles(Region& region, const Grid& grid, Wraps wraps);

}  // namespace ripplebake
