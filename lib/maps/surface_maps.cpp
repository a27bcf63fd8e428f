// The maps that are the surface itself: its height and its normal.
#include "compute/field.h"
#include "maps/map.h"

namespace ripplebake {

MapKind height_map() {
  const auto needs = [](const Scene& scene, const Grid& /*cells*/) {
    return MapNeeds{1, 0, 0.2e-9 * static_cast<double>(scene.texels.cells()), 0.7};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    const Layout texels = layout_for(context.wet.width, context.wet.height);
    return [&device = context.device, texels](const SurfaceFields& surface, const Texels& frame) {
      device.run<Pass::height>({surface.texel_heights, frame, texels}, texels.width, texels.height);
    };
  };
  return {"height", "m", 1, 0, needs, make};
}

MapKind normal_map() {
  const auto needs = [](const Scene& scene, const Grid& /*cells*/) {
    return MapNeeds{3, 0, 0.7e-9 * static_cast<double>(scene.texels.cells()), 0.25};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    const Layout texels = layout_for(context.wet.width, context.wet.height);
    const auto per_dx = static_cast<float>(1 / context.scene.texels.dx());
    const auto per_dy = static_cast<float>(1 / context.scene.texels.dy());
    return [=, &device = context.device](const SurfaceFields& surface, const Texels& frame) {
      device.run<Pass::normal>({surface.texel_heights, surface.texel_links, frame, texels, per_dx, per_dy},
                               texels.width, texels.height);
    };
  };
  return {"normal", "1", 2, -1, needs, make};
}

}  // namespace ripplebake
