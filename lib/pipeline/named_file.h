// A file that the user names on the command line, outside any bake's folder and its journal.
#pragma once

#include <filesystem>
#include <string>

namespace ripplebake {

class NamedFile {
 public:
  // Throws InputError, beginning with `option`, if a file is there that has no `mark` near its start: that would be
  // of another kind, and most likely named by mistake.
  NamedFile(std::filesystem::path path, const std::string& option, const std::string& mark);

  void write(const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace ripplebake
