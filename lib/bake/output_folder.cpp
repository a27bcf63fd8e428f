#include "bake/output_folder.h"

#include <tbb/task_group.h>

#include <set>

#include "bake/checksum.h"
#include "bake/whole_file.h"
#include "core/error.h"
#include "scene/document.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;  // what cannot be seen cannot be written either, and the write will say why
  return fs::exists(fs::symlink_status(path, ignored));
}

// Where a file is written until it is whole. A claim on the file covers this.
fs::path partial_path(const fs::path& path) {
  return path.parent_path() / fmt::format(".{}.part", path.filename().string());
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Failure("{}: cannot make this folder: {}", path.string(), error.message());
}

void remove_file(const fs::path& path) {
  std::error_code error;
  if (is_present(path)) fs::remove(path, error);
  if (error) throw Failure("{}: cannot remove: {}", path.string(), error.message());
}

[[noreturn]] void refuse(const fs::path& path) {
  throw InputError(
      "{}: ripplebake did not make this file, so it will not replace it; move it away or bake to another folder",
      path.string());
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, Reuse reuse)
    : folder_(std::move(folder)), reuse_(reuse), journal_(folder_) {}

// Another part may remove the manifest just as it is being looked at.
std::optional<fs::path> OutputFolder::foreign_at(const std::string& file) const {
  const fs::path path = folder_ / file;
  if (is_present(path) && !journal_.made(file) && is_present(path)) return path;
  if (!journal_.has_claimed(file) && is_present(partial_path(path))) return partial_path(path);
  return std::nullopt;
}

void OutputFolder::expect(const std::vector<std::string>& files) {
  std::set<std::string> subfolders;
  for (const std::string& file : files) subfolders.insert(file.substr(0, file.rfind('/') + 1));
  for (const std::string& subfolder : subfolders) {
    fs::path nearest = (folder_ / subfolder).parent_path();
    while (nearest.has_relative_path() && !is_present(nearest)) nearest = nearest.parent_path();
    if (std::error_code ignored; is_present(nearest) && !fs::is_directory(nearest, ignored)) {
      throw InputError("{}: not a folder, and the bake needs one there", nearest.string());
    }
  }
  if (!is_present(folder_)) return;
  for (const std::string& file : files) {
    // It may be the work of another bake that is under way.
    for (int look = 0; const std::optional<fs::path> foreign = foreign_at(file); ++look) {
      if (look == 3) refuse(*foreign);
      journal_.read();
    }
  }
}

void OutputFolder::open(std::optional<FrameSpan> part) {
  make_folder(folder_);
  journal_.open(part);
  is_part_ = part.has_value();
}

void OutputFolder::list(const std::string& file, const std::string& key) {
  const std::scoped_lock lock(mutex_);
  keys_[file] = key;
}

std::optional<Receipt> OutputFolder::receipt_of(const std::string& file) const {
  return reuse_ == Reuse::never ? std::nullopt : journal_.receipt_of(file, reuse_ == Reuse::by_time);
}

std::optional<nlohmann::json> OutputFolder::facts_of(const std::string& file) const {
  const std::optional<Receipt> receipt = receipt_of(file);
  if (!receipt || !nlohmann::json::accept(receipt->facts)) return std::nullopt;
  return nlohmann::json::parse(receipt->facts);
}

std::optional<nlohmann::json> OutputFolder::reuse(const std::string& file, const std::string& key) {
  const std::optional<Receipt> receipt = receipt_of(file);
  if (!receipt || receipt->key != key || !nlohmann::json::accept(receipt->facts)) return std::nullopt;
  list(file, key);
  return nlohmann::json::parse(receipt->facts);
}

void OutputFolder::write(const std::string& file, std::span<const std::byte> bytes, const std::string& key,
                         const nlohmann::json& facts) {
  // Once another thread has failed, TBB skips tasks, and what was encoded may be incomplete.
  if (tbb::is_current_task_group_canceling()) return;
  const fs::path partial = partial_path(folder_ / file);
  if (const std::optional<fs::path> foreign = foreign_at(file)) refuse(*foreign);
  if (journal_.has_claimed(file)) {
    remove_file(partial);
  } else {
    journal_.claim(file);
  }
  make_folder(partial.parent_path());
  const Receipt receipt{key, facts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
  write_whole_file(folder_ / file, partial, bytes, [&] { journal_.stamp(file, partial, bytes, receipt); });
  list(file, key);
  ++files_written_;
  bytes_written_ += bytes.size();
}

void OutputFolder::write(const std::string& file, std::span<const std::byte> bytes) {
  const std::string key = checksum_of(bytes);
  if (!reuse(file, key)) write(file, bytes, key, true);
}

bool OutputFolder::write_unless_changed(const std::string& file, std::span<const std::byte> bytes) {
  const bool is_own = !is_present(folder_ / file) || journal_.is_unchanged(file);
  if (is_own) write(file, bytes);
  list(file, "");
  return is_own;
}

std::string OutputFolder::text_of(const std::string& file) const {
  std::error_code ignored;
  return fs::is_regular_file(folder_ / file, ignored) ? read_text(folder_ / file) : "";
}

void OutputFolder::remove_own(const std::function<bool(const std::string&)>& is_stale) {
  for (const std::string& file : journal_.claimed()) {
    if (!is_stale(file)) continue;
    if (journal_.made(file)) remove_file(folder_ / file);
    remove_file(partial_path(folder_ / file));
    if (!is_part_) journal_.forget(file);
    const std::scoped_lock lock(mutex_);
    keys_.erase(file);
  }
}

std::vector<std::string> OutputFolder::left_over() const {
  std::vector<std::string> files = journal_.claimed();
  const std::scoped_lock lock(mutex_);
  std::erase_if(files, [&](const std::string& file) { return keys_.contains(file) || !is_present(folder_ / file); });
  return files;
}

nlohmann::json OutputFolder::inventory() const {
  const std::scoped_lock lock(mutex_);
  nlohmann::json by_key = nlohmann::json::object();
  for (const auto& [file, key] : keys_) by_key[key].push_back(file);
  return by_key;
}

bool OutputFolder::has_all(const nlohmann::json& inventory) const {
  for (const auto& group : inventory.items()) {
    for (const std::string file : group.value()) {
      if (group.key().empty() ? !is_present(folder_ / file) : receipt_of(file).value_or(Receipt{}).key != group.key())
        return false;
    }
  }
  return true;
}

}  // namespace ripplebake
