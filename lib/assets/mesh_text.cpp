#include "assets/mesh_text.h"

#include <fmt/format.h>

namespace ripplebake {

std::string grid_mesh(Cell quads, const std::function<MeshCorner(int across, int along)>& corner_at) {
  std::string text = "# Made by ripplebake, in metres, with y up and -z north.\nvn 0 1 0\n";
  for (int j = 0; j <= quads.y; ++j) {
    for (int i = 0; i <= quads.x; ++i) {
      const MeshCorner corner = corner_at(i, j);
      fmt::format_to(std::back_inserter(text), "v {:.5f} {:.5f} {:.5f}\nvt {:.6f} {:.6f}\n", corner.position.x,
                     corner.height, 0 - corner.position.y, corner.uv.x, corner.uv.y);
    }
  }
  for (int j = 0; j < quads.y; ++j) {
    for (int i = 0; i < quads.x; ++i) {
      const int first = 1 + j * (quads.x + 1) + i;
      fmt::format_to(std::back_inserter(text), "f {0}/{0}/1 {1}/{1}/1 {2}/{2}/1 {3}/{3}/1\n", first, first + 1,
                     first + quads.x + 2, first + quads.x + 1);
    }
  }
  return text;
}

}  // namespace ripplebake
