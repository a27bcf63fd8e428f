// What a bake will take. The rates are those of one core with AVX-512 and of a data-centre GPU (docs/speed.md),
// so times are a guide to within a small factor.
#pragma once

#include "bake/job.h"

namespace ripplebake {

struct MemoryUse {
  double fields = 0;     // bytes, on whichever device solves
  double per_frame = 0;  // bytes for each frame in flight: its samples, and its files being encoded

  double with_frames(int frames) const;
};

MemoryUse memory_use(const Scene& scene, const Grid& cells, const std::vector<PlannedMap>& maps);

struct Estimate {
  MemoryUse memory;
  int frames_in_flight = 1;
  double disk_bytes = 0;
  double disk_bytes_at_most = 0;
  double step_core_seconds = 0;   // for one solver step
  double frame_core_seconds = 0;  // to derive and encode one frame
  double cpu_seconds = 0;         // the whole bake, on each back end
  double gpu_seconds = 0;
};

// For the threads of the current TBB arena.
Estimate estimate(const Job& job);

}  // namespace ripplebake
