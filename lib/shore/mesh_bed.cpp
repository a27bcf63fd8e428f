#include "shore/mesh_bed.h"

#include <algorithm>

#include "mesh/mesh.h"

namespace ripplebake {
namespace {

// Raises the samples under a triangle to it. The corners are in samples, counted from the first one's centre.
void raise_to(const std::array<Vec2, 3>& corners, const Point3& heights, int width, int height, float* samples) {
  constexpr double kOverlap = 1e-6;  // samples; so that a centre on a shared edge is not missed by both triangles
  const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (std::abs(area) < 1e-12) return;
  const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  const auto [lowest, highest] = std::minmax({heights[0], heights[1], heights[2]});
  const auto first = [](double from, int count) {
    return static_cast<int>(std::clamp<double>(std::ceil(from - kOverlap), 0, count));
  };
  const auto end = [](double to, int count) {
    return static_cast<int>(std::clamp<double>(std::floor(to + kOverlap) + 1, 0, count));
  };

  for (int y = first(top, height); y < end(bottom, height); ++y) {
    const double level = std::clamp<double>(y, top, bottom);
    double west = INFINITY;
    double east = -INFINITY;
    for (int i = 0; i < 3; ++i) {
      const Vec2 a = corners[i];
      const Vec2 b = corners[(i + 1) % 3];
      if (a.y == b.y || (level - a.y) * (level - b.y) > 0) continue;
      const double x = a.x + (level - a.y) / (b.y - a.y) * (b.x - a.x);
      west = std::min(west, x);
      east = std::max(east, x);
    }
    for (int x = first(west, width); x < end(east, width); ++x) {
      const Vec2 from = Vec2{1.0 * x, level} - corners[0];
      const double rise = cross(from, corners[2] - corners[0]) * (heights[1] - heights[0]) +
                          cross(corners[1] - corners[0], from) * (heights[2] - heights[0]);
      float& sample = samples[static_cast<std::size_t>(y) * width + x];
      sample = std::fmax(sample, static_cast<float>(std::clamp(heights[0] + rise / area, lowest, highest)));
    }
  }
}

}  // namespace

Image top_of_mesh(const std::filesystem::path& file, const MeshPlacement& placement, const Grid& texels,
                  std::string& note) {
  constexpr int kFewestSamples = 2048;  // on the longer side, so that a small map's shore is where a large one's is
  const Mesh mesh = read_mesh(file, placement, note);
  const int finer = divide_up(kFewestSamples, std::max(texels.width, texels.height));
  const Grid grid = texels.refined(finer, finer);

  Image image(file, grid.width, grid.height, 1, SampleType::f32);
  image.no_data = NAN;
  auto* samples = reinterpret_cast<float*>(image.data());
  std::fill_n(samples, grid.cells(), NAN);
  for (const auto& triangle : mesh.triangles) {
    std::array<Vec2, 3> corners;
    Point3 heights;
    for (int i = 0; i < 3; ++i) {
      const Point3& vertex = mesh.vertices[triangle[i]];
      corners[i] = grid.to_cells({vertex[0], vertex[1]}) - Vec2{0.5, 0.5};
      heights[i] = vertex[2];
    }
    raise_to(corners, heights, grid.width, grid.height, samples);
  }
  return image;
}

}  // namespace ripplebake
