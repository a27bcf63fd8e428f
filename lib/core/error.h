// The two ways in which the tool fails. They are caught only where a command, or one scene of a batch, ends.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace ripplebake {

// The user's scene, files or arguments are at fault: exit status 2. One problem a line.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The input was valid and the work still could not be done: exit status 1.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

inline constexpr int kFailedStatus = 1;
inline constexpr int kBadInputStatus = 2;

inline int status_of(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInputStatus : kFailedStatus;
}
inline std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace ripplebake
