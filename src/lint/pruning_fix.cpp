#include "lint/pruning_fix.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "lint/facts.hpp"
#include "lint/merge_edits.hpp"
#include "lint/new_sql.hpp"
#include "lint/scan_counts.hpp"
#include "lint/verified_fix.hpp"
#include "lint/witness.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/edit.hpp"
#include "text/source_file.hpp"

namespace mergelint::lint {

namespace {

/// Whether the edits fall in the checked file. Most of a MERGE that is derived from a dbt model is in no file.
bool can_be_written(const Context& context, const std::vector<Replacement>& replacements) {
  const auto is_here = [&](Span span) { return span && span.place().file == context.found().keyword.place().file; };
  return !replacements.empty() && std::ranges::all_of(replacements, is_here, &Replacement::span) &&
         file_edits(replacements).has_value();
}

/// A branch of a template cannot be edited, but what it holds may be copied.
bool copies_written_text(const Context& context, const ast::Expr& sql) {
  return std::ranges::all_of(syntax::print_pieces(sql, context.dialect()), [](const syntax::PrintedPiece& piece) {
    if (!piece.copied || piece.source.text().empty()) return true;
    const Place place = piece.source.place();
    return place.file != nullptr &&
           place.file->text().substr(place.begin, place.end - place.begin) == piece.source.text();
  });
}

std::optional<Finding::Note> doubt_about_model(const Context& context) {
  if (model_of(context).has_own_merge)
    return Finding::Note{"the project has its own get_merge_sql, which may use the setting in another way"};
  for (const auto& [name, text] : context.script().outline().settings) {
    if (name.ends_with("_hook") && syntax::find_word(text, "update") != std::string_view::npos)
      return Finding::Note{fmt::format("the model's {} may change the column", name)};
  }
  return std::nullopt;
}

}  // namespace

Proposal extend_on(const Context& context, const ast::ExprPtr& condition, const std::vector<std::string>& key_columns) {
  const std::string text = sql_text(context, condition);
  Proposal proposal{fmt::format("add {} to ON", text), add_to_on(context, *condition)};
  if (!context.found().derived) {
    if (!copies_file_text(context, *condition)) proposal.written.emplace();
    return proposal;
  }
  const syntax::DbtModel& model = model_of(context);
  if (!key_columns.empty() && model.unique_key.at) {
    proposal.summary = fmt::format("add {} to unique_key", fmt::join(key_columns, ", "));
    proposal.written = add_to_setting(model.unique_key, key_columns);
    proposal.doubt = doubt_about_model(context);
    return proposal;
  }
  proposal.summary = fmt::format("add {} to incremental_predicates", text);
  proposal.written = add_to_setting(model.incremental_predicates, {text});
  if (!copies_written_text(context, *condition)) proposal.written->clear();
  proposal.doubt = {
      "a predicate also applies to runs whose --vars or target give the model another filter or strategy"};
  return proposal;
}

void add_checked_fix(const Context& context, Proposal proposal, Finding& finding) {
  std::vector<Replacement> written = proposal.written.value_or(proposal.replacements);
  if (!can_be_written(context, written)) {
    defers_evidence(context, finding);
    return;
  }
  const catalog::Table& target = context.target();
  if (!proposal.doubt && target.uncertain)
    proposal.doubt = {"it is not certain which DDL is the target's", target.origin};
  if (!proposal.doubt && context.found().one_of_several())
    proposal.doubt = {"the template can expand in other ways too"};
  if (!proposal.doubt) proposal.doubt = doubt_about_names(context);
  if (proposal.doubt) proposal.awaited_declarations.clear();
  if (!context.wants_evidence()) {
    finding.deferred = {!proposal.doubt && proposal.awaited_declarations.empty(),
                        std::move(proposal.awaited_declarations)};
    return;
  }

  FixVerdict verdict = verify_fix(context, proposal.replacements, proposal.immutable);
  if (!proposal.doubt) proposal.doubt = std::move(verdict.doubt);
  const bool safe = !proposal.doubt && proposal.awaited_declarations.empty();
  if (proposal.doubt) {
    finding.notes.push_back(std::move(*proposal.doubt));
    proposal.awaited_declarations.clear();
  }
  if (!verdict.passed()) {
    if (!finding.witness) finding.witness = std::move(verdict.breaking_rows);
    finding.notes.push_back({verdict.reason.empty()
                                 ? "no fix is offered, as the executor found rows that it changes"
                                 : "no fix is offered, as it could not be verified: " + verdict.reason});
    return;
  }
  finding.fix = {.safety = safe ? Fix::Safety::Safe : Fix::Safety::Unsafe,
                 .summary = std::move(proposal.summary),
                 .replacements = std::move(written),
                 .assumes = std::move(verdict.assumes),
                 .awaited_declarations = std::move(proposal.awaited_declarations),
                 .cases = verdict.cases,
                 .proof = verdict.proof};
}

bool add_scan_counts(const Context& context, const std::vector<Replacement>& replacements, Finding& finding) {
  finding.partitions = count_scans(context, replacements);
  return !finding.partitions || finding.partitions->after < finding.partitions->before;
}

}  // namespace mergelint::lint
