#pragma once

#include "shore/outline.h"

namespace ripplebake {

// The part of the domain that is within every one of `waters` and is land in none of `regions`.
Shoreline merge(std::vector<Shoreline> waters, const std::vector<Region>& regions, const Grid& texels);

}  // namespace ripplebake
