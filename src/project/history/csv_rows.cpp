// Runs CsvScanner over one window of the file after another.

#include <fmt/core.h>

#include <algorithm>

#include "project/history/row.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/csv.hpp"

namespace mergelint::project::history {
namespace {

bool has_text(const CsvField& field) { return !trim(field.text).empty(); }

bool names_sql(const CsvField& field) {
  const Heading* heading = find_heading(field.text);
  return heading != nullptr && heading->column == Column::Text;
}

/// A title may be the word "query" too, so a header needs a second column.
bool is_history_header(const CsvRecord& record) {
  return std::ranges::any_of(record.fields, names_sql) && std::ranges::count_if(record.fields, has_text) > 1;
}

class CsvRows {
 public:
  CsvRows(Input& input, const RowSink& sink) : input_(input), sink_(sink) {}

  void read() {
    find_separator();
    while (true) {
      input_.drop(read_window());
      if (input_.is_at_end()) return;
      if (input_.text().size() > largest_row)
        fail(fmt::format("this row is over {} MB long, or a quote in it is not closed", largest_row >> 20U));
      input_.read_more();
    }
  }

 private:
  std::shared_ptr<const SourceFile> window() const {
    return SourceFile::from_bytes(input_.name(), std::string(input_.text()));
  }

  void find_separator() {
    const auto start = window();
    for (const char separator : {',', '\t', ';', '|'}) {
      const CsvScanner scanner(*start, separator);
      separator_ = scanner.separator();
      if (std::ranges::any_of(scanner.peek(), is_history_header)) return;
    }
    reject_as_no_history(input_);
  }

  /// Takes the rows that lie wholly in the window, and returns their size.
  size_t read_window() {
    const auto file = window();
    CsvScanner scanner(*file, separator_);
    const size_t first_line = line_;
    for (size_t begin = 0;;) {
      bool is_whole = false;
      try {
        record_.span = {};
        if (!scanner.next(record_) && input_.is_at_end()) return input_.text().size();
        // The last row may go on in the next window. So may its line end, if that is \r\n.
        is_whole = record_.span && (input_.is_at_end() || record_.span.end + 2 < file->text().size());
      } catch (const InputError&) {
        line_ = first_line + static_cast<size_t>(record_.line) - 1;
        if (input_.is_at_end())
          fail("a quoted field is not closed where it ends; the file is cut short, or a quote in it is not doubled");
      }
      if (record_.span) {
        begin = record_.span.begin;
        line_ = first_line + static_cast<size_t>(record_.line) - 1;
      }
      if (!is_whole) return file->byte_offset(static_cast<uint32_t>(begin));
      take_record();
    }
  }

  void take_record() {
    const std::vector<CsvField>& fields = record_.fields;
    // Exports that were joined into one file repeat their header.
    const bool may_be_header = header_.empty() || (text_index_ < fields.size() && names_sql(fields[text_index_]));
    if (may_be_header && is_history_header(record_)) return take_header();
    const auto filled = std::ranges::count_if(fields, has_text);
    // A lone cell is a title, or a client's message.
    if (header_.empty() || filled == 0 || (fields.size() == 1 && !fields[0].quoted && !starts_row(fields[0]))) return;
    const bool has_more =
        fields.size() > header_.size() && std::ranges::any_of(std::span(fields).subspan(header_.size()), has_text);
    if (has_more || fields.size() < named_width_) {
      fail(fmt::format(
          "this row has {} field{}, but the header on line {} has {}; put double quotes around a value that holds a "
          "line break or the separator",
          fields.size(), fields.size() == 1 ? "" : "s", header_line_, named_width_));
    }
    row_.reset(line_);
    for (size_t i = 0; i < named_width_; ++i) {
      if (header_[i] != nullptr) add_cell(*header_[i], fields[i].text);
    }
    if (!row_.is_blank()) sink_(row_);
  }

  /// Whether a lone cell is rather the first line of SQL that lacks its quotes.
  bool starts_row(const CsvField& field) const {
    return text_index_ == 0 && to_lower(trim(field.text)).starts_with("merge");
  }

  void add_cell(const Heading& heading, std::string_view cell) {
    const bool is_record = heading.column == Column::ErrorRecord || heading.column == Column::RowsRecord;
    if (is_record && trim(cell).starts_with('{')) {
      if (add_json_members(row_, fmt::format("{{\"{}\":{}}}", heading.name, cell))) return;
    }
    row_.set(heading, cell);
  }

  void take_header() {
    const std::vector<CsvField>& fields = record_.fields;
    header_.clear();
    for (const CsvField& field : fields) {
      header_.push_back(find_heading(field.text));
      if (has_text(field)) named_width_ = header_.size();
    }
    text_index_ = static_cast<size_t>(std::ranges::find_if(fields, names_sql) - fields.begin());
    header_line_ = line_;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", input_.name(), line_, cause));
  }

  Input& input_;
  const RowSink& sink_;
  char separator_ = 0;
  /// Of the record in hand.
  size_t line_ = 1;
  CsvRecord record_;
  Row row_;
  std::vector<const Heading*> header_;
  size_t header_line_ = 0;
  /// Without the unnamed columns that a spreadsheet may add at the right.
  size_t named_width_ = 0;
  size_t text_index_ = 0;
};

}  // namespace

void read_csv_rows(Input& input, const RowSink& sink) { CsvRows(input, sink).read(); }

}  // namespace mergelint::project::history
