#include "bake/estimate.h"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "bake/single_image.h"
#include "compute/cpu/vector_code.h"
#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"
#include "waves/lap_sum.h"

namespace ripplebake {
namespace {

constexpr double kProgramBytes = 40e6;
constexpr double kHeaderBytes = 500;
constexpr double kLeapfrogUpdatesPerCoreSecond = 9e9;
constexpr double kShoreTexelsPerCoreSecond = 0.2e9;
constexpr double kSweepsPerStepInOtherPasses = 6;
constexpr double kCoreSecondsPerFile = 60e-6;

double encode_core_seconds(const Output& output, double bytes) {
  const ExrCompression kind = output.compression;
  return kCoreSecondsPerFile + bytes / (kind == ExrCompression::zip   ? 0.6e9
                                        : kind == ExrCompression::piz ? 0.1e9
                                                                      : 1.5e9);
}

// Past what a downpour would take, more drops cost little.
double drop_core_seconds(const Job& job) {
  const Scene& scene = job.scene;
  const Grid cells = job.waves.solver().grid.cells();
  const double laps =
      scene.time.loops ? job.waves.solver().step_count * job.waves.solver().steps.step / scene.time.length() : 1;
  double seconds = 0;
  for_each_listed_drop(scene.sources, [&](const Drop& drop, std::size_t /*source*/) {
    seconds += patch_core_seconds(drop.radius, cells);
  });
  for_each_source<Rain>(scene.sources, [&](const Rain& rain, std::size_t /*source*/) {
    const double duration =
        scene.time.loops ? rain.end - rain.start
                         : std::min(rain.end, scene.time.end()) - std::max(rain.start, job.waves.solver().first_time);
    seconds += (rain.rate.low + rain.rate.high) / 2 * scene.texels.size.x * scene.texels.size.y *
               std::max(duration, 0.0) *
               (patch_core_seconds(rain.radius.low, cells) + patch_core_seconds(rain.radius.high, cells)) / 2;
  });
  return std::min(
      laps * seconds,
      job.waves.solver().step_count * 300 * static_cast<double>(cells.cells()) / kSeriesUpdatesPerCoreSecond + 1e-3);
}

void add_files(const Job& job, const Texture& texture, Estimate& result) {
  const Output& output = job.scene.output;
  const int count = texture.is_sequence() ? job.clip.frames : 1;
  const double raw_bytes = texture.file_bytes();
  const int first = texture.channels[0].map;
  const double packed_share = texture.is_clip                      ? job.wave_maps[first].needs.packed_share
                              : job.textures.maps[first].is_signed ? 0.5
                                                                   : 0.1;
  result.disk_bytes +=
      count * (kHeaderBytes + raw_bytes * (output.compression == ExrCompression::none ? 1 : packed_share));
  result.disk_bytes_at_most += count * (kHeaderBytes + raw_bytes + 16.0 * texture.file_size().y);
  result.host_core_seconds += count * encode_core_seconds(output, raw_bytes);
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
      static_cast<int>(std::clamp<double>(affordable, 1, std::min(result.threads + 2, job.clip.frames)));

  for (const PlannedMap& map : job.wave_maps) {
    const auto raw = static_cast<double>(map.frame_bytes);
    result.device_core_seconds += (scene.time.frames + map.needs.lead_frames) * map.needs.core_seconds;
    result.frame_core_seconds += map.needs.core_seconds + encode_core_seconds(scene.output, raw);
  }
  const StepPlan& steps = job.waves.solver().steps;
  result.step_core_seconds =
      (steps.sweeps_per_step() + kSweepsPerStepInOtherPasses) *
      static_cast<double>(job.waves.solver().grid.cells().cells()) /
      (steps.recurrence == Recurrence::series ? kSeriesUpdatesPerCoreSecond : kLeapfrogUpdatesPerCoreSecond);
  result.sweeps = job.waves.solver().step_count * steps.sweeps_per_step();
  result.device_core_seconds += job.waves.solver().step_count * result.step_core_seconds;
  result.host_core_seconds += drop_core_seconds(job);
}

}  // namespace

double MemoryUse::with_frames(int frames) const {
  return kProgramBytes + std::max(shore_map, fields + sheets + frames * per_frame);
}

MemoryUse memory_use(const Job& job) {
  const auto texels = static_cast<double>(job.scene.texels.cells());
  MemoryUse use;
  for (const ShoreMapKind* map : job.shore_maps)
    use.shore_map = std::max(use.shore_map, texels + single_map_memory(*map, job.scene));
  if (job.scene.flow)
    use = {.fields = 170 * texels, .shore_map = use.shore_map + 17 * texels, .largest_buffer = 28 * texels};
  if (!job.scene.has_waves()) return use;

  // Up to eight float fields, and the links on the host and the device.
  const auto cells = static_cast<double>(job.waves.solver().grid.cells().cells());
  use.fields += 34 * cells + (job.waves.coarse ? 28 : cells > texels ? 11 : 2) * texels;
  // Cut cells, terrain and each ambient source have planes of their own, on the host and the device.
  const Scene& scene = job.scene;
  const auto ambient =
      static_cast<double>(std::count_if(scene.sources.begin(), scene.sources.end(), [](const Source& source) {
        return std::holds_alternative<Swell>(source) || std::holds_alternative<Wind>(source) ||
               std::holds_alternative<Gerstner>(source);
      }));
  use.fields += cells * ((scene.has_uneven_bed() || !scene.boundaries.empty() ? 36 : 0) +
                         (scene.has_uneven_bed() ? 40 : 0) + (scene.flow ? 130 : 0) + 64 * ambient);
  if (job.waves.solver().sums_laps) use.fields += lap_sum_bytes(job.waves.solver().grid);
  use.largest_buffer = 4 * cells * (has_source<Wind>(scene.sources) ? 6 : use.fields > 48 * cells ? 3 : 1);
  for (const PlannedMap& map : job.wave_maps) {
    use.fields += map.needs.scratch_bytes;
    use.per_frame += static_cast<double>(map.frame_bytes) * (1 + 2 * map.needs.packed_share);
    use.largest_buffer =
        std::max({use.largest_buffer, static_cast<double>(map.frame_bytes), map.needs.scratch_bytes / 4});
  }
  // Every sheet, and the largest one's file as it is encoded.
  double largest = 0;
  for (const Texture& texture : job.textures.textures) {
    if (!texture.is_clip || texture.is_sequence()) continue;
    use.sheets += texture.file_bytes();
    largest = std::max(largest, texture.file_bytes());
  }
  use.sheets += 1.4 * largest;
  return use;
}

void require_memory(double bytes, const std::string& place) {
  const auto usable = static_cast<double>(usable_memory());
  if (bytes <= usable) return;
  throw InputError("{}: this needs about {} of memory, past this machine's limit of {}; lower the resolution", place,
                   format_bytes(bytes), format_bytes(usable));
}

// Cores without AVX-512 take over twice as long for the solvers' work, by docs/speed.md.
double Estimate::cpu_seconds() const {
  const double slowness = cpu::instruction_set() == std::string_view("AVX-512") ? 1 : 2.2;
  return (slowness * device_core_seconds + host_core_seconds) / threads;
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
  for (const Texture& texture : job.textures.textures) add_files(job, texture, result);
  result.host_core_seconds +=
      static_cast<double>(job.shore_maps.size() * job.scene.texels.cells()) / kShoreTexelsPerCoreSecond;
  if (job.riverbed) result.device_core_seconds += river_core_seconds(job.riverbed->solver());
  if (job.scene.has_waves()) add_waves(job, result);
  return result;
}

}  // namespace ripplebake
