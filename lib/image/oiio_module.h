// The one function of the module that links OpenImageIO. That library brings hundreds more with it, so the
// program loads the module only when it meets an image that needs it.
#pragma once

#include <optional>
#include <string>

#include "image/image.h"

// Sets `image`, or else `error`, which names the file. It does not throw.
extern "C" void ripplebake_read_with_oiio(const std::filesystem::path& file, std::optional<ripplebake::Image>& image,
                                          std::string& error);
