#pragma once

#include <optional>

#include "core/geometry.h"
#include "image/image.h"

namespace ripplebake {

// A heightmap of unsigned 16-bit samples with no header, as Unity and Unreal export. Without `size` it must be
// square, and without a byte order it must look little-endian. Throws InputError naming the file and the cause.
Image read_raw(const std::filesystem::path& file, std::optional<Cell> size, std::optional<bool> is_big_endian);

}  // namespace ripplebake
