#include <fmt/core.h>

#include <algorithm>

#include "project/exports/record.hpp"
#include "text/ascii.hpp"
#include "value/csv.hpp"

namespace mergelint::project {
namespace {

struct Heading {
  std::string text;
  std::optional<Field> field;
};

/// Whether the row is a header. Known words alone are not enough: a table may have a column called TABLE_NAME.
bool is_header(const CsvRecord& row) {
  size_t known = 0;
  for (const CsvField& cell : row.fields) {
    const std::string_view text = trim(cell.text);
    const bool is_number = !text.empty() && is_digit(text.front());
    if (is_number || equals_ignoring_case(text, "YES") || equals_ignoring_case(text, "NO")) return false;
  }
  for (const CsvField& cell : row.fields) {
    const std::string name = loose_name(cell.text);
    if (name.starts_with("system$clusteringinformation(") || name.starts_with("getddl(")) return true;
    if (find_field(cell.text) || name == "clusteringinformation") ++known;
  }
  return known >= 2;
}

/// The separator that yields a known header, whatever banner lines there are. 0 leaves the choice to the scanner.
char separator_of(const SourceFile& file) {
  for (const char separator : {',', '\t', ';', '|'}) {
    for (const CsvRecord& row : CsvScanner(file, separator).peek()) {
      if (row.fields.size() > 1 && is_header(row)) return separator;
    }
  }
  return 0;
}

}  // namespace

void read_csv_records(const SourceFile& file, const RecordSink& sink) {
  CsvScanner scanner(file, separator_of(file));
  std::vector<Heading> header;
  for (CsvRecord row; scanner.next(row);) {
    if (is_header(row)) {
      header.clear();
      for (const CsvField& cell : row.fields) header.push_back({cell.text, find_field(cell.text)});
      continue;
    }
    // A lone cell under a wider header is a title, a client's message, or the result of another query.
    const bool stands_alone = header.empty() || (header.size() > 1 && row.fields.size() == 1);
    Record record(row.span);
    for (size_t index = 0; index < std::max(row.fields.size(), header.size()); ++index) {
      const std::string_view cell = index < row.fields.size() ? row.fields[index].text : std::string_view();
      if (stands_alone) {
        record.add(std::nullopt, {}, cell);
      } else if (index < header.size()) {
        record.add(header[index].field, header[index].text, cell);
      } else if (!trim(cell).empty()) {
        record.fail(fmt::format(
            "this row has {} cells, but its header has {}; put double quotes around a value that holds '{}'",
            row.fields.size(), header.size(), scanner.separator()));
      }
    }
    sink(std::move(record));
  }
}

}  // namespace mergelint::project
