// RETURNING and OUTPUT.

#include <algorithm>

#include "transpile/merge/change.hpp"

namespace mergelint::transpile {
namespace {

/// Makes the row as it was and as it is readable, as far as the engine shows them.
void bind_changed_rows(Writer& writer, const ast::Statement& change, const Destination& destination,
                       const plan::Returning& returning) {
  const auto* merge = change.as<ast::Merge>();
  const bool may_delete = merge != nullptr
                              ? std::ranges::count(merge->clauses, ast::Action::Delete, &ast::MergeClause::action) > 0
                              : change.as<ast::Delete>() != nullptr;
  const bool always_deletes = may_delete && merge == nullptr;
  const bool is_output = has_form(writer.to, "output");
  const Sql action = merge != nullptr ? phrase(writer.to, "merge action") : Sql{};
  writer.bindings[returning.action] = {action};
  for (size_t i = 0; i < destination.range.columns.size(); ++i) {
    Binding& own = writer.bindings[destination.range.columns[i]];
    if (own.name.empty()) continue;
    const auto of_row = [&](std::string_view row) {
      return has_form(writer.to, row) ? column_sql(phrase(writer.to, row), own.name) : Sql{};
    };
    const Sql before = change.as<ast::Insert>() != nullptr ? Sql{"NULL"} : of_row("old row");
    const Sql after = always_deletes ? Sql{"NULL"} : of_row("new row");
    if (is_output) {
      own.sql = always_deletes ? before
                : may_delete   ? choice(std::vector<Arm>{{infix(action, "=", "'DELETE'"), before}, {{}, after}})
                               : after;
      own.bare_at = -1;
    } else if (change.as<ast::Insert>() != nullptr) {
      own.sql = column_sql(own.name);
    }
    writer.bindings[returning.old_row[i]] = {always_deletes ? own.sql : before};
    writer.bindings[returning.new_row[i]] = {may_delete ? after : own.sql};
  }
}

}  // namespace

void add_returning(Writer& writer, Statements& change, const Destination& destination, const plan::Returning& returning,
                   const ast::Returning& syntax) {
  const bool is_output = has_form(writer.to, "output");
  if (!is_output && !has_form(writer.to, "returning")) writer.lacks("RETURNING or OUTPUT", syntax.span);
  if (!syntax.into.empty()) refuse("returning rows into a table or a variable is not translated", syntax.span);
  if (change.size() != 1)
    refuse("this change must become several statements, which cannot return its rows", syntax.span);
  bind_changed_rows(writer, change.front(), destination, returning);
  ast::Returning written{.output = is_output};
  for (size_t i = 0; i < returning.values.size(); ++i) {
    const Sql sql = value(writer, *returning.values[i]);
    const std::string name = returning.names[i].empty() ? "" : spell(returning.names[i], {}, writer.to);
    const std::string text = writer.text(sql);
    const bool is_named = sql.as<ast::Reference>() != nullptr && (text == name || text.ends_with("." + name));
    written.items.push_back(select_item(sql, is_named ? "" : name));
  }
  std::visit(
      [&](auto& node) {
        if constexpr (requires { node.returning = written; }) node.returning = written;
      },
      change.front().node);
}

}  // namespace mergelint::transpile
