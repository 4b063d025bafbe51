#include <fmt/format.h>

#include <algorithm>

#include "analysis/always_matches.hpp"
#include "analysis/clauses.hpp"
#include "dialect/merge_syntax.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::unreachable_clause {
namespace {

using analysis::Conditions;
using lint::Finding;

/// Whether ON only equates columns, the commonest case, which is always satisfiable.
bool only_pairs_columns(const analysis::OnCondition& on) {
  const auto is_bare = [](const analysis::KeyPair& key) {
    return key.target->as<plan::ColumnRef>() && key.source->as<plan::ColumnRef>();
  };
  return on.target_filters.empty() && on.source_filters.empty() && on.constants.empty() && on.rest.empty() &&
         std::ranges::all_of(on.keys, is_bare);
}

class ReachabilityCheck {
 public:
  ReachabilityCheck(const lint::Context& context, size_t index)
      : context_(context), merge_(context.merge()), index_(index), clause_(merge_.clauses[index]) {}

  /// Why the clause cannot be reached, as the start of a finding; nullopt if it can be.
  std::optional<Finding> cause() const {
    if (std::optional<Finding> finding = after_unconditional()) return finding;
    // A guard that reads no column switches the clause off on purpose.
    const auto is_switch = [](const plan::ExprPtr& guard) { return plan::columns_read(*guard).empty(); };
    if (std::ranges::any_of(plan::conjuncts(clause_.guard), is_switch) || context_.found().one_of_several())
      return std::nullopt;
    if (clause_.guard && !can_hold({clause_.guard})) {
      return Finding{.label = "its condition contradicts itself",
                     .help = "correct the condition, or remove the clause"};
    }
    const Conditions reach = conditions_to_reach();
    if (!before_.empty() && !can_hold(reach)) return covered();
    if (std::optional<Finding> finding = against_source(reach)) return finding;
    return clause_.match == plan::Match::Matched ? against_on(reach) : never_unmatched();
  }

 private:
  bool can_hold(const Conditions& conditions) const { return analysis::can_hold(conditions, context_.dialect()); }

  bool can_hold_with(const Conditions& first, const Conditions& more) const {
    return can_hold(analysis::both(first, more));
  }

  /// What a row must pass to reach the clause. To bound the work, only nearby clauses and those with a guard that this
  /// one repeats are counted; leaving some out can hide a finding but never make one.
  Conditions conditions_to_reach() const {
    constexpr size_t nearest = 16;
    constexpr size_t farthest = 1000;
    const Conditions own = plan::conjuncts(clause_.guard);
    Conditions conditions = own;
    for (size_t i = before_.size() - std::min(before_.size(), farthest); i < before_.size(); ++i) {
      const plan::ExprPtr& guard = merge_.clauses[before_[i]].guard;
      const auto repeats = [&](const plan::ExprPtr& part) { return plan::same_expr(*part, *guard); };
      if (i + nearest >= before_.size() || std::ranges::any_of(own, repeats) ||
          (own.size() > 1 && repeats(clause_.guard))) {
        conditions.push_back(analysis::not_true(guard));
      }
    }
    return conditions;
  }

  std::optional<Finding> after_unconditional() const {
    for (const size_t earlier : before_) {
      if (merge_.clauses[earlier].guard) continue;
      const bool rejected = rejects(context_.dialect(), MergeForm::AfterUnconditional) ||
                            (!clause_.guard && rejects(context_.dialect(), MergeForm::SecondUnconditional));
      const std::string_view engine = context_.engine();
      return Finding{
          .severity = rejected && context_.dialect_stated() ? lint::Severity::Error : lint::Severity::Warning,
          .label = rejected ? fmt::format("{} rejects a clause that follows an unconditional one", engine)
                            : fmt::format("{} gives each row to the first clause that fits", engine),
          .notes = {{"this clause takes every row", merge_.clauses[earlier].head}},
          .help = "put the clause without a condition last, or give it one"};
    }
    return std::nullopt;
  }

  Finding covered() const {
    Finding finding{.label = "earlier clauses take every row that it could",
                    .help = "put the narrower clause first, or remove this one"};
    for (const size_t earlier : before_) {
      const plan::ExprPtr& guard = merge_.clauses[earlier].guard;
      if (!clause_.guard || !analysis::implies({clause_.guard}, guard, context_.dialect())) continue;
      finding.label = "an earlier clause takes every row that it could";
      finding.notes.push_back({"this is true of all those rows", guard->span});
      break;
    }
    return finding;
  }

  /// Finds a guard that the source's filters contradict. A source of literal rows is skipped: it is there to be edited.
  std::optional<Finding> against_source(const Conditions& reach) const {
    if (!clause_.guard || clause_.match == plan::Match::NotMatchedBySource || context_.source_scans().empty()) {
      return std::nullopt;
    }
    const Conditions& known = context_.source_conditions();
    if (can_hold_with(known, reach) || !can_hold(known)) return std::nullopt;
    Finding finding{.label = "the source holds no row that it would take",
                    .help = "correct the condition or the source, or remove the clause"};
    const auto clashes = [&](const plan::ExprPtr& condition) { return !can_hold_with({condition}, reach); };
    const auto culprit = std::ranges::find_if(known, clashes);
    if (culprit == known.end()) return finding;
    const std::optional<analysis::Bound> bound = analysis::as_bound(**culprit);
    const Span span = (*culprit)->span || !bound ? (*culprit)->span : bound->values[0]->span;
    if (span) {
      finding.notes.push_back({"this holds of every source row", span});
    } else if (bound) {
      finding.label = bound->values.size() == 1 ? "an append-only stream holds only INSERT rows"
                                                : "METADATA$ACTION is only ever 'INSERT' or 'DELETE'";
    }
    return finding;
  }

  std::optional<Finding> against_on(const Conditions& reach) const {
    if ((reach.empty() && only_pairs_columns(context_.on())) || can_hold_with({merge_.on}, reach)) return std::nullopt;
    return Finding{
        .label = can_hold({merge_.on}) ? "its condition contradicts ON" : "ON is never true, so no row matches",
        .notes = {{"rows match only where this holds", merge_.on->span}},
        .help = "correct ON or the condition, or remove the clause"};
  }

  std::optional<Finding> never_unmatched() const {
    const auto proof =
        clause_.match == plan::Match::NotMatched ? analysis::always_matches(context_.statement()) : std::nullopt;
    if (!proof) return std::nullopt;
    Finding finding{.label =
                        fmt::format("the source holds only keys that {} has already", lint::target_name(context_))};
    if (proof->cancelled_by) {
      finding.notes.push_back(
          {"this is not true where the LEFT JOIN found no row, so it drops the new keys", proof->cancelled_by});
      finding.help = "let the filter pass the rows that the join did not match: OR ... IS NULL";
    } else {
      finding.notes.push_back({"this keeps only the keys that the target holds", proof->cause});
      finding.help = "let new keys through with an outer join, or remove the clause";
    }
    return finding;
  }

  const lint::Context& context_;
  const plan::Merge& merge_;
  size_t index_;
  const plan::Clause& clause_;
  std::vector<size_t> before_ = analysis::clauses_before(merge_, index_, context_.dialect());
};

bool is_seen_to_act(const lint::Context& context, size_t clause) {
  const auto acts = [clause](verify::Trial& trial) {
    return !trial.first().result.error && trial.first().trace.fired[clause];
  };
  return lint::find_witness(context, {.holds = acts, .clauses = {clause}, .budget = 200}).found();
}

/// Rows that the clause seems meant for: a changed row that an UPDATE leaves alone, or a new one that is not inserted.
verify::Goal passed_over_goal(const lint::Context& context, const plan::Clause& clause) {
  const std::vector<plan::ExprPtr> written =
      clause.action == plan::Action::Update ? lint::written_value(context) : std::vector<plan::ExprPtr>();
  const bool can_match = analysis::can_hold({context.merge().on}, context.dialect());
  const auto holds = [&clause, written, can_match](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    if (run.result.error) return false;
    if (clause.match == plan::Match::NotMatched) {
      const auto is_filled = [&](const catalog::TablePtr& table) {
        return table->id == trial.merge().target.table->id || !trial.table(table->id).empty();
      };
      return run.after.empty() && std::ranges::all_of(trial.statement().tables, is_filled);
    }
    if (!can_match) return !run.before.empty() && !run.trace.source.empty();
    return lint::any_match(trial, [&](const lint::TrialRow& row) {
      return !row.clause && (written.empty() || row.value(*written[0]) != row.value(*written[1]));
    });
  };
  return {.holds = holds, .about = written, .budget = 200};
}

std::string_view verb_of(plan::Action action) {
  if (action == plan::Action::Update) return "UPDATE";
  if (action == plan::Action::Delete) return "DELETE";
  return action == plan::Action::Insert ? "INSERT" : "clause";
}

/// Reports a source that keeps only rows where a column is NULL, though it is declared never to be.
void check_declarations(const lint::Context& context, lint::Findings& findings) {
  for (const plan::ExprPtr& condition : context.source_conditions()) {
    const auto* test = condition->as<plan::IsNull>();
    if (test == nullptr || test->negated) continue;
    const std::optional<analysis::Origin> origin = context.lineage().sole_column(*test->operand);
    if (!origin || origin->null_extended) continue;
    const catalog::Column& column = origin->column();
    if (!column.declared_not_null || test->operand->as<plan::ColumnRef>() == nullptr) continue;
    return findings.push_back(
        {.message = fmt::format("no row can reach {}, if {} is never NULL as declared", lint::target_name(context),
                                column.name),
         .span = condition->span ? condition->span : context.merge().source_span,
         .label = "the source keeps only rows in which it is",
         .notes = {{"`unique` and `immutable` also promise that a column is never NULL", column.declared_not_null}},
         .help = "correct the filter, or take the declaration out: every verdict on this MERGE rests on it"});
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  check_declarations(context, findings);
  // On an engine that requires both kinds of clause, one may be a dummy on purpose.
  if (rejects(context.dialect(), MergeForm::OnlyOneKindOfClause)) return;
  for (size_t i = 0; i < merge.clauses.size(); ++i) {
    std::optional<Finding> finding = ReachabilityCheck(context, i).cause();
    if (!finding || is_seen_to_act(context, i)) continue;
    finding->message =
        fmt::format("no row can reach this {} of {}", verb_of(merge.clauses[i].action), lint::target_name(context));
    finding->span = merge.clauses[i].head;
    const auto has_same_cause = [&](const Finding& earlier) {
      return !earlier.notes.empty() && !finding->notes.empty() && earlier.notes[0].span == finding->notes[0].span;
    };
    if (std::ranges::any_of(findings, has_same_cause)) continue;
    // Where another clause takes the rows, there is nothing to show.
    if (analysis::clauses_before(merge, i, context.dialect()).empty() &&
        merge.clauses[i].match != plan::Match::NotMatchedBySource) {
      lint::illustrate(
          context, passed_over_goal(context, merge.clauses[i]),
          fmt::format("The {} does not act on these rows, nor on any others.", verb_of(merge.clauses[i].action)),
          *finding);
    }
    findings.push_back(std::move(*finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "unreachable-clause",
    .summary = "no row can reach a WHEN clause",
    .check = check,
};

}  // namespace mergelint::rules::unreachable_clause
