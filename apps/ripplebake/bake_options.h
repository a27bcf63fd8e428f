// What `bake` and `batch` share.
#pragma once

#include "bake/run.h"
#include "commands.h"

namespace ripplebake {

// Throws InputError if --frames or --shard is malformed.
BakeRequest request_of(const BakeOptions& options);
// Those of --set, and then --target.
std::vector<std::string> settings_of(const BakeOptions& options);
// "wrote 64 files, 12 MB, in 1.5 s"
std::string outcome_of(const Report& report);

}  // namespace ripplebake
