#include "script/assignments.hpp"

#include <algorithm>

#include "syntax/ast/statement.hpp"

namespace mergelint::script {
namespace {

Span first_to(const std::vector<ast::Assignment>& assignments, const std::string& key, bool copies_count) {
  for (const ast::Assignment& assignment : assignments) {
    const auto* copied = assignment.value->as<ast::Reference>();
    if (!copies_count && copied != nullptr && copied->parts.back().key == key) continue;
    for (const ast::QualifiedName& column : assignment.columns) {
      if (column.last().key == key) return assignment.span;
    }
  }
  return {};
}

/// CURRENT_DATE, NOW() and their like.
bool is_stamp(const ast::Expr& value) {
  if (const auto* cast = value.as<ast::Cast>()) return is_stamp(*cast->operand);
  if (const auto* call = value.as<ast::Call>()) return call->arguments.empty();
  const auto* name = value.as<ast::Reference>();
  return name != nullptr && (name->parts.front().key.starts_with("current_") || name->parts.front().key == "sysdate");
}

}  // namespace

Span assignment_to(const ast::Statement* statement, const std::string& key, size_t position) {
  if (statement == nullptr) return {};
  if (const auto* update = statement->as<ast::Update>()) return first_to(update->assignments, key, true);
  if (const auto* insert = statement->as<ast::Insert>()) {
    const auto listed = std::ranges::find(insert->columns, key, &ast::Name::key);
    if (!insert->columns.empty()) position = static_cast<size_t>(listed - insert->columns.begin());
    const auto* select = insert->rows ? std::get_if<ast::Select>(&insert->rows->body) : nullptr;
    const bool stamps =
        select != nullptr && position < select->items.size() && is_stamp(*select->items[position].value);
    const bool omits_it = !insert->columns.empty() && listed == insert->columns.end();
    return omits_it || stamps || insert->overwrite ? statement->span : Span();
  }
  if (const auto* merge = statement->as<ast::Merge>()) {
    for (const ast::MergeClause& clause : merge->clauses) {
      if (const Span span = first_to(clause.assignments, key, false)) return span;
    }
  }
  return {};
}

}  // namespace mergelint::script
