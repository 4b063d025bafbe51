#include "project/dbt/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

constexpr int deepest_node = 30;

class Converter {
 public:
  /// Aliases can make a small file into a huge tree.
  explicit Converter(const SourceFile& file) : file_(file), nodes_left_(100'000 + file.text().size()) {}

  Value convert(const YAML::Node& node, int depth) {
    spend(node);
    if (depth > deepest_node) return Value::unknown("setting");
    if (node.IsScalar()) return scalar(node);
    std::vector<Value> items;
    if (node.IsSequence()) {
      for (const YAML::Node& item : node) items.push_back(convert(item, depth + 1));
    } else if (node.IsMap()) {
      for (const auto& entry : node) {
        spend(entry.first);
        add_entry(items, entry.first.Scalar(), entry.second, depth);
      }
    } else {
      return Value::none();
    }
    Value value = node.IsMap() ? Value::dict(std::move(items)) : Value::list(std::move(items));
    value.origin = place(node, 1);
    return value;
  }

 private:
  void spend(const YAML::Node& node) {
    constexpr size_t bytes_in_a_node = 64;
    const size_t cost = 1 + (node.IsScalar() ? node.Scalar().size() / bytes_in_a_node : 0);
    if (cost > nodes_left_) throw InputError(place(node, 1).where() + ": the aliases expand too far");
    nodes_left_ -= cost;
  }

  Span place(const YAML::Node& node, size_t size) const {
    const size_t begin = std::min(static_cast<size_t>(std::max(node.Mark().pos, 0)), file_.text().size());
    const std::string_view written = file_.text().substr(begin, size);
    const size_t end = begin + std::min(written.find_first_of("\r\n"), written.size());
    return {file_.whole().fragment, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
  }

  Value scalar(const YAML::Node& node) const {
    const std::string& text = node.Scalar();
    const bool plain = node.Tag() == "?";
    if (plain && (equals_ignoring_case(text, "true") || equals_ignoring_case(text, "false"))) {
      return Value::boolean(text.size() == 4);
    }
    if (plain && !text.empty() && text.size() < 18 && std::ranges::all_of(text, is_digit))
      return Value::integer(std::stoll(text));
    return Value::string(text, place(node, text.size() + (plain ? 0 : 2)));
  }

  void add_entry(std::vector<Value>& items, const std::string& key, const YAML::Node& node, int depth) {
    if (key == "description") return;  // Most of a file's bulk, and of no use here.
    Value value = convert(node, depth + 1);
    if (key == "<<") {
      // The last of two equal keys counts, so merged ones go first.
      for (const Value& merged : as_list(value)) {
        if (merged.is(Value::Kind::Dict)) items.insert(items.begin(), merged.items().begin(), merged.items().end());
      }
      return;
    }
    items.push_back(Value::string(key));
    items.push_back(std::move(value));
  }

  const SourceFile& file_;
  size_t nodes_left_;
};

}  // namespace

Value read_yaml(const SourceFile& file) {
  std::string text(file.text());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    return Converter(file).convert(YAML::Load(text), 0);
  } catch (const YAML::Exception& error) {
    // yaml-cpp says "bad file" where it gives up on the depth.
    const std::string cause = error.msg == YAML::ErrorMsg::BAD_FILE ? "this is nested too deeply" : error.msg;
    throw InputError(fmt::format("{}:{}:{}: {}", file.path(), error.mark.line + 1, error.mark.column + 1, cause));
  }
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
