// The page that plays a bake in WebGL. A page opened from disk may read no other file, so it carries its own small
// atlases of the maps.
#pragma once

#include "assets/canvas.h"
#include "preview/landscape.h"

namespace ripplebake {

class Page {
 public:
  // It will show `frames` frames, which are `stride` apart in the bake. Both must outlive it.
  Page(const BakeReader& reader, const Landscape& landscape, int frames, int stride);

  // Threads may add different frames at once.
  void add_frame(int index, const MapFrame& frame);
  std::string html();

 private:
  void draw(std::size_t texture, int index, const MapPicture& map);

  const BakeReader& reader_;
  int frames_;
  int stride_;
  Textures plan_;  // a texture for each map
  std::vector<Range> ranges_;
  std::vector<std::unique_ptr<Canvas>> canvases_;
};

}  // namespace ripplebake
