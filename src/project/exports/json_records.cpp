#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "project/exports/record.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project {
namespace {

using nlohmann::json;

size_t offset_in(std::streambuf& input) {
  return static_cast<size_t>(input.pubseekoff(0, std::ios::cur, std::ios::in));
}

/// Makes a record of each JSON object: its own scalars, and those of a clustering report directly inside it.
class RecordCollector final : public nlohmann::json_sax<json> {
 public:
  RecordCollector(Span text, std::streambuf& input, const RecordSink& sink) : text_(text), input_(input), sink_(sink) {}

  bool null() override { return add(""); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(fmt::format("{}", value)); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(size_t /*size*/) override { return add(""); }
  bool end_array() override { return true; }

  bool start_object(size_t /*size*/) override {
    if (open_.size() == deepest) throw InputError(fmt::format("{}: this JSON is nested too deeply", here().where()));
    open_.push_back({Record(here()), {}});
    return true;
  }
  bool key(string_t& heading) override {
    open_.back().heading = heading;
    return true;
  }
  bool end_object() override {
    Record record = std::move(open_.back().record);
    open_.pop_back();
    const bool is_cell = !open_.empty() && !open_.back().heading.empty() && record.has(Field::MeasuredKey);
    if (!is_cell) {
      sink_(std::move(record));
      return true;
    }
    const auto start = static_cast<size_t>(record.origin.begin - text_.begin);
    return add(text_.text().substr(start, here().end - record.origin.begin));
  }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const json::exception& error) override {
    const std::string_view message = error.what();
    const size_t cause = message.find(" - ");
    throw InputError(fmt::format("{}: this is not valid JSON: {}", here().where(),
                                 message.substr(cause == std::string_view::npos ? 0 : cause + 3, longest_cause)));
  }

 private:
  static constexpr size_t deepest = 256;
  static constexpr size_t longest_cause = 120;

  struct Open {
    Record record;
    /// The key whose value comes next; empty inside an array.
    std::string heading;
  };

  /// The last character read.
  Span here() const {
    const auto end = text_.begin + static_cast<uint32_t>(offset_in(input_));
    return {text_.fragment, end - 1, end};
  }

  bool add(std::string_view cell) {
    if (open_.empty() || open_.back().heading.empty()) return true;
    const std::string heading = std::exchange(open_.back().heading, {});
    open_.back().record.add(find_field(heading), heading, cell);
    return true;
  }

  Span text_;
  std::streambuf& input_;
  const RecordSink& sink_;
  std::vector<Open> open_;
};

/// The offset of the next line that begins with `{` or `[`; else the text's size.
size_t next_value(std::string_view text, size_t from) {
  while (from < text.size()) {
    while (from < text.size() && is_space(text[from])) ++from;
    if (from < text.size() && (text[from] == '{' || text[from] == '[')) return from;
    from = text.find_first_of("\r\n", from);
  }
  return text.size();
}

}  // namespace

bool looks_like_json(std::string_view text) {
  const size_t start = next_value(text, 0);
  // A CSV cell may hold JSON on lines of its own, but only inside quotes.
  return start < text.size() && text.substr(0, start).find('"') == std::string_view::npos;
}

void read_json_records(Span text, const RecordSink& sink) {
  const std::string_view content = text.text();
  std::stringbuf buffer(std::string(content), std::ios::in);
  std::istream input(&buffer);
  for (size_t at = next_value(content, 0); at < content.size(); at = next_value(content, offset_in(buffer))) {
    buffer.pubseekpos(static_cast<std::streamoff>(at), std::ios::in);
    RecordCollector collector(text, buffer, sink);
    json::sax_parse(input, &collector, json::input_format_t::json, /*strict=*/false, /*ignore_comments=*/true);
  }
}

}  // namespace mergelint::project
