#include "analysis/copies.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

/// Whether the value is the same in all the source's rows, as a literal, a variable or the clock is.
bool is_uniform(const Lineage& lineage, const plan::Expr& value) {
  const std::vector<Origin> origins = lineage.origins(value);
  if (origins.size() != 1 || origins[0].kind != Origin::Kind::Constant) return false;
  // In a source of one row, the variables and literals are the data.
  return reads_clock(*origins[0].value) || side_of(value, lineage.merge()) == Side::Neither ||
         plan::has_node<plan::Scan>(*lineage.merge().source);
}

}  // namespace

bool lists_all_writes(const plan::Merge& merge) {
  return !merge.incomplete && std::ranges::none_of(merge.clauses, [](const plan::Clause& clause) {
    return clause.incomplete || clause.shorthand || clause.column_list == plan::Clause::ColumnList::Templated;
  });
}

std::optional<plan::ColumnId> copied_column(const plan::Expr& value, const plan::Merge& merge) {
  const auto* reference = without_casts(value).as<plan::ColumnRef>();
  return reference && side_of(value, merge) == Side::Source ? std::optional(reference->id) : std::nullopt;
}

std::vector<const plan::Assignment*> copies_in(const Lineage& lineage, const plan::Clause& clause) {
  std::vector<const plan::Assignment*> copies;
  for (const plan::Assignment& written : clause.assignments) {
    if (!written.defaulted && copied_column(*written.value, lineage.merge()) && !is_uniform(lineage, *written.value))
      copies.push_back(&written);
  }
  return copies;
}

std::optional<size_t> stored_from(const Lineage& lineage, plan::ColumnId column) {
  std::unordered_set<plan::ColumnId> seen;
  std::vector<plan::ColumnId> pending;
  const auto follow = [&](const plan::ExprPtr& value) {
    std::ranges::copy(plan::columns_read(*value), std::back_inserter(pending));
  };
  for (const plan::Clause& clause : lineage.merge().clauses) {
    for (const plan::Assignment& written : clause.assignments) {
      for (follow(written.value); !pending.empty();) {
        const plan::ColumnId id = pending.back();
        pending.pop_back();
        if (id == column) return written.column;
        if (!seen.insert(id).second) continue;
        const Lineage::Copied copied = lineage.copied_from(id);
        std::ranges::for_each(copied.values, follow);
        pending.insert(pending.end(), copied.columns.begin(), copied.columns.end());
        if (const plan::AggregateCall* call = lineage.call_of(id)) std::ranges::for_each(call->arguments, follow);
      }
    }
  }
  return std::nullopt;
}

bool is_written_by(const plan::Merge& merge, plan::Match match, size_t column) {
  return std::ranges::any_of(
      merge.clauses, [&](const plan::Clause& clause) { return clause.match == match && written_to(clause, column); });
}

bool reads_column(const plan::ExprPtr& condition, plan::ColumnId column) {
  return condition && std::ranges::binary_search(plan::columns_read(*condition), column);
}

}  // namespace mergelint::analysis
