// The folder that a bake writes to, and the rule that only files the tool made are ever replaced or removed.
//
// A hidden journal lists them, a line each: "+path" goes in before a file is made, and "-path" after it is removed.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/platform.h"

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
  // Removes those of the tool's own files that `is_stale` picks.
  void remove_own(const std::function<bool(const std::string&)>& is_stale);

 private:
  void read_journal();
  void refuse_obstacles() const;
  void refuse_if_foreign(const std::string& file) const;
  void record(char sign, const std::string& file);

  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::set<std::string> subfolders_;
  std::mutex mutex_;
  std::set<std::string> own_;
  std::string journal_prefix_;  // what must come before the next line: the header, or the end of a torn line
  std::optional<OutputFile> journal_;
};

}  // namespace ripplebake
