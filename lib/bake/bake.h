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
  std::vector<std::string> warnings;
};

// Writes the single images, the clips and then the engine's files. The manifest comes last. Any river must have been
// solved.
// `on_progress` is called often, from any thread, but from one at a time.
BakeResult bake(const Job& job, Device& device, OutputFolder& folder, const std::function<void(Progress)>& on_progress);

}  // namespace ripplebake
