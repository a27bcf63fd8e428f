#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <optional>

#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {

// Runs `work` on that many threads, or on one for each core.
template <class Work>
void with_threads(std::optional<int> wanted, const Work& work) {
  // TBB ends the process if it cannot start a thread. Each takes a stack, and a heap of its own if it can.
  constexpr double kBytesPerThread = 24e6;
  const auto memory = static_cast<double>(usable_memory());
  const int most = static_cast<int>(std::clamp(memory / kBytesPerThread, 1.0, 4096.0));
  if (wanted && *wanted > most) {
    throw InputError("--threads {}: the memory limit of {} has room for {}", *wanted, format_bytes(memory), most);
  }
  const int threads = wanted.value_or(std::min(tbb::info::default_concurrency(), most));
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace ripplebake
