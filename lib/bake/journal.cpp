#include "bake/journal.h"

#include <algorithm>
#include <fstream>

#include "bake/checksum.h"
#include "core/error.h"
#include "core/text.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJournalFile = ".ripplebake-journal";
constexpr std::string_view kHeader = "ripplebake journal 1";

std::string time_of(const fs::path& path) {
  std::error_code ignored;
  return std::to_string(fs::last_write_time(path, ignored).time_since_epoch().count());
}

void write_text(OutputFile& file, const std::string& text) { file.write(std::as_bytes(std::span(text))); }

}  // namespace

std::string Journal::Stamp::lines(const std::string& file) const {
  return fmt::format("={} {} {}\n", identity, content, file) +
         (receipt.key.empty() ? "" : fmt::format("*{} {} {}\n", time, receipt.key, receipt.facts));
}

Journal::Journal(fs::path folder) : folder_(std::move(folder)) { read(); }

void Journal::read() {
  const std::scoped_lock lock(mutex_);
  stamps_.clear();
  parts_.clear();
  lines_ = 0;
  is_tidy_ = false;
  read_one(folder_ / kJournalFile);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (entry.path().filename().string().starts_with(fmt::format("{}-", kJournalFile)))
      read_one(parts_.emplace_back(entry.path()));
  }
}

void Journal::read_one(const fs::path& path) {
  std::ifstream journal(path, std::ios::binary);
  latest_ = nullptr;
  bool is_first = true;
  for (std::string line; std::getline(journal, line); ++lines_) {
    if (line.ends_with('\r')) line.pop_back();  // version control may have changed the line ends
    if (std::exchange(is_first, false) && !kHeader.starts_with(line))
      throw InputError("{}: not a journal that this version can read; bake to another folder", path.string());
    is_tidy_ = !journal.eof();
    if (is_tidy_) apply(line);
  }
}

void Journal::apply(const std::string& line) {
  Stamp* above = std::exchange(latest_, nullptr);
  if (line.starts_with('+')) stamps_[line.substr(1)];
  if (line.starts_with('-')) stamps_.erase(line.substr(1));
  const std::size_t first = line.find(' ');
  const std::size_t second = line.find(' ', first + 1);
  if (second == std::string::npos) return;
  std::array words{line.substr(1, first - 1), line.substr(first + 1, second - first - 1), line.substr(second + 1)};
  if (line[0] == '=') latest_ = &stamps_[words[2]].emplace_back(Stamp{std::move(words[0]), std::move(words[1])});
  if (line[0] != '*' || above == nullptr) return;
  above->time = std::move(words[0]);
  above->receipt = {std::move(words[1]), std::move(words[2])};
}

void Journal::open(std::optional<FrameSpan> part) {
  main_.emplace(folder_ / kJournalFile, OutputFile::Mode::append);
  if (!main_->try_lock(part ? part->first : 0, part ? part->count() : 0))
    throw Failure("{}: another bake is writing {}to this folder", folder_.string(), part ? "these frames " : "");
  read();  // again, as another bake may have finished here since
  if (part) {
    part_.emplace(folder_ / fmt::format("{}-{}-{}", kJournalFile, part->first, part->end - 1),
                  OutputFile::Mode::append);
    write_text(*part_, fmt::format("\n{}\n", kHeader));  // which also ends a torn line
  } else if (!is_tidy_ || !parts_.empty() || lines_ > 12 * stamps_.size() + 8) {
    join();
  }
}

// By way of a copy, so that a kill loses nothing. Of a file's stamps, only those that fit it now are kept.
void Journal::join() {
  std::string text = fmt::format("{}\n", kHeader);
  for (const auto& entry : stamps_) {
    const std::string& file = entry.first;
    std::vector<Stamp> stamps = entry.second;
    if (stamps.size() > 1) {
      const std::string identity = file_identity(folder_ / file);
      const auto is_it = [&](const Stamp& stamp) { return stamp.identity == identity; };
      const std::string content =
          std::any_of(stamps.begin(), stamps.end(), is_it) ? "" : checksum_of_file(folder_ / file);
      std::erase_if(stamps, [&](const Stamp& stamp) { return !is_it(stamp) && stamp.content != content; });
    }
    text += fmt::format("+{}\n", file) + (stamps.empty() ? "" : stamps.back().lines(file));
  }
  if (!stamps_.empty()) {
    OutputFile copy(parts_.emplace_back(folder_ / fmt::format("{}-copy", kJournalFile)), OutputFile::Mode::append);
    write_text(copy, "\n" + text);
    copy.close();
  }
  main_->truncate();
  write_text(*main_, text);
  for (const fs::path& part : parts_) fs::remove(part);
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

std::vector<Journal::Stamp> Journal::stamps_of(const std::string& file) const {
  std::vector<Stamp> stamps;
  if (const std::scoped_lock lock(mutex_); stamps_.contains(file)) stamps = stamps_.at(file);
  if (std::error_code ignored; !stamps.empty() && !fs::is_regular_file(fs::symlink_status(folder_ / file, ignored)))
    stamps.clear();
  return stamps;
}

bool Journal::made(const std::string& file) const {
  const std::vector<Stamp> stamps = stamps_of(file);
  const std::string identity = stamps.empty() ? "" : file_identity(folder_ / file);
  return std::any_of(stamps.begin(), stamps.end(), [&](const Stamp& stamp) { return stamp.identity == identity; }) ||
         is_unchanged(file);
}

bool Journal::is_unchanged(const std::string& file) const { return receipt_of(file, false).has_value(); }

// A copy has another time, so then it is read after all.
std::optional<Receipt> Journal::receipt_of(const std::string& file, bool trusts_time) const {
  std::vector<Stamp> stamps = stamps_of(file);
  if (stamps.empty()) return std::nullopt;
  std::error_code ignored;
  const std::string size = fmt::format("{}:", fs::file_size(folder_ / file, ignored));
  std::erase_if(stamps, [&](const Stamp& stamp) { return !stamp.content.starts_with(size); });
  const auto last_with = [&](std::string Stamp::*field, const std::string& value) {
    return std::find_if(stamps.rbegin(), stamps.rend(), [&](const Stamp& stamp) { return stamp.*field == value; });
  };
  auto found = trusts_time ? last_with(&Stamp::time, time_of(folder_ / file)) : stamps.rend();
  if (found == stamps.rend() && !stamps.empty()) found = last_with(&Stamp::content, checksum_of_file(folder_ / file));
  return found == stamps.rend() ? std::nullopt : std::optional(std::move(found->receipt));
}

void Journal::append(const std::string& lines) {
  const std::scoped_lock lock(mutex_);
  write_text(part_ ? *part_ : *main_, lines);
  for (const std::string& line : split_lines(lines)) apply(line);
}

void Journal::claim(const std::string& file) { append(fmt::format("+{}\n", file)); }
void Journal::forget(const std::string& file) { append(fmt::format("-{}\n", file)); }

void Journal::stamp(const std::string& file, const fs::path& partial, std::span<const std::byte> bytes,
                    const Receipt& receipt) {
  append(Stamp{file_identity(partial), checksum_of(bytes), time_of(partial), receipt}.lines(file));
}

}  // namespace ripplebake
