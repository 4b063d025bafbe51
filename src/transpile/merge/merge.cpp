// Chooses the lowerings that a MERGE needs.

#include "transpile/merge/merge.hpp"

#include <algorithm>

#include "dialect/execution.hpp"
#include "dialect/merge_syntax.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ranges.hpp"

namespace mergelint::transpile {
namespace {

using plan::Action;
using plan::Match;
using Clauses = std::vector<const plan::Clause*>;

size_t count(const Clauses& clauses, Match match) {
  return static_cast<size_t>(std::ranges::count(clauses, match, &plan::Clause::match));
}

bool all_do(const Clauses& clauses, Action action) {
  return std::ranges::all_of(clauses, [&](const plan::Clause* clause) { return clause->action == action; });
}

/// For the engine that wants just one unconditional clause of each kind. An UPDATE's guard can go into its values.
bool fits_two_plain_clauses(const Clauses& clauses) {
  Clauses matched = clauses;
  std::erase_if(matched, [](const plan::Clause* clause) { return clause->match != Match::Matched; });
  const bool updates = all_do(matched, Action::Update) && std::ranges::none_of(matched, [](const plan::Clause* clause) {
                         return clause->delete_where != nullptr;
                       });
  const bool deletes = matched.size() == 1 && matched[0]->action == Action::Delete && !matched[0]->guard;
  const bool inserts = count(clauses, Match::NotMatched) > 0 && !clauses.back()->guard &&
                       std::ranges::all_of(clauses, [](const plan::Clause* clause) {
                         return clause->match == Match::Matched || clause->action == Action::Insert;
                       });
  return !matched.empty() && (updates || deletes) && inserts;
}

/// Whether duplicate matches that the original's engine takes calmly would make a MERGE fail.
bool would_fail_on_duplicates(const Writer& writer, const Clauses& clauses) {
  const DuplicateRule before = duplicate_policy(writer.from).rule;
  const DuplicateRule after = duplicate_policy(writer.to).rule;
  if (before == after) return false;
  if (count(clauses, Match::NotMatched) == clauses.size()) return after == DuplicateRule::SameClause;
  const auto takes_sole_delete = [](DuplicateRule rule) {
    return rule != DuplicateRule::TwoAct && rule != DuplicateRule::TwoMatch && rule != DuplicateRule::SameClause;
  };
  // With an INSERT beside the DELETE, the new rows must be put aside first.
  const bool only_deletes = std::ranges::all_of(clauses, [&](const plan::Clause* clause) {
    return clause->action == Action::Delete ||
           (clause->action == Action::Insert && writer.offers(Construct::TemporaryTable));
  });
  return only_deletes && takes_sole_delete(before) && !takes_sole_delete(after);
}

bool lacks_by_source(const Writer& writer, const plan::Merge& merge, const Clauses& clauses) {
  if (rejects(writer.to, MergeForm::BySource)) return true;
  if (writer.offers(Construct::FullJoinOnAnyCondition) || count(clauses, Match::NotMatched) == 0) return false;
  return !joins_by_equality(merge.on, merge.target.scan->columns);
}

Statements merge_of(const MergeParts& parts, std::vector<ast::MergeClause> clauses) {
  return {{ast::Merge{.target = *parts.destination.range.sql,
                      .source = *parts.source.sql,
                      .on = parts.on.tree,
                      .clauses = std::move(clauses)}}};
}

Statements write_leading_guards(const Writer& writer, const MergeParts& parts) {
  return merge_of(
      parts, transformed(parts.whens, [&](const When& when) { return clause_of(writer, parts.destination, when); }));
}

/// REMOVE DUPLICATES needs the same columns in the same order on both sides, so it can be written without their names.
bool copies_by_position(const plan::Merge& merge) {
  return merge.remove_duplicates && std::ranges::any_of(merge.clauses, &plan::Clause::incomplete);
}

void check_translatable(const Writer& writer, const plan::Merge& merge, const Clauses& clauses) {
  const auto draws = [](const plan::ExprPtr& test) { return test && plan::any_expr(*test, plan::is_draw); };
  if (!writer.offers(Construct::DrawInCondition) &&
      (draws(merge.on) || std::ranges::any_of(clauses, draws, &plan::Clause::guard)))
    writer.lacks(merge.keyword, "random values in a MERGE's conditions");
  if (copies_by_position(merge)) {
    writer.job.differ(Difference::MissingDdl, {merge.keyword, help::give_ddl},
                      "{} is taken to have the columns of the source, in their order", merge.target.table->name);
    return;
  }
  const bool is_source_open =
      std::ranges::any_of(merge.source->columns, [&](plan::ColumnId id) { return writer.column(id).rest; });
  if (merge.syntax != nullptr && merge.syntax->schema_evolution)
    refuse(merge.syntax->keyword, "no other engine lets a MERGE add columns");
  for (const plan::Clause* clause : clauses) {
    const bool copies_to_open = clause->shorthand && merge.target.table->open;
    if (copies_to_open && !clause->incomplete && !is_source_open) {
      writer.job.differ(Difference::MissingDdl, {clause->span, help::give_ddl},
                        "{} is taken to have just the columns of the source", merge.target.table->name);
    } else if (clause->incomplete || copies_to_open)
      refuse({clause->span, help::give_ddl}, "the columns of {} are not known, so neither is what this clause writes",
             merge.target.table->name);
    if (clause->action == Action::Error) refuse(clause->span, "no other engine has THEN ERROR");
    if (clause->action != Action::Nothing &&
        (clause->action == Action::Insert) != (clause->match == Match::NotMatched)) {
      refuse(clause->span, "no other engine allows this action in this kind of clause");
    }
  }
}

/// For a MERGE whose clauses are recast, which writes a guard again in other clauses or in its own values.
void refuse_drawing_guards(const plan::Merge& merge) {
  for (const plan::Clause& clause : merge.clauses) {
    if (!clause.guard) continue;
    plan::walk(*clause.guard, {.expr = [](const plan::Expr& part) {
      if (is_draw(part)) refuse(part.span, "this value is drawn afresh each time, and its guard may be written twice");
    }});
  }
}

Statements lower_clauses(Writer& writer, MergeParts& parts, const Sql& marker, bool as_statements) {
  const plan::Merge& merge = *parts.merge;
  if (rejects(writer.to, MergeForm::UpdateOfOnColumn)) drop_idle_settings(writer, merge, parts.whens);
  const bool takes_every_clause = rejects(writer.to, MergeForm::WhereGuard) &&
                                  !rejects(writer.to, MergeForm::AndGuard) &&
                                  !rejects(writer.to, MergeForm::SecondClauseOfAnAction);
  const bool lowers_do_nothing = (as_statements || rejects(writer.to, MergeForm::DoNothing)) &&
                                 std::ranges::count(parts.whens, Action::Nothing, &When::action) > 0;
  if (as_statements || lowers_do_nothing || !takes_every_clause) refuse_drawing_guards(merge);
  if (lowers_do_nothing) lower_do_nothing(writer, parts.whens);
  if (as_statements) return write_as_statements(writer, parts);

  if (!marker.empty()) match_missing_keys(marker, parts.whens);
  if (takes_every_clause) return write_leading_guards(writer, parts);
  if (rejects(writer.to, MergeForm::KindsOutOfOrder)) std::ranges::stable_sort(parts.whens, {}, &When::match);
  one_clause_per_action(writer, parts.destination, parts.whens);
  if (!rejects(writer.to, MergeForm::WhereGuard)) return merge_of(parts, write_trailing_guards(writer, parts));
  When* update = find_when(parts.whens, Match::Matched, Action::Update);
  if (update != nullptr && rejects(writer.to, MergeForm::AndGuard)) guard_in_values(writer, parts.destination, *update);
  return write_leading_guards(writer, parts);
}

}  // namespace

Statements write_merge(Writer& writer, const plan::Merge& merge, const ast::Relation& target, bool unique) {
  const Clauses clauses = reachable_clauses(merge, writer.from);
  check_translatable(writer, merge, clauses);
  const Span span = merge.syntax != nullptr ? merge.syntax->keyword : writer.statement.span;
  if (clauses.empty()) return {};
  const bool lowers_by_source =
      count(clauses, Match::NotMatchedBySource) > 0 && lacks_by_source(writer, merge, clauses);
  const bool avoids_duplicates = !unique && would_fail_on_duplicates(writer, clauses);
  const bool only_deletes =
      all_do(clauses, Action::Delete) && (lowers_by_source || rejects(writer.to, MergeForm::Delete));
  const auto* scan = merge.source->as<plan::Scan>();
  const bool reads_itself = scan != nullptr && scan->table->id == merge.target.table->id;
  const bool as_statements = (reads_itself && !writer.offers(Construct::TargetAsSource)) || merge.remove_duplicates ||
                             avoids_duplicates || only_deletes || (lowers_by_source && clauses.size() == 1) ||
                             (rejects(writer.to, MergeForm::OnlyOneKindOfClause) && !fits_two_plain_clauses(clauses));
  if (avoids_duplicates) {
    writer.job.note(
        span, "a MERGE on {} fails on duplicate matches that {} allows here, so it is written with DELETE or INSERT",
        writer.to, writer.from);
  }

  MergeParts parts{
      &merge, write_destination(
                  writer, merge.target, target,
                  writer.offers(as_statements ? Construct::WrittenTableAlias : Construct::MergeTargetAlias), false)};
  writer.inlines_ctes = !as_statements && !writer.offers(Construct::WithInMerge);
  Sql marker;
  if (lowers_by_source && !as_statements) {
    marker = add_missing_keys(writer, parts);
    move_subqueries_to_source(writer, merge, parts.source, false);
  } else {
    parts.source = write_source(writer, *merge.source);
    if (!as_statements) move_subqueries_to_source(writer, merge, parts.source, true);
    parts.on = write_on(writer, merge, plan::conjuncts(merge.on));
  }
  parts.whens = copies_by_position(merge)
                    ? std::vector<When>{{Match::Matched, Action::Update}, {Match::NotMatched, Action::Insert}}
                    : write_whens(writer, parts.destination, merge);
  Statements statements = unique ? Statements{} : keep_duplicate_rule(writer, parts, !as_statements);
  const bool is_guarded = !statements.empty();
  // The check of duplicates and the statements that follow it are one transaction.
  const bool was_in_transaction = std::exchange(writer.job.in_transaction, writer.job.in_transaction || is_guarded);
  Statements change = lower_clauses(writer, parts, marker, as_statements);
  writer.job.in_transaction = was_in_transaction;
  if (merge.returning) add_returning(writer, change, parts.destination, *merge.returning, *merge.syntax->returning);
  std::ranges::move(change, std::back_inserter(statements));
  return is_guarded ? in_transaction(writer, std::move(statements), span) : statements;
}

Statements update_as_merge(Writer& writer, const plan::Update& update, const ast::Update& syntax) {
  if (update.returning) refuse(syntax.returning->span, "an UPDATE that becomes a MERGE returns no rows");
  if (!update.where) refuse(syntax.from->span, "UPDATE ... FROM without WHERE is not translated");
  writer.job.differ(Difference::DuplicateMatches, syntax.from->span,
                    "this UPDATE becomes a MERGE, which fails on {} if two rows of FROM match one row", writer.to);
  const plan::Merge merge{
      .target = update.target,
      .source = update.from,
      .on = update.where,
      .clauses = {{.match = Match::Matched, .action = Action::Update, .assignments = update.assignments}}};
  return write_merge(writer, merge, syntax.target, true);
}

}  // namespace mergelint::transpile
