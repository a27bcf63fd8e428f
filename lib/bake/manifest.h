#pragma once

#include <nlohmann/json.hpp>

#include "bake/measures.h"

namespace ripplebake {

// What is known only once the maps have been made.
struct Outcome {
  std::string backend;
  std::vector<Range> ranges;  // of each map's values, over the whole clip
  Measured measured{};
  std::map<std::string, double> clipped{};  // ClipWriter::clipped_shares
  nlohmann::ordered_json segments{};
};

nlohmann::ordered_json make_manifest(const Job& job, const Outcome& outcome);

}  // namespace ripplebake
