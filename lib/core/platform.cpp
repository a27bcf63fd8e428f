#include "core/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "core/error.h"

namespace ripplebake {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t kFlushBits = 0x8040;  // MXCSR: flush results, and read denormal inputs as zero
std::uint64_t float_control() { return _mm_getcsr(); }
void set_float_control(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
constexpr std::uint64_t kFlushBits = 1 << 24;  // FPCR.FZ
std::uint64_t float_control() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_float_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
#error "ripplebake runs on x86-64 and AArch64"
#endif

}  // namespace

std::uint64_t usable_memory() {
  std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  // A line is "number:controllers:group", with no controllers in version 2. Any group above may hold the limit.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(":/") + 2);; group = group.parent_path()) {
      std::ifstream file(root / group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (std::uint64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

std::shared_ptr<std::byte> allocate_pages(std::size_t bytes) {
#if defined(__SANITIZE_ADDRESS__)  // it sees an overrun only on the heap
  constexpr std::align_val_t kPage{4096};
  return {new (kPage) std::byte[bytes](), [=](std::byte* start) { operator delete[](start, kPage); }};
#endif
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, MADV_HUGEPAGE);  // a stencil walking down a column touches a new small page each row
  return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { munmap(start, bytes); }};
}

int terminal_columns() {
  constexpr int kUsualColumns = 80;
  if (isatty(STDERR_FILENO) == 0) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

std::filesystem::path program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

ProgramResult run_program(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Failure("cannot run {}: {}", words[0], std::generic_category().message(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  ProgramResult result;
  std::array<char, 4096> piece{};
  for (ssize_t got = 0; (got = read(ends[0], piece.data(), piece.size())) > 0;) result.output.append(piece.data(), got);
  close(ends[0]);
  if (error != 0) throw Failure("cannot run {}: {}", words[0], std::generic_category().message(error));
  waitpid(child, &result.status, 0);
  result.status = WIFEXITED(result.status) ? WEXITSTATUS(result.status) : 1;
  return result;
}

void* load_module_function(const std::string& name, const char* function) {
  // The loader has no name for the program itself.
  Dl_info symbol{};
  link_map* holder = nullptr;
  dladdr1(&kFlushBits, &symbol, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  const auto prefix =
      (*holder->l_name != 0 ? std::filesystem::canonical(holder->l_name) : program_path()).parent_path().parent_path();
  const auto path = prefix / "lib" / "ripplebake" / (name + ".so");
  void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = module != nullptr ? dlsym(module, function) : nullptr;
  if (address == nullptr) throw Failure("cannot load the {} module: {}", name, dlerror());
  return address;
}

std::string file_identity(const std::filesystem::path& path) {
  // File systems reuse a number at once, so it takes the time of birth too. That clock is coarse, so it also
  // takes the count of reuses, where there is one.
  struct statx status {};
  if (statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &status) != 0) return "none";
  long generation = 0;
  if (const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK); file >= 0) {
    ioctl(file, FS_IOC_GETVERSION, &generation);
    close(file);
  }
  return fmt::format("{}:{}:{}.{}", status.stx_ino, generation, status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
}

OutputFile::OutputFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(),
                       O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | (mode == Mode::append ? O_APPEND : O_EXCL),
                       0666)) {
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes = bytes.subspan(written);
  }
}

void OutputFile::truncate() {
  if (ftruncate(descriptor_, 0) != 0) fail();
}

// A file system that has no locks cannot say that the file is held.
bool OutputFile::try_lock(std::int64_t first, std::int64_t count) {
  struct flock bytes {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = count
  };
  return fcntl(descriptor_, F_OFD_SETLK, &bytes) == 0 || (errno != EAGAIN && errno != EACCES);
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw Failure("{}: cannot write: {}", path_.string(), reason);
}

ScratchFile::ScratchFile(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::string name = (folder_ / ".ripplebake-XXXXXX").string();
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail();
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() { ::close(descriptor_); }

void ScratchFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) fail();
    done += std::max<ssize_t>(written, 0);
  }
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t got = pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (got == 0 || (got < 0 && errno != EINTR)) fail();
    done += std::max<ssize_t>(got, 0);
  }
}

void ScratchFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw Failure("{}: cannot write the frames that wait for the clip's range: {}", folder_.string(), reason);
}

FlushDenormals::FlushDenormals() : saved_(float_control()) { set_float_control(saved_ | kFlushBits); }
FlushDenormals::~FlushDenormals() { set_float_control(saved_); }

}  // namespace ripplebake
