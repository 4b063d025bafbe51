// The manual's tables of what each engine takes, drawn from the facts that the translator itself asks.

#include "dialect/constructs.hpp"

#include <fmt/format.h>

#include <functional>

#include "dialect/conditions.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/lexicon.hpp"
#include "dialect/merge_syntax.hpp"
#include "dialect/semantics.hpp"
#include "report/translation.hpp"
#include "value/function.hpp"

namespace mergelint::report {
namespace {

struct MergeRow {
  MergeForm form;
  std::string_view shown;
  std::string_view otherwise;
};

constexpr MergeRow merge_rows[] = {
    {MergeForm::BySource, "`WHEN NOT MATCHED BY SOURCE`", "source rows for the missing keys, or statements"},
    {MergeForm::LeadingWith, "`WITH` before MERGE", "WITH inside USING"},
    {MergeForm::DoNothing, "`DO NOTHING`", "its guard, negated, in the later clauses"},
    {MergeForm::SecondClauseOfAnAction, "one action in two clauses", "one clause with CASE"},
    {MergeForm::SecondClauseOfAKind, "two clauses of one kind", "one clause, or statements"},
    {MergeForm::AndGuard, "`WHEN ... AND`", "WHERE, CASE, or statements"},
    {MergeForm::OnlyOneKindOfClause, "only one kind of clause", "a plain statement"},
    {MergeForm::Delete, "`THEN DELETE`", "DELETE WHERE"},
    {MergeForm::UpdateOfOnColumn, "updating a column that ON reads", "a subquery around it in ON"},
    {MergeForm::WhereGuard, "`UPDATE ... WHERE`", "AND"},
    {MergeForm::DeleteWhere, "`DELETE WHERE`", "a DELETE clause on the new values"},
    {MergeForm::Star, "`SET *`, `INSERT *`", "always spelled out"},
    {MergeForm::InsertRow, "`INSERT ROW`", "always spelled out"},
    {MergeForm::AllByName, "`ALL BY NAME`", "always spelled out"},
    {MergeForm::QualifiedSet, "`SET t.c`", "always bare"},
    {MergeForm::UsingColumns, "`USING (columns)`", "ON"},
    {MergeForm::RemoveDuplicates, "`REMOVE DUPLICATES`", "DELETE, then INSERT"},
};

using Cell = std::function<std::string_view(Dialect)>;

std::string row(std::string_view first, const Cell& cell, std::string_view last = {}) {
  std::string text = fmt::format("| {} |", first);
  for (const Dialect dialect : all_dialects()) text += fmt::format(" {} |", cell(dialect));
  return text + (last.empty() ? "\n" : fmt::format(" {} |\n", last));
}

std::string heading(std::string_view title, bool has_remedy) {
  return fmt::format("\n## {}\n\n", title) + row("", dialect_name, has_remedy ? "the others get" : "") +
         row("---", [](Dialect) { return "---"; }, has_remedy ? "---" : "");
}

std::string_view yes_or_no(bool holds) { return holds ? "yes" : "no"; }

bool takes(Dialect dialect, MergeForm form) {
  return !rejects(dialect, form) &&
         (form != MergeForm::SecondClauseOfAnAction || takes(dialect, MergeForm::SecondClauseOfAKind));
}

std::string_view with_null(Dialect dialect, std::string_view function) {
  return find_function(dialect, function, 2)->strict ? "NULL" : "skips";
}

std::string silent_differences() {
  constexpr std::string_view quotients[] = {"3", "3.5", "float"};
  constexpr std::string_view cases[] = {"upper", "lower", "any"};
  return heading("What differs in silence", false) +
         row("NULLs, ascending", [](Dialect d) { return nulls_sort_first(d, false) ? "first" : "last"; }) +
         row("NULLs, descending", [](Dialect d) { return nulls_sort_first(d, true) ? "first" : "last"; }) +
         row("`7 / 2`", [&](Dialect d) { return quotients[static_cast<size_t>(semantics(d).integer_division)]; }) +
         row("`CAST(2.7 AS INT)`", [](Dialect d) { return semantics(d).cast_to_integer_truncates ? "2" : "3"; }) +
         row("CONCAT with NULL", [](Dialect d) { return with_null(d, "concat"); }) +
         row("GREATEST with NULL", [](Dialect d) { return with_null(d, "greatest"); }) +
         row("`IS DISTINCT FROM`", [](Dialect d) { return yes_or_no(condition_facts(d).distinct_from); }) +
         row("`'a' = 'A'`", [](Dialect d) { return yes_or_no(semantics(d).ignores_case); }) +
         row("`'a' = 'a '`", [](Dialect d) { return yes_or_no(semantics(d).ignores_trailing_blanks); }) +
         row("`''` is NULL", [](Dialect d) { return yes_or_no(semantics(d).empty_string_is_null); }) +
         row("backslash escapes a string", [](Dialect d) { return yes_or_no(lexicon(d).backslash_escapes); }) +
         row("backslash escapes in LIKE",
             [](Dialect d) { return yes_or_no(function_facts(d).like_escapes_by_default); }) +
         row("a date plus a month is a date",
             [](Dialect d) { return yes_or_no(!function_facts(d).date_functions_give_timestamps); }) +
         row("a bare name's case", [&](Dialect d) { return cases[static_cast<size_t>(lexicon(d).name_case)]; });
}

}  // namespace

std::string render_constructs() {
  std::string page =
      "# Constructs by dialect\n\n"
      "What [`transpile`](transpile.md) writes for each engine. `mergelint transpile --constructs` prints this page "
      "from the\n"
      "facts in `src/dialect`. \"no\" also stands where only some versions or set-ups of an engine have the "
      "construct.\n";
  page += heading("MERGE", true);
  for (const MergeRow& each : merge_rows)
    page += row(each.shown, [&](Dialect d) { return yes_or_no(takes(d, each.form)); }, each.otherwise);
  page += heading("Queries, changes and tables", true);
  for (const ConstructFacts& each : all_constructs())
    page += row(each.shown, [&](Dialect d) { return yes_or_no(offers(d, each.construct)); }, each.otherwise);
  page += silent_differences() + "\n## Differences to accept\n\n| name | means |\n| --- | --- |\n";
  for (const transpile::DifferenceFacts& each : transpile::all_differences())
    page += fmt::format("| `{}` | {} |\n", each.name, each.meaning);
  return page;
}

}  // namespace mergelint::report
