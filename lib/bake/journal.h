// The hidden record, in an output folder, of the files that the tool made there.
//
// It is text, and only appended to, a line ahead of each change:
//   +path                      the tool is about to write this, by way of its partial file
//   =identity content path     it is whole, and about to get its name
//   *time key facts            the receipt of the file on the line above
//   -path                      it has been removed
//
// A bake of some of the frames appends to a journal of its own, named after them, so that parts can run at once, or be
// copied together from several machines. All are read as one, and the next whole bake or merge joins them.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bake/frame_span.h"
#include "core/platform.h"

namespace ripplebake {

// What a file was made from, and what a later bake must know of it, so as not to make it again.
struct Receipt {
  std::string key;    // with no space
  std::string facts;  // one line of JSON
};

// Files are relative to the folder. Safe to use from several threads.
class Journal {
 public:
  // Reads it if it is there, and changes nothing. Throws InputError if it is not a journal.
  explicit Journal(std::filesystem::path folder);

  // Takes the folder, or a part's frames, for this process alone, so that it can be written. The folder must exist.
  void open(std::optional<FrameSpan> part);
  // Takes in what other processes have written since.
  void read();

  std::vector<std::string> claimed() const;
  bool has_claimed(const std::string& file) const;
  // Whether what has this name now is the very file that the tool made, edited or not, or else an exact copy.
  bool made(const std::string& file) const;
  // Whether it holds just what the tool wrote.
  bool is_unchanged(const std::string& file) const;
  // The receipt of what has this name now, if that is as the tool wrote it. With `trusts_time`, a file of the same
  // size and time is not read.
  std::optional<Receipt> receipt_of(const std::string& file, bool trusts_time) const;

  void claim(const std::string& file);
  void stamp(const std::string& file, const std::filesystem::path& partial, std::span<const std::byte> bytes,
             const Receipt& receipt);
  void forget(const std::string& file);

 private:
  struct Stamp {
    std::string identity;
    std::string content;
    std::string time;
    Receipt receipt;

    std::string lines(const std::string& file) const;
  };

  // None unless it is a regular file.
  std::vector<Stamp> stamps_of(const std::string& file) const;
  void read_one(const std::filesystem::path& path);
  void apply(const std::string& line);
  void append(const std::string& lines);
  void join();

  std::filesystem::path folder_;
  mutable std::mutex mutex_;
  std::map<std::string, std::vector<Stamp>> stamps_;
  Stamp* latest_ = nullptr;  // of the line above
  std::vector<std::filesystem::path> parts_;
  std::size_t lines_ = 0;
  bool is_tidy_ = false;  // it has its header, and its last line was not torn by a kill
  std::optional<OutputFile> main_;
  std::optional<OutputFile> part_;
};

}  // namespace ripplebake
