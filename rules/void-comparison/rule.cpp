#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/source_shape.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::void_comparison {
namespace {

/// The column, if the condition compares one with itself, and under one name.
std::optional<plan::ColumnId> compared_with_itself(const plan::Expr& condition) {
  const auto* compare = condition.as<plan::Compare>();
  if (!compare || !plan::same_expr(*compare->left, *compare->right) || !plan::is_repeatable(condition))
    return std::nullopt;
  const std::vector<plan::ColumnId> read = plan::columns_read(condition);
  const auto is_guessed = [](const plan::ColumnRef& column) { return column.guessed; };
  const Span left = compare->left->span;
  const Span right = compare->right->span;
  if (read.size() != 1 || plan::has_node<plan::ColumnRef>(condition, is_guessed) || !left || !right || left == right ||
      !equals_ignoring_case(left.text(), right.text()))
    return std::nullopt;
  return read[0];
}

/// The join pairs two rows that differ in the column, and the load stores something.
verify::Goal stray_pair_goal(const lint::Context& context, const plan::Rel& join, size_t own, size_t other) {
  const auto holds = [&join, own, other](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    if (run.result.error || engine::same_rows(run.before, run.after)) return false;
    const engine::Rows rows = trial.rows(join);
    return rows.size() == 1 && !rows[0][own].is_null() && !rows[0][other].is_null() &&
           to_text(rows[0][own]) != to_text(rows[0][other]);
  };
  const auto reference = [&](size_t position) {
    return analysis::reference_to(context.statement(), join.columns[position]);
  };
  return {.holds = holds, .about = {reference(own), reference(other)}, .budget = lint::short_search};
}

void check_join(const lint::Context& context, const plan::Rel& rel, const plan::Join::Step& step,
                lint::Findings& findings) {
  // That is a cross join, for engines that want an ON.
  if (analysis::has_one_row_at_most(*step.right)) return;
  const std::vector<plan::Column>& columns = context.statement().columns;
  for (const plan::ExprPtr& condition : plan::conjuncts(step.condition)) {
    const std::optional<plan::ColumnId> column = compared_with_itself(*condition);
    if (!column) continue;
    lint::Finding finding{.message = fmt::format("a join in the source of {} compares {} with itself",
                                                 lint::target_name(context), columns[*column].name),
                          .help = "read one side from the other table"};
    lint::point_at(context, condition->span, "this does not tie the two tables", finding);
    const bool is_right = plan::find_position(step.right->columns, *column).has_value();
    const auto is_counterpart = [&](plan::ColumnId id) {
      return columns[id].key == columns[*column].key &&
             plan::find_position(step.right->columns, id).has_value() != is_right;
    };
    const auto other = std::ranges::find_if(rel.columns, is_counterpart);
    const std::optional<size_t> own = plan::find_position(rel.columns, *column);
    if (own && other != rel.columns.end()) {
      lint::show_rows(context, stray_pair_goal(context, rel, *own, static_cast<size_t>(other - rel.columns.begin())),
                      fmt::format("Rows that differ in {} are joined.", columns[*column].name), finding);
    }
    findings.push_back(std::move(finding));
  }
}

void check_guard(const lint::Context& context, const plan::Expr& part, lint::Findings& findings) {
  const std::optional<plan::ColumnId> column = compared_with_itself(part);
  if (!column) return;
  // `x = x` is how some engines leave out NaN.
  const plan::Compare& compare = *part.as<plan::Compare>();
  if (compare.left->type_known ? compare.left->type.kind == TypeKind::Float : compare.op == plan::CompareOp::Equal)
    return;
  findings.push_back({.message = fmt::format("a clause of the load of {} compares {} with itself",
                                             lint::target_name(context), context.column(*column).name),
                      .span = part.span,
                      .label = "this cannot tell whether it changed",
                      .help = "read one side from the target, and the other from the source"});
}

/// A row of the one table behind the value has NULL there, or lacks it, as the comparison seems to ask.
verify::Goal wanted_row_goal(const lint::Context& context, const plan::Compare& compare) {
  const auto holds = [input = context.lineage().sole_column(*compare.left),
                      wants_null = compare.op == plan::CompareOp::Equal](verify::Trial& trial) {
    if (!input || trial.first().result.error) return false;
    const engine::Rows& rows = trial.table(input->table->id);
    return rows.size() == 1 && rows[0][input->position].is_null() == wants_null;
  };
  return {.holds = holds, .about = {compare.left}, .budget = lint::short_search};
}

/// SQL Server then takes NULL to equal NULL.
bool turns_ansi_nulls_off(const lint::Context& context) {
  return std::ranges::any_of(context.script().statements(), [](const syntax::FoundStatement& each) {
    const auto says = [&](std::string_view word) { return syntax::mentions(each.span, word); };
    return each.keyword && equals_ignoring_case(each.keyword.text(), "set") && says("ansi_nulls") && says("off");
  });
}

/// A variable or a template that happens to be NULL does not count.
void check_null(const lint::Context& context, const plan::Expr& part, lint::Findings& findings) {
  plan::Compare compare = *part.as<plan::Compare>();
  if (compare.op != plan::CompareOp::Equal && compare.op != plan::CompareOp::NotEqual) return;
  if (analysis::is_null_literal(*compare.left)) std::swap(compare.left, compare.right);
  const plan::Expr& value = analysis::without_casts(*compare.right);
  if (!value.as<plan::Constant>() || !value.span || !equals_ignoring_case(value.span.text(), "null") ||
      plan::columns_read(*compare.left).empty() ||
      (context.found().derived && !lint::copies_file_text(context, *lint::written_sql(context, value))))
    return;
  if (turns_ansi_nulls_off(context)) return;
  const std::string name = analysis::name_of(context.statement(), *compare.left);
  const bool wants_null = compare.op == plan::CompareOp::Equal;
  lint::Finding finding{.message = fmt::format("the load of {} compares {} with NULL, which is never true",
                                               lint::target_name(context), name),
                        .help = fmt::format("test it with IS {}NULL", wants_null ? "" : "NOT ")};
  lint::point_at(context, value.span, "nothing equals NULL, and nothing differs from it", finding);
  finding.witness = lint::make_witness(
      context, lint::find_witness(context, wanted_row_goal(context, compare)),
      fmt::format("The row {} {}, and fails the test.", wants_null ? "has NULL in" : "has a value in", name),
      lint::Shows::Input);
  findings.push_back(std::move(finding));
}

/// With an ELSE NULL, it would be a placeholder that someone meant.
void check_case(const lint::Context& context, size_t clause, const plan::Assignment& set, lint::Findings& findings) {
  const plan::Expr& value = analysis::without_casts(*set.value);
  const auto* choice = value.as<plan::Case>();
  const auto spells_null = [&](const plan::Case::Arm& arm) {
    return analysis::is_null_literal(*arm.then) && arm.then->span &&
           equals_ignoring_case(arm.then->span.text(), "null");
  };
  if (!choice || !analysis::is_null_literal(*choice->otherwise) || !std::ranges::all_of(choice->arms, spells_null) ||
      !syntax::mentions(value.span, "case") || syntax::mentions(value.span, "else"))
    return;
  const std::string& name = context.target_column(set.column).name;
  lint::Finding finding{
      .message =
          fmt::format("the UPDATE of {} clears {} whether or not its test holds", lint::target_name(context), name),
      .span = value.span,
      .label = "without an ELSE, this is NULL in every case",
      .help = fmt::format("add ELSE {} to keep the stored value", lint::spell_target_column(context, set.column))};
  const auto is_cleared = [&](const lint::TrialRow& row) {
    const auto holds = [&](const plan::Case::Arm& arm) { return row.value(*arm.when).is_true(); };
    return !row.target[set.column].is_null() && std::ranges::none_of(choice->arms, holds);
  };
  lint::show_rows(
      context, lint::matched_goal(clause, {lint::target_value(context, set.column), choice->arms[0].when}, is_cleared),
      fmt::format("The test fails, and {} is cleared all the same.", name), finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  for (const plan::Rel* join : analysis::rels_of<plan::Join>(*context.merge().source)) {
    for (const plan::Join::Step& step : join->as<plan::Join>()->steps) check_join(context, *join, step, findings);
  }
  for (const plan::Clause& clause : context.merge().clauses) {
    if (clause.guard)
      plan::walk(*clause.guard, {.expr = [&](const plan::Expr& part) { check_guard(context, part, findings); }});
  }
  for (const size_t update : analysis::update_clauses(context.merge())) {
    for (const plan::Assignment& set : context.merge().clauses[update].assignments)
      check_case(context, update, set, findings);
  }
  for (const plan::Expr* test : analysis::exprs_of<plan::Compare>(context.statement()))
    check_null(context, *test, findings);
}

}  // namespace

extern const lint::Rule rule{
    .name = "void-comparison",
    .summary = "a test decides nothing: it compares a column with itself or with NULL, or its CASE is NULL either way",
    .check = check,
    .yields_to = "unreachable-clause",
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::void_comparison
