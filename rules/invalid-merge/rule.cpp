#include "lint/rule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/binding.hpp"
#include "lint/verified_fix.hpp"
#include "plan/bind.hpp"
#include "plan/merge_validity.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules {
namespace {

using plan::Problem;

/// One wrong alias can make every name wrong.
constexpr size_t most_mistakes = 5;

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
  if (verdict.passed()) fix.safety = lint::Fix::Safety::Safe;
  fix.cases = verdict.cases;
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
}

/// Keeps the mistakes that are mistakes on the other engines too. Those that read an absent side as NULL have no say:
/// the value is then never what was meant.
void keep_universal(std::vector<Problem>& mistakes, const lint::Context& context) {
  const auto catalog = context.timeline().catalog_before(context.index());
  for (const Dialect dialect : all_dialects()) {
    if (mistakes.empty()) return;
    if (dialect == context.dialect() || binding_facts(dialect).clauses_see_both_sides) continue;
    const plan::Statement there = plan::bind({&context.script().parse(context.index()), catalog.get(), dialect});
    std::erase_if(mistakes, [&](const Problem& mistake) {
      return std::ranges::none_of(there.problems, [&](const Problem& other) {
        return other.kind == Problem::Kind::Invalid && other.span == mistake.span;
      });
    });
  }
}

/// A stream's METADATA$ columns can be read through a subquery that does not select them.
bool names_metadata(const Problem& problem) { return to_lower(problem.message).find("metadata$") != std::string::npos; }

void report_mistakes(const lint::Context& context, lint::Findings& findings) {
  std::vector<Problem> mistakes;
  for (const Problem& problem : context.statement().problems) {
    const bool is_new = std::ranges::find(mistakes, problem.message, &Problem::message) == mistakes.end();
    if (problem.kind == Problem::Kind::Invalid && !names_metadata(problem) && is_new && mistakes.size() < most_mistakes)
      mistakes.push_back(problem);
  }
  if (!context.dialect_stated()) keep_universal(mistakes, context);
  const std::string_view engine = context.dialect_stated() ? engine_name(context.dialect()) : "the engine";
  for (Problem& mistake : mistakes) {
    lint::Finding finding{.severity = lint::Severity::Error,
                          .message = std::move(mistake.message),
                          .span = mistake.span,
                          .label = fmt::format("{} rejects this", engine)};
    for (const catalog::TablePtr& table : context.statement().tables) {
      if (!finding.message.starts_with(table->name + " has no column")) continue;
      finding.notes.push_back({"that is by this definition", table->origin});
      finding.help = "correct the name, or the DDL if it is out of date";
    }
    findings.push_back(std::move(finding));
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().derived || context.found().one_of_several) return;
  report_syntax(context, findings);
  report_mistakes(context, findings);
}

}  // namespace

extern const lint::Rule invalid_merge{
    .name = "invalid-merge",
    .level = lint::Severity::Error,
    .summary = "the engine rejects the statement before it reads a row",
    .check = check,
};

}  // namespace mergelint::rules
