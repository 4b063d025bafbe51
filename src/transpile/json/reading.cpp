#include "transpile/json/reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/json_syntax.hpp"
#include "dialect/type_names.hpp"
#include "syntax/print/names.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fill_in.hpp"

#include "value/variant.hpp"

namespace mergelint::transpile {
namespace {

using Paths = JsonSyntax::Paths;

class PathWriter {
 public:
  PathWriter(Dialect dialect, const JsonDocument& document, const JsonPath& path)
      : dialect_(dialect), syntax_(json_syntax(dialect)), document_(document), path_(path) {}

  std::string scalar(const Type& type) const {
    const bool is_text = type.kind == TypeKind::Unknown || (type.kind == TypeKind::Text && type.name.empty());
    if (syntax_.paths == Paths::Colons)
      return fmt::format("{}::{}", item(), type_sql(dialect_, is_text ? Type{TypeKind::Text} : type));
    return is_text ? scalar_text() : cast_sql(dialect_, json_castable_sql(dialect_, scalar_text(), type), type);
  }

  std::string item() const {
    if (path_.empty() && (syntax_.stores_json || syntax_.parse.empty())) return parsed();
    switch (syntax_.paths) {
      case Paths::Colons: return parsed() + colon_path();
      case Paths::Arrows: return arrows("->");
      case Paths::Dollar: return call(syntax_.item, argument_document());
      case Paths::Arguments: break;
    }
    return fill_in(syntax_.parse, fmt::arg("text", nested_calls()));
  }

  std::string container_text() const {
    if (!syntax_.scalar_skips_containers) return scalar({TypeKind::Text});
    if (syntax_.item_skips_scalars) return item();
    return fmt::format("NULLIF({}, 'null')", fill_in(syntax_.serialize, fmt::arg("json", item())));
  }

  JsonElements elements(const ElementOptions& options) const {
    const JsonSyntax::Elements& forms = syntax_.elements;
    if (options.numbered && forms.position.empty()) refuse("number the elements of an array");
    const auto named = [&](std::string_view form) { return fill_in(form, fmt::arg("alias", options.alias)); };
    const bool takes_path = syntax_.paths == Paths::Dollar;
    const std::string path = takes_path ? dollar_path() : "";
    const auto table = [&](std::string_view joiner) {
      return fill_in(options.outer ? forms.outer_join : forms.join, fmt::arg("cross", joiner),
                     fmt::arg("alias", options.alias), fmt::arg("item", forms.by_name ? field_name() : item()),
                     fmt::arg("json", parsed()), fmt::arg("path", literal(path)),
                     fmt::arg("each", literal(path + "[*]")),
                     fmt::arg("numbering", options.numbered ? named(forms.numbering) : ""),
                     fmt::arg("number", options.numbered ? forms.number : ""));
    };
    return {.join = table(forms.cross),
            .alone = table(""),
            .element = {.sql = named(forms.value), .is_text = syntax_.parse.empty(), .scalar = named(forms.scalar)},
            .position = options.numbered ? named(forms.position) : "",
            .first_position = forms.first_position};
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw SqlError(ErrorCode::Unsupported,
                   fmt::format("mergelint knows no way to {} on {}", what, engine_name(dialect_)));
  }

  std::string literal(std::string_view text) const { return sql_literal(dialect_, Value::text(text)); }

  /// Where JSON cannot be stored, there is no need to tell it from a text before a path is followed.
  std::string argument_document() const { return syntax_.stores_json ? parsed() : document_.sql; }

  std::string parsed() const {
    return document_.is_text && !syntax_.parse.empty() ? fill_in(syntax_.parse, fmt::arg("text", document_.sql))
                                                       : document_.sql;
  }

  std::string scalar_text() const {
    if (path_.empty() && !document_.scalar.empty()) return document_.scalar;
    if (syntax_.paths == Paths::Arrows) return path_.empty() ? parsed() + " #>> '{}'" : arrows("->>");
    if (syntax_.paths == Paths::Dollar) return call(syntax_.scalar, syntax_.reads_text ? document_.sql : parsed());
    return path_.empty() ? fmt::format("CAST({} AS {})", parsed(), type_sql(dialect_, {TypeKind::Text}))
                         : nested_calls();
  }

  std::string step_text(const JsonStep& step) const {
    if (const auto* index = std::get_if<int64_t>(&step)) return fmt::format("[{}]", *index);
    const auto& key = std::get<std::string>(step);
    if (syntax::is_word(key)) return "." + key;
    if (key.empty() || key == "*" ||
        std::ranges::any_of(key, [](char c) { return c == '"' || c == '\'' || c == '\\'; })) {
      refuse(fmt::format("read the key {}", literal(key)));
    }
    return fill_in(syntax_.quoted_key, fmt::arg("key", key));
  }

  std::string steps() const {
    std::string text;
    for (const JsonStep& step : path_) text += step_text(step);
    return text;
  }

  std::string dollar_path() const { return "$" + steps(); }

  std::string colon_path() const {
    std::string text = steps();
    if (text.starts_with('.')) return ":" + text.substr(1);
    // An engine that puts keys in brackets has no subscripts of variants.
    return syntax_.quoted_key.starts_with('[') ? ":" + text : text;
  }

  std::string call(std::string_view form, const std::string& json) const {
    return fill_in(form, fmt::arg("json", json), fmt::arg("path", literal(dollar_path())));
  }

  std::string argument(const JsonStep& step) const {
    const auto* key = std::get_if<std::string>(&step);
    return key != nullptr ? literal(*key) : std::to_string(std::get<int64_t>(step));
  }

  std::string arrows(std::string_view last) const {
    std::string sql = parsed();
    for (const JsonStep& step : path_)
      sql += fmt::format(" {} {}", &step == &path_.back() ? last : "->", argument(step));
    return sql;
  }

  std::string nested_calls() const {
    constexpr size_t keys_in_a_call = 5;
    const auto is_key = [](const JsonStep& step) { return std::holds_alternative<std::string>(step); };
    std::string sql = document_.is_text ? document_.sql : fill_in(syntax_.serialize, fmt::arg("json", document_.sql));
    for (auto step = path_.begin(); step != path_.end();) {
      const bool by_key = is_key(*step);
      std::vector<std::string> arguments{argument(*step++)};
      while (by_key && step != path_.end() && is_key(*step) && arguments.size() < keys_in_a_call) {
        arguments.push_back(argument(*step++));
      }
      sql = fill_in(by_key ? syntax_.scalar : syntax_.item, fmt::arg("json", sql),
                    fmt::arg("path", fmt::format("{}", fmt::join(arguments, ", "))));
    }
    return sql;
  }

  std::string field_name() const {
    const bool is_name = document_.sql.find('(') == std::string::npos && !document_.is_text;
    if (!is_name) refuse("flatten an array that is not in a column of the JSON type");
    std::string sql = document_.sql;
    for (const JsonStep& step : path_) {
      const auto* key = std::get_if<std::string>(&step);
      if (key == nullptr || *key != to_lower(*key)) refuse("flatten an array whose path is not all keys in lower case");
      sql += "." + syntax::spell_name(*key, *key, dialect_);
    }
    return sql;
  }

  Dialect dialect_;
  const JsonSyntax& syntax_;
  const JsonDocument& document_;
  const JsonPath& path_;
};

}  // namespace

Value follow(Value json, const JsonPath& path) {
  for (const JsonStep& step : path) {
    const auto* key = std::get_if<std::string>(&step);
    json = key != nullptr ? variant_member(json, *key) : variant_element(json, std::get<int64_t>(step));
  }
  return json;
}

std::string json_scalar_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path, const Type& type) {
  return PathWriter(dialect, document, path).scalar(type);
}

std::string json_castable_sql(Dialect dialect, const std::string& text, const Type& type) {
  const JsonSyntax& syntax = json_syntax(dialect);
  const bool is_timestamp = type.kind == TypeKind::Timestamp ||
                            (type.kind == TypeKind::Date && find_type_spelling(dialect, BaseType::Date) == nullptr);
  if (is_timestamp) return fill_in(type.zoned ? syntax.zoned_timestamp : syntax.timestamp, fmt::arg("text", text));
  return type.kind == TypeKind::Boolean ? fill_in(syntax.boolean, fmt::arg("text", text)) : text;
}

std::string cast_sql(Dialect dialect, std::string_view sql, const Type& type) {
  const std::string name = type_sql(dialect, type);
  if (offers(dialect, Construct::SizedCast) || !name.ends_with(')')) return fmt::format("CAST({} AS {})", sql, name);
  const std::string cast = fmt::format("CAST({} AS {})", sql, name.substr(0, name.find('(')));
  return type.kind == TypeKind::Decimal ? fmt::format("ROUND({}, {})", cast, type.scale) : cast;
}

std::string json_item_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path) {
  return PathWriter(dialect, document, path).item();
}

std::string json_text_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path) {
  return PathWriter(dialect, document, path).container_text();
}

JsonElements json_elements_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path,
                               const ElementOptions& options) {
  return PathWriter(dialect, document, path).elements(options);
}

}  // namespace mergelint::transpile
