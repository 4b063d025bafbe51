// ON CONFLICT, UPDATE ... FROM, and a DELETE with its INSERT, as a MERGE.

#include <algorithm>

#include "dialect/execution.hpp"
#include "plan/walk.hpp"
#include "script/dependents.hpp"
#include "syntax/outline/merge_text.hpp"
#include "transpile/merge/merge.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

/// `adjust` is given a copy of the plan.
Draft checked_merge(Job& job, const ast::Statement& tree, const std::function<void(plan::Merge&)>& adjust) {
  const auto write = [&](Writer& writer) {
    plan::Merge merge = *writer.statement.as<plan::Merge>();
    adjust(merge);
    return write_merge(writer, merge, merge.deletion ? merge.syntax->deletion->target : merge.syntax->target, true);
  };
  return write_change(job, {&job.script.lowered(job.index)}, false, write, &tree);
}

bool may_hold_null(const plan::Merge& merge, const plan::Conflict::Key& key) {
  const auto* proposed = merge.source->as<plan::Project>();
  const auto* listed = proposed->input->as<plan::Values>();
  if (listed != nullptr && listed->rows.size() == 1) return false;
  return std::ranges::any_of(key.columns, [&](size_t column) { return !merge.target.table->columns[column].not_null; });
}

Draft write_upsert(Job& job) {
  const plan::Statement statement = job.timeline.bind(job.index);
  const plan::Merge& original = *statement.as<plan::Merge>();
  const plan::Conflict& conflict = *original.conflict;
  const bool is_distinct_first = execution(job.from).conflicts == ConflictRule::DistinctFirst;
  const bool updates = original.clauses.front().action == plan::Action::Update;
  const bool is_unique = has_unique_source(statement);
  const auto collapses_nulls = [&](const plan::Conflict::Key& key) {
    return is_distinct_first && may_hold_null(original, key);
  };
  const bool keeps_first =
      (!is_unique && (is_distinct_first || !updates)) || std::ranges::any_of(conflict.keys, collapses_nulls);

  ast::Statement tree = job.script.lowered(job.index);
  ast::Conflict& written = *std::get<ast::Merge>(tree.node).conflict;
  if (written.keys.empty() && script::unmodelled_key(*original.target.table, job.script, job.timeline.library()))
    refuse(written.span, "the table has a constraint that is not modelled; name one key after ON CONFLICT");
  if (keeps_first && conflict.keys.size() > 1)
    refuse(written.span, "a MERGE cannot keep one row for each of several keys; name one key after ON CONFLICT");
  if (!is_unique && keeps_first && conflict.is_listed)
    refuse(original.source_span, "a MERGE cannot tell which of the listed rows with one key comes first");
  written.deduplicates = keeps_first && !conflict.keys.empty();
  if (!is_unique && !keeps_first) {
    job.differ(Difference::DuplicateMatches, written.span,
               "the rows are not proven unique: {} fails where two have one key, and a MERGE may insert both",
               job.from);
  }
  return checked_merge(job, tree, [&](plan::Merge& merge) {
    if (!updates) merge.clauses.erase(merge.clauses.begin());
  });
}

/// Whether a trigger or a foreign key may tell a row that is updated from one that is deleted and inserted again.
bool may_notice_deletes(const Job& job, const catalog::Table& table) {
  const auto scripts = script::scripts_around(table, job.script, job.timeline.library());
  const auto reacts = [](const syntax::FoundStatement& found) {
    const auto says = [&](std::string_view word) { return syntax::mentions(found.span, word); };
    return says("references") || says("trigger") || says("stream") || says("rule");
  };
  return std::ranges::any_of(
      scripts, [&](const script::Script* each) { return std::ranges::any_of(each->statements(), reacts); });
}

/// Whether each source row replaces at most one row, by one whose every value is known.
bool replaces_single_rows(const Job& job, const plan::Merge& merge) {
  const catalog::Table& table = *merge.target.table;
  const plan::Clause& insert = merge.clauses.back();
  const auto is_compared = [&](const catalog::Key& key) {
    return key.trust >= catalog::Trust::Declared && joins_on(merge, key);
  };
  return merge.inserts_matched && !insert.guard && !table.open && insert.assignments.size() == table.columns.size() &&
         std::ranges::none_of(insert.assignments, &plan::Assignment::defaulted) &&
         std::ranges::any_of(table.keys, is_compared) && !may_notice_deletes(job, table);
}

/// Whether a MERGE does just what the load at `index` does.
bool is_like_a_merge(const Job& job, size_t index) {
  try {
    const plan::Statement statement = job.timeline.bind(index, script::DdlTrust::Exact);
    const plan::Merge& merge = *statement.as<plan::Merge>();
    const bool returns =
        merge.returning || (merge.deletion && (merge.syntax->deletion->returning || merge.syntax->insert->returning));
    return statement.problems.empty() && !returns && (!merge.deletion || replaces_single_rows(job, merge)) &&
           !key_pairs(merge).empty() && has_unique_source(job.timeline.bind(index));
  } catch (const SqlError&) {
    return false;  // Its statements are then translated one by one.
  }
}

}  // namespace

std::optional<Draft> write_as_merge(Job& job) {
  const std::vector<syntax::FoundStatement>& all = job.script.statements();
  const syntax::FoundStatement& found = all[job.index];
  if (found.form == LoadForm::OnConflict) return write_upsert(job);
  if (found.form == LoadForm::UpdateFrom && is_like_a_merge(job, job.index))
    return checked_merge(job, job.script.lowered(job.index), [](plan::Merge&) {});

  const size_t insert = job.index + (found.kind == syntax::StatementKind::Delete ? 1 : 0);
  const bool is_pair = !job.options.only && insert > 0 && insert < all.size() && all[insert].scope == 0 &&
                       all[insert].deletion == all[insert - 1].span;
  if (!is_pair || !is_like_a_merge(job, insert)) return std::nullopt;
  if (insert != job.index) {
    job.note(found.keyword, "this DELETE and its INSERT become one MERGE");
    return Draft();
  }
  return checked_merge(job, job.script.lowered(insert), [](plan::Merge& merge) {
    merge.inserts_matched = false;
    merge.clauses.front().action = plan::Action::Update;
    merge.clauses.front().assignments = merge.clauses.back().assignments;
  });
}

}  // namespace mergelint::transpile
