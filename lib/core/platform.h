// Everything that asks the operating system or the processor for what standard C++ does not offer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

// Compiles a plain loop again for AVX2 and AVX-512, and picks one when the program starts.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define RIPPLEBAKE_FOR_EACH_PROCESSOR __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define RIPPLEBAKE_FOR_EACH_PROCESSOR
#endif

namespace ripplebake {

// Bytes that this process may use: the least of the machine's memory, its control groups' and its own limits.
std::uint64_t usable_memory();

// Zeroed, page-aligned memory. Pages that are never written take no room. Throws std::bad_alloc.
std::shared_ptr<std::byte> allocate_pages(std::size_t bytes);

// Columns of the terminal on stderr, or 0 when stderr is not one.
int terminal_columns();

// Makes a write past the file-size limit, or to a closed pipe, return an error rather than end the process.
void survive_failed_writes();

std::filesystem::path program_path();

struct ProgramResult {
  int status = 0;
  std::string output;  // its errors go to this program's
};

// Runs a program on the search path, with no shell between. Throws Failure if it cannot be started.
ProgramResult run_program(std::vector<std::string> words);

// Finds `function` in the module `name`, which lies in lib/ripplebake beside the folder of the program or the library.
void* load_module_function(const std::string& name, const char* function);

// Text that stays the same while a file is edited or renamed, and differs for another file given its name.
std::string file_identity(const std::filesystem::path& path);

// An open file that is only appended to. Every failure throws Failure with the path and the system's reason.
class OutputFile {
 public:
  enum class Mode { create_new, append };

  OutputFile(std::filesystem::path path, Mode mode);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::span<const std::byte> bytes);
  void truncate();
  // False if another holds any of these bytes, which need not exist; a `count` of 0 is all that follow. The lock ends
  // when the file is closed or the process dies.
  bool try_lock(std::int64_t first = 0, std::int64_t count = 0);
  // Some file systems report a failed write only here.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
};

// A file with no name, which goes when it is closed or the process dies. Threads may use different parts at once.
// Every failure throws Failure with the folder and the system's reason.
class ScratchFile {
 public:
  explicit ScratchFile(std::filesystem::path folder);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path folder_;
  int descriptor_;
};

// While one lives, this thread rounds denormal floats to zero. Decaying waves reach them, and they are slow.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  std::uint64_t saved_;
};

}  // namespace ripplebake
