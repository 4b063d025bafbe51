// Oracle's MERGE: one UPDATE and one INSERT, each with a WHERE, and a DELETE that sees the row after its UPDATE.

#include <algorithm>

#include "plan/walk.hpp"
#include "transpile/merge/merge.hpp"

namespace mergelint::transpile {
namespace {

using plan::Action;
using plan::Match;

/// Some column that can be set to its own value, since only a row that is updated can be deleted.
Setting idle_setting(const Writer& writer, const MergeParts& parts) {
  const std::vector<size_t> compared = target_columns(*parts.merge, plan::columns_read(*parts.merge->on));
  const std::vector<catalog::Column>& columns = parts.destination.table().columns;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Sql& own = writer.bindings[parts.destination.id_of(i)].sql;
    if (!own.empty() && !columns[i].identity && columns[i].computed == nullptr && std::ranges::count(compared, i) == 0)
      return {i, own};
  }
  writer.lacks(writer.statement.span, "way to do this without a column that ON does not read");
}

/// The deletion's guard, as it was before the UPDATE. A subquery still sees the table as the statement found it.
Sql guard_on_old_row(const Writer& writer, const MergeParts& parts, const When& deletion, const When& update) {
  const std::vector<size_t> read = target_columns(*parts.merge, deletion.reads);
  const bool is_changed = std::ranges::any_of(update.settings, [&](const Setting& setting) {
    return setting.origin != nullptr && std::ranges::count(read, setting.column) > 0;
  });
  if (!is_changed) return deletion.guard;
  const auto is_joined = [&](const catalog::Key& key) { return joins_on(*parts.merge, key); };
  if (std::ranges::none_of(parts.destination.table().keys, is_joined)) {
    refuse(deletion.span,
           "{} decides on DELETE after the UPDATE, which changes what the condition reads; with a key of "
           "{} in ON it could be kept",
           writer.to, parts.destination.table().name);
  }
  return exists(parts.destination.range.sql, both(parts.on, deletion.guard));
}

ast::MergeClause matched_clause(const Writer& writer, const MergeParts& parts, const When* deletion,
                                const When* given) {
  When update =
      given != nullptr ? *given : When{Match::Matched, Action::Update, deletion->guard, {}, {}, deletion->span};
  Sql deleted;
  if (deletion != nullptr) {
    deleted = deletion->guard.empty() ? truth(writer, true) : guard_on_old_row(writer, parts, *deletion, update);
    if (given != nullptr) {
      // The new values of a row that is to go may break a constraint, or fail.
      for (Setting& setting : update.settings) {
        const Sql& own = writer.bindings[parts.destination.id_of(setting.column)].sql;
        setting.value = when(deletion->guard, own, setting.value);
      }
      if (!update.guard.empty()) update.guard = any_of({deletion->guard, update.guard});
    }
  }
  if (update.settings.empty()) update.settings.push_back(idle_setting(writer, parts));
  ast::MergeClause clause = clause_of(writer, parts.destination, update);
  clause.delete_where = deleted.tree;
  return clause;
}

}  // namespace

std::vector<ast::MergeClause> write_trailing_guards(Writer& writer, MergeParts& parts) {
  std::vector<ast::MergeClause> clauses;
  const When* deletion = find_when(parts.whens, Match::Matched, Action::Delete);
  const When* update = find_when(parts.whens, Match::Matched, Action::Update);
  if (deletion != nullptr || update != nullptr) clauses.push_back(matched_clause(writer, parts, deletion, update));
  if (const When* insert = find_when(parts.whens, Match::NotMatched, Action::Insert))
    clauses.push_back(clause_of(writer, parts.destination, *insert));
  for (ast::MergeClause& clause : clauses) clause.guard_is_where = true;
  return clauses;
}

}  // namespace mergelint::transpile
