// One number a pixel from an image, by the channel that a scene names.
#pragma once

#include "image/image.h"
#include "scene/scene.h"

namespace ripplebake {

const char* channel_name(Channel channel);

// Throws InputError if the image lacks it. A grey image has every colour.
void require_channel(const Image& image, Channel channel, const std::filesystem::path& file);

// Fills `values` from column x onwards. The channel must not be `automatic`.
void read_channel(const Image& image, Channel channel, int x, int y, std::span<float> values);

// These take the image's own channel numbers.
bool varies(const Image& image, int channel);
bool are_equal(const Image& image, int channel, int other);

}  // namespace ripplebake
