#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/source_file.hpp"

namespace mergelint {

struct CsvField {
  /// Without its quotes. Line breaks inside are `\n`.
  std::string text;
  bool quoted = false;
};

struct CsvRecord {
  std::vector<CsvField> fields;
  int line = 0;
  Span span;
};

/// Reads every row of a file as people and spreadsheets save one: separated by commas, semicolons, tabs or bars,
/// perhaps after a `sep=` line, with any line ends. The file must outlive it.
class CsvScanner {
 public:
  /// With no separator given, takes the one that makes the early rows most alike.
  explicit CsvScanner(const SourceFile& file, char separator = 0);

  char separator() const { return separator_; }
  /// False at the end. Blank rows come too. Throws InputError, naming the line, on a quote that is left open.
  bool next(CsvRecord& record);
  /// The next few records, as far as they can be read, without moving on.
  std::vector<CsvRecord> peek() const;

 private:
  enum class Scan { Record, End, OpenQuote };
  Scan scan(CsvRecord& record);
  bool scan_field(CsvField& field);
  bool scan_quoted(CsvField& field);
  bool take_line_end();
  char guess_separator() const;

  const SourceFile* file_;
  std::string_view rest_;
  int line_ = 1;
  char separator_;
};

/// Reads a table with a header row, passing over titles above it and blank rows.
class CsvReader {
 public:
  /// The header is the early row that has most of `expected_names`, or else the first that is not a title.
  explicit CsvReader(const SourceFile& file, std::span<const std::string> expected_names = {});

  /// Trimmed, and empty for a column with no name. No names at all for an empty file.
  const std::vector<std::string>& header() const { return header_; }
  int header_line() const { return header_line_; }
  /// Rows above the header that are not blank.
  int title_rows() const { return title_rows_; }
  char separator() const { return scanner_.separator(); }

  /// False at the end. Throws InputError, naming the line, unless the row has as many fields as the header.
  bool next(CsvRecord& record);

 private:
  const SourceFile* file_;
  CsvScanner scanner_;
  std::vector<std::string> header_;
  int header_line_ = 0;
  int title_rows_ = 0;
};

/// Equal for the ways in which people write one column's name: `order_id`, `Order ID`, `"OrderId"`.
std::string loose_name(std::string_view name);

}  // namespace mergelint
