#pragma once

#include <array>
#include <filesystem>
#include <vector>

namespace ripplebake {

// The vertices of an OBJ file's one polyline, from one end to the other, however its `l` records are split, ordered or
// directed. With no such record they are in the file's order. Throws InputError, naming the file and the cause.
std::vector<std::array<double, 3>> read_obj_polyline(const std::filesystem::path& file);

}  // namespace ripplebake
