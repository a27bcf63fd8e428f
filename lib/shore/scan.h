#pragma once

#include "shore/outline.h"
#include "shore/water_mask.h"

namespace ripplebake {

// Turns a region's land to 0 in `wet`, by the rule that find_shore states.
void cut_out_region(const Region& region, WaterMask& wet);

}  // namespace ripplebake
