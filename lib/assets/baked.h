// A finished bake, as its manifest describes it. Engine files and previews are made from this alone.
#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "assets/texture.h"

namespace ripplebake {

inline constexpr const char* kManifestFile = "manifest.json";

struct BakedTexture {
  std::string name;
  std::vector<std::string> files;
  Cell size;  // of a frame
  bool is_clip = false;
  Arrangement arrangement = Arrangement::sequence;
  Cell grid{1, 1};
  int gutter = 0;
  // For each channel.
  std::vector<PackedChannel> holds;
  std::vector<Decode> decodes;
  std::vector<Range> ranges;

  bool is_sequence() const { return is_clip && arrangement == Arrangement::sequence; }
};

// Where one channel of a map is.
struct BakedChannel {
  const BakedTexture* texture;
  int channel;
};

struct Baked {
  std::string name;
  int frames = 1;
  double fps = 30;
  bool loops = false;
  Grid world;  // on the domain's texels
  Wraps wraps;
  double depth = 0;      // m, where no map gives it
  double level = 0;      // m
  bool is_deep = false;  // its samples have more than 8 bits
  std::vector<BakedTexture> textures;

  std::optional<BakedChannel> find(const std::string& map, int channel = 0) const;
  // The names of the maps that it has any channel of.
  std::vector<std::string> maps() const;
  Range range_of(const std::string& map) const;
  bool has_clip() const;
};

// A texture's entry in a manifest's `maps`. `ranges` are each map's.
nlohmann::ordered_json manifest_entry(const Textures& plan, const Texture& texture,
                                      const std::vector<std::string>& files, const std::vector<Range>& ranges);

// Throws InputError if the folder has no finished bake.
nlohmann::json read_manifest(const std::filesystem::path& folder);

// Throws InputError, beginning with `place`, if it is not a manifest that this version can read.
Baked read_baked(const nlohmann::json& manifest, const std::string& place);

}  // namespace ripplebake
