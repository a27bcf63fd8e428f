#include "bake/output_folder.h"

#include <fstream>

#include "core/error.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalFile = ".ripplebake-journal";
constexpr std::string_view kJournalHeader = "ripplebake journal 1";

bool is_present(const fs::path& path) {
  std::error_code ignored;  // what cannot be seen cannot be written either, and the write will say why
  return fs::exists(fs::symlink_status(path, ignored));
}

// Where a file is written until it is whole. Whoever owns the file owns this too.
fs::path partial_path(const fs::path& path) { return path.parent_path() / ("." + path.filename().string() + ".part"); }

void check(const std::error_code& error, const fs::path& path, const char* action) {
  if (error) throw Failure("{}: cannot {}: {}", path.string(), action, error.message());
}

// Never a folder, which the tool would not have put under a file's name.
void remove_file(const fs::path& path) {
  std::error_code error;
  if (!is_present(path)) return;
  if (fs::is_directory(fs::symlink_status(path))) throw Failure("{}: a folder is in the way", path.string());
  fs::remove(path, error);
  check(error, path, "remove");
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, std::vector<std::string> files)
    : folder_(std::move(folder)), files_(std::move(files)) {
  for (const std::string& file : files_) subfolders_.insert(file.substr(0, file.rfind('/') + 1));
  read_journal();
  refuse_obstacles();
}

void OutputFolder::read_journal() {
  const fs::path path = folder_ / kJournalFile;
  own_.clear();
  journal_prefix_ = std::string(kJournalHeader) + "\n";
  std::ifstream journal(path, std::ios::binary);
  std::string line;
  if (!std::getline(journal, line)) return;
  if (line.ends_with('\r')) line.pop_back();  // version control may have changed the line ends
  if (line != kJournalHeader)
    throw InputError("{}: not a journal that this version can read; bake to another folder", path.string());
  journal_prefix_ = journal.eof() ? "\n" : "";
  while (std::getline(journal, line)) {
    if (line.ends_with('\r')) line.pop_back();
    if (journal.eof()) {
      journal_prefix_ = "?\n";  // torn by a kill; the mark keeps it from ever naming a file
    } else if (line.starts_with('+')) {
      own_.insert(line.substr(1));
    } else if (line.starts_with('-')) {
      own_.erase(line.substr(1));
    }
  }
}

void OutputFolder::refuse_if_foreign(const std::string& file) const {
  if (own_.contains(file)) return;
  for (const fs::path& path : {folder_ / file, partial_path(folder_ / file)}) {
    if (is_present(path)) {
      throw InputError(
          "{}: ripplebake did not make this file, so it will not replace it; move it away or bake to another folder",
          path.string());
    }
  }
}

void OutputFolder::refuse_obstacles() const {
  for (const std::string& subfolder : subfolders_) {
    const fs::path path = subfolder.empty() ? folder_ : (folder_ / subfolder).parent_path();
    if (std::error_code ignored; is_present(path) && !fs::is_directory(path, ignored)) {
      throw InputError("{}: not a folder, and the bake needs one there", path.string());
    }
  }
  if (!is_present(folder_)) return;
  for (const std::string& file : files_) refuse_if_foreign(file);
}

void OutputFolder::open() {
  std::error_code error;
  fs::create_directories(folder_, error);
  check(error, folder_, "make this folder");
  journal_.emplace(folder_ / kJournalFile, OutputFile::Mode::append);
  if (!journal_->try_lock()) throw Failure("{}: another bake is writing to this folder", folder_.string());
  read_journal();  // again, as another bake may have finished here since
  for (const std::string& subfolder : subfolders_) {
    fs::create_directories(folder_ / subfolder, error);
    check(error, folder_ / subfolder, "make this folder");
  }
}

void OutputFolder::record(char sign, const std::string& file) {
  const std::string line = std::exchange(journal_prefix_, "") + sign + file + '\n';
  journal_->write(std::as_bytes(std::span(line)));
}

void OutputFolder::write(const std::string& file, std::span<const std::byte> bytes) {
  const fs::path path = folder_ / file;
  const fs::path partial = partial_path(path);
  bool replaces = false;
  {
    const std::scoped_lock lock(mutex_);
    refuse_if_foreign(file);
    replaces = !own_.insert(file).second;
    if (!replaces) record('+', file);
  }
  if (replaces) remove_file(partial);
  std::error_code error;
  try {
    OutputFile output(partial, OutputFile::Mode::create_new);
    output.write(bytes);
    output.close();
    // Renaming over a file makes ext4 write the new one out at once, which would slow a second bake severalfold.
    if (replaces) remove_file(path);
    fs::rename(partial, path, error);
    check(error, path, "write");
  } catch (const Failure&) {
    fs::remove(partial, error);
    throw;
  }
}

void OutputFolder::remove_own(const std::function<bool(const std::string&)>& is_stale) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(own_, [&](const std::string& file) {
    if (!is_stale(file)) return false;
    remove_file(folder_ / file);
    remove_file(partial_path(folder_ / file));
    record('-', file);
    return true;
  });
}

}  // namespace ripplebake
