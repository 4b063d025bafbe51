#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/history.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/merge_edits.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::update_misses_column {
namespace {

/// A column of the target that an UPDATE leaves alone, and the source's value for it.
struct Omission {
  size_t column = 0;
  plan::ExprPtr value;
  /// The comparison that waits for the column to change; nowhere if only the INSERT tells of it.
  Span test;
  /// The assignment whose new value it is computed from; else null.
  const plan::Assignment* input = nullptr;
};

bool may_change(const lint::Context& context, size_t column) {
  const plan::Merge& merge = context.merge();
  const catalog::Column& own = context.target_column(column);
  return !own.computed && !own.identity && !own.immutable && own.type_name != "rowversion" &&
         !analysis::is_written_by(merge, plan::Match::Matched, column) &&
         !analysis::reads_column(merge.on, merge.target.scan->columns[column]);
}

/// What to store so that the test stops being true: the INSERT's value, or else what the test compares the column with.
plan::ExprPtr source_value(const lint::Context& context, size_t column, const analysis::ChangeTest& test) {
  const plan::Merge& merge = context.merge();
  plan::ExprPtr inserted = analysis::opening_value(merge, column);
  if (inserted && analysis::share_a_column(*inserted, *test.source)) return inserted;
  for (const plan::ColumnId id : plan::columns_read(*test.source)) {
    if (context.column(id).key != context.target_column(column).key) continue;
    // What wraps both sides, as COALESCE does, belongs to the test.
    return analysis::target_column_of(*test.target, merge) ? test.source
                                                           : analysis::reference_to(context.statement(), id);
  }
  return nullptr;
}

/// Whether `own < other` asks for a newer version of the row, and not for enough stock or a time within a range.
bool tests_version(const lint::Context& context, const plan::Expr& own, const plan::Expr& other) {
  const plan::Merge& merge = context.merge();
  const std::optional<size_t> index = analysis::target_column_of(own, merge);
  const std::optional<plan::ColumnId> given = analysis::copied_column(other, merge);
  if (!index || !given) return false;
  const catalog::Column& column = context.target_column(*index);
  return context.column(*given).key == column.key && analysis::names_version(column.name) &&
         !analysis::names_first_write(column.name);
}

std::vector<Omission> tested_omissions(const lint::Context& context, const plan::Clause& update) {
  const plan::Merge& merge = context.merge();
  std::vector<analysis::ChangeTest> tests = analysis::change_tests(update.guard, merge);
  // A test for a newer version needs the version stored just as much.
  for (const plan::ExprPtr& condition : plan::conjuncts(update.guard)) {
    const auto* compare = condition->as<plan::Compare>();
    if (!compare || !analysis::tests_order(compare->op)) continue;
    const bool is_less = plan::satisfies(compare->op, -1);
    const plan::ExprPtr& own = is_less ? compare->left : compare->right;
    const plan::ExprPtr& other = is_less ? compare->right : compare->left;
    if (tests_version(context, *own, *other)) tests.push_back({condition, own, other});
  }
  std::vector<Omission> omissions;
  for (const analysis::ChangeTest& test : tests) {
    const std::optional<size_t> column = analysis::only_target_column(*test.target, merge);
    if (!column || !may_change(context, *column) || std::ranges::count(omissions, *column, &Omission::column) > 0)
      continue;
    if (plan::ExprPtr value = source_value(context, *column, test))
      omissions.push_back({*column, std::move(value), test.comparison->span});
  }
  return omissions;
}

/// The columns that the INSERT computes from something that the UPDATE changes.
std::vector<Omission> computed_omissions(const lint::Context& context, const plan::Clause& update) {
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (inserts.size() != 1) return {};
  const std::vector<const plan::Assignment*> copies = analysis::copies_in(context.lineage(), update);
  std::vector<Omission> omissions;
  for (const plan::Assignment& written : merge.clauses[inserts[0]].assignments) {
    if (!may_change(context, written.column)) continue;
    const auto input = std::ranges::find_if(
        copies, [&](const plan::Assignment* copy) { return analysis::share_a_column(*copy->value, *written.value); });
    const plan::Expr& value = analysis::without_casts(*written.value);
    if (input != copies.end() && value.calls(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Divide) &&
        plan::columns_read(value).size() > 1 &&
        !analysis::names_initial_value(context.target_column(written.column).name))
      omissions.push_back({written.column, written.value, {}, *input});
  }
  return omissions;
}

/// The one column that the INSERT copies and a long UPDATE does not, unless its name says that it is set once.
std::vector<Omission> lone_omission(const lint::Context& context, size_t stored) {
  constexpr size_t long_list = 4;
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (stored < long_list || inserts.size() != 1) return {};
  std::vector<Omission> omissions;
  for (const plan::Assignment* written : analysis::copies_in(context.lineage(), merge.clauses[inserts[0]])) {
    const std::string& name = context.target_column(written->column).name;
    const auto is_key = [&](const analysis::KeyPair& pair) {
      return analysis::share_a_column(*pair.source, *written->value);
    };
    if (may_change(context, written->column) && !analysis::names_first_write(name) &&
        std::ranges::none_of(context.on().keys, is_key))
      omissions.push_back({written->column, written->value, {}});
  }
  return omissions.size() == 1 ? omissions : std::vector<Omission>();
}

void report(const lint::Context& context, size_t update, const std::vector<Omission>& omissions,
            lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<std::string> columns =
      transformed(omissions, [&](const Omission& each) { return context.target_column(each.column).name; });
  const std::string names = analysis::listed(columns);
  const Omission& first = omissions[0];
  lint::Finding finding{.help = fmt::format("add {} to the UPDATE", names)};
  if (first.test) {
    finding.message = fmt::format("the UPDATE of {} runs when {} changes, and does not store the new value",
                                  lint::target_name(context), columns.size() == 1 ? names : "one of " + names);
    finding.span = first.test;
    finding.label = "still true after the UPDATE, on every run";
    // Where the INSERT leaves it out too, something other than this MERGE fills it.
    if (!analysis::insert_clauses(merge).empty() &&
        !analysis::is_written_by(merge, plan::Match::NotMatched, first.column))
      finding.severity = lint::Severity::Info;
  } else if (first.input) {
    const std::string& input = context.target_column(first.input->column).name;
    finding.message = fmt::format("the UPDATE of {} changes {}, and leaves {} as computed from the old value",
                                  lint::target_name(context), input, names);
    finding.span = first.input->span;
    finding.label = fmt::format("{} no longer agrees with this", columns[0]);
    finding.notes.push_back({"the INSERT computes it here", first.value->span});
  } else {
    finding.severity = lint::Severity::Info;
    finding.message =
        fmt::format("the UPDATE of {} stores all that the INSERT does, except {}", lint::target_name(context), names);
    finding.span = merge.clauses[update].head;
    finding.label = fmt::format("{} keeps its first value", names);
    finding.help += ", or declare it `immutable`";
  }
  const plan::ExprPtr stored = lint::target_value(context, first.column);
  std::vector about{stored, first.value};
  const plan::ExprPtr old_input = first.input ? lint::target_value(context, first.input->column) : nullptr;
  if (old_input) about.push_back(old_input);
  const auto test = [&](const lint::TrialRow& row) {
    return (!old_input || row.differ(*old_input, *first.input->value)) && row.differ(*stored, *first.value);
  };
  const verify::Search search =
      lint::show_rows(context, lint::matched_goal(update, about, test),
                      fmt::format("The row is updated, and keeps its old {}.", columns[0]), finding);
  if (lint::is_refuted(search)) return;
  std::vector<Replacement> edits;
  for (const Omission& each : omissions)
    std::ranges::copy(lint::add_assignment(context, update, each.column, lint::qualified_sql(context, *each.value)),
                      std::back_inserter(edits));
  lint::offer_fix(context, search, fmt::format("add {} to the UPDATE", names), std::move(edits), finding);
  lint::excuse_if_set_elsewhere(context, first.column, finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!analysis::lists_all_writes(merge) || context.found().derived || !context.closings().empty()) return;
  const std::vector<size_t> updates = analysis::update_clauses(merge);
  for (const size_t update : updates) {
    // An UPDATE that stores no data only marks the row as changed.
    const size_t stored = analysis::copies_in(context.lineage(), merge.clauses[update]).size();
    if (stored == 0) continue;
    std::vector<Omission> omissions = tested_omissions(context, merge.clauses[update]);
    if (omissions.empty() && updates.size() == 1) omissions = computed_omissions(context, merge.clauses[update]);
    if (omissions.empty() && updates.size() == 1) omissions = lone_omission(context, stored);
    if (!omissions.empty()) report(context, update, omissions, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "update-misses-column",
    .summary =
        "an UPDATE waits for a column to change, changes what it is computed from, or copies all the others, and does "
        "not store it",
    .check = check,
};

}  // namespace mergelint::rules::update_misses_column
