#include "value/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/unicode.hpp"

namespace mergelint {
namespace {

constexpr size_t sample_size = 30;
constexpr size_t most_fields = 100'000;

bool is_filled(const CsvField& field) { return !trim(field.text).empty(); }

ptrdiff_t filled_count(const CsvRecord& record) { return std::ranges::count_if(record.fields, is_filled); }

bool is_blank(const CsvRecord& record) {
  return filled_count(record) == 0 && !(record.fields.size() == 1 && record.fields[0].quoted);
}

/// How many records agree on a width of several fields, and that width.
std::pair<ptrdiff_t, size_t> regularity(const std::vector<CsvRecord>& records) {
  std::pair<ptrdiff_t, size_t> best;
  for (const CsvRecord& record : records) {
    const size_t width = record.fields.size();
    const auto has_width = [&](const CsvRecord& other) { return other.fields.size() == width; };
    if (width > 1) best = std::max(best, {std::ranges::count_if(records, has_width), width});
  }
  return best;
}

/// The line of the first record that has most of the names, or 0.
int line_with_names(const std::vector<CsvRecord>& records, std::span<const std::string> names) {
  std::vector<std::string> wanted(names.size());
  std::ranges::transform(names, wanted.begin(), loose_name);
  ptrdiff_t most = 0;
  int line = 0;
  for (const CsvRecord& record : records) {
    const ptrdiff_t count = std::ranges::count_if(
        record.fields, [&](const CsvField& field) { return std::ranges::count(wanted, loose_name(field.text)) > 0; });
    if (count > most) line = record.line;
    most = std::max(most, count);
  }
  return line;
}

/// A title is a lone cell above wider rows, or any block of narrower rows that a blank row sets apart.
int line_after_titles(const std::vector<CsvRecord>& records) {
  ptrdiff_t widest_above = 0;
  int first_line = 0;
  bool after_gap = false;
  for (const CsvRecord& record : records) {
    const ptrdiff_t filled = filled_count(record);
    if (filled > widest_above && (after_gap || widest_above <= 1)) first_line = record.line;
    widest_above = std::max(widest_above, filled);
    after_gap = filled == 0;
  }
  return first_line;
}

}  // namespace

std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  std::erase_if(loose, [](char c) { return is_space(c) || c == '_' || c == '-' || c == '"' || c == '.'; });
  return loose;
}

CsvReader::CsvReader(const SourceFile& file, std::span<const std::string> expected_names)
    : file_(&file), scanner_(file) {
  const std::vector<CsvRecord> records = scanner_.peek();
  int line = line_with_names(records, expected_names);
  if (line == 0) line = line_after_titles(records);
  CsvRecord record;
  while (scanner_.next(record)) {
    if (is_blank(record)) continue;
    if (record.line >= line) {
      header_line_ = record.line;
      for (const CsvField& field : record.fields) header_.emplace_back(trim(field.text));
      return;
    }
    ++title_rows_;
  }
}

bool CsvReader::next(CsvRecord& record) {
  do {
    if (!scanner_.next(record)) return false;
  } while (is_blank(record));
  const size_t count = record.fields.size();
  const bool lacks_named =
      count < header_.size() && !std::ranges::all_of(std::span(header_).subspan(count), &std::string::empty);
  const bool has_more =
      count > header_.size() && std::ranges::any_of(std::span(record.fields).subspan(header_.size()), is_filled);
  if (lacks_named || has_more) {
    throw InputError(fmt::format("{}:{}: this row has {} field{}, but the header on line {} has {}{}", file_->path(),
                                 record.line, count, count == 1 ? "" : "s", header_line_, header_.size(),
                                 has_more ? "; put double quotes around a value that holds the separator" : ""));
  }
  record.fields.resize(header_.size());
  return true;
}

CsvScanner::CsvScanner(const SourceFile& file, char separator)
    : file_(&file), rest_(file.text()), separator_(separator) {
  std::string_view first_line = rest_.substr(0, rest_.find_first_of("\r\n"));
  const size_t length = first_line.size();
  if (length == 7 && first_line.starts_with('"')) first_line = first_line.substr(1, 5);
  if (first_line.size() == 5 && equals_ignoring_case(first_line.substr(0, 4), "sep=")) {
    separator_ = first_line.back();
    rest_.remove_prefix(length);
    take_line_end();
  }
  if (separator_ == 0) separator_ = guess_separator();
}

char CsvScanner::guess_separator() const {
  CsvScanner trial = *this;
  std::pair<ptrdiff_t, size_t> best;
  char guess = ',';
  for (const char candidate : {',', '\t', ';', '|'}) {
    trial.separator_ = candidate;
    const std::vector<CsvRecord> records = trial.peek();
    const auto score = regularity(records);
    // A stray bar or semicolon in a file of one column is not a separator.
    const bool is_usual =
        candidate == ',' || 2 * score.first >= std::ssize(records) - std::ranges::count_if(records, is_blank);
    if (score > best && is_usual) {
      best = score;
      guess = candidate;
    }
  }
  return guess;
}

std::vector<CsvRecord> CsvScanner::peek() const {
  CsvScanner ahead = *this;
  std::vector<CsvRecord> records;
  for (CsvRecord record; records.size() < sample_size && ahead.scan(record) == Scan::Record;) records.push_back(record);
  return records;
}

bool CsvScanner::next(CsvRecord& record) {
  const Scan result = scan(record);
  if (result == Scan::OpenQuote) {
    throw InputError(fmt::format("{}:{}: a quoted field is not closed where it ends; write a quote inside one as \"\"",
                                 file_->path(), record.line));
  }
  return result == Scan::Record;
}

CsvScanner::Scan CsvScanner::scan(CsvRecord& record) {
  if (rest_.empty()) return Scan::End;
  const auto offset = [&] { return static_cast<uint32_t>(file_->text().size() - rest_.size()); };
  record.fields.clear();
  record.line = line_;
  record.span = {file_->whole().fragment, offset()};
  while (true) {
    if (!scan_field(record.fields.emplace_back())) return Scan::OpenQuote;
    record.span.end = offset();
    if (rest_.empty() || take_line_end()) return Scan::Record;
    if (record.fields.size() == most_fields) {
      throw InputError(fmt::format("{}:{}: this row has more than {} fields", file_->path(), record.line, most_fields));
    }
    rest_.remove_prefix(1);
  }
}

bool CsvScanner::scan_field(CsvField& field) {
  const size_t first = rest_.find_first_not_of(' ');
  if (first != std::string_view::npos && rest_[first] == '"') {
    rest_.remove_prefix(first + 1);
    return scan_quoted(field);
  }
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != separator_ && rest_[end] != '\n' && rest_[end] != '\r') ++end;
  field.text = rest_.substr(0, end);
  rest_.remove_prefix(end);
  return true;
}

bool CsvScanner::scan_quoted(CsvField& field) {
  field.quoted = true;
  while (true) {
    const size_t stop = rest_.find_first_of("\"\r\n");
    if (stop == std::string_view::npos) return false;
    field.text += rest_.substr(0, stop);
    rest_.remove_prefix(stop);
    if (take_line_end()) {
      field.text += '\n';
    } else if (rest_.starts_with("\"\"")) {
      field.text += '"';
      rest_.remove_prefix(2);
    } else {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(' ', 1), rest_.size()));
      return rest_.empty() || rest_[0] == separator_ || rest_[0] == '\n' || rest_[0] == '\r';
    }
  }
}

bool CsvScanner::take_line_end() {
  if (!rest_.starts_with('\n') && !rest_.starts_with('\r')) return false;
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  ++line_;
  return true;
}

}  // namespace mergelint
