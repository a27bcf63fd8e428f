// A batch as two Slurm job arrays: one of parts, and one that merges each scene's once they have all ended.
#pragma once

#include "pipeline/batch.h"

namespace ripplebake {

struct SlurmRequest {
  int parts = 1;    // of each scene
  int retries = 2;  // of a task that fails, unless its input is bad
  bool waits = false;
  std::vector<std::string> sbatch_options;
  std::vector<std::string> bake_options;
  std::optional<int> threads;
};

// The scripts and the tasks' logs go in `folder`/.slurm. The items must all have loaded. With `is_dry_run` the report
// holds the scripts, and nothing is written or submitted.
Report submit_batch(const std::vector<BatchItem>& items, const std::filesystem::path& folder,
                    const SlurmRequest& request, bool is_dry_run);

}  // namespace ripplebake
