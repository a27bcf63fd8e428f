// Two readers that share no code with the product's writer.
#pragma once

#include <OpenImageIO/imageio.h>
#include <doctest/doctest.h>
#include <tinyexr.h>

#include "support/simulation.h"

namespace ripplebake::test {

// Y, or R, G and B.
inline std::vector<Plane> read_with_oiio(const std::string& path) {
  const auto input = OIIO::ImageInput::open(path);
  REQUIRE_MESSAGE(input, OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  REQUIRE((spec.channelnames ==
           (spec.nchannels == 1 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"})));
  std::vector<Plane> planes(spec.nchannels, Plane(spec.width, spec.height));
  for (int c = 0; c < spec.nchannels; ++c)
    REQUIRE(input->read_image(0, 0, c, c + 1, OIIO::TypeDesc::FLOAT, planes[c].values.data()));
  return planes;
}

inline std::vector<Plane> read_with_tinyexr(const std::string& path, int channels) {
  float* rgba = nullptr;
  int width = 0;
  int height = 0;
  const char* error = "";
  const int status = LoadEXR(&rgba, &width, &height, path.c_str(), &error);
  REQUIRE_MESSAGE(status == TINYEXR_SUCCESS, std::string(error));
  std::vector<Plane> planes(channels, Plane(width, height));
  for (int c = 0; c < channels; ++c) {
    for (int i = 0; i < width * height; ++i) planes[c].values[i] = rgba[4 * i + c];
  }
  std::free(rgba);
  return planes;
}

}  // namespace ripplebake::test
