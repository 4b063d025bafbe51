#include "syntax/outline/settings.hpp"

#include "dialect/binding.hpp"
#include "syntax/outline/cursor.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::syntax {
namespace {

/// Reads a comma-separated list of names, or of strings that hold names.
void read_names(Cursor& cursor, SearchPathSetting& setting) {
  do {
    if (cursor.token().kind == TokenKind::String) {
      const std::string text = string_value(cursor.take(), cursor.dialect());
      for (const std::string_view name : split(text, ", ")) setting.names.push_back(parse_name(name, cursor.dialect()));
    } else if (cursor.at_name() && !cursor.ahead().is("(")) {
      if (!cursor.is("default")) setting.names.push_back(cursor.read_name());
    } else {
      setting.computed = cursor.rest();
      return;
    }
  } while (cursor.accept(","));
}

}  // namespace

std::vector<Setting> settings_in(Span sql, Dialect dialect) {
  std::vector<Setting> settings;
  if (!sql) return settings;
  for (Cursor words(sql, dialect); !words.at_end(); words.advance()) {
    if (words.token().kind != TokenKind::Word) continue;
    Setting& setting = settings.emplace_back(Setting{to_lower(words.token().span.text()), {}, words.token().span});
    if (!words.ahead().is("=") || words.ahead(2).at_end()) continue;
    words = words.ahead(2);
    const Token& value = words.token();
    setting.value = value.kind == TokenKind::String ? string_value(value, dialect) : std::string(value.span.text());
    setting.span = setting.span.through(value.span);
  }
  return settings;
}

Span task_condition(Span header, Dialect dialect) {
  Cursor words(header, dialect);
  return words.skip_past("when") ? words.rest() : Span();
}

std::optional<SearchPathSetting> search_path_setting(Span sql, Dialect dialect) {
  for (Cursor cursor(sql, dialect); !cursor.at_end(); cursor.advance()) {
    const Token name = cursor.token();
    const bool is_called = cursor.previous() == "(" && name.spells("'search_path'");
    if (!is_called && !cursor.previous().any({"set", "reset", "local", "session"})) continue;
    SearchPathSetting setting{.of_database = name.spells("@@dataset_project_id"),
                              .local = cursor.previous() == "local"};
    const bool is_schema = cursor.is("schema") && binding_facts(dialect).starts_in_default_schema;
    if (!is_called && !setting.of_database && !is_schema && !cursor.any({"search_path", "current_schema"}) &&
        !name.spells("@@dataset_id")) {
      continue;
    }
    const bool resets = cursor.previous() == "reset";
    cursor.advance();
    if (cursor.is("from")) return std::nullopt;
    cursor.accept_any({"=", "to", ","});
    // set_config has one more argument after its list.
    if (is_called) cursor = Cursor(cursor.token().span, dialect);
    if (!resets) read_names(cursor, setting);
    return setting;
  }
  return std::nullopt;
}

}  // namespace mergelint::syntax
