// The images that a bake writes: which maps' channels each holds, and how it stores them.
#pragma once

#include "image/frame.h"
#include "scene/scene.h"

namespace ripplebake {

// What packing needs to know of a map.
struct MapTraits {
  std::string name;
  std::string unit;
  int channels = 1;
  bool is_clip = false;
  bool is_signed = false;
  Decode as_made{};               // of its samples
  std::optional<double> reach{};  // the size of value that it is scaled by, unless that is the largest that it has
  Precision precision = Precision::half;
};

enum class Storage { byte, word, half, single };

constexpr int bytes_of(Storage storage) { return storage == Storage::byte ? 1 : storage == Storage::single ? 4 : 2; }
constexpr bool is_integer(Storage storage) { return storage == Storage::byte || storage == Storage::word; }

struct TextureChannel {
  int map = 0;      // among the traits
  int channel = 0;  // from red
  bool is_flipped = false;
};

struct Texture {
  std::string name;
  std::vector<TextureChannel> channels;  // one; or red, green, blue and perhaps alpha
  Cell size;                             // of a frame
  Storage storage = Storage::half;
  bool is_clip = false;
  bool is_biased = false;  // it is an EXR whose signed values are scaled to lie about 0.5
  Arrangement arrangement = Arrangement::sequence;
  Cell grid{1, 1};
  int gutter = 0;

  bool holds(int map) const {
    return std::any_of(channels.begin(), channels.end(),
                       [&](const TextureChannel& channel) { return channel.map == map; });
  }
  bool is_sequence() const { return is_clip && arrangement == Arrangement::sequence; }
  Cell file_size() const { return {grid.x * (size.x + 2 * gutter), grid.y * (size.y + 2 * gutter)}; }
  double file_bytes() const {
    return 1.0 * file_size().x * file_size().y * static_cast<double>(channels.size()) * bytes_of(storage);
  }
  // Within the output folder, with forward slashes.
  std::string file(const std::string& scene_name, int frame = 0) const;
  const char* extension() const { return is_integer(storage) ? "png" : "exr"; }
};

struct Textures {
  std::vector<MapTraits> maps;
  std::vector<Texture> textures;

  // Whether a channel's values are scaled to 0 to 1, by a reach that only the whole clip can tell.
  bool needs_range(const Texture& texture) const;
  bool is_scaled(const Texture& texture, const MapTraits& map) const;
  // For each channel, given each map's range of values. Zero is stored exactly, at 128, 32768 or 0.5 if it is signed.
  std::vector<Decode> decodes(const Texture& texture, const std::vector<Range>& ranges) const;
  // Whether each frame of it is one map's samples just as they are made, at this size.
  bool is_as_made(const Texture& texture, Cell size) const;
};

// Their grids are left for arrange_sheets. Throws InputError for a pack's channel that its map lacks.
Textures plan_textures(const Scene& scene, std::vector<MapTraits> maps);

}  // namespace ripplebake
