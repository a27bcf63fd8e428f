#pragma once

#include <functional>
#include <string>

#include "core/geometry.h"

namespace ripplebake {

struct MeshCorner {
  Vec2 position;  // m east and north
  double height = 0;
  Vec2 uv;
};

// An OBJ file, with y up and -z north, of `quads` across and along. It faces up if along is to the left of across.
std::string grid_mesh(Cell quads, const std::function<MeshCorner(int across, int along)>& corner_at);

}  // namespace ripplebake
