#pragma once

#include <string>
#include <vector>

#include "bake/measures.h"
#include "bake/shore_image.h"

namespace ripplebake {

// The text of manifest.json. `wave_ranges` are of each wave map's stored samples over the whole clip.
std::string manifest_text(const Job& job, const std::string& backend, const std::vector<SampleRange>& wave_ranges,
                          const std::vector<MapSummary>& shore_summaries, const Measured& measured);

}  // namespace ripplebake
