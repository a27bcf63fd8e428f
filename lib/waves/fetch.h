// How far the water reaches: for a wind to raise waves on, and for waves to leave by.
#pragma once

#include <optional>

#include "scene/scene.h"
#include "shore/water_mask.h"

namespace ripplebake {

// Whether water meets an open edge. `wet` is by texel.
bool waves_can_leave(const Scene& scene, const WaterMask& wet);

// Metres of the longest unbroken stretch of water along a wind that blows towards `direction`, in radians. Empty if
// much of the water lies open to a wind from beyond an edge that is open or wraps.
std::optional<double> enclosed_fetch(const Scene& scene, const WaterMask& wet, double direction);

}  // namespace ripplebake
