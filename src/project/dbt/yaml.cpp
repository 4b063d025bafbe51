#include "project/dbt/yaml.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>

#include "text/ascii.hpp"
#include "text/encoding.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

constexpr int deepest_node = 200;

std::string_view text_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

/// Builds values from the events of LibYAML, which is also what dbt parses with.
class Reader {
 public:
  explicit Reader(const SourceFile& file) : file_(file), text_(file.text()) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.empty() ? "" : text_.data()),
                                 text_.size());
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Value first_document() {
    next();
    if (next() != YAML_DOCUMENT_START_EVENT) return Value::none();
    next();
    Value content = node(0);
    next();
    next();
    return content;
  }

 private:
  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    const auto offset = static_cast<uint32_t>(parser_.error == YAML_READER_ERROR ? parser_.problem_offset
                                                                                 : offset_of(parser_.problem_mark));
    // LibYAML's messages do not name these two causes, and an editor does not show them.
    const bool has_wide_space = text_.substr(0, offset).find(":\xC2\xA0") != std::string_view::npos;
    const std::string_view hint = text_.substr(std::min<size_t>(offset, text_.size())).starts_with('\t')
                                      ? "; indent with spaces, not tabs"
                                  : has_wide_space ? "; a colon before this is followed by a no-break space"
                                                   : "";
    fail(offset, fmt::format("{}{}", parser_.problem != nullptr ? parser_.problem : "this is not YAML", hint));
  }

  [[noreturn]] void fail(uint32_t offset, std::string_view cause) const {
    const Place place = file_.place(offset, offset);
    throw InputError(fmt::format("{}:{}:{}: {}", file_.path(), place.line, place.column, cause));
  }

  /// The byte offset of a LibYAML mark, which counts characters. Marks seldom go back, so count on from the last.
  uint32_t offset_of(const yaml_mark_t& mark) {
    if (mark.index < characters_) characters_ = bytes_ = 0;
    for (; characters_ < mark.index && bytes_ < text_.size(); ++characters_) {
      do {
        ++bytes_;
      } while (bytes_ < text_.size() && is_continuation_byte(text_[bytes_]));
    }
    return static_cast<uint32_t>(bytes_);
  }

  /// The event's text, as far as its first line goes.
  Span place() {
    const uint32_t begin = offset_of(event_.start_mark);
    const size_t size = std::max<size_t>(event_.end_mark.index - event_.start_mark.index, 1);
    size_t end = begin + std::min(text_.substr(begin, size).find_first_of("\r\n"), text_.substr(begin, size).size());
    while (end < text_.size() && is_continuation_byte(text_[end])) ++end;
    return {file_.whole().fragment, begin, static_cast<uint32_t>(end)};
  }

  /// Reads the node that the current event starts, and stops at its last event.
  Value node(int depth) {
    const Span origin = place();
    if (depth > deepest_node) fail(origin.begin, "this is nested too deeply");
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(text_of(event_.data.alias.anchor));
      if (found == anchors_.end()) fail(origin.begin, "no anchor has this name");
      return found->second;
    }
    const bool is_scalar = event_.type == YAML_SCALAR_EVENT;
    const bool is_list = event_.type == YAML_SEQUENCE_START_EVENT;
    const std::string anchor(text_of(is_scalar ? event_.data.scalar.anchor
                                     : is_list ? event_.data.sequence_start.anchor
                                               : event_.data.mapping_start.anchor));
    Value value = is_scalar ? scalar(origin) : collection(is_list, origin, depth);
    if (!anchor.empty()) anchors_.insert_or_assign(anchor, value);
    return value;
  }

  Value scalar(Span origin) const {
    const std::string_view text(reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length);
    if (event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
      const std::string word = to_lower(text);
      if (word.empty() || word == "~" || word == "null") return Value::none();
      if (word == "true" || word == "yes") return Value::boolean(true);
      if (word == "false" || word == "no") return Value::boolean(false);
      if (text.size() < 18 && std::ranges::all_of(text, is_digit)) return Value::integer(std::stoll(std::string(text)));
    }
    return Value::string(std::string(text), origin);
  }

  Value collection(bool is_list, Span origin, int depth) {
    Value value{.kind = is_list ? Value::Kind::List : Value::Kind::Dict, .origin = origin};
    const auto member = [&] {
      Value item = node(depth + 1);
      value.weight += item.weight;
      value.depth = std::max(value.depth, item.depth + 1);
      // Aliases can make a small file into a huge or a deep tree.
      if (value.weight > 1'000'000 + 64 * text_.size() || value.depth > deepest_node)
        fail(origin.begin, "the aliases expand too far");
      return item;
    };
    std::vector<Value> items;
    while (next() != (is_list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
      Value first = member();
      if (is_list) {
        items.push_back(std::move(first));
      } else {
        next();
        add_entry(items, first.printed(), member());
      }
    }
    items.shrink_to_fit();
    value.contents = std::make_shared<const std::vector<Value>>(std::move(items));
    return value;
  }

  static void add_entry(std::vector<Value>& items, std::string key, Value value) {
    if (key == "description") return;  // Descriptions are large and unused.
    if (key != "<<") {
      items.push_back(Value::string(std::move(key)));
      return items.push_back(std::move(value));
    }
    // A later key overrides an earlier one, so keys from `<<` go first.
    for (const Value& merged : as_list(value)) {
      if (merged.is(Value::Kind::Dict)) items.insert(items.begin(), merged.items().begin(), merged.items().end());
    }
  }

  const SourceFile& file_;
  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Value, std::less<>> anchors_;
  size_t characters_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

const Yaml& yaml_of(const File& file) {
  return file.derived<Yaml>("yaml", [&]() -> Yaml {
    try {
      require_utf8(file.source().whole());
      return {Reader(file.source()).first_document()};
    } catch (const InputError& error) {
      return {.failure = error.what()};
    }
  });
}

const Value& yaml_in(const FileSet& files, std::string_view folder, std::string_view name) {
  return yaml_of(*files.file(join_path(folder, name))).content;
}

const Value& under(const Value& dict, std::initializer_list<std::string_view> keys) {
  static const Value nothing = Value::none();
  const Value* value = &dict;
  for (const std::string_view key : keys) {
    value = value->find(key);
    if (!value) return nothing;
  }
  return *value;
}

std::vector<Value> as_list(const Value& value) {
  if (value.is(Value::Kind::None)) return {};
  return value.is(Value::Kind::List) ? value.items() : std::vector{value};
}

bool is_known(const Value& setting) { return setting.known() && std::ranges::all_of(setting.items(), &Value::known); }

}  // namespace mergelint::project::dbt
