#include "bake_options.h"

#include <charconv>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"

namespace ripplebake {
namespace {

// Two whole numbers, from 0 to the most frames that a clip may have, with `mark` between.
std::optional<std::pair<int, int>> pair_in(const std::string& text, char mark) {
  std::pair<int, int> numbers{-1, -1};
  const char* end = text.data() + text.size();
  const char* middle = std::from_chars(text.data(), end, numbers.first).ptr;
  if (middle == end || *middle != mark || std::from_chars(middle + 1, end, numbers.second).ptr != end)
    return std::nullopt;
  return numbers.first >= 0 && numbers.second >= 0 && numbers.second <= limits::kFrames ? std::optional(numbers)
                                                                                        : std::nullopt;
}

}  // namespace

BakeRequest request_of(const BakeOptions& options) {
  BakeRequest request{.reuse = options.force    ? Reuse::never
                               : options.verify ? Reuse::by_content
                                                : Reuse::by_time,
                      .is_dry_run = options.dry_run};
  if (options.frames) {
    const auto ends = pair_in(*options.frames, '-');
    if (!ends || ends->first > ends->second)
      throw InputError("--frames {}: expected the first and the last, counted from 0, such as 0-15", *options.frames);
    request.frames = {ends->first, ends->second + 1};
  }
  if (options.shard) {
    const auto share = pair_in(*options.shard, '/');
    if (!share || share->first >= share->second)
      throw InputError("--shard {}: expected I/N with I from 0 to N - 1, such as 0/4", *options.shard);
    request.shard = {share->first, share->second};
  }
  return request;
}

std::vector<std::string> settings_of(const BakeOptions& options) {
  std::vector<std::string> settings = options.settings;
  if (options.target) settings.push_back("output.target=" + *options.target);
  return settings;
}

std::string outcome_of(const Report& report) {
  if (report.contains("estimate")) {
    const Report& cost = report["estimate"];
    return fmt::format("about {}, {} of memory and {} on disk", format_seconds(cost["seconds"]),
                       format_bytes(cost["memory_bytes"]), format_bytes(cost["disk_bytes"]));
  }
  const std::string part = report.contains("part")
                               ? fmt::format("frames {} to {}: ", report["part"][0].dump(), report["part"][1].dump())
                               : "";
  if (report["up_to_date"])
    return part + (report.contains("manifest") || !part.empty() ? "up to date" : "this shard has no frames");
  return fmt::format("{}wrote {} file{}, {}, in {}", part, report["files"].dump(), report["files"] == 1 ? "" : "s",
                     format_bytes(report["bytes"]), format_seconds(report["seconds"]));
}

}  // namespace ripplebake
