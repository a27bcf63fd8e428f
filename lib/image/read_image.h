#pragma once

#include "image/image.h"

namespace ripplebake {

// Reads by content, whatever the file's name, and turns the image upright. Throws InputError naming the file and
// the cause. PNG is read directly; any other format loads OpenImageIO, which takes a fifth of a second.
Image read_image(const std::filesystem::path& file);

}  // namespace ripplebake
