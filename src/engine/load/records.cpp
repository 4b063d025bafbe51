#include "engine/load/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/csv.hpp"
#include "value/errors.hpp"
#include "value/variant.hpp"

namespace mergelint::engine {
namespace {

/// An empty field and `\N` are NULL unless they are in quotes.
Value csv_cell(const CsvField& field, bool padded) {
  const std::string_view text = padded && !field.quoted ? trim(field.text) : field.text;
  return !field.quoted && (text.empty() || text == "\\N") ? Value() : Value::text(text);
}

/// Starts a record, within a limit on cells: sparse records are stored densely, so a small file could fill memory.
void begin_record(Records& records, const SourceFile& file, int line) {
  constexpr size_t most_cells = 75'000'000;
  records.lines.push_back(line);
  if (records.lines.size() * records.columns.size() <= most_cells) return;
  throw InputError(fmt::format("{}:{}: the rows and columns make more than {} cells", file.path(), line, most_cells));
}

Records read_csv(const SourceFile& file, std::span<const std::string> expected_names) {
  CsvReader reader(file, expected_names);
  Records records{
      .separator = reader.separator(), .header_line = reader.header_line(), .title_rows = reader.title_rows()};
  for (const std::string& name : reader.header()) records.columns.push_back({name});
  // Blanks after the header's separators show that they are layout, not data.
  const bool padded =
      file.line(reader.header_line()).find(std::string{reader.separator(), ' '}) != std::string_view::npos;
  for (CsvRecord record; reader.next(record);) {
    begin_record(records, file, record.line);
    for (size_t i = 0; i < record.fields.size(); ++i)
      records.columns[i].cells.push_back(csv_cell(record.fields[i], padded));
  }
  return records;
}

/// Cuts JSON text into its records without parsing them, so that a bad one can be named by its line.
class JsonSplitter {
 public:
  explicit JsonSplitter(std::string_view text) : text_(text) {
    const std::string_view content = trim(text);
    const bool holds_objects =
        content.starts_with('[') && (trim(content.substr(1)).starts_with('{') || content == "[]");
    if (holds_objects && content.ends_with(']')) {
      text_ = text.substr(0, text.rfind(']'));
      while (text_[at_] != '[') advance();
      advance();
    }
  }

  /// Empty at the end.
  std::string_view next() {
    while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == ',')) advance();
    record_line_ = line_;
    const size_t begin = at_;
    for (int depth = 0; at_ < text_.size() && (depth > 0 || !is_line_end(text_[at_]));) {
      const char c = text_[at_];
      advance();
      if (c == '"') skip_string();
      if (c == '{' || c == '[') ++depth;
      if ((c == '}' || c == ']') && --depth <= 0) break;
    }
    return text_.substr(begin, at_ - begin);
  }

  int line() const { return record_line_; }

 private:
  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

  void advance() {
    if (is_line_end(text_[at_]) && text_.substr(at_, 2) != "\r\n") ++line_;
    ++at_;
  }

  void skip_string() {
    for (bool escaped = false; at_ < text_.size();) {
      const char c = text_[at_];
      advance();
      if (c == '"' && !escaped) return;
      escaped = c == '\\' && !escaped;
    }
  }

  std::string_view text_;
  size_t at_ = 0;
  int line_ = 1;
  int record_line_ = 1;
};

Value parse_record(std::string_view text, const SourceFile& file, int line) {
  std::string problem = "this is not a JSON record: " + quoted_excerpt(text.substr(0, text.find_first_of("\r\n")));
  try {
    if (std::optional<Value> record = parse_json(text)) return *std::move(record);
  } catch (const SqlError& error) {
    problem = error.what();
  }
  throw InputError(fmt::format("{}:{}: {}", file.path(), line, problem));
}

/// Where each string of a valid JSON text first stands, by its spelling with the quotes.
std::unordered_map<std::string_view, size_t> first_places(std::string_view text) {
  std::unordered_map<std::string_view, size_t> places;
  for (size_t begin = text.find('"'); begin != std::string_view::npos;) {
    size_t end = begin + 1;
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    places.emplace(text.substr(begin, end + 1 - begin), begin);
    begin = text.find('"', end + 1);
  }
  return places;
}

/// The record's keys that are not columns yet, in the order of the text. The parsed object has them sorted.
std::vector<std::string> new_keys(const Value& record, std::string_view text,
                                  const std::unordered_map<std::string, size_t>& known) {
  std::vector<std::string> keys;
  for (const VariantMember& member : record.as_variant().members) {
    if (!known.contains(member.key)) keys.push_back(member.key);
  }
  if (keys.size() < 2) return keys;
  const std::unordered_map<std::string_view, size_t> places = first_places(text);
  std::ranges::stable_sort(keys, {}, [&](const std::string& key) {
    const auto found = places.find(to_json(Value::text(key)));
    return found == places.end() ? std::string_view::npos : found->second;
  });
  return keys;
}

Records read_json(const SourceFile& file) {
  constexpr size_t max_columns = 10'000;
  Records records;
  std::unordered_map<std::string, size_t> column_of;
  JsonSplitter splitter(file.text());
  for (std::string_view text = splitter.next(); !text.empty(); text = splitter.next()) {
    const Value record = parse_record(text, file, splitter.line());
    for (std::string& key : new_keys(record, text, column_of)) {
      column_of.emplace(key, records.columns.size());
      records.columns.push_back({std::move(key)});
    }
    if (records.columns.size() > max_columns) {
      throw InputError(
          fmt::format("{}:{}: the records have more than {} keys", file.path(), splitter.line(), max_columns));
    }
    begin_record(records, file, splitter.line());
    for (Records::Column& column : records.columns) column.cells.resize(records.lines.size());
    for (const VariantMember& member : record.as_variant().members) {
      records.columns[column_of[member.key]].cells.back() = member.value;
    }
    records.documents.push_back(record);
  }
  return records;
}

}  // namespace

Records read_records(const SourceFile& file, std::span<const std::string> expected_names) {
  require_utf8(file.whole());
  const std::string path = to_lower(file.path());
  const std::string_view text = trim(file.text());
  const bool named_json = path.ends_with(".json") || path.ends_with(".jsonl") || path.ends_with(".ndjson");
  const bool looks_json = text.starts_with('{') || (text.starts_with('[') && trim(text.substr(1)).starts_with('{'));
  return named_json || looks_json ? read_json(file) : read_csv(file, expected_names);
}

}  // namespace mergelint::engine
