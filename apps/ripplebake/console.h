#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace ripplebake {

using Report = nlohmann::ordered_json;

// To stdout. Throws Failure if it cannot be written, since a result that was lost is no success.
void print_result(std::string_view text);
void print_report(const Report& report);
std::string report_text(const Report& report);

// To stderr, with `prefix` before each line. Control characters from users' text are shown, not obeyed.
void print_message(std::string_view prefix, const std::string& lines);

// To stderr, and if asked as a report too.
void print_failure(const std::string& message, bool wants_report);

}  // namespace ripplebake
