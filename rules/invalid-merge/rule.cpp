#include "lint/rule.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/names.hpp"
#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "lint/facts.hpp"
#include "lint/verified_fix.hpp"
#include "plan/bind.hpp"
#include "plan/merge_validity.hpp"
#include "plan/walk.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::invalid_merge {
namespace {

using plan::Problem;

/// One wrong alias can make every name wrong.
constexpr size_t most_mistakes = 5;
/// Shorter names are all too alike to suggest a misspelling.
constexpr size_t shortest_misspelled = 4;

std::optional<lint::Fix> fix_for(const lint::Context& context, const plan::MergeFault& fault) {
  if (fault.repair.empty()) return std::nullopt;
  lint::Fix fix{.summary = std::string(remedy(fault.form)), .replacements = fault.repair};
  // The semicolon lies outside the statement, whose tree is the same with it.
  if (fault.form == MergeForm::NoSemicolon) {
    fix.safety = lint::Fix::Safety::Safe;
    return fix;
  }
  lint::FixVerdict verdict = lint::verify_fix(context, fault.repair);
  if (verdict.verdict == verify::Verdict::Different) return std::nullopt;
  if (verdict.passed() && !verdict.doubt) fix.safety = lint::Fix::Safety::Safe;
  fix.cases = verdict.cases;
  fix.proof = verdict.proof;
  fix.assumes = std::move(verdict.assumes);
  return fix;
}

void report_syntax(const lint::Context& context, lint::Findings& findings) {
  for (plan::MergeFault& fault : plan::merge_faults(context.statement())) {
    // unreachable-clause reports these.
    if (fault.form == MergeForm::AfterUnconditional || fault.form == MergeForm::SecondUnconditional) continue;
    const auto is_rejected = [&](Dialect dialect) { return rejects(dialect, fault.form); };
    if (!context.dialect_stated() && !std::ranges::all_of(all_dialects(), is_rejected)) continue;
    std::optional<lint::Fix> fix = fix_for(context, fault);
    findings.push_back({.severity = lint::Severity::Error,
                        .message = std::move(fault.message),
                        .span = fault.span,
                        .help = std::string(remedy(fault.form)),
                        .fix = std::move(fix)});
  }
  if (!context.dialect_stated()) return;
  for (plan::MergeFault& fault : plan::release_faults(context.statement())) {
    findings.push_back(
        {.message = std::move(fault.message), .span = fault.span, .help = std::string(remedy(fault.form))});
  }
}

bool has_mistake_at(const plan::Statement& statement, Span span) {
  return std::ranges::any_of(statement.problems, [&](const Problem& problem) {
    return problem.kind == Problem::Kind::Invalid && problem.span == span;
  });
}

/// Where the dialect is a guess, keeps only the mistakes that all engines reject. Engines that read a clause's absent
/// side as NULL are not asked: such a read is a mistake there too.
void keep_universal(std::vector<Problem>& mistakes, const lint::Context& context) {
  const auto catalog = context.timeline().catalog_before(context.index());
  for (const Dialect dialect : all_dialects()) {
    if (mistakes.empty()) return;
    if (dialect == context.dialect() || binding_facts(dialect).clauses_see_both_sides) continue;
    if (context.merge().conflict && execution(dialect).conflicts == ConflictRule::None) continue;
    const plan::Statement there = plan::bind({&context.script().lowered(context.index()), catalog.get(), dialect});
    std::erase_if(mistakes, [&](const Problem& mistake) { return !has_mistake_at(there, mistake.span); });
  }
}

/// Whether `written` looks like a typo for `meant`: one letter added, dropped or changed, or two swapped. Names that
/// differ in a digit or their first letter, such as `line1` and `line2`, do not.
bool is_typo_for(std::string_view written, std::string_view meant) {
  const auto common_start = std::ranges::mismatch(written, meant).in1 - written.begin();
  if (common_start == 0 || meant.size() < shortest_misspelled) return false;
  written.remove_prefix(static_cast<size_t>(common_start));
  meant.remove_prefix(static_cast<size_t>(common_start));
  while (!written.empty() && !meant.empty() && written.back() == meant.back()) {
    written.remove_suffix(1);
    meant.remove_suffix(1);
  }
  if (std::ranges::any_of(written, is_digit) || std::ranges::any_of(meant, is_digit)) return false;
  const bool swapped = written.size() == 2 && meant.size() == 2 && written[0] == meant[1] && written[1] == meant[0];
  return swapped || (written.size() <= 1 && meant.size() <= 1);
}

/// Notes the DDL that lacks the column. Returns whether the name looks like a typo for one that it has.
bool cite_definition(const Problem& mistake, lint::Finding& finding) {
  if (!mistake.lacking_table) return false;
  finding.notes.push_back({"that is by this definition", mistake.lacking_table->origin});
  finding.help = "correct the name, or the DDL if it is out of date";
  const std::string written = to_lower(mistake.lacked_column);
  for (const catalog::Column& column : mistake.lacking_table->columns) {
    if (column.source != catalog::Column::Source::Defined || !is_typo_for(written, to_lower(column.name))) continue;
    finding.help = fmt::format("did you mean {}?", column.name);
    return true;
  }
  return false;
}

/// Advice for a name that a query lacks, or that several tables have; else empty.
std::string advice_on_name(const Problem& mistake) {
  const std::vector<std::string>& choices = mistake.choices;
  if (mistake.cause == Problem::Cause::Ambiguous)
    return choices.size() < 2 ? "put its table's alias before it" : fmt::format("write {}", fmt::join(choices, " or "));
  if (mistake.cause != Problem::Cause::NoSuchColumn) return {};
  for (const std::string& choice : choices) {
    if (is_typo_for(to_lower(mistake.lacked_column), to_lower(choice))) return fmt::format("did you mean {}?", choice);
  }
  return fmt::format("correct the name, or select it in the query{}{}", choices.empty() ? "" : ", which has ",
                     analysis::listed(choices));
}

/// Whether the script may give the table the column in a way that is not followed: by a second definition, or by an
/// ALTER that it puts together at run time.
bool may_gain_column(const lint::Context& context, const Problem& mistake) {
  const std::string table = syntax::parse_name(mistake.lacking_table->name, context.dialect(), {}).last().text;
  return std::ranges::any_of(context.script().statements(), [&](const syntax::FoundStatement& each) {
    const auto says = [&](std::string_view word) { return syntax::mentions(each.span, word); };
    if (each.kind == syntax::StatementKind::CreateTable)
      return !each.objects.empty() && equals_ignoring_case(each.objects[0].last().text, table) &&
             !each.span.contains(mistake.lacking_table->origin) && says(mistake.lacked_column);
    return each.kind != syntax::StatementKind::AlterTable && says("alter") && says("add") && says(table);
  });
}

void report_mistakes(const lint::Context& context, lint::Findings& findings) {
  std::vector<Problem> mistakes;
  for (const Problem& problem : context.statement().problems) {
    const bool is_new = std::ranges::find(mistakes, problem.message, &Problem::message) == mistakes.end();
    if (problem.kind == Problem::Kind::Invalid && is_new && mistakes.size() < most_mistakes)
      mistakes.push_back(problem);
  }
  if (!context.dialect_stated()) keep_universal(mistakes, context);
  if (mistakes.empty()) return;
  const plan::Statement without_unversioned_ddl = context.timeline().bind(context.index(), script::DdlTrust::Columns);
  const std::string_view engine = context.dialect_stated() ? context.engine() : "the engine";
  std::vector<std::pair<std::string, size_t>> lacked;
  for (Problem& mistake : mistakes) {
    lint::Finding finding{.severity = lint::Severity::Error,
                          .message = std::move(mistake.message),
                          .span = mistake.span,
                          .label = fmt::format("{} rejects this", engine),
                          .help = advice_on_name(mistake)};
    if (context.merge().conflict && mistake.span == context.merge().on->span)
      finding.help =
          "name all the columns of one unique key, or create a unique index on these; for a partial index, repeat its "
          "WHERE";
    const bool is_typo = cite_definition(mistake, finding);
    if (mistake.lacking_table && mistake.lacking_table->inexact) {
      finding.severity = lint::Severity::Info;
      finding.label += ", if that definition is of this table";
    } else if (mistake.lacking_table && !is_typo && may_gain_column(context, mistake)) {
      finding.severity = lint::Severity::Info;
      finding.label += ", unless the script's other DDL has added it by then";
    } else if (!is_typo && !has_mistake_at(without_unversioned_ddl, mistake.span)) {
      finding.severity = lint::Severity::Info;
      finding.label += ", if the DDL in another file is up to date";
      finding.help =
          "correct the statement or the DDL; with the DDL's path under `schema` or --schema, this is an error";
    }
    // One name that both sides lack is one mistake.
    const auto twin =
        std::ranges::find(lacked, to_lower(mistake.lacked_column), &std::pair<std::string, size_t>::first);
    if (twin != lacked.end() && findings[twin->second].severity == finding.severity) {
      findings[twin->second].notes.push_back({std::move(finding.message), finding.span});
      continue;
    }
    if (!mistake.lacked_column.empty()) lacked.emplace_back(to_lower(mistake.lacked_column), findings.size());
    findings.push_back(std::move(finding));
  }
}

/// Reports a view that reads itself. Only as `info`: under another search path, the name may mean another object.
void report_circle(const lint::Context& context, lint::Findings& findings) {
  for (const Problem& problem : context.statement().problems) {
    if (problem.cause != Problem::Cause::Circle) continue;
    findings.push_back({.severity = lint::Severity::Info,
                        .message = problem.message,
                        .span = problem.span,
                        .label = "the circle closes here",
                        .help = "correct the view; if this name means another object, write its schema"});
    return;
  }
}

/// What else the conditions of a strategy other than merge may name differs from adapter to adapter.
bool is_in_key(const lint::Context& context, Span name) {
  const std::vector<plan::ExprPtr> tests = plan::conjuncts(context.merge().on);
  return std::ranges::any_of(tests, [&](const plan::ExprPtr& test) {
    return test->span.contains(name) &&
           test->span.text().find(context.merge().source_qualifier) != std::string_view::npos;
  });
}

void report_commented_code(Span code, lint::Findings& findings) {
  if (!code) return;
  findings.push_back(
      {.severity = lint::Severity::Error,
       .message = "whitespace trimming pulls this code into the comment above it",
       .span = code,
       .label = "ends up on the comment's line",
       .help = "take the minus out of the tag that follows the comment, or write the comment as {# ... #}"});
}

void check_skipped(const lint::Skipped& skipped, lint::Findings& findings) {
  if (skipped.found.derived) report_commented_code(skipped.outline.model.commented_code, findings);
}

/// dbt's first run builds the table without a MERGE, so a mistake in these settings shows only on the second.
void report_settings(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (context.found().is_approximate() || lint::model_of(context).has_own_merge) return;
  const auto report = [&](std::string message, Span span, std::string help) {
    findings.push_back({.severity = lint::Severity::Error,
                        .message = std::move(message),
                        .span = span,
                        .label = "the first run succeeds, and every later one fails here",
                        .help = std::move(help)});
  };
  if (lint::model_of(context).has_both_column_lists) {
    report("the model has both merge_update_columns and merge_exclude_columns", merge.keyword, "keep one of the two");
  }
  std::vector<Problem> mistakes;
  for (const Problem& problem : context.statement().problems) {
    const auto is_updated = [&](const plan::Assignment& each) { return each.value->span.contains(problem.span); };
    const auto reads_it = [&](const plan::Clause& clause) {
      return (clause.guard && clause.guard->span.contains(problem.span)) ||
             std::ranges::any_of(clause.assignments, is_updated);
    };
    // The target may gain columns from later runs, so only what the query lacks is certain.
    const bool is_of_target = problem.lacking_table && problem.lacking_table->id == context.target().id;
    // dbt-bigquery adds _PARTITIONTIME itself.
    if (problem.span && to_lower(problem.span.text()).ends_with("_partitiontime")) continue;
    if (problem.kind == Problem::Kind::Invalid && !is_of_target && mistakes.size() < most_mistakes &&
        (is_in_key(context, problem.span) ||
         (merge.form == LoadForm::Merge &&
          (merge.on->span.contains(problem.span) || std::ranges::any_of(merge.clauses, reads_it)))))
      mistakes.push_back(problem);
  }
  if (!context.dialect_stated()) keep_universal(mistakes, context);
  for (Problem& mistake : mistakes) {
    report(std::move(mistake.message), mistake.span,
           "a setting may name only columns that the model selects; write several keys as a list, and qualify a "
           "predicate's columns");
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  report_circle(context, findings);
  report_commented_code(lint::model_of(context).commented_code, findings);
  if (context.found().derived) report_settings(context, findings);
  if (context.found().derived || context.found().one_of_several()) return;
  report_syntax(context, findings);
  report_mistakes(context, findings);
}

}  // namespace

extern const lint::Rule rule{
    .name = "invalid-merge",
    .level = lint::Severity::Error,
    .summary = "the engine rejects the statement before it reads a row",
    .check = check,
    .check_skipped = check_skipped,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::invalid_merge
