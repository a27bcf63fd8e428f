#include "scene/csv_table.h"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "scene/document.h"

namespace ripplebake {
namespace {

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  return first == std::string_view::npos ? ""
                                         : std::string(text.substr(first, text.find_last_not_of(" \t") - first + 1));
}

// No cell of a table of numbers holds a quote or a line break of its own, so quotes only shield separators.
std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  std::transform(cells.begin(), cells.end(), cells.begin(), trimmed);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

class CsvReader {
 public:
  CsvReader(const std::filesystem::path& file, const std::vector<CsvColumn>& columns)
      : file_(file.string()), columns_(columns) {}

  std::vector<CsvRow> read(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) refuse("this is not UTF-8 text; save it as \"CSV UTF-8\"");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::vector<CsvRow> rows;
    for (; !text.empty(); ++line_) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(std::min<std::size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
      if (line.find_first_not_of(" \t,;\"") == std::string_view::npos || line.starts_with("sep=")) continue;
      if (places_.empty()) {
        read_header(line);
      } else {
        rows.push_back(read_row(line));
      }
      if (rows.size() > limits::kSources) refuse("more rows than the limit of 1,000,000");
    }
    if (rows.empty()) throw InputError("{}: there are no rows of numbers", file_);
    return rows;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError("{}: line {}: {}", file_, line_, cause); }

  void read_header(std::string_view line) {
    const std::size_t first_separator = line.find_first_of(",;\t");
    separator_ = first_separator == std::string_view::npos ? ',' : line[first_separator];
    std::vector<std::string> names;
    names.reserve(columns_.size());
    for (const CsvColumn& column : columns_) names.push_back(column.name);
    places_.resize(columns_.size());
    for (const std::string& cell : cells_of(line, separator_)) {
      const auto known = std::find(names.begin(), names.end(), lower_case(cell));
      if (known == names.end())
        refuse(fmt::format("expected the name of a column, among {}, not \"{}\"", list_choices(names), cell));
      if (places_[known - names.begin()]) refuse(fmt::format("two columns are named \"{}\"", *known));
      places_[known - names.begin()] = width_++;
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!places_[i] && !columns_[i].fallback) refuse(fmt::format("there is no column named \"{}\"", names[i]));
    }
  }

  CsvRow read_row(std::string_view line) {
    const std::vector<std::string> cells = cells_of(line, separator_);
    if (cells.size() > width_) refuse(fmt::format("{} cells, under {} names", cells.size(), width_));
    CsvRow row{line_, {}};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::size_t place = places_[i].value_or(width_);
      row.values.push_back(value_of(place < cells.size() ? cells[place] : "", columns_[i]));
    }
    return row;
  }

  double value_of(const std::string& cell, const CsvColumn& column) const {
    if (cell.empty() && column.fallback) return *column.fallback;
    std::string digits = cell.starts_with('+') ? cell.substr(1) : cell;
    // Spreadsheets that write a decimal comma separate their cells by semicolons. Elsewhere a comma before three
    // digits may as well mark thousands.
    if (const std::size_t comma = digits.find(','); comma != std::string::npos) {
      if (separator_ != ';' && digits.size() - comma == 4 && !digits.starts_with("0,") && !digits.starts_with("-0,")) {
        refuse(fmt::format("{}: the comma in \"{}\" may mark decimals or thousands; write it with a point or with none",
                           column.name, cell));
      }
      digits[comma] = '.';
    }
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !(value >= column.low && value <= column.high))
      refuse(
          fmt::format("{}: expected a number from {} to {}, not \"{}\"", column.name, column.low, column.high, cell));
    return value;
  }

  std::string file_;
  const std::vector<CsvColumn>& columns_;
  int line_ = 1;
  char separator_ = ',';
  std::vector<std::optional<std::size_t>> places_;  // of each of `columns_`, in the file
  std::size_t width_ = 0;
};

}  // namespace

std::vector<CsvRow> read_csv(const std::filesystem::path& file, const std::vector<CsvColumn>& columns) {
  return CsvReader(file, columns).read(read_text(file));
}

}  // namespace ripplebake
