// The folder that a bake writes to, and the rule that only files the tool made are ever replaced or removed.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "bake/journal.h"

namespace ripplebake {

class OutputFolder {
 public:
  // Changes nothing. Throws InputError if anything that the tool did not make is in the way of `files`, which
  // are relative to the folder and have forward slashes.
  OutputFolder(std::filesystem::path folder, std::vector<std::string> files);

  // Makes the folders, and takes the journal for this process alone.
  void open();
  // The file gets its name only when it is whole. Threads may write different files at once.
  void write(const std::string& file, std::span<const std::byte> bytes);
  // For a file that an engine or an artist may take over. False if it is there, and not just as the tool wrote it.
  bool write_unless_changed(const std::string& file, std::span<const std::byte> bytes);
  // Empty if it is not there.
  std::string text_of(const std::string& file) const;
  // Removes those of the tool's own files that `is_stale` picks.
  void remove_own(const std::function<bool(const std::string&)>& is_stale);

  const std::filesystem::path& path() const { return folder_; }
  std::size_t files_written() const { return files_written_; }
  std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  void refuse_obstacles() const;
  void refuse_if_foreign(const std::string& file) const;

  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::set<std::string> subfolders_;
  Journal journal_;
  std::atomic<std::size_t> files_written_ = 0;
  std::atomic<std::uint64_t> bytes_written_ = 0;
};

}  // namespace ripplebake
