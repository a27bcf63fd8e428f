#include "bake/output_folder.h"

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

}  // namespace

OutputFolder::OutputFolder(fs::path folder, std::vector<std::string> files)
    : folder_(std::move(folder)), files_(std::move(files)), journal_(folder_) {
  for (const std::string& file : files_) subfolders_.insert(file.substr(0, file.rfind('/') + 1));
  refuse_obstacles();
}

void OutputFolder::refuse_if_foreign(const std::string& file) const {
  const auto refuse = [](const fs::path& path) {
    throw InputError(
        "{}: ripplebake did not make this file, so it will not replace it; move it away or bake to another folder",
        path.string());
  };
  const fs::path path = folder_ / file;
  if (is_present(path) && !journal_.made(file)) refuse(path);
  if (!journal_.has_claimed(file) && is_present(partial_path(path))) refuse(partial_path(path));
}

void OutputFolder::refuse_obstacles() const {
  for (const std::string& subfolder : subfolders_) {
    fs::path nearest = (folder_ / subfolder).parent_path();
    while (nearest.has_relative_path() && !is_present(nearest)) nearest = nearest.parent_path();
    if (std::error_code ignored; is_present(nearest) && !fs::is_directory(nearest, ignored)) {
      throw InputError("{}: not a folder, and the bake needs one there", nearest.string());
    }
  }
  if (!is_present(folder_)) return;
  for (const std::string& file : files_) refuse_if_foreign(file);
}

void OutputFolder::open() {
  make_folder(folder_);
  journal_.open();
  for (const std::string& subfolder : subfolders_) make_folder(folder_ / subfolder);
}

void OutputFolder::write(const std::string& file, std::span<const std::byte> bytes) {
  const fs::path partial = partial_path(folder_ / file);
  refuse_if_foreign(file);
  if (journal_.has_claimed(file)) {
    remove_file(partial);
  } else {
    journal_.claim(file);
  }
  write_whole_file(folder_ / file, partial, bytes, [&] { journal_.stamp(file, partial, bytes); });
  ++files_written_;
  bytes_written_ += bytes.size();
}

bool OutputFolder::write_unless_changed(const std::string& file, std::span<const std::byte> bytes) {
  if (is_present(folder_ / file) && !journal_.is_unchanged(file)) return false;
  write(file, bytes);
  return true;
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
    journal_.forget(file);
  }
}

}  // namespace ripplebake
