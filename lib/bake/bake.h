#pragma once

#include <cstdint>
#include <functional>

#include "bake/job.h"
#include "bake/measures.h"
#include "bake/output_folder.h"

namespace ripplebake {

struct Progress {
  double share = 0;  // of the estimated work
  int frames_written = 0;
};

struct BakeResult {
  std::size_t files = 0;
  std::uint64_t bytes = 0;
  Measured measured;
  std::vector<std::string> warnings;
};

// Writes the shore maps. Then solves, derives, encodes and writes every frame, each stage overlapping the others.
// The manifest comes last.
// `on_progress` is called often, from any thread, but from one at a time.
BakeResult bake(const Job& job, Device& device, OutputFolder& folder, const std::function<void(Progress)>& on_progress);

}  // namespace ripplebake
