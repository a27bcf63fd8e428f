#include "console.h"

#include <cerrno>
#include <cstdio>

#include "core/error.h"
#include "core/text.h"

namespace ripplebake {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

std::string report_text(const Report& report) {
  return report.dump(2, ' ', false, Report::error_handler_t::replace) + "\n";
}
void print_report(const Report& report) { print_result(report_text(report)); }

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

void print_failure(const std::string& message, bool wants_report) {
  print_message("error: ", message);
  try {
    if (wants_report) print_report({{"ok", false}, {"errors", split_lines(message)}});
  } catch (const Failure& failure) {
    print_message("error: ", failure.what());
  }
}

}  // namespace ripplebake
