#include "bake/bake.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <mutex>

#include "bake/estimate.h"
#include "bake/manifest.h"
#include "bake/shore_image.h"
#include "bake/tables.h"
#include "maps/wave_maps.h"

namespace ripplebake {
namespace {

// One map of one frame, on its way from the device to its file.
struct Picture {
  Buffer samples;
  ExrEncoder encoder;
  SampleRange range;
  std::size_t file_bytes = 0;
};

// A frame in flight. There are a few, used in turn, so memory does not grow with the clip.
struct Slot {
  int frame = 0;
  Fence ready;
  std::vector<Picture> pictures;
};

class FramePipeline {
 public:
  FramePipeline(const Job& job, Device& device, OutputFolder& folder, const std::function<void(Progress)>& on_progress)
      : job_(job),
        device_(device),
        folder_(folder),
        on_progress_(on_progress),
        estimate_(estimate(job)),
        maps_(device, job.scene, job.shore, job.wet, job.waves),
        measures_(device, job, maps_.surface()),
        slots_(estimate_.frames_in_flight),
        ranges_(job.wave_maps.size()) {}

  Measured run() {
    int next_frame = 0;
    const auto start = [&](tbb::flow_control& control) -> Slot* {
      if (next_frame < job_.scene.time.frames) return render(next_frame++);
      control.stop();
      return nullptr;
    };
    // Frames retire in order, so a slot is free again by the time its turn comes round.
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, start) &
            tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, [&](Slot* slot) { return write(slot); }) &
            tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, [&](Slot* slot) { retire(*slot); }));
    if (job_.scene.time.loops) maps_.surface().move_to(job_.scene.time.frames);
    return measures_.finish();
  }

  const std::vector<SampleRange>& ranges() const { return ranges_; }
  BakeResult result() const { return result_; }

 private:
  bool is_half() const { return job_.scene.output.precision != Precision::single; }

  Slot* render(int frame) {
    Slot& slot = slots_[frame % slots_.size()];
    slot.frame = frame;
    maps_.move_to(frame, [&](std::int64_t steps) {
      report([&] { steps_done_ = std::min(static_cast<double>(steps), job_.waves.step_count); });
    });
    measures_.take_frame();
    for (std::size_t i = 0; i < job_.wave_maps.size(); ++i) {
      // Allocated on first use, while earlier frames are already being encoded.
      if (slot.pictures.size() == i)
        slot.pictures.emplace_back().samples = device_.allocate(job_.wave_maps[i].frame_bytes, Access::read_back);
      const Buffer& samples = slot.pictures[i].samples;
      maps_.draw(*job_.wave_maps[i].kind, {samples.address, frame_pitch(job_.scene), job_.wave_maps[i].needs.channels,
                                           0, static_cast<int>(is_half())});
      device_.read_back(samples);
    }
    slot.ready = device_.submit();
    return &slot;
  }

  Slot* write(Slot* slot) {
    slot->ready();
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, job_.wave_maps.size(),
                        [&](std::size_t i) { write(job_.wave_maps[i], slot->frame, slot->pictures[i]); });
    });
    return slot;
  }

  void write(const PlannedMap& map, int frame, Picture& picture) {
    const Scene& scene = job_.scene;
    const FrameView view{picture.samples.host, scene.texels.width, scene.texels.height,
                         map.needs.channels,   frame_pitch(scene), is_half()};
    const ExrEncoder::Result encoded = picture.encoder.encode(view, exr_compression(scene.output.compression));
    // Once another thread has failed, TBB skips tasks, and what was encoded may be incomplete.
    if (tbb::is_current_task_group_canceling()) return;
    require_finite(encoded.range, is_half(), job_.file_of(map, frame) + map.kind->overflow);
    folder_.write(job_.file_of(map, frame), encoded.file);
    picture.range = encoded.range;
    picture.file_bytes = encoded.file.size();
  }

  void retire(const Slot& slot) {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      ranges_[i].include(slot.pictures[i].range);
      result_.bytes += slot.pictures[i].file_bytes;
      ++result_.files;
    }
    report([&] { frames_written_ = slot.frame + 1; });
  }

  template <class Update>
  void report(const Update& update) {
    const auto work = [&](double steps, int frames) {
      return steps * estimate_.step_core_seconds + frames * estimate_.frame_core_seconds;
    };
    const std::scoped_lock lock(progress_mutex_);
    update();
    on_progress_(
        {work(steps_done_, frames_written_) / std::max(work(job_.waves.step_count, job_.scene.time.frames), 1e-30),
         frames_written_});
  }

  const Job& job_;
  Device& device_;
  OutputFolder& folder_;
  const std::function<void(Progress)>& on_progress_;
  Estimate estimate_;
  WaveMaps maps_;
  Measures measures_;
  std::vector<Slot> slots_;

  std::vector<SampleRange> ranges_;
  BakeResult result_;
  std::mutex progress_mutex_;
  double steps_done_ = 0;
  int frames_written_ = 0;
};

// A frame of this scene's maps past the clip's end, which an importer would take for part of the sequence.
bool is_stale_frame(const Job& job, const std::string& file) {
  const std::size_t mark = file.rfind("_f");
  const int frame = mark == std::string::npos ? 0 : static_cast<int>(std::strtol(file.c_str() + mark + 2, nullptr, 10));
  return frame >= job.scene.time.frames &&
         std::any_of(job.wave_maps.begin(), job.wave_maps.end(),
                     [&](const PlannedMap& map) { return file == job.file_of(map, frame); });
}

}  // namespace

BakeResult bake(const Job& job, Device& device, OutputFolder& folder,
                const std::function<void(Progress)>& on_progress) {
  folder.open();
  // A manifest describes whole files that exist, so an earlier one goes before any of its files is touched.
  folder.remove_own([](const std::string& file) { return file == kManifestFile; });

  BakeResult result;
  std::vector<MapSummary> shore_summaries;
  for (const ShoreMapKind* map : job.shore_maps) {
    const ShoreImage image = make_shore_image(*map, job.scene, job.shore);
    folder.write(job.file_of(*map), image.file);
    shore_summaries.push_back(image.summary);
    ++result.files;
    result.bytes += image.file.size();
  }
  std::vector<SampleRange> wave_ranges;
  const auto write_table = [&](const std::string& file, const std::string& text) {
    folder.write(file, std::as_bytes(std::span(text)));
    ++result.files;
    result.bytes += text.size();
  };
  if (job.scene.has_waves()) {
    FramePipeline pipeline(job, device, folder, on_progress);
    result.measured = pipeline.run();
    if (!job.scene.probes.empty()) write_table(job.probes_file(), probes_table(job.scene, result.measured.probes));
    if (job.scene.output.events) write_table(job.events_file(), events_table(job));
    result.warnings = warnings_of(job.scene, result.measured);
    wave_ranges = pipeline.ranges();
    result.files += pipeline.result().files;
    result.bytes += pipeline.result().bytes;
    folder.remove_own([&](const std::string& file) { return is_stale_frame(job, file); });
  }

  const std::string manifest = manifest_text(job, device.backend(), wave_ranges, shore_summaries, result.measured);
  folder.write(kManifestFile, std::as_bytes(std::span(manifest)));
  return result;
}

}  // namespace ripplebake
