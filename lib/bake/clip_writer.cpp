#include "bake/clip_writer.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <fstream>
#include <numeric>

#include "assets/highlights.h"
#include "bake/parts.h"
#include "core/error.h"

namespace ripplebake {

namespace {

constexpr const char* kClippedFact = "clipped shares";  // for each frame in a file

}  // namespace

bool needs_whole_clip(const Textures& plan, const Texture& texture) {
  return !texture.is_sequence() || plan.needs_range(texture);
}

ClipWriter::ClipWriter(const Job& job, const JobKeys& keys, OutputFolder& folder, std::optional<FrameSpan> part)
    : job_(job),
      keys_(keys),
      folder_(folder),
      is_part_(part),
      is_needed_(job.wave_maps.size(), std::vector<bool>(job.clip.frames)),
      is_set_aside_(is_needed_),
      places_(job.wave_maps.size()),
      ranges_(job.wave_maps.size()) {
  for (const Texture& texture : job.textures.textures) {
    if (texture.is_clip) plan(texture, part.value_or(FrameSpan{0, job.clip.frames}));
  }
}

// A file's facts are its maps' ranges: over its own frame, or over the clip if it needed the whole of that.
std::optional<nlohmann::json> ClipWriter::reuse(const std::string& file, const std::string& key) {
  std::optional<nlohmann::json> facts = folder_.reuse(file, key);
  for (std::size_t map = 0; facts && map < ranges_.size(); ++map) {
    const auto range = facts->find(job_.wave_maps[map].kind->name);
    if (range != facts->end()) ranges_[map].include({range->at(0), range->at(1)});
  }
  return facts;
}

void ClipWriter::plan(const Texture& texture, FrameSpan frames) {
  Destination& to = destinations_.emplace_back();
  to.texture = &texture;
  to.key = keys_.of_texture(texture);
  to.lacks.resize(job_.clip.frames);
  to.clipped.resize(job_.clip.frames);
  for (const TextureChannel& channel : texture.channels) {
    if (job_.wave_maps[channel.map].kind->has_highlights && is_integer(texture.storage))
      to.with_highlights = channel.map;
  }
  std::optional<nlohmann::json> facts;
  for (int frame = frames.first; frame < frames.end; ++frame) {
    if (frame == frames.first || texture.is_sequence()) facts = reuse(texture.file(job_.scene.name, frame), to.key);
    to.lacks[frame] = !facts;
    if (facts && to.with_highlights) to.clipped[frame] = facts->at(kClippedFact).at(texture.is_sequence() ? 0 : frame);
  }
  const bool is_for_merge = is_part_ && needs_whole_clip(job_.textures, texture);
  to.waits =
      !is_part_ && job_.textures.needs_range(texture) && std::count(to.lacks.begin(), to.lacks.end(), false) == 0;

  for (const TextureChannel& channel : texture.channels) {
    const int map = channel.map;
    if (to.waits && !places_[map])
      places_[map] = std::exchange(waiting_bytes_, waiting_bytes_ + job_.wave_maps[map].frame_bytes);
    const std::string key = keys_.of_map(map);
    for (int frame = frames.first; frame < frames.end; ++frame) {
      if (!to.lacks[frame] || (is_for_merge && reuse(waiting_file(job_.wave_maps[map].kind->name, frame), key)))
        continue;
      is_needed_[map][frame] = true;
      if (is_for_merge) is_set_aside_[map][frame] = true;
    }
  }
  if (is_for_merge) destinations_.pop_back();
}

bool ClipWriter::needs_any() const {
  return std::any_of(is_needed_.begin(), is_needed_.end(), [](const std::vector<bool>& frames) {
    return std::count(frames.begin(), frames.end(), true) > 0;
  });
}

std::vector<SampleRange> ClipWriter::clip_ranges() const {
  const std::scoped_lock lock(mutex_);
  return ranges_;
}

std::vector<Range> ClipWriter::ranges() const {
  const std::vector<SampleRange> samples = clip_ranges();
  std::vector<Range> values(job_.textures.maps.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Decode decode = job_.textures.maps[i].as_made;
    values[i] = {decode.offset + decode.scale * samples[i].low, decode.offset + decode.scale * samples[i].high};
  }
  return values;
}

std::map<std::string, double> ClipWriter::clipped_shares() const {
  std::map<std::string, double> shares;
  for (const Destination& to : destinations_) {
    if (to.with_highlights)
      shares[to.texture->name] = std::accumulate(to.clipped.begin(), to.clipped.end(), 0.0) / job_.clip.frames;
  }
  return shares;
}

// In 8 bits a map's highlights are left out of its range, unless the scene gives one.
SampleRange ClipWriter::stored_range(std::size_t map, const FrameView& frame) const {
  SampleRange range = range_of(frame);
  if (range.finite && job_.wave_maps[map].kind->has_highlights && job_.scene.output.format == Format::png &&
      !job_.textures.maps[map].reach)
    range.high = range_without_highlights(frame, range.high);
  return range;
}

std::unique_ptr<Canvas> ClipWriter::make_canvas(const Texture& texture) const {
  return std::make_unique<Canvas>(job_.textures, texture, job_.textures.decodes(texture, ranges()), job_.scene.wraps);
}

void ClipWriter::write(const Destination& to, int frame, std::span<const std::byte> bytes,
                       const std::vector<SampleRange>& ranges) {
  nlohmann::json facts;
  for (const TextureChannel& channel : to.texture->channels)
    facts[job_.wave_maps[channel.map].kind->name] = {ranges[channel.map].low, ranges[channel.map].high};
  if (to.with_highlights) facts[kClippedFact] = to.texture->is_sequence() ? std::vector{to.clipped[frame]} : to.clipped;
  folder_.write(to.texture->file(job_.scene.name, frame), bytes, to.key, facts);
}

void ClipWriter::note_range(std::size_t map, const SampleRange& range, bool is_half, const std::string& what) {
  require_finite(range, is_half, what + job_.wave_maps[map].kind->overflow);
  const std::scoped_lock lock(mutex_);
  ranges_[map].include(range);
}

void ClipWriter::write_as_made(Destination& to, int frame, const FrameView& map) {
  std::unique_ptr<ExrEncoder> encoder;
  if (!to.encoders.try_pop(encoder)) encoder = std::make_unique<ExrEncoder>();
  const ExrEncoder::Result encoded = encoder->encode(map, job_.scene.output.compression);
  note_range(to.texture->channels[0].map, encoded.range, map.is_half, to.texture->file(job_.scene.name, frame));
  write(to, frame, encoded.file, std::vector(ranges_.size(), encoded.range));
  to.encoders.push(std::move(encoder));
}

void ClipWriter::draw(Destination& to, int frame, const std::vector<FrameView>& maps,
                      const std::vector<SampleRange>& own_ranges) {
  if (const std::optional<int> map = to.with_highlights)
    to.clipped[frame] = share_above(maps[*map], job_.textures.maps[*map].reach.value_or(clip_ranges()[*map].high));
  if (to.sheet) return to.sheet->draw(frame, maps);
  std::unique_ptr<Canvas> canvas;
  if (!to.canvases.try_pop(canvas)) canvas = make_canvas(*to.texture);
  canvas->draw(0, maps);
  write(to, frame, canvas->encode(job_.scene.output.compression, to.texture->file(job_.scene.name, frame)),
        job_.textures.needs_range(*to.texture) ? clip_ranges() : own_ranges);
  to.canvases.push(std::move(canvas));
}

void ClipWriter::open_sheets(bool of_those_that_wait) {
  for (Destination& to : destinations_) {
    if (to.waits == of_those_that_wait && !to.texture->is_sequence() && to.lacks[0])
      to.sheet = make_canvas(*to.texture);
  }
}

void ClipWriter::write_sheets() {
  for (Destination& to : destinations_) {
    if (const std::unique_ptr<Canvas> sheet = std::move(to.sheet))
      write(to, 0, sheet->encode(job_.scene.output.compression, to.texture->file(job_.scene.name)), clip_ranges());
  }
}

void ClipWriter::add(int frame, const std::vector<FrameView>& maps) {
  std::call_once(started_, [&] {
    open_sheets(false);
    if (waiting_bytes_ > 0) scratch_.emplace(folder_.path());
  });
  std::vector<SampleRange> own(maps.size());
  for (std::size_t i = 0; i < maps.size(); ++i) {
    const PlannedMap& map = job_.wave_maps[i];
    if (!needs(frame, i) || map.is_as_made) continue;
    note_range(i, own[i] = stored_range(i, maps[i]), map.is_half, fmt::format("{}, frame {}", map.kind->name, frame));
    const std::span samples(maps[i].samples, map.frame_bytes);
    if (places_[i]) scratch_->write(frame * waiting_bytes_ + *places_[i], samples);
    if (is_set_aside_[i][frame])
      folder_.write(waiting_file(map.kind->name, frame), samples, keys_.of_map(static_cast<int>(i)),
                    {{map.kind->name, {own[i].low, own[i].high}}});
  }
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, destinations_.size(), [&](std::size_t i) {
      Destination& to = destinations_[i];
      if (to.waits || !to.lacks[frame]) return;
      const int first = to.texture->channels[0].map;
      if (job_.wave_maps[first].is_as_made) return write_as_made(to, frame, maps[first]);
      draw(to, frame, maps, own);
    });
  });
}

template <class Read, class Use>
void ClipWriter::replay(const Read& read, const Use& use) {
  tbb::enumerable_thread_specific<std::vector<std::vector<std::byte>>> buffers(ranges_.size());
  tbb::parallel_for(0, job_.clip.frames, [&](int frame) {
    std::vector<FrameView> maps;
    for (std::vector<std::byte>& bytes : buffers.local()) {
      const std::size_t map = maps.size();
      read(frame, map, bytes);
      maps.push_back(job_.wave_maps[map].view_of(bytes.data(), job_.scene));
    }
    // Isolated, so that this thread takes up no other frame while it waits, with the same buffers.
    tbb::this_task_arena::isolate([&] { use(frame, maps); });
  });
}

void ClipWriter::check_parts() {
  const auto refuse = [&](const std::string& file, int frame) {
    throw InputError("{}: missing, or changed since it was baked; bake it again with --frames {}-{}",
                     (folder_.path() / file).string(), frame, frame);
  };
  for (Destination& to : destinations_) {
    to.waits = false;
    const int frame = static_cast<int>(std::find(to.lacks.begin(), to.lacks.end(), true) - to.lacks.begin());
    if (frame < job_.clip.frames && !needs_whole_clip(job_.textures, *to.texture))
      refuse(to.texture->file(job_.scene.name, frame), frame);
  }
  for (int map = 0; map < std::ssize(ranges_); ++map) {
    const std::string key = keys_.of_map(map);
    for (int frame = 0; frame < job_.clip.frames; ++frame) {
      const std::string file = waiting_file(job_.wave_maps[map].kind->name, frame);
      if (needs(frame, map) && !reuse(file, key)) refuse(file, frame);
    }
    places_[map].reset();
  }
  waiting_bytes_ = 0;
}

void ClipWriter::add_parts() {
  const auto read = [&](int frame, std::size_t map, std::vector<std::byte>& bytes) {
    if (!needs(frame, map)) return;
    bytes.resize(job_.wave_maps[map].frame_bytes);
    const std::filesystem::path path = folder_.path() / waiting_file(job_.wave_maps[map].kind->name, frame);
    if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
      throw Failure("{}: cannot read", path.string());
  };
  replay(read, [&](int frame, const std::vector<FrameView>& maps) { add(frame, maps); });
}

void ClipWriter::finish() {
  write_sheets();
  if (!scratch_) return;
  open_sheets(true);
  const auto read = [&](int frame, std::size_t map, std::vector<std::byte>& bytes) {
    if (!places_[map]) return;
    bytes.resize(job_.wave_maps[map].frame_bytes);
    scratch_->read(frame * waiting_bytes_ + *places_[map], bytes);
  };
  replay(read, [&](int frame, const std::vector<FrameView>& maps) {
    for (Destination& to : destinations_) {
      if (to.waits) draw(to, frame, maps, {});
    }
  });
  write_sheets();
}

}  // namespace ripplebake
