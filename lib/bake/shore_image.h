// A shore map as the bytes of its file.
#pragma once

#include <span>

#include "image/exr_encoder.h"
#include "image/png_encoder.h"
#include "maps/shore_maps.h"

namespace ripplebake {

// What the manifest says of a map's samples.
struct MapSummary {
  Decode decode;
  Range range;  // of the decoded values
};

struct ShoreImage {
  std::vector<std::byte> file;
  MapSummary summary;
};

ShoreImage make_shore_image(const ShoreMapKind& kind, const Scene& scene, const Shore& shore);

// Bytes that making it takes at most, beside the shore itself.
double shore_image_memory(const ShoreMapKind& kind, const Scene& scene);
// Bytes of its samples before compression.
double shore_image_raw_bytes(const ShoreMapKind& kind, const Scene& scene);

ExrCompression exr_compression(Compression compression);
// Throws Failure, beginning with `what`, if the range holds an infinity or a NaN.
void require_finite(const SampleRange& range, bool is_half, const std::string& what);

}  // namespace ripplebake
