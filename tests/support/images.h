// Writes images as an artist's program would, over a domain of 4 by 3 metres.
#pragma once

#include <OpenImageIO/imageio.h>
#include <doctest/doctest.h>

#include <functional>

#include "core/geometry.h"

namespace ripplebake::test {

using PixelAt = std::function<std::vector<float>(Vec2)>;

// `pixel` gives each one's channels, from where its centre is.
inline void write_image(const std::string& path, OIIO::ImageSpec spec, const PixelAt& pixel) {
  spec["oiio:UnassociatedAlpha"] = 1;
  std::vector<float> samples;
  for (int y = spec.y; y < spec.y + spec.height; ++y) {
    for (int x = spec.x; x < spec.x + spec.width; ++x) {
      const std::vector<float> values = pixel({(x + 0.5) * 4 / spec.full_width, 3 - (y + 0.5) * 3 / spec.full_height});
      samples.insert(samples.end(), values.begin(), values.end());
    }
  }
  const auto output = OIIO::ImageOutput::create(path);
  REQUIRE((output && output->open(path, spec) && output->write_image(OIIO::TypeDesc::FLOAT, samples.data()) &&
           output->close()));
}

// 8-bit grey, each pixel the share of it that is water, as a paint program smooths an edge.
inline void write_soft_mask(const std::string& path, int width, int height, const std::function<bool(Vec2)>& is_wet) {
  constexpr int kSide = 8;
  write_image(path, {width, height, 1, OIIO::TypeDesc::UINT8}, [&](Vec2 at) {
    float wet = 0;
    for (int j = 0; j < kSide; ++j) {
      for (int i = 0; i < kSide; ++i) {
        wet += static_cast<float>(
            is_wet(at + Vec2{((i + 0.5) / kSide - 0.5) * 4 / width, ((j + 0.5) / kSide - 0.5) * 3 / height}));
      }
    }
    return std::vector{wet / (kSide * kSide)};
  });
}

}  // namespace ripplebake::test
