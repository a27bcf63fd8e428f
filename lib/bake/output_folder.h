// The folder that a bake writes to, and the rule that only files the tool made are ever replaced or removed.
#pragma once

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
  // Removes those of the tool's own files that `is_stale` picks.
  void remove_own(const std::function<bool(const std::string&)>& is_stale);

 private:
  void refuse_obstacles() const;
  void refuse_if_foreign(const std::string& file) const;

  std::filesystem::path folder_;
  std::vector<std::string> files_;
  std::set<std::string> subfolders_;
  Journal journal_;
};

}  // namespace ripplebake
