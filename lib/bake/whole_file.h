#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace ripplebake {

// Writes `partial`, which must not exist, and renames it to `path`, in place of any file there. If that fails it
// throws Failure and leaves no `partial`.
void write_whole_file(const std::filesystem::path& path, const std::filesystem::path& partial,
                      std::span<const std::byte> bytes, const std::function<void()>& before_renaming = {});

// The same, by way of a name of its own choosing, and with any folders that it needs.
void write_whole_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace ripplebake
