// Turns the frames of the wave maps into their textures' files.
#pragma once

#include <tbb/concurrent_queue.h>

#include <deque>
#include <mutex>

#include "assets/canvas.h"
#include "bake/job.h"
#include "bake/output_folder.h"

namespace ripplebake {

// A texture that is scaled by the whole clip's range cannot be written until the end. Its maps wait in a file with no
// name, so memory does not grow with the clip.
class ClipWriter {
 public:
  // Both must outlive it.
  ClipWriter(const Job& job, OutputFolder& folder);

  // `maps` are the job's wave maps. Threads may add different frames at once.
  void add(int frame, const std::vector<FrameView>& maps);
  // Writes all that had to wait.
  void finish();
  // Of each map's values, by the job's textures' maps, of which the wave maps come first.
  std::vector<Range> ranges() const;

 private:
  struct Destination {
    const Texture* texture = nullptr;
    bool waits = false;
    std::unique_ptr<Canvas> sheet;
    // For a sequence: one for each thread that has been at work at once.
    tbb::concurrent_queue<std::unique_ptr<Canvas>> canvases;
    tbb::concurrent_queue<std::unique_ptr<ExrEncoder>> encoders;
  };

  std::unique_ptr<Canvas> make_canvas(const Texture& texture) const;
  void write_as_made(Destination& to, int frame, const FrameView& map);
  void draw(Destination& to, int frame, const std::vector<FrameView>& maps);
  void write(const std::string& file, std::span<const std::byte> bytes);
  void note_range(std::size_t map, const SampleRange& range, bool is_half, const std::string& what);

  const Job& job_;
  OutputFolder& folder_;
  std::deque<Destination> destinations_;
  std::vector<FrameView> shapes_;                   // of the maps
  std::vector<std::optional<std::size_t>> places_;  // of each that waits, within a frame's bytes in the file
  std::size_t waiting_bytes_ = 0;                   // of a frame
  std::optional<ScratchFile> scratch_;
  mutable std::mutex mutex_;
  std::vector<SampleRange> ranges_;
};

}  // namespace ripplebake
