#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/source_file.hpp"
#include "value/value.hpp"

namespace mergelint::engine {

/// A data file's contents, before they have types.
struct Records {
  struct Column {
    std::string name;
    /// One for each record: text from CSV, a variant from JSON, or NULL.
    std::vector<Value> cells;
  };
  std::vector<Column> columns;
  /// Where each record starts.
  std::vector<int> lines;
  /// Each JSON record whole. Empty for CSV.
  std::vector<Value> documents;
  /// 0 for JSON.
  char separator = 0;
  int header_line = 1;
  int title_rows = 0;
};

/// Reads CSV; or JSON records, one after another or in one array. Throws InputError.
Records read_records(const SourceFile& file, std::span<const std::string> expected_names);

}  // namespace mergelint::engine
