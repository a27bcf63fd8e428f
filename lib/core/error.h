// The two ways in which the tool fails. Only the program's main function catches them.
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

}  // namespace ripplebake
