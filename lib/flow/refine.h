#pragma once

#include "flow/marcher.h"

namespace ripplebake {

// The same water on finer cells. Its surface and its velocity are blended from the coarse cells that are wet, and its
// depth is what that surface leaves over the fine bed.
RiverFields refined(const RiverFields& water, const Riverbed& coarse, const Riverbed& fine);

}  // namespace ripplebake
