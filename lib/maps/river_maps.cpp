#include "maps/river_maps.h"

#include "maps/noise.h"

namespace ripplebake {

// HDRP takes a direction, which is east in still water, and in blue how much it counts.
void fill_flow(const Scene& scene, const Shore& shore, float* samples) {
  const std::size_t width = scene.texels.width;
  const bool is_direction = scene.output.flow_consumer == FlowConsumer::hdrp;
  tbb::parallel_for(0, scene.texels.height, [&](int y) {
    float* blue = samples + 3 * y * width;
    for (std::size_t x = 0; x < width; ++x) {
      Vec2 flow{shore.stream->east.row(y)[x], shore.stream->north.row(y)[x]};
      if (is_direction) flow = length(flow) > 1e-6 ? 1 / length(flow) * flow : Vec2{1, 0};
      blue[x] = is_direction ? 1 : 0;
      blue[width + x] = static_cast<float>(flow.y + 0.0);  // never negative zero
      blue[2 * width + x] = static_cast<float>(flow.x + 0.0);
    }
  });
}

void fill_surface(const Scene& /*scene*/, const Shore& shore, float* samples) {
  std::copy(shore.stream->surface.values.begin(), shore.stream->surface.values.end(), samples);
}

void fill_flow_noise(const Scene& scene, const Shore& shore, float* samples) {
  const Grid& texels = scene.texels;
  const Random random = Random(scene.seed).branch(0x6e6f6973);
  const double spacing = std::max(shore.stream->width / 2, 4 * texels.dx());
  // It is so smooth that a few samples to a feature, blended, are the same to the eye.
  const int step = static_cast<int>(std::clamp(spacing / 8 / std::max(texels.dx(), texels.dy()), 1.0, 64.0));
  const Raster<float> coarse = tabulate<float>(texels.width / step + 2, texels.height / step + 2, [&](int x, int y) {
    const Vec2 at = 1 / spacing * texels.to_world({x * step + 0.5, y * step + 0.5});
    return 0.7 * noise_at(random, at) +
           0.3 * noise_at(random.branch(1), {1.6 * at.x + 1.2 * at.y, 1.6 * at.y - 1.2 * at.x});
  });
  tbb::parallel_for(0, texels.height, [&](int y) {
    for (int x = 0; x < texels.width; ++x)
      samples[static_cast<std::size_t>(y) * texels.width + x] =
          static_cast<float>(blend_at(coarse, {1.0 * x / step + 0.5, 1.0 * y / step + 0.5}));
  });
}

}  // namespace ripplebake
