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

}  // namespace

Span assignment_to(const ast::Statement* statement, const std::string& key) {
  if (statement == nullptr) return {};
  if (const auto* update = statement->as<ast::Update>()) return first_to(update->assignments, key, true);
  if (const auto* insert = statement->as<ast::Insert>()) {
    const bool omits_it = !insert->columns.empty() && std::ranges::count(insert->columns, key, &ast::Name::key) == 0;
    return omits_it || insert->overwrite ? statement->span : Span();
  }
  if (const auto* merge = statement->as<ast::Merge>()) {
    for (const ast::MergeClause& clause : merge->clauses) {
      if (const Span span = first_to(clause.assignments, key, false)) return span;
    }
  }
  return {};
}

}  // namespace mergelint::script
