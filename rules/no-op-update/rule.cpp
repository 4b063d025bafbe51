#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "lint/new_sql.hpp"
#include "lint/scan_counts.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::no_op_update {
namespace {

/// An "is different" test for each column that the UPDATE copies. Empty if one cannot be written.
build::Exprs change_tests(const lint::Context& context, const plan::Clause& update, bool& only_copies) {
  build::Exprs tests;
  for (const plan::Assignment& assignment : update.assignments) {
    const analysis::Side side = analysis::side_of(*assignment.value, context.merge());
    if (side == analysis::Side::Neither) {
      only_copies = false;
      continue;
    }
    const auto is_key = [&](const analysis::KeyPair& pair) {
      return pair.column == assignment.column && plan::same_expr(*pair.source, *assignment.value);
    };
    if (std::ranges::any_of(context.on().keys, is_key)) continue;
    const bool copies = side == analysis::Side::Source && !analysis::may_be_volatile(*assignment.value);
    const ast::ExprPtr value = copies ? lint::operand_sql(context, *assignment.value) : nullptr;
    if (!value) return {};
    tests.push_back(build::compare(context.dialect(), lint::target_column_sql(context, assignment.column),
                                   ast::CompareOp::Distinct, value));
  }
  return tests;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const std::vector<plan::Clause>& clauses = context.merge().clauses;
  const auto update = std::ranges::find_if(clauses, [](const plan::Clause& clause) {
    return clause.match == plan::Match::Matched && clause.action == plan::Action::Update && !clause.guard;
  });
  if (update == clauses.end() || context.merge().remove_duplicates || update->incomplete || update->delete_where)
    return;
  if (update->shorthand && context.target().open) return;
  bool only_copies = true;
  const build::Exprs tests = change_tests(context, *update, only_copies);
  if (tests.empty()) return;

  lint::Finding finding{
      .severity = lint::Severity::Info,
      .message = fmt::format("this UPDATE writes every matching row of {}, changed or not", lint::target_name(context)),
      .span = update->head,
      .label = "a partition is written again for one such row",
      .help = "update only the rows in which a copied column differs"};
  std::vector<Replacement> replacements =
      lint::guard_with(context, static_cast<size_t>(update - clauses.begin()), build::any_of(tests));
  if (replacements.empty()) return;
  if (!only_copies) finding.notes.push_back({"the columns that it stamps would then change only with the others"});
  if (!lint::defers_evidence(context, finding)) {
    const auto counts = lint::count_scans(context, replacements, verify::Batch::Repeated);
    if (counts && counts->rewritten < counts->rewritten_before) finding.partitions = counts;
  }
  finding.fix = {.summary = "guard the UPDATE with a test for changed columns",
                 .replacements = std::move(replacements)};
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "no-op-update",
    .level = lint::Severity::Off,
    .summary = "an unguarded UPDATE rewrites partitions whose rows did not change",
    .check = check,
};

}  // namespace mergelint::rules::no_op_update
