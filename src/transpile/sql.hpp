#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/print/build.hpp"

/// The expressions of a translation, as trees for the printer.
namespace mergelint::transpile {

/// May be empty. A text converts to it if it has no operator but a sign: a constant, a type or a unit.
struct Sql {
  Sql() = default;
  Sql(ast::ExprPtr root) : tree(std::move(root)) {}
  Sql(std::string atom);
  Sql(const char* atom) : Sql(std::string(atom)) {}

  bool empty() const { return tree == nullptr; }
  /// A condition, which on some engines is no value.
  bool is_test() const { return tree && syntax::precedence(*tree) <= ast::Precedence::Predicate; }
  /// The text that it was made from; empty if it has parts.
  std::string_view atom() const;
  bool is_null() const { return atom() == "NULL"; }
  template <class Node>
  const Node* as() const {
    return tree ? tree->as<Node>() : nullptr;
  }

  ast::ExprPtr tree;
};

build::Exprs trees(std::span<const Sql> parts);
/// Marks it as standing for a part of the original, so that comments can follow it.
Sql anchored(Span original, const Sql& sql);
/// For a condition that is written like a call.
Sql as_test(const Sql& sql);

/// Both names are SQL already.
Sql column_sql(std::string_view name);
Sql column_sql(std::string_view qualifier, std::string_view name);
/// A symbol of arithmetic or of comparison.
Sql infix(const Sql& left, std::string_view symbol, const Sql& right);
Sql negative(const Sql& number);
Sql function_call(std::string_view name, const std::vector<Sql>& arguments);
inline Sql whole(int64_t number) { return std::to_string(number); }
inline Sql is_null(const Sql& value, bool negated = false) { return build::is_null(value.tree, negated); }
/// NULL if any part is.
Sql concatenate(const std::vector<Sql>& parts);

struct Arm {
  /// Empty for ELSE.
  Sql when;
  Sql then;
};
/// CASE.
Sql choice(const std::vector<Arm>& arms);
inline Sql when(const Sql& test, const Sql& then, const Sql& otherwise = "NULL") {
  return choice({{test, then}, {{}, otherwise}});
}

/// Empty conditions are passed over, and none give an empty one.
inline Sql all_of(const std::vector<Sql>& conditions) { return build::all_of(trees(conditions)); }
inline Sql any_of(const std::vector<Sql>& conditions) { return build::any_of(trees(conditions)); }
inline Sql both(const Sql& a, const Sql& b) { return build::all_of({a.tree, b.tree}); }
inline Sql negation(const Sql& condition) { return build::negation(condition.tree); }

/// From names that are SQL already. An empty alias is none.
ast::QualifiedName object_name(std::string_view name);
std::vector<ast::Name> name_list(std::span<const std::string> names);
ast::SelectItem select_item(const Sql& value, std::string_view alias = {});
ast::RelationPtr table_sql(std::string_view name, std::string_view alias = {});
ast::RelationPtr table_sql(ast::QueryPtr rows, std::string_view alias);

}  // namespace mergelint::transpile
