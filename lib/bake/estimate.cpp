#include "bake/estimate.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "bake/shore_image.h"
#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"

namespace ripplebake {
namespace {

constexpr double kProgramBytes = 40e6;
constexpr double kHeaderBytes = 500;
constexpr double kSeriesUpdatesPerCoreSecond = 6e9;
constexpr double kLeapfrogUpdatesPerCoreSecond = 9e9;
constexpr double kShoreTexelsPerCoreSecond = 0.2e9;
constexpr double kSweepsPerStepInOtherPasses = 6;
constexpr double kCoreSecondsPerFile = 60e-6;

double encode_core_seconds(const Output& output, double bytes) {
  const Compression kind = output.compression;
  return kCoreSecondsPerFile + bytes / (kind == Compression::zip ? 0.6e9 : kind == Compression::piz ? 0.1e9 : 1.5e9);
}

// Each drop has two series on its patch, of about four terms for each cell of its radius.
double drop_core_seconds(const Scene& scene, const Grid& cells) {
  constexpr double kCoreSecondsToFit = 30e-6;
  const auto one = [&](double radius) {
    const double terms =
        12 + 4 * std::min(radius, std::max(cells.size.x, cells.size.y)) / std::min(cells.dx(), cells.dy());
    const double patch = std::min<double>(11 * radius / cells.dx() + 2 * terms, cells.width) *
                         std::min<double>(11 * radius / cells.dy() + 2 * terms, cells.height);
    return kCoreSecondsToFit + 2 * terms * patch / kSeriesUpdatesPerCoreSecond;
  };
  const double from = first_drop_time(scene);
  double seconds = 0;
  for (const Source& source : scene.sources) {
    if (const Drop* impulse = std::get_if<Drop>(&source)) {
      seconds += one(impulse->radius);
      continue;
    }
    const Rain& rain = std::get<Rain>(source);
    const double duration = std::max(0.0, std::min(rain.end, scene.time.end()) - std::max(rain.start, from));
    seconds += (rain.rate.low + rain.rate.high) / 2 * cells.size.x * cells.size.y * duration *
               (one(rain.radius.low) + one(rain.radius.high)) / 2;
  }
  return seconds;
}

void add_files(const Scene& scene, int count, double raw_bytes, double packed_share, Estimate& result) {
  result.disk_bytes +=
      count * (kHeaderBytes + raw_bytes * (scene.output.compression == Compression::none ? 1 : packed_share));
  result.disk_bytes_at_most += count * (kHeaderBytes + raw_bytes + 16.0 * scene.texels.height);
  result.host_core_seconds += count * encode_core_seconds(scene.output, raw_bytes);
}

void add_waves(const Job& job, Estimate& result) {
  const Scene& scene = job.scene;
  // Enough frames to keep every thread busy while some wait on the device or the disk, within a budget. Two are
  // worth more than that budget, since they let solving and encoding overlap.
  constexpr double kFramesBudget = 128e6;
  const double room = static_cast<double>(usable_memory()) / 2 - result.memory.with_frames(0);
  const double affordable =
      std::min(std::max(2.0, kFramesBudget / result.memory.per_frame), room / result.memory.per_frame);
  result.frames_in_flight =
      static_cast<int>(std::clamp<double>(affordable, 1, std::min(result.threads + 2, scene.time.frames)));

  for (const PlannedMap& map : job.wave_maps) {
    const auto raw = static_cast<double>(map.frame_bytes);
    add_files(scene, scene.time.frames, raw, map.needs.packed_share, result);
    result.device_core_seconds += scene.time.frames * map.needs.core_seconds;
    result.frame_core_seconds += map.needs.core_seconds + encode_core_seconds(scene.output, raw);
  }
  const StepPlan& steps = job.waves.steps;
  result.step_core_seconds =
      (steps.sweeps_per_step() + kSweepsPerStepInOtherPasses) * static_cast<double>(job.waves.cells.cells()) /
      (steps.recurrence == Recurrence::series ? kSeriesUpdatesPerCoreSecond : kLeapfrogUpdatesPerCoreSecond);
  result.sweeps = job.waves.step_count() * steps.sweeps_per_step();
  result.device_core_seconds += job.waves.step_count() * result.step_core_seconds;
  result.host_core_seconds += drop_core_seconds(scene, job.waves.cells);
}

}  // namespace

double MemoryUse::with_frames(int frames) const {
  return kProgramBytes + std::max(shore_map, fields + frames * per_frame);
}

MemoryUse memory_use(const Job& job) {
  const auto texels = static_cast<double>(job.scene.texels.cells());
  MemoryUse use;
  for (const ShoreMapKind* map : job.shore_maps)
    use.shore_map = std::max(use.shore_map, texels + shore_image_memory(*map, job.scene));
  if (job.wave_maps.empty()) return use;

  // Up to eight float fields, and the links on the host and the device.
  const auto cells = static_cast<double>(job.waves.cells.cells());
  use.fields = 34 * cells + (cells > texels ? 11 : 2) * texels;
  use.largest_buffer = 4 * cells;
  for (const PlannedMap& map : job.wave_maps) {
    use.fields += map.needs.scratch_bytes;
    use.per_frame += static_cast<double>(map.frame_bytes) * (1 + 2 * map.needs.packed_share);
    use.largest_buffer =
        std::max({use.largest_buffer, static_cast<double>(map.frame_bytes), map.needs.scratch_bytes / 4});
  }
  return use;
}

void require_memory(double bytes, const std::string& place) {
  const auto usable = static_cast<double>(usable_memory());
  if (bytes <= usable) return;
  throw InputError("{}: this needs about {} of memory, past this machine's limit of {}; lower the resolution", place,
                   format_bytes(bytes), format_bytes(usable));
}

double Estimate::gpu_seconds(bool is_discrete) const {
  constexpr double kStartSeconds = 0.3;
  constexpr double kSecondsPerSweep = 1e-6;  // however small the grid
  const double cores_worth = is_discrete ? 50 : 4;
  return kStartSeconds +
         std::max({device_core_seconds / cores_worth, sweeps * kSecondsPerSweep, host_core_seconds / threads});
}

Estimate estimate(const Job& job) {
  Estimate result;
  result.threads = std::min(tbb::this_task_arena::max_concurrency(), tbb::info::default_concurrency());
  result.memory = memory_use(job);
  for (const ShoreMapKind* map : job.shore_maps) {
    add_files(job.scene, 1, shore_image_raw_bytes(*map, job.scene), map->is_signed ? 0.5 : 0.1, result);
    result.host_core_seconds += static_cast<double>(job.scene.texels.cells()) / kShoreTexelsPerCoreSecond;
  }
  if (!job.wave_maps.empty()) add_waves(job, result);
  return result;
}

}  // namespace ripplebake
