// Reads rows from JSON arrays and JSON lines with a SAX parser, so that only one row is held.

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "project/history/row.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project::history {
namespace {

/// The input for the parser, one window at a time.
class JsonStream final : public std::streambuf {
 public:
  explicit JsonStream(Input& input) : input_(input) { show_window(); }

  /// The line that the parser has reached.
  size_t line() {
    for (; counted_ < gptr(); previous_ = *counted_++) {
      if (*counted_ == '\r' || (*counted_ == '\n' && previous_ != '\r')) ++line_;
    }
    return line_;
  }
  /// Starts anew the count of bytes in one value, which the parser holds whole.
  void mark_value() { unmarked_ = 0; }

  [[noreturn]] void fail(std::string_view cause) {
    throw InputError(fmt::format("{}:{}: {}", input_.name(), line(), cause));
  }

 private:
  int_type underflow() override {
    unmarked_ += input_.text().size();
    if (unmarked_ > largest_row) fail(fmt::format("a value is over {} MB long", largest_row >> 20U));
    line();  // Counts the rest of the window before it is dropped.
    input_.drop(input_.text().size());
    input_.read_more();
    show_window();
    return input_.text().empty() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

  void show_window() {
    char* const begin = const_cast<char*>(input_.text().data());
    setg(begin, begin, begin + input_.text().size());
    counted_ = begin;
  }

  Input& input_;
  /// How far `line_` has been counted, and the character before that.
  const char* counted_ = nullptr;
  char previous_ = 0;
  size_t line_ = 1;
  size_t unmarked_ = 0;
};

/// Tells a subclass the scalars of each object that may be a row: one that stands alone or in an array. The members of
/// an object inside it come by their dotted names.
class MemberWalk : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return scalar(""); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  // With an exponent, its point cannot be taken for a thousands separator.
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return scalar(fmt::format("{:.16e}", value));
  }
  bool string(string_t& value) override { return scalar(value); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool start_array(size_t /*size*/) override { return open({.is_array = true}); }
  bool end_array() override {
    levels_.pop_back();
    return true;
  }
  bool start_object(size_t /*size*/) override {
    const bool is_row = levels_.empty() || levels_.back().is_array;
    if (is_row) begin_row();
    // Only the innermost name counts, since a console may wrap a nested column in its own name once more.
    return open({.is_row = is_row, .prefix = is_row ? "" : key_ + "."});
  }
  bool end_object() override {
    if (levels_.back().is_row) end_row();
    levels_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    key_ = name;
    return true;
  }
  /// The library's message quotes the text after a semicolon, so only the cause before that is kept.
  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    const std::string_view head = message.substr(0, message.find(';'));
    const size_t dash = head.find(" - ");
    cause_ = dash == std::string_view::npos ? "a number is too large" : head.substr(dash + 3);
    return false;
  }

  /// Why the parser stopped.
  const std::string& cause() const { return cause_; }

 protected:
  virtual void begin_row() {}
  virtual void end_row() {}
  virtual void member(const std::string& name, std::string_view value) = 0;

 private:
  struct Level {
    bool is_array = false;
    bool is_row = false;
    std::string prefix;
  };

  bool open(Level level) {
    constexpr size_t deepest = 256;
    levels_.push_back(std::move(level));
    if (levels_.size() > deepest) cause_ = "it is nested too deeply";
    return levels_.size() <= deepest;
  }

  bool scalar(std::string_view value) {
    if (levels_.empty() || levels_.back().is_array) return true;
    member(levels_.back().is_row ? key_ : levels_.back().prefix + key_, value);
    return true;
  }

  std::vector<Level> levels_;
  std::string key_;
  std::string cause_;
};

class CellMembers final : public MemberWalk {
 public:
  explicit CellMembers(Row& row) : row_(row) {}

 private:
  void member(const std::string& name, std::string_view value) override {
    if (const Heading* heading = find_heading(name)) row_.set(*heading, value);
  }

  Row& row_;
};

class JsonRows final : public MemberWalk {
 public:
  JsonRows(JsonStream& stream, const RowSink& sink) : stream_(stream), sink_(sink) {}

  /// Whether there were objects, and none of them a row of a history.
  bool is_something_else() const { return !rows_.empty() && !has_history_; }

 private:
  void begin_row() override {
    if (open_ == rows_.size()) rows_.emplace_back();
    rows_[open_++].reset(stream_.line());
  }

  void end_row() override {
    const Row& row = rows_[--open_];
    has_history_ = has_history_ || row.heading(Column::Text) != nullptr;
    // Some exporters leave out a member that is NULL, so a row may lack its SQL.
    if (!row.is_blank()) sink_(row);
  }

  void member(const std::string& name, std::string_view value) override {
    constexpr size_t most_names = 10'000;
    constexpr size_t longest_name = 200;
    stream_.mark_value();
    if (name.size() > longest_name) return;
    if (headings_.size() == most_names) headings_.clear();
    const auto [known, is_new] = headings_.try_emplace(name);
    if (is_new) known->second = find_heading(name);
    if (known->second != nullptr) rows_[open_ - 1].set(*known->second, value);
  }

  JsonStream& stream_;
  const RowSink& sink_;
  /// The first `open_` are the objects around the parser's place.
  std::vector<Row> rows_;
  size_t open_ = 0;
  std::unordered_map<std::string, const Heading*> headings_;
  bool has_history_ = false;
};

/// Passes over a client's messages, which hold no quote. False at the end.
bool reach_json_value(JsonStream& stream) {
  for (bool is_message = false; stream.sgetc() != EOF; stream.sbumpc()) {
    const auto c = static_cast<char>(stream.sgetc());
    if (c == '"') stream.fail("this is not valid JSON: expected { or [ at the start of a row");
    if (!is_message && (c == '{' || c == '[')) return true;
    is_message = c != '\n' && c != '\r' && (is_message || (!is_space(c) && c != ','));
  }
  return false;
}

}  // namespace

void read_json_rows(Input& input, const RowSink& sink) {
  JsonStream stream(input);
  std::istream text(&stream);
  JsonRows rows(stream, sink);
  while (reach_json_value(stream)) {
    if (!nlohmann::json::sax_parse(text, &rows, nlohmann::json::input_format_t::json, /*strict=*/false,
                                   /*ignore_comments=*/true))
      stream.fail("this is not valid JSON: " + rows.cause());
  }
  if (rows.is_something_else()) reject_as_no_history(input);
}

bool add_json_members(Row& row, std::string_view json) {
  CellMembers members(row);
  return nlohmann::json::sax_parse(json, &members);
}

}  // namespace mergelint::project::history
