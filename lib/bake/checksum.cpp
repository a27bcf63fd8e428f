#include "bake/checksum.h"

#include <fmt/core.h>
#include <isa-l/crc64.h>

#include <fstream>
#include <vector>

namespace ripplebake {
namespace {

std::string as_text(std::uint64_t size, std::uint64_t remainder) { return fmt::format("{}:{:x}", size, remainder); }

}  // namespace

std::string checksum_of(std::span<const std::byte> bytes) {
  return as_text(bytes.size(), crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string checksum_of_file(const std::filesystem::path& path) {
  std::uint64_t size = 0;
  std::uint64_t remainder = 0;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return as_text(size, remainder);
  std::ifstream file(path, std::ios::binary);
  for (std::vector<char> piece(1 << 16); file.read(piece.data(), std::ssize(piece)) || file.gcount() > 0;
       size += file.gcount())
    remainder = crc64_ecma_refl(remainder, reinterpret_cast<const unsigned char*>(piece.data()), file.gcount());
  return as_text(size, remainder);
}

}  // namespace ripplebake
