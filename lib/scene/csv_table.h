// Columns of numbers from a CSV file, as spreadsheets save them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ripplebake {

struct CsvColumn {
  std::string name;
  double low;  // the values allowed
  double high;
  std::optional<double> fallback{};  // for a column or a cell that is left out; without one it is required
};

struct CsvRow {
  int line = 0;  // from 1
  std::vector<double> values;
};

// The rows, each with a value for every one of `columns`, in that order. A line names the file's columns, in any order
// and letter case, and any lines above it are titles. Other columns are passed over, and added to `notes`. Throws
// InputError, naming the file, the line and the cause.
std::vector<CsvRow> read_csv(const std::filesystem::path& file, const std::vector<CsvColumn>& columns,
                             std::vector<std::string>& notes);

}  // namespace ripplebake
