#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/parse/parser.hpp"
#include "text/error.hpp"

namespace mergelint::rules::unbounded_delete {
namespace {

using analysis::Bound;
using plan::CompareOp;
using plan::Expr;
using plan::ExprPtr;

/// The part of the target that the source covers, such as the last seven days.
struct Slice {
  /// Over the target's columns; empty for a source that holds only what changed.
  analysis::Conditions conditions;
  build::Exprs sql;
  lint::Finding::Note cause;
};

bool is_lower_bound(CompareOp op) { return op == CompareOp::Greater || op == CompareOp::GreaterOrEqual; }

/// Whether the value can differ from run to run, as a variable, a subquery or the clock can.
bool moves(const Expr& value) {
  return plan::any_expr(value, [](const Expr& part) {
    return part.as<plan::Parameter>() || part.as<plan::Subquery>() || analysis::is_clock(part);
  });
}

bool is_date(const Expr& value) {
  const auto* text = value.as<plan::Constant>();
  return is_datetime(value.type.kind) ||
         (text && text->value.kind() == TypeKind::Text && text->value.as_text().find('-') == 4);
}

/// The column beneath casts and functions of one column, such as DATE(at).
const Expr& bare(const Expr& subject) {
  const Expr& inner = analysis::without_casts(subject);
  const auto* call = inner.as<plan::Call>();
  return call && call->arguments.size() == 1 ? bare(*call->arguments[0]) : inner;
}

/// Whether the bound selects a batch. Other filters define the whole target, so deleting the rest is meant.
bool cuts_slice(const lint::Context& context, const Bound& bound, size_t column, bool is_key) {
  const Expr& value = *bound.values[0];
  if (analysis::tests_difference(bound.op)) return false;
  if (analysis::names_state(context.target_column(column).name) && !is_key) return false;
  if (!bound.span) {
    // The bound is a constant in the select list, such as a load time. It selects a batch only if ON compares it.
    return is_key &&
           (moves(value) || (context.on().keys.size() > 1 && !analysis::has_one_row_at_most(*context.merge().source)));
  }
  const std::optional<Value> literal = plan::constant_value(value, context.dialect());
  // A comparison with 0 or 1 tests a flag or validity, and does not select a batch.
  const bool is_number = literal && is_exact(literal->kind());
  const bool is_small = is_number && compare(*literal, Value::integer(1)) <= 0;
  if (!plan::is_equality(bound.op)) return is_date(value) || moves(value) || (is_key && is_number && !is_small);
  if (is_key) return true;
  const std::string& name = context.target_column(column).name;
  return !analysis::names_audit_column(name) && value.type.kind != TypeKind::Boolean &&
         (!is_small || analysis::names_identifier(name));
}

/// The column inside the casts and functions that the subject is written with. Null for any other shape.
ast::ExprPtr wrapped_like(const lint::Context& context, const Expr& subject, const ast::ExprPtr& column) {
  const auto* implicit = subject.as<plan::Cast>();
  if (subject.as<plan::ColumnRef>() || (implicit && implicit->implicit)) return column;
  // The plan's column may have come through a subquery, so only the text tells where it stands.
  ast::ExprPtr inner;
  try {
    if (subject.span) inner = syntax::parse_expression(subject.span, context.dialect());
  } catch (const SqlError&) {
    return nullptr;
  }
  while (inner && !inner->as<ast::Reference>()) {
    const auto* cast = inner->as<ast::Cast>();
    const auto* call = inner->as<ast::Call>();
    inner = cast ? cast->operand : call && call->arguments.size() == 1 ? call->arguments[0].value : nullptr;
  }
  return inner ? build::copy(subject.span, context.dialect(), {{inner->span, column}}) : nullptr;
}

void add(const lint::Context& context, Slice& slice, const ExprPtr& condition, const Bound& bound, size_t column) {
  const ExprPtr reference = lint::target_value(context, column);
  slice.conditions.push_back(analysis::substitute(condition, [&](const ExprPtr&) { return ExprPtr(reference); }));
  if (const ast::ExprPtr subject = wrapped_like(context, *bound.subject, lint::target_column_sql(context, column)))
    slice.sql.push_back(lint::bound_sql(context, subject, bound));
  if (!slice.cause.span) {
    slice.cause = {fmt::format("only rows with these values of {} can match", context.target_column(column).name),
                   bound.span ? bound.span : bound.values[0]->span};
  }
}

/// Adds ON's filters on the target, and the source's filters on a column that has a target column's name.
void add_indirect(const lint::Context& context, Slice& slice) {
  for (const ExprPtr& filter :
       analysis::both(context.on().target_filters, analysis::leading_filters(*context.merge().source))) {
    const std::optional<Bound> bound = analysis::as_bound(*filter);
    const auto* reference = bound ? bare(*bound->subject).as<plan::ColumnRef>() : nullptr;
    const auto column = reference ? context.target().find_column(context.column(reference->id).key) : std::nullopt;
    if (column && !reference->guessed && cuts_slice(context, *bound, *column, false))
      add(context, slice, filter, *bound, *column);
  }
}

lint::Finding::Note increment(const lint::Context& context) {
  for (const plan::Rel* scan : context.source_scans()) {
    if (analysis::feed_of(analysis::table_of(*scan))) return {"this holds only the rows that changed", scan->span};
  }
  for (const ExprPtr& filter : analysis::leading_filters(*context.merge().source)) {
    const auto* compare = filter->as<plan::Compare>();
    if (!compare || plan::is_equality(compare->op)) continue;
    const bool mirrored = plan::columns_read(*compare->left).empty();
    const Expr& subject = mirrored ? *compare->right : *compare->left;
    const Expr& limit = mirrored ? *compare->left : *compare->right;
    const bool from_below = is_lower_bound(mirrored ? plan::mirrored(compare->op) : compare->op);
    if (from_below && plan::columns_read(limit).empty() && (moves(limit) || is_date(limit)) &&
        !plan::columns_read(subject).empty() &&
        !analysis::names_state(analysis::name_of(context.statement(), subject))) {
      return {"the source holds only recent rows", filter->span};
    }
  }
  return {};
}

std::optional<Slice> find_slice(const lint::Context& context) {
  const analysis::Conditions known = analysis::both(context.source_conditions(), context.on().source_filters);
  Slice found;
  for (size_t column = 0; column < context.target().columns.size(); ++column) {
    const analysis::KeyPair* key = context.on().pair_for(column);
    const ExprPtr value = key ? key->source : plan::carried_value(context.statement(), context.merge(), column);
    if (!value) continue;
    for (const ExprPtr& condition : known) {
      const std::optional<Bound> bound = analysis::as_bound(*condition);
      if (!bound || !plan::same_expr(bare(*bound->subject), analysis::without_casts(*value))) continue;
      if (cuts_slice(context, *bound, column, key != nullptr)) add(context, found, condition, *bound, column);
    }
  }
  if (found.conditions.empty()) add_indirect(context, found);
  if (!found.conditions.empty()) return found;
  found.cause = increment(context);
  return found.cause.span ? std::optional(found) : std::nullopt;
}

/// Whether the clause's guard may limit it to the slice. A test of a row's state, such as `NOT t.deleted`, does not.
bool may_be_bounded(const lint::Context& context, size_t clause, const Slice& slice) {
  const plan::Merge& merge = context.merge();
  const analysis::Conditions guards = analysis::conditions_to_reach(merge, clause, context.dialect());
  const auto is_state = [&](size_t column) { return analysis::names_state(context.target_column(column).name); };
  return std::ranges::any_of(guards, [&](const ExprPtr& guard) {
    const std::vector<size_t> columns = analysis::target_columns_read(*guard, merge);
    if (analysis::side_of(*guard, merge) == analysis::Side::Unknown || columns.empty()) return true;
    if (std::ranges::all_of(columns, is_state)) return false;
    // Only a literal bound on the slice's own column can be seen to be too wide.
    const std::optional<Bound> own = analysis::as_bound(*guard);
    const auto is_wider = [&](const ExprPtr& edge) {
      const std::optional<Bound> bound = analysis::as_bound(*edge);
      return own && bound && plan::same_expr(*own->subject, *bound->subject) &&
             !plan::has_node<plan::Parameter>(*edge) && !analysis::implies(guards, edge, context.dialect()) &&
             analysis::implies({edge}, guard, context.dialect());
    };
    return std::ranges::none_of(slice.conditions, is_wider);
  });
}

verify::Goal lost_row_goal(size_t clause, const Slice& slice) {
  const auto holds = [&slice, clause](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    if (run.result.error || run.trace.source.empty() || engine::same_rows(run.before, run.after)) return false;
    return std::ranges::any_of(run.trace.unmatched_target, [&](const engine::MergeTrace::Unmatched& row) {
      const auto is_outside = [&](const ExprPtr& edge) {
        return trial.value(*edge, run.before[row.row], {}) == Value::boolean(false);
      };
      return row.clause == clause && (slice.conditions.empty() || std::ranges::any_of(slice.conditions, is_outside));
    });
  };
  return {.holds = holds, .clauses = {clause}, .about = slice.conditions};
}

void report(const lint::Context& context, size_t index, const Slice& slice, lint::Findings& findings) {
  const verify::Search search = lint::find_witness(context, lost_row_goal(index, slice));
  if (lint::is_refuted(search)) return;
  const plan::Clause& clause = context.merge().clauses[index];
  const std::string_view verb = clause.action == plan::Action::Delete ? "deletes" : "updates";
  const ast::ExprPtr guard = build::all_of(slice.sql);
  const std::string bound = lint::sql_text(context, guard);
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = fmt::format("{} {} rows of {} that the source could never hold",
                             lint::in_own_terms(context, "NOT MATCHED BY SOURCE", "not_matched_by_source_action"), verb,
                             lint::target_name(context)),
      .span = clause.head,
      .label = "reaches the whole table, though the source covers only part of it",
      .notes = {slice.cause},
      .help = bound.empty() ? "merge a full snapshot, or remove rows only when the source marks them as deleted"
                            : lint::in_own_terms(context, "repeat the source's filter in the clause: AND ",
                                                 "repeat the model's filter in not_matched_by_source_condition: ") +
                                  bound});
  finding.witness = lint::make_witness(
      context, search, fmt::format("{} {} the row that the source does not cover.", context.engine(), verb));
  lint::offer_fix(context, search, fmt::format("add {} to the clause", bound), lint::guard_with(context, index, guard),
                  finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (merge.form != LoadForm::Merge) return;  // partial-replace reports the other strategies.
  // A target that is a view or a query may already be limited to the slice.
  const auto by_source = [](const plan::Clause& clause) { return clause.match == plan::Match::NotMatchedBySource; };
  if (std::ranges::none_of(merge.clauses, by_source) || context.target().kind != catalog::Table::Kind::Table) return;
  const std::optional<Slice> slice = find_slice(context);
  for (size_t i = 0; slice && i < merge.clauses.size(); ++i) {
    const plan::Clause& clause = merge.clauses[i];
    const bool changes = clause.action == plan::Action::Delete || clause.action == plan::Action::Update;
    if (by_source(clause) && changes && !may_be_bounded(context, i, *slice)) report(context, i, *slice, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "unbounded-delete",
    .summary = "NOT MATCHED BY SOURCE reaches rows that a filtered or incremental source could never hold",
    .check = check,
};

}  // namespace mergelint::rules::unbounded_delete
