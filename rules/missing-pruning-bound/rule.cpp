#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/known_conditions.hpp"
#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "lint/facts.hpp"
#include "lint/merge_edits.hpp"
#include "lint/new_sql.hpp"
#include "lint/pruning_fix.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::rules::missing_pruning_bound {
namespace {

using analysis::Bound;
using analysis::LayoutKey;
using plan::CompareOp;

/// Bounds that hold of every target row on which the MERGE acts.
struct Implied {
  plan::ExprPtr subject;
  std::vector<Bound> bounds;
  std::string because;
  std::optional<lint::Finding::Note> doubt;
};

bool can_fail(const plan::Expr& value, Dialect dialect) {
  if (plan::constant_value(value, dialect)) return false;
  return analysis::contains(value, [](const plan::Expr& part) {
    const auto* cast = part.as<plan::Cast>();
    const auto* call = part.as<plan::Call>();
    return (call != nullptr && call->function->can_fail) ||
           (cast != nullptr && !is_widening_cast(cast->operand->type, part.type));
  });
}

/// Whether the bound can be copied into ON. A variable in a view or an earlier statement may have another value here.
bool can_be_copied(const lint::Context& context, const Bound& bound) {
  if (analysis::tests_difference(bound.op)) return false;
  return std::ranges::all_of(bound.values, [&](const plan::ExprPtr& value) {
    const bool literal = plan::constant_value(*value, context.dialect()).has_value();
    const bool numbered = value->span && value->span.text().find('?') != std::string_view::npos && !literal;
    return value->span && !numbered && analysis::prunes_by(*value, context.dialect()) &&
           (literal ? value->span.text().find_first_of("'0123456789") != std::string_view::npos
                    : context.statement().span.contains(value->span));
  });
}

std::optional<lint::Finding::Note> doubt_about(const analysis::KeyPair& pair) {
  if (pair.target->as<plan::ColumnRef>() == nullptr || pair.source->as<plan::ColumnRef>() == nullptr) {
    return lint::Finding::Note{"ON compares more than two bare columns of one type", pair.condition->span};
  }
  const Type& target = pair.target->type;
  const Type& source = pair.source->type;
  if (!pair.target->type_known || !pair.source->type_known) {
    return lint::Finding::Note{"without the DDL of both sides, the two columns may be ordered differently"};
  }
  if (target.kind != source.kind || target.collation != source.collation || target.padded != source.padded ||
      target.zoned != source.zoned) {
    return lint::Finding::Note{"the two columns differ in type or collation", pair.condition->span};
  }
  return std::nullopt;
}

std::optional<Implied> through_equality(const lint::Context& context, const analysis::OnCondition& on,
                                        const analysis::KeyPair& pair) {
  analysis::Conditions known = lint::source_conditions(context);
  known.insert(known.end(), on.source_filters.begin(), on.source_filters.end());
  Implied implied{.subject = pair.target,
                  .bounds = analysis::bounds_of(known, *pair.source),
                  .because = "the source holds only such rows, and ON equates the two",
                  .doubt = doubt_about(pair)};
  std::erase_if(implied.bounds, [&](const Bound& bound) {
    return !can_be_copied(context, bound) || (pair.null_safe && bound.op == CompareOp::NotDistinct);
  });
  return implied.bounds.empty() ? std::nullopt : std::optional(implied);
}

std::optional<Implied> from_guards(const lint::Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  const auto is_guarded_match = [](const plan::Clause& c) { return c.match == plan::Match::Matched && c.guard; };
  if (may_prune(pruning(context.dialect()).matched_guards) || merge.clauses.empty() ||
      !std::ranges::all_of(merge.clauses, is_guarded_match)) {
    return std::nullopt;
  }
  Implied implied{.because = "every clause asks for it, but only after the join"};
  for (const plan::Clause& clause : merge.clauses) {
    for (const plan::ExprPtr& condition : plan::conjuncts(clause.guard)) {
      std::optional<Bound> bound = analysis::as_bound(*condition);
      if (!bound || bound->op == CompareOp::NotDistinct || !can_be_copied(context, *bound) ||
          analysis::target_column_of(*bound->subject, merge) != key.column) {
        continue;
      }
      const auto asks_for_it = [&](const plan::Clause& other) {
        return analysis::implies({other.guard}, condition, context.dialect());
      };
      if (!std::ranges::all_of(merge.clauses, asks_for_it)) continue;
      implied.subject = bound->subject;
      implied.bounds.push_back(std::move(*bound));
    }
    if (implied.subject) break;
  }
  if (!implied.subject) return std::nullopt;
  if (implied.subject->as<plan::ColumnRef>() == nullptr || !implied.subject->type_known) {
    implied.doubt = {"in ON the test runs on rows that it never saw, and without the column's type it may fail there"};
  }
  return implied;
}

ast::ExprPtr condition_sql(const lint::Context& context, const ast::ExprPtr& subject,
                           const std::vector<Bound>& bounds) {
  build::Exprs tests;
  std::set<std::string> seen;
  for (const Bound& bound : bounds) {
    const ast::ExprPtr test = lint::bound_sql(context, subject, bound);
    if (seen.insert(lint::sql_text(context, test)).second) tests.push_back(test);
  }
  return build::all_of(tests);
}

lint::Finding about(const lint::Context& context, const LayoutKey& key) {
  return {.severity = lint::Severity::Info,
          .message = fmt::format("{} {} {}, but ON gives it no constant bound", lint::target_name(context),
                                 analysis::layout_verb(*key.layout), lint::spell_target_column(context, key.column)),
          .span = context.merge().on->span,
          .label = fmt::format("{} reads every partition for this", engine_name(context.dialect()))};
}

std::optional<lint::Finding> report_implied(const lint::Context& context, const LayoutKey& key, Implied implied) {
  const ast::ExprPtr subject = lint::qualified_sql(context, *implied.subject);
  const ast::ExprPtr test = subject ? condition_sql(context, subject, implied.bounds) : nullptr;
  if (!test) return std::nullopt;
  const std::string condition = lint::sql_text(context, test);
  lint::Proposal proposal{fmt::format("add {} to ON", condition), lint::add_to_on(context, *test),
                          std::move(implied.doubt)};
  for (const Bound& bound : implied.bounds) {
    for (const plan::ExprPtr& value : bound.values) {
      if (!proposal.doubt && can_fail(*value, context.dialect())) {
        proposal.doubt = {"this can fail, and in ON it may run where it did not before", value->span};
      }
      if (!context.statement().span.contains(value->span))
        proposal.doubt = {"a copy of this would stay behind when it is changed", value->span};
    }
  }
  lint::Finding finding = about(context, key);
  if (!lint::add_scan_counts(context, proposal.replacements, finding)) {
    // The executor always prunes by the join where the engine only sometimes does, so it cannot show that gain.
    if (pruning(context.dialect()).join_equality != Prunes::Sometimes) return std::nullopt;
    finding.partitions.reset();
    finding.label = fmt::format("{} prunes by a join only in some plans", engine_name(context.dialect()));
  }
  const Bound& first = implied.bounds.front();
  finding.notes.push_back({fmt::format("{} follows: {}", condition, implied.because),
                           first.span ? first.span : first.values.front()->span});
  finding.help = context.found().derived ? "add the bound to the model's incremental_predicates"
                                         : "repeat the bound in ON, where the engine can prune by it";
  if (lint::copies_file_text(context, *test)) lint::add_checked_fix(context, std::move(proposal), finding);
  return finding;
}

/// Suggests bounding the target by script variables. There is no fix, as they must be declared at the script's top.
std::optional<lint::Finding> suggest_variables(const lint::Context& context, const LayoutKey& key,
                                               const analysis::KeyPair& pair) {
  const auto target = lint::qualified_sql(context, *pair.target);
  const auto source = lint::qualified_sql(context, *pair.source);
  if (!advice(context.dialect()).script_variables || key.layout->kind != catalog::Layout::Kind::Partition ||
      pair.null_safe || !target || !source) {
    return std::nullopt;
  }
  lint::Finding finding = about(context, key);
  finding.help = context.found().derived
                     ? "bound it in the model's incremental_predicates, with a range that covers every row of a batch"
                     : fmt::format(
                           "set two script variables to the least and the greatest {} first, then add\n"
                           "AND {} BETWEEN batch_low AND batch_high to ON; a subquery in their place does not prune",
                           lint::sql_text(context, source), lint::sql_text(context, target));
  return finding;
}

std::optional<lint::Finding> check_key(const lint::Context& context, const analysis::OnCondition& on,
                                       const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  const auto is_bound = [&](const plan::ExprPtr& filter) {
    return analysis::reads_target_column(*filter, merge, key.column);
  };
  if (std::ranges::any_of(on.target_filters, is_bound)) return std::nullopt;
  const auto pair = std::ranges::find_if(on.keys, [&](const analysis::KeyPair& candidate) {
    return analysis::sees_through(*candidate.target, merge, key, context.dialect());
  });
  if (pair != on.keys.end() && !pair->null_safe && pruning(context.dialect()).join_equality == Prunes::Yes)
    return std::nullopt;

  std::optional<Implied> implied = pair != on.keys.end() ? through_equality(context, on, *pair) : std::nullopt;
  if (!implied) implied = from_guards(context, key);
  if (implied) return report_implied(context, key, std::move(*implied));
  return pair != on.keys.end() ? suggest_variables(context, key, *pair) : std::nullopt;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<LayoutKey> keys = analysis::layout_keys(merge);
  if (keys.empty() || !merge.has_on_condition || !may_prune(pruning(context.dialect()).constants) ||
      analysis::has_clause(merge, plan::Match::NotMatchedBySource)) {
    return;
  }
  const analysis::OnCondition& on = lint::on_of(context);
  // A condition on columns of unknown tables may already be the bound that we would ask for.
  if (on.never || analysis::side_of(*merge.on, merge) == analysis::Side::Unknown) return;
  for (const LayoutKey& key : keys) {
    if (std::optional<lint::Finding> finding = check_key(context, on, key))
      return findings.push_back(std::move(*finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "missing-pruning-bound",
    .level = lint::Severity::Info,
    .summary = "a constant bound on the target follows from the statement, but is not in ON",
    .check = check,
};

}  // namespace mergelint::rules::missing_pruning_bound
