#pragma once

#include <span>
#include <string_view>

namespace ripplebake {

// A file that the build put into the program (scripts/cmake/embed.cmake). Its bytes are aligned to 4.
struct EmbeddedFile {
  std::string_view stem;
  std::string_view bytes;
};

using EmbeddedFiles = std::span<const EmbeddedFile>;

}  // namespace ripplebake
