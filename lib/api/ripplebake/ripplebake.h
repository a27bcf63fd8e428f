// Bakes a scene from within another program, just as `ripplebake bake` does. Link ripplebake::ripplebake.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ripplebake::api {

struct Options {
  std::string scene;                  // a file, or a preset's name
  std::string output;                 // a folder; baked/<name> if empty
  std::vector<std::string> settings;  // each KEY=VALUE, as for --set
  std::string backend = "auto";       // or "cpu", or "vulkan"
  int threads = 0;                    // all cores if 0
  bool force = false;
  // Given the share done, from 0 to 1, on any thread but on one at a time. Return false to stop; a later call resumes.
  std::function<bool(double)> on_progress;
};

struct Result {
  int status = 0;  // as the program's: 0 done, 2 bad input, 1 any other failure or a stop
  std::string error;
  std::vector<std::string> warnings;
  std::string manifest;  // its path
  bool was_up_to_date = false;
};

// It prints nothing and throws nothing. Threads may bake to different folders at once.
Result bake(const Options& options) noexcept;

std::string version();

}  // namespace ripplebake::api
