#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::change_needs_all_columns {
namespace {

/// An operand of an AND that does no more than ask whether one column changed.
struct Operand {
  plan::ExprPtr condition;
  analysis::ChangeTest test;
  size_t column = 0;
};

/// A version, a time of change or a digest moves with every other column, so to require both loses nothing.
bool follows_any_change(const catalog::Column& column) {
  const std::string& name = column.name;
  return analysis::names_digest(name) || analysis::names_audit_column(name) || column.type_name == "rowversion" ||
         (analysis::names_time(name) ? analysis::names_last_write(name) : analysis::names_version(name));
}

std::vector<Operand> operands_of(const lint::Context& context, const plan::Clause& update, const plan::Logical& all) {
  const plan::Merge& merge = context.merge();
  std::vector<Operand> operands;
  for (const plan::ExprPtr& condition : all.operands) {
    const std::vector<analysis::ChangeTest> tests = analysis::change_tests(condition, merge);
    const std::optional<size_t> column = analysis::only_target_column(*condition, merge);
    if (tests.empty() || !column || follows_any_change(context.target_column(*column))) continue;
    const bool is_tracked = analysis::assignment_to(update, *column) || !context.closings().empty();
    if (is_tracked && std::ranges::count(operands, *column, &Operand::column) == 0)
      operands.push_back({condition, tests[0], *column});
  }
  return operands;
}

/// Turns the ANDs between the operands into ORs, in brackets. Empty if anything else stands between them.
std::vector<Replacement> join_by_or(const lint::Context& context, const std::vector<Operand>& operands) {
  std::vector<Replacement> edits{{operands.front().condition->span.start(), "("}};
  for (size_t i = 1; i < operands.size(); ++i) {
    const Span left = operands[i - 1].condition->span;
    const Span right = operands[i].condition->span;
    if (!left || !right || left.end > right.begin) return {};
    std::vector<syntax::Token> tokens = syntax::scan({left.fragment, left.end, right.begin}, context.dialect());
    tokens.pop_back();
    if (tokens.size() != 1) return {};
    edits.push_back({tokens[0].span, syntax::in_case_of(tokens[0].span, "OR", context.dialect())});
  }
  edits.push_back({operands.back().condition->span.finish(), ")"});
  return edits;
}

void report(const lint::Context& context, const std::vector<Operand>& operands, lint::Findings& findings) {
  const std::vector<std::string> names =
      transformed(operands, [&](const Operand& operand) { return context.target_column(operand.column).name; });
  lint::Finding finding{
      .message = fmt::format("a row of {} is updated only if {} {} change", lint::target_name(context),
                             analysis::listed(names), names.size() == 2 ? "both" : "all"),
      .span = operands[1].test.comparison->span,
      .label = fmt::format("joined to the test of {} by AND", names[0]),
      .help = "join the tests by OR"};
  const analysis::ChangeTest& changed = operands[0].test;
  const Operand& kept = operands[1];
  const auto changes_one = [&](const lint::TrialRow& row) {
    return row.differ(*changed.target, *changed.source) && row.value(*kept.condition) == Value::boolean(false);
  };
  const verify::Search search = lint::show_rows(
      context, lint::matched_goal(std::nullopt, {changed.comparison, kept.condition}, changes_one),
      fmt::format("{} changed and {} did not, so the row stays as it was.", names[0], names[1]), finding);
  if (lint::is_refuted(search)) return;
  lint::offer_fix(context, search, finding.help, join_by_or(context, operands), finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> updates = analysis::update_clauses(merge);
  // Another UPDATE may take the rows in which only some columns changed.
  if (updates.size() != 1 || !merge.clauses[updates[0]].guard) return;
  const plan::Clause& update = merge.clauses[updates[0]];
  // An AND may also stand by mistake among ORs.
  std::vector<const plan::Expr*> conditions{update.guard.get()};
  for (size_t i = 0; i < conditions.size(); ++i) {
    const auto* logical = conditions[i]->as<plan::Logical>();
    if (!logical) continue;
    if (logical->op == plan::Logical::Op::And) {
      const std::vector<Operand> operands = operands_of(context, update, *logical);
      if (operands.size() > 1) return report(context, operands, findings);
    }
    for (const plan::ExprPtr& operand : logical->operands) conditions.push_back(operand.get());
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "change-needs-all-columns",
    .summary = "change tests are joined by AND, so a change to one column is not stored",
    .check = check,
};

}  // namespace mergelint::rules::change_needs_all_columns
