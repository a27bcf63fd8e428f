#include "console.h"

#include <cerrno>
#include <cstdio>
#include <sstream>

#include "core/error.h"

namespace ripplebake {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void print_report(const Report& report) {
  print_result(report.dump(2, ' ', false, Report::error_handler_t::replace) + "\n");
}

void print_message(std::string_view prefix, const std::string& lines) {
  std::string shown;
  for (const std::string& line : split_lines(lines)) {
    shown += prefix;
    for (const unsigned char letter : line)
      shown += letter < ' ' ? fmt::format("\\x{:02x}", letter) : std::string(1, static_cast<char>(letter));
    shown += '\n';
  }
  std::fputs(shown.c_str(), stderr);
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace ripplebake
