#include "bake/estimate.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/platform.h"

namespace ripplebake {
namespace {

constexpr double kProgramBytes = 40e6;
constexpr double kSeriesUpdatesPerCoreSecond = 9e9;
constexpr double kLeapfrogUpdatesPerCoreSecond = 14e9;
constexpr double kGpuCoreEquivalents = 40;
constexpr double kGpuStartSeconds = 0.3;
constexpr double kGpuSecondsPerSweep = 1e-6;  // however small the grid
constexpr double kCoreSecondsPerDrop = 60e-6;
constexpr double kCoreSecondsPerFile = 60e-6;

double encoded_bytes_per_core_second(Compression compression) {
  return compression == Compression::zip ? 0.7e9 : compression == Compression::piz ? 0.1e9 : 1.5e9;
}

double drop_count(const Scene& scene) {
  const double from = first_drop_time(scene);
  double drops = 0;
  for (const Source& source : scene.sources) {
    const Rain* rain = std::get_if<Rain>(&source);
    drops += rain == nullptr ? 1
                             : (rain->rate.low + rain->rate.high) / 2 * scene.texels.size.x * scene.texels.size.y *
                                   std::max(0.0, std::min(rain->end, scene.time.end()) - std::max(rain->start, from));
  }
  return drops;
}

}  // namespace

double MemoryUse::with_frames(int frames) const { return kProgramBytes + fields + frames * per_frame; }

MemoryUse memory_use(const Scene& scene, const Grid& cells, const std::vector<PlannedMap>& maps) {
  // Up to eight float fields, and the links on the host and the device.
  MemoryUse use{34.0 * static_cast<double>(cells.cells()) + static_cast<double>(scene.texels.cells()), 0};
  if (cells.cells() > scene.texels.cells()) use.fields += 9.0 * static_cast<double>(scene.texels.cells());
  for (const PlannedMap& map : maps) {
    use.fields += map.needs.scratch_bytes;
    use.per_frame += static_cast<double>(map.frame_bytes) * (1 + 2 * map.needs.packed_share);
  }
  return use;
}

Estimate estimate(const Job& job) {
  const Scene& scene = job.scene;
  const int threads = std::min(tbb::this_task_arena::max_concurrency(), tbb::info::default_concurrency());
  Estimate result;
  result.memory = memory_use(scene, job.waves.cells, job.maps);

  // Enough frames to keep every thread busy while some wait on the device or the disk, within a budget. Two are
  // worth more than that budget, since they let solving and encoding overlap.
  constexpr double kFramesBudget = 128e6;
  const double room = static_cast<double>(usable_memory()) / 2 - result.memory.with_frames(0);
  const double affordable =
      std::min(std::max(2.0, kFramesBudget / result.memory.per_frame), room / result.memory.per_frame);
  result.frames_in_flight =
      static_cast<int>(std::clamp<double>(affordable, 1, std::min(threads + 2, scene.time.frames)));

  double derive = 0;
  double encode = 0;
  for (const PlannedMap& map : job.maps) {
    constexpr double kHeaderBytes = 400;
    const auto raw = static_cast<double>(map.frame_bytes);
    const double share = scene.output.compression == Compression::none ? 1 : map.needs.packed_share;
    result.disk_bytes += scene.time.frames * (kHeaderBytes + raw * share);
    result.disk_bytes_at_most += scene.time.frames * (kHeaderBytes + raw + 16.0 * scene.texels.height);
    derive += map.needs.core_seconds;
    encode += kCoreSecondsPerFile + raw / encoded_bytes_per_core_second(scene.output.compression);
  }
  const StepPlan& steps = job.waves.steps;
  result.step_core_seconds =
      steps.sweeps_per_step() * static_cast<double>(job.waves.cells.cells()) /
      (steps.recurrence == Recurrence::series ? kSeriesUpdatesPerCoreSecond : kLeapfrogUpdatesPerCoreSecond);
  result.frame_core_seconds = derive + encode;

  const double step_count = std::max(job.waves.step_count(), 0.0);
  const double on_device = step_count * result.step_core_seconds + scene.time.frames * derive;
  const double on_host = scene.time.frames * encode + drop_count(scene) * kCoreSecondsPerDrop;
  result.cpu_seconds = (on_device + on_host) / threads;
  const double gpu_busy =
      std::max(on_device / kGpuCoreEquivalents, step_count * steps.sweeps_per_step() * kGpuSecondsPerSweep);
  result.gpu_seconds = kGpuStartSeconds + std::max(gpu_busy, on_host / threads);
  return result;
}

}  // namespace ripplebake
