#include "pipeline/named_file.h"

#include <fstream>

#include "bake/whole_file.h"
#include "core/error.h"

namespace ripplebake {

NamedFile::NamedFile(std::filesystem::path path, const std::string& option, const std::string& mark)
    : path_(std::move(path)) {
  if (!path_.has_filename()) throw InputError("{}: expected a file's name", option);
  std::error_code ignored;
  if (!std::filesystem::exists(path_, ignored)) return;
  if (std::filesystem::is_regular_file(path_, ignored)) {
    std::string start(8192, '\0');
    if (std::ifstream(path_, std::ios::binary).read(start.data(), std::ssize(start)).gcount() == 0 ||
        start.find(mark) != std::string::npos)
      return;
  }
  throw InputError(
      "{} {}: this is not one that ripplebake wrote, so it will not replace it; move it away, or name another", option,
      path_.string());
}

void NamedFile::write(const std::string& text) const { write_whole_file(path_, std::as_bytes(std::span(text))); }

}  // namespace ripplebake
