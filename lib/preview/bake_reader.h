// Reads a bake's files back into its maps' own values.
#pragma once

#include "assets/baked.h"
#include "core/raster.h"
#include "image/image.h"
#include "preview/picture.h"

namespace ripplebake {

// One frame of one map.
struct MapPicture {
  Raster<Vec3> values;  // a map of one channel has it in all three; empty if it was not baked
  Wraps wraps;

  bool is_empty() const { return values.values.empty(); }
  // Blended at a place from 0 to 1 east and north.
  Vec3 at(float east, float north) const;
};

using MapFrame = std::map<std::string, MapPicture>;

class BakeReader {
 public:
  // Throws InputError if the folder has no finished bake, or a file of it cannot be read.
  explicit BakeReader(const std::filesystem::path& folder);

  const Baked& baked() const { return baked_; }
  const nlohmann::json& scene() const { return manifest_.at("scene"); }
  const MapFrame& singles() const { return singles_; }
  // The sequences' maps. Threads may read at once.
  MapFrame frame(int frame) const;

 private:
  Image open(const BakedTexture& texture, int frame) const;
  void unpack(const BakedTexture& texture, const Image& image, int frame, MapFrame& maps) const;

  std::filesystem::path folder_;
  nlohmann::json manifest_;
  Baked baked_;
  std::map<std::string, Image> sheets_;
  MapFrame singles_;
};

}  // namespace ripplebake
