#include "waves/current.h"

#include "shore/neighbours.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {

Current::Current(Device& device, const Scene& scene, const Stream& stream, const Grid& grid, const WaterMask& wet)
    : device_(device), grid_(grid), layout_(layout_for(grid.width, grid.height)) {
  const auto rates = [&](const Raster<float>& speeds, double cell) {
    return tabulate<float>(grid.width, grid.height, [&](int x, int y) {
      return wet.at(x, y) == 0 ? 0 : blend_at(speeds, scene.texels.to_cells(grid.to_world({x + 0.5, y + 0.5}))) / cell;
    });
  };
  const Raster<float> east = rates(stream.east, grid.dx());
  const Raster<float> south = rates(stream.north, -grid.dy());
  const Raster<float> inland = clearance_of(wet);
  const Raster<float> clearance = tabulate<float>(grid.width, grid.height, [&](int x, int y) {
    return std::min<float>(inland.at(x, y), single(1 + std::min({x, y, grid.width - 1 - x, grid.height - 1 - y})));
  });
  planes_ = upload_values(device, as_planes({&east, &south, &clearance}));
}

void Current::carry(Floats& field, Floats& spare, double seconds) const {
  device_.run<Pass::carry>({spare, field, planes_.address, layout_, single(seconds)}, layout_.width, layout_.height);
  std::swap(field, spare);
}

void Current::add(const std::array<Floats, 2>& base, const std::array<Floats, 2>& result) const {
  for (int i = 0; i < 2; ++i) {
    combine(device_, layout_, result[i],
            {.first = plane_at(planes_.address, layout_, i),
             .gain = i == 0 ? grid_.dx() : -grid_.dy(),
             .second = base[i],
             .lag = base[i] != 0 ? 1.0 : 0.0});
  }
}

std::vector<StandingPressure> find_standing_pressures(const Scene& scene, const Shore& shore) {
  std::vector<StandingPressure> pressures;
  if (!shore.stream) return pressures;
  const Grid& texels = scene.texels;
  const double texel = coarser_side(texels);
  for (const Ring& ring : shore.line) {
    const double radius = std::sqrt(std::max(-signed_area(ring), 0.0) / kPi);  // texels, of an island
    if (radius < 0.7) continue;
    Vec2 centre;
    for (const Vec2 point : ring) centre = centre + 1.0 / static_cast<double>(ring.size()) * point;
    Vec2 passing;
    for (int i = 0; i < 16; ++i)
      passing = passing + 1.0 / 16 * shore.stream->velocity_at(centre + (2 * radius + 2) * towards(kPi * i / 8));
    const double speed = length(passing);
    const double k = scene.water.gravity / square(speed);
    if (!(k * texel < kPi / 2)) continue;
    const Vec2 downstream{passing.x / speed, -passing.y / speed};
    const Vec2 nose = *std::min_element(ring.begin(), ring.end(),
                                        [&](Vec2 a, Vec2 b) { return dot(a, downstream) < dot(b, downstream); });
    const double spread = std::max(std::min(0.8 / k, radius * texel), 1.3 * texel);
    // A fifth of the stagnation head, for the share of it that is in waves this short; never enough to break.
    pressures.push_back({{.centre = texels.to_world(nose - spread / texel * downstream),
                          .spread = {spread, spread},
                          .strength = -std::min(0.2 / (2 * k), 0.2 * spread)},
                         std::max(k, 0.4 / spread)});
  }
  return pressures;
}

}  // namespace ripplebake
