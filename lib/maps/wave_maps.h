// A scene's wave maps, a frame at a time.
#pragma once

#include <map>

#include "maps/map.h"

namespace ripplebake {

class WaveMaps {
 public:
  // All must outlive it.
  WaveMaps(Device& device, const Scene& scene, const Shore& shore, const WaterMask& wet, const WavePlan& waves);

  // Frames must not go backwards. Maps with a memory are shown every frame on the way.
  void move_to(int frame, const StepListener& on_step = {});
  // A map with a memory must be one that the scene asks for.
  void draw(const MapKind& kind, const Texels& frame);
  Surface& surface() { return surface_; }

 private:
  MapRenderer& renderer_of(const MapKind& kind);

  Surface surface_;
  MapContext context_;
  std::map<std::string, MapRenderer> renderers_;
  int next_frame_;
};

}  // namespace ripplebake
