// Why a map that was asked for has nothing to show.
#pragma once

#include "bake/manifest.h"

namespace ripplebake {

// A warning for each cause that leaves any maps flat, which names those maps and the key to change.
std::vector<std::string> flat_map_warnings(const Job& job, const Outcome& outcome);

}  // namespace ripplebake
