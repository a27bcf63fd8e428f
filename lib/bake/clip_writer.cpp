#include "bake/clip_writer.h"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

namespace ripplebake {

ClipWriter::ClipWriter(const Job& job, OutputFolder& folder)
    : job_(job), folder_(folder), places_(job.wave_maps.size()), ranges_(job.wave_maps.size()) {
  for (const PlannedMap& map : job.wave_maps) shapes_.push_back(map.view_of(nullptr, job.scene));
  for (const Texture& texture : job.textures.textures) {
    if (!texture.is_clip) continue;
    Destination& to = destinations_.emplace_back();
    to.texture = &texture;
    to.waits = job.textures.needs_range(texture);
    if (!to.waits && !texture.is_sequence()) to.sheet = make_canvas(texture);
    for (const TextureChannel& channel : texture.channels) {
      if (to.waits && !places_[channel.map])
        places_[channel.map] = std::exchange(waiting_bytes_, waiting_bytes_ + job.wave_maps[channel.map].frame_bytes);
    }
  }
  if (waiting_bytes_ > 0) scratch_.emplace(folder.path());
}

std::vector<Range> ClipWriter::ranges() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Range> values(job_.textures.maps.size());
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const Decode decode = job_.textures.maps[i].as_made;
    values[i] = {decode.offset + decode.scale * ranges_[i].low, decode.offset + decode.scale * ranges_[i].high};
  }
  return values;
}

std::unique_ptr<Canvas> ClipWriter::make_canvas(const Texture& texture) const {
  return std::make_unique<Canvas>(job_.textures, texture, job_.textures.decodes(texture, ranges()), job_.scene.wraps);
}

// Once another thread has failed, TBB skips tasks, and what was encoded may be incomplete.
void ClipWriter::write(const std::string& file, std::span<const std::byte> bytes) {
  if (!tbb::is_current_task_group_canceling()) folder_.write(file, bytes);
}

void ClipWriter::note_range(std::size_t map, const SampleRange& range, bool is_half, const std::string& what) {
  require_finite(range, is_half, what + job_.wave_maps[map].kind->overflow);
  const std::scoped_lock lock(mutex_);
  ranges_[map].include(range);
}

void ClipWriter::write_as_made(Destination& to, int frame, const FrameView& map) {
  std::unique_ptr<ExrEncoder> encoder;
  if (!to.encoders.try_pop(encoder)) encoder = std::make_unique<ExrEncoder>();
  const std::string file = to.texture->file(job_.scene.name, frame);
  const ExrEncoder::Result encoded = encoder->encode(map, job_.scene.output.compression);
  note_range(to.texture->channels[0].map, encoded.range, map.is_half, file);
  write(file, encoded.file);
  to.encoders.push(std::move(encoder));
}

void ClipWriter::draw(Destination& to, int frame, const std::vector<FrameView>& maps) {
  if (to.sheet) return to.sheet->draw(frame, maps);
  std::unique_ptr<Canvas> canvas;
  if (!to.canvases.try_pop(canvas)) canvas = make_canvas(*to.texture);
  canvas->draw(0, maps);
  const std::string file = to.texture->file(job_.scene.name, frame);
  write(file, canvas->encode(job_.scene.output.compression, file));
  to.canvases.push(std::move(canvas));
}

void ClipWriter::add(int frame, const std::vector<FrameView>& maps) {
  for (std::size_t i = 0; i < maps.size(); ++i) {
    if (!job_.wave_maps[i].is_as_made)
      note_range(i, range_of(maps[i]), false, fmt::format("{}, frame {}", job_.wave_maps[i].kind->name, frame));
    if (places_[i])
      scratch_->write(frame * waiting_bytes_ + *places_[i], {maps[i].samples, job_.wave_maps[i].frame_bytes});
  }
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, destinations_.size(), [&](std::size_t i) {
      Destination& to = destinations_[i];
      const int first = to.texture->channels[0].map;
      if (job_.wave_maps[first].is_as_made) {
        write_as_made(to, frame, maps[first]);
      } else if (!to.waits) {
        draw(to, frame, maps);
      }
    });
  });
}

void ClipWriter::finish() {
  const auto write_sheets = [&] {
    for (Destination& to : destinations_) {
      const std::string file = to.texture->file(job_.scene.name);
      if (const std::unique_ptr<Canvas> sheet = std::move(to.sheet))
        write(file, sheet->encode(job_.scene.output.compression, file));
    }
  };
  write_sheets();
  if (!scratch_) return;
  for (Destination& to : destinations_) {
    if (to.waits && !to.texture->is_sequence()) to.sheet = make_canvas(*to.texture);
  }
  tbb::enumerable_thread_specific<std::vector<std::byte>> buffers(waiting_bytes_);
  tbb::parallel_for(0, job_.clip.frames, [&](int frame) {
    std::vector<std::byte>& bytes = buffers.local();
    scratch_->read(frame * waiting_bytes_, bytes);
    std::vector<FrameView> maps = shapes_;
    for (std::size_t i = 0; i < maps.size(); ++i) maps[i].samples = bytes.data() + places_[i].value_or(0);
    // Isolated, so that this thread takes up no other frame while it waits, with the same buffer.
    tbb::this_task_arena::isolate([&] {
      for (Destination& to : destinations_) {
        if (to.waits) draw(to, frame, maps);
      }
    });
  });
  write_sheets();
}

}  // namespace ripplebake
