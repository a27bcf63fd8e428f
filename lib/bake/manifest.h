#pragma once

#include <string>
#include <vector>

#include "bake/job.h"
#include "image/frame.h"

namespace ripplebake {

// The text of manifest.json. `ranges` are of each map's stored samples over the whole clip.
std::string manifest_text(const Job& job, const std::string& backend, const std::vector<SampleRange>& ranges);

}  // namespace ripplebake
