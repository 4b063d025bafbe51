#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/load/records.hpp"

namespace mergelint::engine {

/// A cell that cannot be read.
struct BadCell {
  size_t record = 0;
  std::string problem;
};

/// Reads cells as people and spreadsheets write them: `1,234.5`, `1.234,5`, `31/12/2025`, `5 Jan 2025`. One notation
/// holds for the numbers of a whole file, and one for the dates of a column. What could be read in two ways is refused.
class CellReader {
 public:
  CellReader(const Records& records, Dialect dialect);

  /// The narrowest type that holds every cell with nothing lost: `007` is text.
  Type infer_type(const std::vector<Value>& cells) const;
  /// The first cell that is text in a column where most are not, such as a "Total" under numbers.
  std::optional<size_t> stray_text(const std::vector<Value>& cells) const;
  /// Throws BadCell.
  std::vector<Value> read(const std::vector<Value>& cells, const Type& type) const;

 private:
  Value read_number(std::string_view text, const Type& type) const;
  Value read_cell(const Value& cell, const Type& type, bool day_first) const;
  TypeKind kind_of_cell(const Value& cell) const;

  Dialect dialect_;
  /// 0 if the file does not show which it is.
  char decimal_mark_ = 0;
};

}  // namespace mergelint::engine
