#pragma once

#include <string>

#include "core/raster.h"
#include "image/image.h"
#include "scene/scene.h"
#include "shore/ring.h"

namespace ripplebake {

// The ground's elevation over the domain, from an image, a RAW heightmap or a mesh seen from above.
class Terrain {
 public:
  // Throws InputError, naming the file and the cause.
  Terrain(const TerrainSource& source, const Grid& texels, double water_level);

  // With the scale and offset that it was read by.
  const TerrainSource& source() const { return source_; }
  // Whether those are the file's own.
  bool has_own_units() const { return has_own_units_; }
  // Its elevation in metres, if that is the same all over.
  std::optional<double> level() const { return level_; }

  // Says how the file was read, and the elevations that it came to.
  const std::string& note() const { return note_; }
  Shoreline water_below(double level, const Grid& texels, Wraps wraps) const;
  // Metres at the centres of one row of texels, blended from the samples round each. NaN where none has data.
  void read_texel_row(const Grid& texels, int y, std::span<float> elevations) const;
  Raster<float> elevations(const Grid& texels) const;

 private:
  void choose_channel();
  void choose_units(double water_level);
  void survey();
  bool is_missing(float sample) const;
  // Metres above `datum`, or NaN.
  void read(int x, int y, double datum, std::span<float> values) const;

  TerrainSource source_;
  std::string note_;
  Image image_;
  std::optional<float> no_data_;  // as the image's samples count
  bool has_own_units_ = false;
  std::optional<double> level_;
};

}  // namespace ripplebake
