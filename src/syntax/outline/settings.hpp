#pragma once

#include <optional>
#include <string>
#include <vector>

#include "syntax/outline/outline.hpp"

/// What a routine's header, or a SET in any engine's form, says about the session.
namespace mergelint::syntax {

/// `name = value`, or a bare name, as in UNSET.
struct Setting {
  /// Lower case.
  std::string name;
  /// Without its quotes; empty for a bare name.
  std::string value;
  Span span;
};
/// One setting for each word that is not a value.
std::vector<Setting> settings_in(Span sql, Dialect dialect);

/// What follows a task's WHEN; nowhere if it has none.
Span task_condition(Span header, Dialect dialect);

/// `search_path`, CURRENT_SCHEMA and their like.
struct SearchPathSetting {
  /// The schemas to search. An empty list resets the path.
  std::vector<ast::QualifiedName> names;
  /// The expression that gives them, where they are not written out.
  Span computed;
  bool of_database = false;
  /// It lasts until the transaction ends.
  bool local = false;
};
std::optional<SearchPathSetting> search_path_setting(Span sql, Dialect dialect);

}  // namespace mergelint::syntax
