// The defaults that depend on the land and on the waves that the sources make. docs/defaults.md gives each rule.
#pragma once

#include "scene/scene.h"
#include "shore/water_mask.h"

namespace ripplebake {

// What is known of the water before any waves are planned.
struct WaterOutline {
  const WaterMask& wet;  // by texel
  bool has_land = false;
  std::optional<double> depth;  // m, typically, where terrain or a river sets it
};

// Chooses each wind's fetch, and then the water's depth, its damping and the clip's start, where the scene leaves them
// open. Each choice is noted with its reason, and goes in the scene's resolved JSON.
void choose_wave_defaults(Scene& scene, const WaterOutline& water);

}  // namespace ripplebake
