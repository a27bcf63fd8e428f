// The maps that are the surface itself: its height, its normal, and how it moves sideways.
#include "maps/map.h"

namespace ripplebake {
namespace {

// The series and the fields behind a sideways motion.
MapNeeds sideways_needs(const Scene& /*scene*/, const SolverGrid& grid) {
  const auto cells = static_cast<double>(grid.cells().cells());
  return {3, 32 * cells, 8e-9 * cells, 0.7};
}

VectorParams vector_params(const MapContext& context, Motion motion, const Texels& frame) {
  const bool is_shift = motion == Motion::shift;
  VectorParams params{choppy_surface(context, motion, is_shift ? context.scene.water.choppiness : 1), frame,
                      static_cast<int>(is_shift)};
  params.surface.heights = context.surface.heights();
  return params;
}

MapRenderer vector_renderer(const MapContext& context, Motion motion) {
  return {[=](const Texels& frame) {
    const Layout& texels = context.surface.picture();
    context.device.run<Pass::vector>(vector_params(context, motion, frame), texels.width, texels.height);
  }};
}

}  // namespace

ChoppySurface choppy_surface(const MapContext& context, Motion motion, double choppiness) {
  Surface& surface = context.surface;
  const MotionFields sideways = surface.texels(motion);
  const Grid& texels = context.scene.texels;
  return {0,
          sideways[0],
          sideways[1],
          surface.links(),
          surface.picture(),
          single(1 / texels.dx()),
          single(1 / texels.dy()),
          single(choppiness)};
}

MapKind height_map() {
  const auto needs = [](const Scene& scene, const SolverGrid& /*grid*/) {
    return MapNeeds{1, 0, 0.2e-9 * static_cast<double>(scene.texels.cells()), 0.7};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    return {[=](const Texels& frame) {
      const Layout& texels = context.surface.picture();
      context.device.run<Pass::height>({context.surface.heights(), frame, texels}, texels.width, texels.height);
    }};
  };
  return {.name = "height", .unit = "m", .is_signed = true, .needs = needs, .make = make};
}

// Beside a displacement map, it is the displaced surface's.
MapKind normal_map() {
  const auto needs = [](const Scene& scene, const SolverGrid& /*grid*/) {
    return MapNeeds{3, 0, 0.7e-9 * static_cast<double>(scene.texels.cells()), 0.25};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    return {[=](const Texels& frame) {
      const Scene& scene = context.scene;
      const Layout& texels = context.surface.picture();
      if (scene.output.bakes("displacement")) {
        return context.device.run<Pass::choppy_normal>(vector_params(context, Motion::shift, frame), texels.width,
                                                       texels.height);
      }
      context.device.run<Pass::normal>({context.surface.heights(), context.surface.links(), frame, texels,
                                        single(1 / scene.texels.dx()), single(1 / scene.texels.dy())},
                                       texels.width, texels.height);
    }};
  };
  return {
      .name = "normal", .unit = "1", .is_signed = true, .decode = {2, -1}, .reach = 1, .needs = needs, .make = make};
}

MapKind displacement_map() {
  const auto make = [](const MapContext& context) { return vector_renderer(context, Motion::shift); };
  return {.name = "displacement", .unit = "m", .is_signed = true, .needs = sideways_needs, .make = make};
}

MapKind drift_map() {
  const auto make = [](const MapContext& context) { return vector_renderer(context, Motion::drift); };
  return {.name = "drift", .unit = "m/s", .is_signed = true, .needs = sideways_needs, .make = make};
}

}  // namespace ripplebake
