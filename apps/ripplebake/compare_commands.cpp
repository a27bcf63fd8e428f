#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "pipeline/compare.h"
#include "pipeline/named_file.h"

namespace ripplebake {
namespace {

int tell(const std::vector<std::string>& differences, bool json) {
  if (json) print_report({{"ok", differences.empty()}, {"differences", differences}});
  for (const std::string& line : json ? std::vector<std::string>{} : differences) print_result(line + "\n");
  return differences.empty() ? 0 : kFailedStatus;
}

}  // namespace

int run_compare(const CompareOptions& options) {
  return tell(compare_bakes(options.first, options.second, options.tolerance), options.json);
}

int run_lock(const LockOptions& options) {
  if (options.check) return tell(compare_with_lock(options.folder, *options.check), options.json);
  if (options.output) {
    NamedFile(*options.output, "-o", kLockMark).write(lock_text(options.folder));
  } else {
    print_result(lock_text(options.folder));
  }
  return 0;
}

}  // namespace ripplebake
