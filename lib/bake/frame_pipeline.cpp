#include "bake/frame_pipeline.h"

#include <tbb/parallel_pipeline.h>

#include "bake/estimate.h"
#include "maps/wave_maps.h"

namespace ripplebake {
namespace {

// A frame in flight. There are a few, used in turn, so memory does not grow with the clip.
struct Slot {
  int frame = 0;
  Fence ready;
  std::vector<Buffer> samples;  // of each map
};

class FramePipeline {
 public:
  FramePipeline(const Job& job, Device& device, ClipWriter& writer, const std::function<void(Progress)>& on_progress)
      : job_(job),
        device_(device),
        writer_(writer),
        on_progress_(on_progress),
        estimate_(estimate(job)),
        maps_(device, job.scene, job.shore, job.wet, job.waves),
        measures_(device, job, maps_.surface()),
        slots_(estimate_.frames_in_flight) {}

  Measured run() {
    int next_frame = 0;
    const auto start = [&](tbb::flow_control& control) -> Slot* {
      if (next_frame < job_.clip.frames) return render(next_frame++);
      control.stop();
      return nullptr;
    };
    // Frames retire in order, so a slot is free again by the time its turn comes round.
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, start) &
            tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, [&](Slot* slot) { return write(slot); }) &
            tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order,
                                          [&](Slot* slot) { report([&] { frames_written_ = slot->frame + 1; }); }));
    if (job_.clip.loops) maps_.surface().move_to(job_.scene.time.frames);
    return measures_.finish();
  }

 private:
  Slot* render(int frame) {
    Slot& slot = slots_[frame % slots_.size()];
    slot.frame = frame;
    const int exposures = 2 * job_.exposure_reach + 1;
    for (int exposure = 0; exposure < exposures; ++exposure) {
      maps_.move_to(frame * job_.waves.instants_per_frame + exposure - job_.exposure_reach, [&](std::int64_t steps) {
        report([&] { steps_done_ = std::min(static_cast<double>(steps), job_.waves.step_count); });
      });
      if (exposure == job_.exposure_reach) measures_.take_frame(frame);
      for (std::size_t i = 0; i < job_.wave_maps.size(); ++i) {
        const PlannedMap& map = job_.wave_maps[i];
        // Allocated on first use, while earlier frames are already being encoded.
        if (slot.samples.size() == i) slot.samples.push_back(device_.allocate(map.frame_bytes, Access::read_back));
        maps_.draw(*map.kind, {slot.samples[i].address, frame_pitch(job_.scene), map.needs.channels, 0,
                               static_cast<int>(map.is_half), exposure == 0 ? 0 : single(1.0 / (exposure + 1))});
      }
    }
    for (const Buffer& samples : slot.samples) device_.read_back(samples);
    slot.ready = device_.submit();
    return &slot;
  }

  Slot* write(Slot* slot) {
    slot->ready();
    std::vector<FrameView> views;
    views.reserve(slot->samples.size());
    for (std::size_t i = 0; i < slot->samples.size(); ++i)
      views.push_back(job_.wave_maps[i].view_of(slot->samples[i].host, job_.scene));
    writer_.add(slot->frame, views);
    return slot;
  }

  template <class Update>
  void report(const Update& update) {
    const auto work = [&](double steps, int frames) {
      return steps * estimate_.step_core_seconds + frames * estimate_.frame_core_seconds;
    };
    const std::scoped_lock lock(progress_mutex_);
    update();
    on_progress_({work(steps_done_, frames_written_) / std::max(work(job_.waves.step_count, job_.clip.frames), 1e-30),
                  frames_written_});
  }

  const Job& job_;
  Device& device_;
  ClipWriter& writer_;
  const std::function<void(Progress)>& on_progress_;
  Estimate estimate_;
  WaveMaps maps_;
  Measures measures_;
  std::vector<Slot> slots_;

  std::mutex progress_mutex_;
  double steps_done_ = 0;
  int frames_written_ = 0;
};

}  // namespace

Measured run_frames(const Job& job, Device& device, ClipWriter& writer,
                    const std::function<void(Progress)>& on_progress) {
  return FramePipeline(job, device, writer, on_progress).run();
}

}  // namespace ripplebake
