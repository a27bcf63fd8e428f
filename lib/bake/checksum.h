// Text that changes when some bytes do: their count and their CRC-64. It shows accidents, and is no proof against
// forgery.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace ripplebake {

std::string checksum_of(std::span<const std::byte> bytes);
inline std::string checksum_of_text(const std::string& text) { return checksum_of(std::as_bytes(std::span(text))); }
// A file that cannot be read counts as empty.
std::string checksum_of_file(const std::filesystem::path& path);

}  // namespace ripplebake
