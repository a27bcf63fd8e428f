#include "scene/csv_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>
#include <tuple>
#include <utility>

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

// Takes the first record off `text`. Quotes at the start of a cell shield separators and line breaks.
std::vector<std::string> take_record(std::string_view& text, char separator, int& line) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  bool may_quote = true;  // at a cell's start, and just after a quote, as two of them stand for one
  while (!text.empty()) {
    const char letter = text[0];
    text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    const bool ends_line = letter == '\r' || letter == '\n';
    line += ends_line ? 1 : 0;
    if (letter == '"' && (is_quoted || may_quote)) {
      may_quote = std::exchange(is_quoted, !is_quoted);
    } else if (ends_line && !is_quoted) {
      break;
    } else if (letter == separator && !is_quoted) {
      cells.emplace_back();
      may_quote = true;
    } else {
      cells.back() += letter;
      may_quote = may_quote && letter == ' ';
    }
  }
  std::transform(cells.begin(), cells.end(), cells.begin(), trimmed);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// Whether the mark at a place in a number may as well part thousands as decimals, as in 1.250 or 12,500.
bool may_mark_thousands(std::string_view number, std::size_t mark) {
  const std::size_t first = number.find_first_not_of("+-");
  return number.size() == mark + 4 && mark > first && mark <= first + 3 && number[first] != '0' &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

class CsvReader {
 public:
  CsvReader(const std::filesystem::path& file, const std::vector<CsvColumn>& columns)
      : file_(file.string()), columns_(columns) {}

  std::vector<CsvRow> read(std::string_view text, std::vector<std::string>& notes) {
    if (text.find('\0') != std::string_view::npos) refuse("this is not UTF-8 text; save it as \"CSV UTF-8\"");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    int next_line = 1;
    place_columns(find_header(text, next_line), notes);
    std::vector<CsvRow> rows;
    for (line_ = next_line; !text.empty(); line_ = next_line) {
      const std::vector<std::string> cells = take_record(text, separator_, next_line);
      if (!cells.empty()) rows.push_back(read_row(cells));
      if (rows.size() > limits::kSources) refuse("more rows than the limit of 1,000,000");
    }
    if (rows.empty()) throw InputError("{}: there are no rows of numbers", file_);
    check_marks();
    return rows;
  }

 private:
  struct Sighting {
    int line = 0;  // 0 if there has been none
    std::string column;
    std::string cell;
  };

  [[noreturn]] void refuse(const std::string& cause) const { throw InputError("{}: line {}: {}", file_, line_, cause); }

  // The first line that names every column which is needed. If none does, the nearest is the one at fault.
  std::vector<std::string> find_header(std::string_view& text, int& next_line) {
    constexpr int kMostTitleLines = 100;
    std::ptrdiff_t most_named = -1;
    int nearest_line = 1;
    std::string missing;
    for (; !text.empty() && next_line <= kMostTitleLines;) {
      line_ = next_line++;
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line.size());
      text.remove_prefix(std::min<std::size_t>(text.size(), text.starts_with("\r\n") ? 2 : 1));
      for (const char separator : {',', ';', '\t'}) {
        std::string_view rest = line;
        int unused = 0;
        std::vector<std::string> names = take_record(rest, separator_ = separator, unused);
        std::transform(names.begin(), names.end(), names.begin(), lower_case);
        const auto is_named = [&](const CsvColumn& column) { return std::ranges::count(names, column.name) > 0; };
        const auto lacking = std::ranges::find_if(
            columns_, [&](const CsvColumn& column) { return !column.fallback && !is_named(column); });
        if (lacking == columns_.end()) return names;
        const std::ptrdiff_t named = names.empty() ? -1 : std::ranges::count_if(columns_, is_named);
        if (named > most_named) std::tie(most_named, nearest_line, missing) = std::tuple(named, line_, lacking->name);
      }
    }
    if (missing.empty()) throw InputError("{}: there are no rows of numbers", file_);
    line_ = nearest_line;
    refuse(fmt::format("there is no column named \"{}\"", missing));
  }

  void place_columns(const std::vector<std::string>& names, std::vector<std::string>& notes) {
    width_ = names.size();
    for (const CsvColumn& column : columns_) {
      if (std::ranges::count(names, column.name) > 1) refuse(fmt::format("two columns are named \"{}\"", column.name));
      places_.push_back(std::ranges::find(names, column.name) - names.begin());
    }
    std::vector<std::string> others;
    for (std::size_t place = 0; place < width_; ++place) {
      const std::string& name = names[place];
      if (name.empty() || std::ranges::count(places_, place) > 0) continue;
      others.push_back('"' + name + '"');
      // A slip of the pen, or a name with a unit, must not leave a column to its default.
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string& known = columns_[i].name;
        if (places_[i] == width_ && (edit_distance(name, known) <= known.size() / 3 || name.starts_with(known) ||
                                     (name.size() >= 3 && known.starts_with(name)))) {
          refuse(
              fmt::format(R"(the column "{}" may be meant as "{}"; name it so, or else less like that)", name, known));
        }
      }
    }
    if (!others.empty()) notes.push_back(fmt::format("{}: no use is made of {}", file_, list_choices(others)));
  }

  CsvRow read_row(const std::vector<std::string>& cells) {
    if (cells.size() > width_) refuse(fmt::format("{} cells, under {} names", cells.size(), width_));
    CsvRow row{line_, {}};
    for (std::size_t i = 0; i < columns_.size(); ++i)
      row.values.push_back(value_of(places_[i] < cells.size() ? cells[places_[i]] : "", columns_[i]));
    return row;
  }

  double value_of(const std::string& cell, const CsvColumn& column) {
    if (cell.empty() && column.fallback) return *column.fallback;
    std::string digits = cell.starts_with('+') ? cell.substr(1) : cell;
    if (const std::size_t mark = digits.find_last_of(".,"); mark != std::string::npos) {
      const int is_comma = digits[mark] == ',' ? 1 : 0;
      Sighting& first = may_mark_thousands(digits, mark) ? doubtful_[is_comma] : decimal_[is_comma];
      if (first.line == 0) first = {line_, column.name, cell};
      digits[mark] = '.';
      // With both marks, as in 1.250,5, the last is the decimal one and the other parts thousands.
      for (std::size_t end = mark; end >= 5 && digits[end - 4] == (is_comma == 1 ? '.' : ','); end -= 4)
        digits.erase(end - 4, 1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !(value >= column.low && value <= column.high))
      refuse(
          fmt::format("{}: expected a number from {} to {}, not \"{}\"", column.name, column.low, column.high, cell));
    return value;
  }

  // A mark before three digits is a decimal one only if nothing else in the file says otherwise. Spreadsheets that
  // write a decimal comma separate their cells by semicolons.
  void check_marks() {
    for (int is_comma = 0; is_comma < 2; ++is_comma) {
      const Sighting& doubt = doubtful_[is_comma];
      const Sighting& other = decimal_[1 - is_comma].line > 0 ? decimal_[1 - is_comma] : doubtful_[1 - is_comma];
      const bool is_usual = is_comma == 0 || separator_ == ';' || decimal_[1].line > 0;
      if (doubt.line == 0 || (other.line == 0 && is_usual)) continue;
      line_ = doubt.line;
      refuse(
          fmt::format("{}: the {} in \"{}\" may mark decimals or thousands{}; write every number with a decimal point, "
                      "and no mark for thousands",
                      doubt.column, is_comma == 1 ? "comma" : "point", doubt.cell,
                      other.line == 0 ? "" : fmt::format(", as line {} has \"{}\"", other.line, other.cell)));
    }
  }

  std::string file_;
  const std::vector<CsvColumn>& columns_;
  int line_ = 1;
  char separator_ = ',';
  std::vector<std::size_t> places_;  // of each of `columns_` in the file, or `width_` if it is left out
  std::size_t width_ = 0;
  // The first number with a point, and the first with a comma: where that is surely decimal, and where it may not be.
  std::array<Sighting, 2> decimal_;
  std::array<Sighting, 2> doubtful_;
};

}  // namespace

std::vector<CsvRow> read_csv(const std::filesystem::path& file, const std::vector<CsvColumn>& columns,
                             std::vector<std::string>& notes) {
  return CsvReader(file, columns).read(read_text(file), notes);
}

}  // namespace ripplebake
