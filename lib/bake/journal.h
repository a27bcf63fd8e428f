// The hidden record, in an output folder, of the files that the tool made there.
//
// It is text, and only appended to, a line ahead of each change:
//   +path                      the tool is about to write this, by way of its partial file
//   =identity content path     it is whole, and about to get its name
//   -path                      it has been removed
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/platform.h"

namespace ripplebake {

// Files are relative to the folder. Safe to use from several threads.
class Journal {
 public:
  // Reads it if it is there, and changes nothing. Throws InputError if it is not a journal.
  explicit Journal(std::filesystem::path folder);

  // Takes it for this process alone, so that it can be written. The folder must exist.
  void open();

  std::vector<std::string> claimed() const;
  bool has_claimed(const std::string& file) const;
  // Whether what has this name now is the very file that the tool made, edited or not, or else an exact copy.
  bool made(const std::string& file) const;

  // Whether it holds just what the tool wrote.
  bool is_unchanged(const std::string& file) const;

  void claim(const std::string& file);
  void stamp(const std::string& file, const std::filesystem::path& partial, std::span<const std::byte> bytes);
  void forget(const std::string& file);

 private:
  struct Stamp {
    std::string identity;
    std::string content;
  };

  // Whether any of a file's stamps has what `measure` gives of the file.
  bool has_stamp(const std::string& file, std::string Stamp::*field,
                 std::string (*measure)(const std::filesystem::path&)) const;
  void read();
  void apply(const std::string& line);
  void append(const std::string& line);

  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<Stamp>> stamps_;  // the last two, as a kill may fall between them
  std::size_t lines_ = 0;
  bool is_tidy_ = false;  // it has its header, and its last line was not torn by a kill
  std::optional<OutputFile> file_;
};

}  // namespace ripplebake
