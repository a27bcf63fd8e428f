#include "maps/wave_maps.h"

namespace ripplebake {

WaveMaps::WaveMaps(Device& device, const Scene& scene, const Shore& shore, const WaterMask& wet, const WavePlan& waves)
    : surface_(device, scene, waves),
      context_{device, scene, shore, wet, waves, surface_},
      next_frame_(-waves.lead_frames) {
  for (const std::string& name : scene.output.wave_maps) renderer_of(map_kind(name));
}

MapRenderer& WaveMaps::renderer_of(const MapKind& kind) {
  MapRenderer& renderer = renderers_[kind.name];
  if (!renderer.draw) renderer = kind.make(context_);
  return renderer;
}

void WaveMaps::move_to(int frame, const StepListener& on_step) {
  const auto remembers = [](const auto& named) { return static_cast<bool>(named.second.remember); };
  if (std::none_of(renderers_.begin(), renderers_.end(), remembers)) next_frame_ = std::max(next_frame_, frame);
  for (; next_frame_ <= frame; ++next_frame_) {
    surface_.move_to(next_frame_, on_step);
    for (const auto& named : renderers_) {
      if (remembers(named)) named.second.remember();
    }
  }
}

void WaveMaps::draw(const MapKind& kind, const Texels& frame) { renderer_of(kind).draw(frame); }

}  // namespace ripplebake
