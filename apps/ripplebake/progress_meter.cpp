#include "progress_meter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "core/text.h"

namespace ripplebake {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

ProgressMeter::ProgressMeter() : columns_(terminal_columns()) {}

void ProgressMeter::wipe() {
  if (columns_ > 0 && std::exchange(shown_share_, 0) > 0) std::fputs(kWipeLine, stderr);
}

void ProgressMeter::show(Progress progress) {
  // The frames that follow a river start from nothing again.
  const bool is_river = progress.frames == 0;
  if (std::exchange(was_river_, is_river) && !is_river) {
    started_ = std::chrono::steady_clock::now();
    shown_at_ = shown_share_ = 0;
  }
  const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  const double waited = elapsed - shown_at_;
  // A log gets a line for each tenth of the work, but no more than one a second and no fewer than one a minute.
  const bool is_due = columns_ > 0
                          ? waited >= 0.1
                          : waited >= (is_river ? 5 : 60) || (waited >= 1 && progress.share >= shown_share_ + 0.1);
  if (!is_due || progress.share <= 0) return;
  shown_at_ = elapsed;
  shown_share_ = progress.share;

  const std::string status =
      is_river ? fmt::format("{:3.0f}%  of the river, after {}", 100 * progress.share, format_seconds(elapsed))
               : fmt::format("{:3.0f}%  {} of {} frames, {} left", 100 * progress.share, progress.frames_written,
                             progress.frames, format_seconds(elapsed * std::max(1 / progress.share - 1, 0.0)));
  if (columns_ == 0) {
    std::fputs((status + "\n").c_str(), stderr);
    return;
  }
  constexpr int kStatusColumns = 50;
  const int width = std::clamp(columns_ - kStatusColumns, 4, 40);
  const int filled = std::min(width, static_cast<int>(width * progress.share));
  const std::string line = fmt::format("[{}{}] {}", std::string(filled, '#'), std::string(width - filled, '.'), status);
  std::fputs((kWipeLine + line.substr(0, columns_ - 1)).c_str(), stderr);
}

}  // namespace ripplebake
