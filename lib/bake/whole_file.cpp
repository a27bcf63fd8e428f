#include "bake/whole_file.h"

#include <random>

#include "core/error.h"
#include "core/platform.h"

namespace ripplebake {

void write_whole_file(const std::filesystem::path& path, const std::filesystem::path& partial,
                      std::span<const std::byte> bytes, const std::function<void()>& before_renaming) {
  OutputFile output(partial, OutputFile::Mode::create_new);
  std::error_code error;
  try {
    output.write(bytes);
    output.close();
    if (before_renaming) before_renaming();
    // Renaming over a file makes ext4 write the new one out at once, which would slow a second bake severalfold.
    if (std::filesystem::is_regular_file(path, error)) std::filesystem::remove(path, error);
    std::filesystem::rename(partial, path, error);
    if (error) throw Failure("{}: cannot write: {}", path.string(), error.message());
  } catch (...) {
    std::filesystem::remove(partial, error);
    throw;
  }
}

void write_whole_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  std::error_code ignored;  // as the write will say why
  std::filesystem::create_directories(path.parent_path(), ignored);
  write_whole_file(path, path.parent_path() / fmt::format(".ripplebake-{:08x}.part", std::random_device()()), bytes);
}

}  // namespace ripplebake
