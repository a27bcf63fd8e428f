#include "bake/journal.h"

#include <isa-l/crc64.h>

#include <algorithm>
#include <fstream>

#include "core/error.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalFile = ".ripplebake-journal";
constexpr std::string_view kHeader = "ripplebake journal 1";

std::string content_text(std::uint64_t size, std::uint64_t checksum) { return fmt::format("{}:{:x}", size, checksum); }

std::string content_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
  for (std::vector<char> piece(1 << 16); file.read(piece.data(), std::ssize(piece)) || file.gcount() > 0;
       size += file.gcount()) {
    checksum = crc64_ecma_refl(checksum, reinterpret_cast<const unsigned char*>(piece.data()), file.gcount());
  }
  return content_text(size, checksum);
}

}  // namespace

Journal::Journal(fs::path folder) : folder_(std::move(folder)) { read(); }

void Journal::read() {
  stamps_.clear();
  lines_ = 0;
  is_tidy_ = false;
  std::ifstream journal(folder_ / kJournalFile, std::ios::binary);
  for (std::string line; std::getline(journal, line); ++lines_) {
    if (line.ends_with('\r')) line.pop_back();  // version control may have changed the line ends
    if (lines_ == 0 && !kHeader.starts_with(line)) {
      throw InputError("{}: not a journal that this version can read; bake to another folder",
                       (folder_ / kJournalFile).string());
    }
    is_tidy_ = !journal.eof();
    if (is_tidy_) apply(line);
  }
}

void Journal::apply(const std::string& line) {
  if (line.starts_with('+')) stamps_[line.substr(1)];
  if (line.starts_with('-')) stamps_.erase(line.substr(1));
  const std::size_t first = line.find(' ');
  const std::size_t second = line.find(' ', first + 1);
  if (!line.starts_with('=') || second == std::string::npos) return;
  std::vector<Stamp>& stamps = stamps_[line.substr(second + 1)];
  if (stamps.size() == 2) stamps.erase(stamps.begin());
  stamps.push_back({line.substr(1, first - 1), line.substr(first + 1, second - first - 1)});
}

void Journal::open() {
  file_.emplace(folder_ / kJournalFile, OutputFile::Mode::append);
  if (!file_->try_lock()) throw Failure("{}: another bake is writing to this folder", folder_.string());
  read();  // again, as another bake may have finished here since
  if (is_tidy_ && lines_ <= 8 * stamps_.size() + 8) return;

  // Written afresh. A kill just now would lose claims, which makes the tool refuse more and never less.
  std::string text = std::string(kHeader) + '\n';
  for (const auto& [name, stamps] : stamps_) {
    text += fmt::format("+{}\n", name);
    for (const Stamp& each : stamps) text += fmt::format("={} {} {}\n", each.identity, each.content, name);
  }
  file_->truncate();
  file_->write(std::as_bytes(std::span(text)));
}

std::vector<std::string> Journal::claimed() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  names.reserve(stamps_.size());
  for (const auto& entry : stamps_) names.push_back(entry.first);
  return names;
}

bool Journal::has_claimed(const std::string& file) const {
  const std::scoped_lock lock(mutex_);
  return stamps_.contains(file);
}

bool Journal::has_stamp(const std::string& file, std::string Stamp::*field,
                        std::string (*measure)(const fs::path&)) const {
  std::vector<Stamp> stamps;
  if (const std::scoped_lock lock(mutex_); stamps_.contains(file)) stamps = stamps_.at(file);
  std::error_code ignored;
  if (stamps.empty() || !fs::is_regular_file(fs::symlink_status(folder_ / file, ignored))) return false;
  const std::string value = measure(folder_ / file);
  return std::any_of(stamps.begin(), stamps.end(), [&](const Stamp& each) { return each.*field == value; });
}

bool Journal::made(const std::string& file) const {
  return has_stamp(file, &Stamp::identity, file_identity) || is_unchanged(file);
}
bool Journal::is_unchanged(const std::string& file) const { return has_stamp(file, &Stamp::content, content_of); }

void Journal::append(const std::string& line) {
  const std::string text = line + '\n';
  const std::scoped_lock lock(mutex_);
  file_->write(std::as_bytes(std::span(text)));
  apply(line);
}

void Journal::claim(const std::string& file) { append('+' + file); }
void Journal::forget(const std::string& file) { append('-' + file); }

void Journal::stamp(const std::string& file, const fs::path& partial, std::span<const std::byte> bytes) {
  const std::uint64_t checksum = crc64_ecma_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  append(fmt::format("={} {} {}", file_identity(partial), content_text(bytes.size(), checksum), file));
}

}  // namespace ripplebake
