// Pictures and a page from a finished bake.
#pragma once

#include <functional>

#include "preview/bake_reader.h"

namespace ripplebake {

// The files that make_preview writes.
std::vector<std::string> preview_files(const Baked& baked);

// Returns any warnings.
std::vector<std::string> make_preview(
    const BakeReader& reader, const std::function<void(const std::string& file, std::span<const std::byte>)>& write);

}  // namespace ripplebake
