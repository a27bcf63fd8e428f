// Turns the frames of the wave maps into those of their textures' files that an earlier bake has not left.
#pragma once

#include <tbb/concurrent_queue.h>

#include <deque>
#include <mutex>

#include "assets/canvas.h"
#include "bake/fingerprint.h"
#include "bake/output_folder.h"

namespace ripplebake {

// Whether its files can be written only by one who has every frame.
bool needs_whole_clip(const Textures& plan, const Texture& texture);

// A texture that is scaled by the whole clip's range cannot be written until the end. Its maps wait in a file with no
// name, so memory does not grow with the clip. In a part, they and a sheet's wait in files of their own.
class ClipWriter {
 public:
  // All must outlive it.
  ClipWriter(const Job& job, const JobKeys& keys, OutputFolder& folder, std::optional<FrameSpan> part);

  bool needs(int frame, std::size_t map) const { return is_needed_[map][frame]; }
  bool needs_any() const;
  // `maps` are the job's wave maps, of which only the needed are read. Threads may add different frames at once.
  void add(int frame, const std::vector<FrameView>& maps);
  // Throws InputError, before it writes anything, if a file that a part should have left is missing or changed.
  void check_parts();
  // In place of `add`, once they have been checked.
  void add_parts();
  // Writes all that had to wait.
  void finish();
  // Of each map's values, by the job's textures' maps, of which the wave maps come first.
  std::vector<Range> ranges() const;
  // By name, for each PNG that holds a map with highlights: the share of that map's samples that it has clipped.
  std::map<std::string, double> clipped_shares() const;

 private:
  struct Destination {
    const Texture* texture = nullptr;
    std::string key;
    std::vector<bool> lacks;  // by frame
    bool waits = false;
    std::optional<int> with_highlights;  // its map that has them, if it may clip those
    std::vector<double> clipped;         // that map's share, by frame
    std::unique_ptr<Canvas> sheet;
    // For a sequence: one for each thread that has been at work at once.
    tbb::concurrent_queue<std::unique_ptr<Canvas>> canvases;
    tbb::concurrent_queue<std::unique_ptr<ExrEncoder>> encoders;
  };

  void plan(const Texture& texture, FrameSpan frames);
  std::optional<nlohmann::json> reuse(const std::string& file, const std::string& key);
  SampleRange stored_range(std::size_t map, const FrameView& frame) const;
  std::unique_ptr<Canvas> make_canvas(const Texture& texture) const;
  void write_as_made(Destination& to, int frame, const FrameView& map);
  void draw(Destination& to, int frame, const std::vector<FrameView>& maps, const std::vector<SampleRange>& own_ranges);
  void write(const Destination& to, int frame, std::span<const std::byte> bytes,
             const std::vector<SampleRange>& ranges);
  void note_range(std::size_t map, const SampleRange& range, bool is_half, const std::string& what);
  std::vector<SampleRange> clip_ranges() const;
  void open_sheets(bool of_those_that_wait);
  void write_sheets();
  // Calls `use(frame, maps)` for every frame, on all threads, once `read(frame, map, bytes)` has filled each map.
  template <class Read, class Use>
  void replay(const Read& read, const Use& use);

  const Job& job_;
  const JobKeys& keys_;
  OutputFolder& folder_;
  bool is_part_;
  std::deque<Destination> destinations_;
  std::vector<std::vector<bool>> is_needed_;        // by map and frame
  std::vector<std::vector<bool>> is_set_aside_;     // the same, of a part's waiting files
  std::vector<std::optional<std::size_t>> places_;  // of each map that waits, within a frame's bytes in the file
  std::size_t waiting_bytes_ = 0;                   // of a frame
  std::once_flag started_;
  std::optional<ScratchFile> scratch_;
  mutable std::mutex mutex_;
  std::vector<SampleRange> ranges_;
};

}  // namespace ripplebake
