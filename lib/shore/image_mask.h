#pragma once

#include <string>

#include "shore/water_mask.h"

namespace ripplebake {

// Turns a mask's land to 0 in `wet`, by the rule that find_shore states. Returns a line that says how it was read.
std::string cut_out_mask(const MaskBoundary& mask, bool invert, WaterMask& wet);

}  // namespace ripplebake
