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
  FramePipeline(const Job& job, FrameSpan frames, Device& device, ClipWriter& writer,
                const ProgressListener& on_progress)
      : job_(job),
        frames_(frames),
        device_(device),
        writer_(writer),
        on_progress_(on_progress),
        estimate_(estimate(job)),
        maps_(device, job.scene, job.shore, job.wet, job.waves),
        measures_(device, job, frames, maps_.surface()),
        slots_(estimate_.frames_in_flight) {}

  Measured run() {
    const bool closes_loop = job_.clip.loops && frames_.end == job_.clip.frames;
    if (closes_loop && frames_.first > 0) {
      maps_.move_to(0, step_listener());
      measures_.mark_start();
    }
    int next_frame = frames_.first;
    const auto start = [&](tbb::flow_control& control) -> Slot* {
      if (next_frame < frames_.end) return render(next_frame++);
      control.stop();
      return nullptr;
    };
    // Frames retire in order, so a slot is free again by the time its turn comes round.
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, Slot*>(tbb::filter_mode::serial_in_order, start) &
            tbb::make_filter<Slot*, Slot*>(tbb::filter_mode::parallel, [&](Slot* slot) { return write(slot); }) &
            tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order, [&](Slot* slot) {
              report([&] { frames_written_ = slot->frame + 1 - frames_.first; });
            }));
    if (closes_loop) maps_.surface().move_to(job_.scene.time.frames);
    return measures_.finish();
  }

 private:
  StepListener step_listener() {
    return [this](std::int64_t steps) {
      report([&] { steps_done_ = std::min(static_cast<double>(steps), job_.waves.solver().step_count); });
    };
  }

  Slot* render(int frame) {
    Slot& slot = slots_[frame % slots_.size()];
    slot.frame = frame;
    const int exposures = 2 * job_.exposure_reach + 1;
    for (int exposure = 0; exposure < exposures; ++exposure) {
      maps_.move_to(frame * job_.waves.instants_per_frame + exposure - job_.exposure_reach, step_listener());
      if (exposure == job_.exposure_reach) {
        if (frame == 0 && job_.clip.loops && frames_.end == job_.clip.frames) measures_.mark_start();
        measures_.take_frame(frame - frames_.first);
      }
      for (std::size_t i = 0; i < job_.wave_maps.size(); ++i) {
        const PlannedMap& map = job_.wave_maps[i];
        // Allocated on first use, while earlier frames are already being encoded.
        if (slot.samples.size() == i) slot.samples.push_back(device_.allocate(map.frame_bytes, Access::read_back));
        if (!writer_.needs(frame, i)) continue;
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
    const double later_steps =
        job_.waves.is_still() ? 0 : (job_.clip.frames - frames_.end) / job_.clip.fps / job_.waves.solver().steps.step;
    const double all = work(std::max(job_.waves.solver().step_count - later_steps, 0.0), frames_.count());
    on_progress_(
        {std::min(work(steps_done_, frames_written_) / std::max(all, 1e-30), 1.0), frames_written_, frames_.count()});
  }

  const Job& job_;
  FrameSpan frames_;
  Device& device_;
  ClipWriter& writer_;
  const ProgressListener& on_progress_;
  Estimate estimate_;
  WaveMaps maps_;
  Measures measures_;
  std::vector<Slot> slots_;

  std::mutex progress_mutex_;
  double steps_done_ = 0;
  int frames_written_ = 0;
};

}  // namespace

Measured run_frames(const Job& job, FrameSpan frames, Device& device, ClipWriter& writer,
                    const ProgressListener& on_progress) {
  return FramePipeline(job, frames, device, writer, on_progress).run();
}

}  // namespace ripplebake
