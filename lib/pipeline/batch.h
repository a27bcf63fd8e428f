// Many scenes, each into a folder of its own name.
#pragma once

#include "bake/run.h"

namespace ripplebake {

struct BatchItem {
  std::string scene;  // a file or a preset
  std::vector<std::string> settings;
  std::string name;
  bool is_small = false;  // enough to be baked beside others
  int frames = 1;         // of its waves
  std::string error;      // if it cannot be loaded
};

// Folders give their *.json, but for names that begin with "_" or ".". Each of `sweeps` is KEY=VALUE,VALUE... and
// every scene is listed with every combination. Throws InputError if there is none, or two have one name.
std::vector<BatchItem> list_batch(const std::vector<std::string>& scenes, const std::vector<std::string>& settings,
                                  const std::vector<std::string>& sweeps);

// A report for each, in order. One that failed has "errors" and its own exit "status".
// `on_done` is called from any thread, but from one at a time.
std::vector<Report> bake_batch(const std::vector<BatchItem>& items, const std::filesystem::path& folder,
                               const BakeRequest& request, Backends& backends,
                               const std::function<void(const Report&)>& on_done);

Report failed_report(const BatchItem& item, int status, const std::string& message);

inline constexpr const char* kJunitMark = R"(<testsuite name="ripplebake")";
std::string junit_report(const std::vector<Report>& reports);

}  // namespace ripplebake
