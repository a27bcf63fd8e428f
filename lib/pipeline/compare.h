// Whether bakes have changed: from each other, or from a list of their checksums. Each folder holds a bake, or folders
// that do, as a batch leaves them. Each function returns a line for each difference.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ripplebake {

// By their maps' decoded values, so the formats and layouts may differ. `tolerance` is a share of each map's range.
std::vector<std::string> compare_bakes(const std::filesystem::path& first, const std::filesystem::path& second,
                                       double tolerance);

inline constexpr const char* kLockMark = R"("ripplebake_lock")";
// It holds no path of the machine, and no version, so it changes only when an asset does.
std::string lock_text(const std::filesystem::path& folder);
std::vector<std::string> compare_with_lock(const std::filesystem::path& folder, const std::filesystem::path& lock);

}  // namespace ripplebake
