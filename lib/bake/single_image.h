// The maps that are one image each, as samples and as the bytes of their files.
#pragma once

#include <functional>
#include <span>

#include "assets/texture.h"
#include "maps/shore_maps.h"

namespace ripplebake {

MapTraits traits_of(const ShoreMapKind& kind, const Scene& scene, const Shore& shore);

struct SingleMap {
  std::shared_ptr<std::byte> samples;
  FrameView view;  // of floats
  Range range;
};

// Throws Failure if a value is not finite.
SingleMap make_single_map(const ShoreMapKind& kind, const Scene& scene, const Shore& shore);

using FileSink = std::function<void(std::span<const std::byte>)>;

// `maps` and `ranges` are by the plan's maps. The file carries a label that says how to decode it.
void encode_single(const Textures& plan, const Texture& texture, const std::vector<FrameView>& maps,
                   const std::vector<Range>& ranges, ExrCompression compression, const FileSink& sink);

// Bytes that making and encoding a map take at most, beside the shore itself.
double single_map_memory(const ShoreMapKind& kind, const Scene& scene);

}  // namespace ripplebake
