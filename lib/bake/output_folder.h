// The folder that a bake writes to, and the rule that only files the tool made are ever replaced or removed.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "bake/journal.h"

namespace ripplebake {

// How a file of an earlier bake is judged to be as it was written.
enum class Reuse { by_time, by_content, never };

// Files are relative to the folder and have forward slashes. Threads may work on different files at once.
class OutputFolder {
 public:
  // Changes nothing.
  explicit OutputFolder(std::filesystem::path folder, Reuse reuse = Reuse::by_time);

  // Throws InputError if anything that the tool did not make is in the way of `files`. Changes nothing.
  void expect(const std::vector<std::string>& files);
  // Makes the folder, and takes it, or a part's frames in it, for this process alone.
  void open(std::optional<FrameSpan> part = {});

  // What is known of a file that need not be made again, as it is still as it was written from `key`.
  std::optional<nlohmann::json> reuse(const std::string& file, const std::string& key);
  // The same, whatever it was written from.
  std::optional<nlohmann::json> facts_of(const std::string& file) const;
  // The file gets its name only when it is whole.
  void write(const std::string& file, std::span<const std::byte> bytes, const std::string& key,
             const nlohmann::json& facts);
  // For a file that is quick to make. One that already holds these bytes is left alone.
  void write(const std::string& file, std::span<const std::byte> bytes);
  // For a file that an engine or an artist may take over. False if it is there, and not just as the tool wrote it.
  bool write_unless_changed(const std::string& file, std::span<const std::byte> bytes);
  // Empty if it is not there.
  std::string text_of(const std::string& file) const;
  // Removes those of the tool's own files that `is_stale` picks.
  void remove_own(const std::function<bool(const std::string&)>& is_stale);

  // The files that earlier bakes made, which are still there and have not been written or reused so far.
  std::vector<std::string> left_over() const;
  // Every file that has been written or reused so far, and whether all those of an earlier bake could be reused.
  nlohmann::json inventory() const;
  bool has_all(const nlohmann::json& inventory) const;

  const std::filesystem::path& path() const { return folder_; }
  std::size_t files_written() const { return files_written_; }
  std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  std::optional<Receipt> receipt_of(const std::string& file) const;
  std::optional<std::filesystem::path> foreign_at(const std::string& file) const;
  void list(const std::string& file, const std::string& key);

  std::filesystem::path folder_;
  Reuse reuse_;
  Journal journal_;
  bool is_part_ = false;
  mutable std::mutex mutex_;
  std::map<std::string, std::string> keys_;  // by file; empty for one that need only be there
  std::atomic<std::size_t> files_written_ = 0;
  std::atomic<std::uint64_t> bytes_written_ = 0;
};

}  // namespace ripplebake
