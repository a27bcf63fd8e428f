// What a bake will take. The rates are those of one core with AVX-512 and of a data-centre GPU (docs/speed.md),
// so times are a guide to within a small factor.
#pragma once

#include "bake/job.h"

namespace ripplebake {

struct MemoryUse {
  double fields = 0;          // bytes, on whichever device solves
  double per_frame = 0;       // bytes for each frame in flight: its samples, and its files being encoded
  double shore_map = 0;       // bytes for the largest shore map; they are made first, one at a time
  double sheets = 0;          // bytes, on the host
  double largest_buffer = 0;  // bytes

  double with_frames(int frames) const;
};

// Of a job whose solver has been sized, though perhaps not yet planned.
MemoryUse memory_use(const Job& job);

// Throws InputError, beginning with `place`, if the machine has less.
void require_memory(double bytes, const std::string& place);

struct Estimate {
  MemoryUse memory;
  int frames_in_flight = 1;
  int threads = 1;
  double disk_bytes = 0;
  double disk_bytes_at_most = 0;
  double step_core_seconds = 0;    // for one solver step
  double frame_core_seconds = 0;   // to derive and encode one frame
  double device_core_seconds = 0;  // of the whole bake: what a GPU could take over
  double host_core_seconds = 0;    // and the rest
  double sweeps = 0;

  double cpu_seconds() const;
  double gpu_seconds(bool is_discrete) const;
};

// For the threads of the current TBB arena.
Estimate estimate(const Job& job);

}  // namespace ripplebake
