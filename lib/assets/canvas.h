// A texture's stored samples, put together from its maps, and their file.
#pragma once

#include "assets/texture.h"
#include "image/exr_encoder.h"

namespace ripplebake {

class Canvas {
 public:
  // The plan must outlive it.
  Canvas(const Textures& plan, const Texture& texture, std::vector<Decode> decodes, Wraps wraps);

  // Draws a frame in its place. `maps` are by the plan's maps: floats, or halves if it stores them as made. Only those
  // that it holds are read. Threads may draw different frames of a sheet at once.
  void draw(int frame, const std::vector<FrameView>& maps);

  // Good until the next call. Throws Failure, naming `what`, if a value does not fit an EXR's halves.
  std::span<const std::byte> encode(ExrCompression compression, const std::string& what, const std::string& label = "");

 private:
  std::byte* sample_at(int channel, int x, int y);
  void store(int channel, int x, int y, std::span<const float> values);

  const Textures& plan_;
  Texture texture_;
  std::vector<Decode> decodes_;
  Wraps wraps_;
  std::shared_ptr<std::byte> samples_;  // a PNG's rows, or an EXR's lines
  ExrEncoder encoder_;
  std::vector<std::byte> png_;
};

// Throws Failure, beginning with `what`, if the range holds an infinity or a NaN.
void require_finite(const SampleRange& range, bool is_half, const std::string& what);

// Of a whole frame, on all threads.
SampleRange range_of(const FrameView& frame);

}  // namespace ripplebake
