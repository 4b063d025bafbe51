#include <fmt/format.h>

#include <optional>

#include "lint/other_forms.hpp"
#include "lint/rule.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/parse/parser.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::unparsed_merge {
namespace {

/// The first dialect in which the statement is good syntax.
std::optional<Dialect> dialect_that_reads(Span statement) {
  for (const Dialect dialect : all_dialects()) {
    try {
      if (syntax::parse_statement(statement, dialect)->unparsed.empty()) return dialect;
    } catch (const SqlError&) {
      continue;
    }
  }
  return std::nullopt;
}

void check_skipped(const lint::Skipped& skipped, lint::Findings& findings) {
  const syntax::FoundStatement& found = skipped.found;
  const SqlError& error = skipped.error;
  const std::string_view noun = found.is_other_form() ? lint::load_noun(found.form) : found.derived ? "model" : "MERGE";
  lint::Finding finding{.message = "this " + std::string(noun) + " was not checked: " + error.what(),
                        .span = error.span ? error.span : found.keyword};
  if (finding.span.place().line != found.keyword.place().line)
    finding.notes.push_back({"it starts here", found.keyword});
  // Where no placeholder can supply what is missing, the parser gives a syntax error.
  const bool is_plain_mistake =
      error.code == ErrorCode::Syntax && !found.one_of_several() && (!found.derived || skipped.dialect_stated);
  // A sketch, or a word on its own as in a list of keywords, is no load that went unchecked.
  const bool is_sketch = error.span && error.span.text() == "...";
  const bool is_lone_word =
      equals_ignoring_case(found.span.text(), "merge") || equals_ignoring_case(found.span.text(), "merge into");
  if (found.is_for_other_engine) {
    finding.severity = lint::Severity::Info;
    finding.help = "to check it, name its engine with --dialect, or for its folder under `overrides` in mergelint.toml";
  } else if (found.form == LoadForm::Python || found.is_other_form() || is_lone_word || is_sketch) {
    finding.severity = lint::Severity::Info;
  } else if (!found.unreadable.empty() || (found.templated && !is_plain_mistake)) {
    finding.severity = lint::Severity::Info;
    finding.help = found.derived
                       ? "run `dbt deps` and `dbt parse`: installed packages and a current manifest are read too"
                       : "check the SQL that this produces: mergelint check - reads it from standard input";
  } else if (const auto other = skipped.dialect_stated || error.code != ErrorCode::Syntax
                                    ? std::nullopt
                                    : dialect_that_reads(found.span)) {
    finding.severity = lint::Severity::Info;
    finding.help =
        fmt::format("{} takes this syntax: name the engine with --dialect or a `-- mergelint: dialect` comment",
                    engine_name(*other));
  } else if (error.code == ErrorCode::Syntax) {
    finding.help =
        "if the engine rejects it too, correct it; else name the engine with --dialect or a `-- mergelint: dialect` "
        "comment";
  } else {
    finding.help = "split the statement, or put `-- mergelint: ignore unparsed-merge` above it";
  }
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "unparsed-merge",
    .level = lint::Severity::Warning,
    .summary = "a MERGE could not be read, so nothing about it was checked",
    .check_skipped = check_skipped,
};

}  // namespace mergelint::rules::unparsed_merge
