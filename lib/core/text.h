// Wording shared by messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ripplebake {

std::string lower_case(std::string_view text);

std::string replaced(std::string_view text, std::string_view part, std::string_view by);
std::vector<std::string> split_lines(const std::string& text);

// The fewest letters to add, remove or change that make one text the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

// The name that takes the fewest edits to reach from `word`. `names` must not be empty.
std::string nearest_name(std::string_view word, const std::vector<std::string>& names);

// "a, b or c"
std::string list_choices(const std::vector<std::string>& names);

// "12.3 MB", in powers of 1000.
std::string format_bytes(double bytes);

// "40 ms", "2.5 s", "3 min 20 s"
std::string format_seconds(double seconds);

}  // namespace ripplebake
