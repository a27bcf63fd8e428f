// How far the pattern of the waves moves from each frame to the next, for shaders that blend frames along it.
#include <memory>

#include "maps/map.h"

namespace ripplebake {
namespace {

class PatternMotion {
 public:
  explicit PatternMotion(const MapContext& context)
      : context_(context),
        layout_(layout_for(context.waves.water.wet_texels.width, context.waves.water.wet_texels.height)) {
    for (Floats& field : heights_) field = keep_(allocate_floats(context.device, layout_));
  }

  void remember() {
    std::swap(heights_[0], heights_[1]);
    combine(context_.device, layout_, heights_[0], {context_.surface.heights() - context_.surface.in_picture(0)});
  }

  void draw(const Texels& frame) {
    const Surface& surface = context_.surface;
    const Grid& texels = context_.scene.texels;
    const double instants = context_.waves.instants_per_frame;
    context_.device.run<Pass::motion>(
        {surface.in_picture(heights_[0]), surface.in_picture(heights_[1]), surface.links(), frame, surface.picture(),
         single(1 / texels.dx()), single(1 / texels.dy()), single(instants)},
        texels.width, texels.height);
  }

 private:
  MapContext context_;
  Layout layout_;
  BufferKeeper keep_;
  std::array<Floats, 2> heights_{};  // now, and an instant ago
};

}  // namespace

MapKind motion_map() {
  const auto needs = [](const Scene& scene, const SolverGrid& grid) {
    return MapNeeds{3, 8 * static_cast<double>(grid.texels().cells()), 8e-9 * static_cast<double>(scene.texels.cells()),
                    0.5, 1};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    const auto motion = std::make_shared<PatternMotion>(context);
    return {[motion](const Texels& frame) { motion->draw(frame); }, [motion] { motion->remember(); }};
  };
  return {.name = "motion", .unit = "m", .is_signed = true, .needs = needs, .make = make};
}

}  // namespace ripplebake
