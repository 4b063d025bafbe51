#include "lint/rule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/layout.hpp"
#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/spelling.hpp"

namespace mergelint::rules::lost_guarantee {
namespace {

using analysis::KeyVerdict;

/// A note about the older revision. Its text is in no current file, so the place is given in words.
lint::Finding::Note earlier(std::string_view fact, Span span) {
  if (!span) return {fmt::format("before it, {}", fact)};
  return {fmt::format("before it, {} (then at {})", fact, span.where())};
}

void check_key(const lint::Context& older, const lint::Context& newer, lint::Findings& findings) {
  const auto& now = newer.shared<lint::Duplicates>();
  if (now.as_expanded >= KeyVerdict::Declared || now.harm == lint::Duplicates::Harm::None || now.guarded) return;
  const auto& before = older.shared<lint::Duplicates>();
  if (before.as_expanded < KeyVerdict::Declared || older.found().is_approximate()) return;

  const bool inserts = now.harm == lint::Duplicates::Harm::DuplicateInsert;
  lint::Finding finding{
      .message = fmt::format("this change takes away what kept the source at one row per {}", lint::listed_key(newer)),
      .span = newer.merge().source_span,
      .label = fmt::format("two rows with one key would now both {} {}",
                           inserts ? "be inserted into" : "change one row of", newer.target().name),
      .help = "put it back; or if the rows are unique for another reason, declare that with `-- mergelint: unique`"};
  for (const analysis::KeyFact& fact : before.key.facts) finding.notes.push_back(earlier(fact.text, fact.span));
  findings.push_back(std::move(finding));
}

std::optional<analysis::LayoutKey> pruning_key(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  if (analysis::has_clause(merge, plan::Match::NotMatchedBySource)) return std::nullopt;
  for (const analysis::LayoutKey& key : analysis::layout_keys(merge)) {
    if (analysis::prunes_on(*merge.on, merge, key, context.dialect())) return key;
  }
  return std::nullopt;
}

void check_pruning(const lint::Context& older, const lint::Context& newer, lint::Findings& findings) {
  const catalog::Table& target = newer.target();
  // If the DDL is now missing or uncertain, the layout may still be there: that is no loss.
  const bool is_known = !target.layouts.empty() || (target.defined && !target.uncertain);
  const std::optional<analysis::LayoutKey> key = pruning_key(older);
  if (!key || !is_known || pruning_key(newer) || newer.found().one_of_several()) return;

  const std::string column = lint::spell_target_column(older, key->column);
  const std::string name = lint::target_name(newer);
  const std::vector<analysis::LayoutKey> keys = analysis::layout_keys(newer.merge());
  const bool keeps_layout = std::ranges::any_of(keys, [&](const analysis::LayoutKey& each) {
    return target.columns[each.column].key == older.target_column(key->column).key;
  });
  if (!keeps_layout && key->layout->kind == catalog::Layout::Kind::Declared && keys.empty()) return;
  lint::Finding finding{
      .message = fmt::format("this change takes away what let {} prune by {}", name, column),
      .span = newer.merge().on->span,
      .label = "every partition is now scanned",
      .help = lint::in_terms_of_file(
          newer, keeps_layout
                     ? fmt::format("keep a test of {} in ON, and no clause for rows that the source lacks", column)
                     : fmt::format("keep {} in the layout of {}, or compare the new layout in ON", column, name))};
  finding.notes.push_back(
      keeps_layout ? earlier(fmt::format("ON was {}", lint::excerpt(older.merge().on->span)), older.merge().on->span)
                   : earlier(fmt::format("{} was in the layout", column), key->layout->origin));
  findings.push_back(std::move(finding));
}

void check_change(const lint::Context& older, const lint::Context& newer, lint::Findings& findings) {
  check_key(older, newer, findings);
  check_pruning(older, newer, findings);
}

}  // namespace

extern const lint::Rule rule{
    .name = "lost-guarantee",
    .level = lint::Severity::Warning,
    .summary = "a change takes away what proved the source unique, or what let the target prune",
    .check_change = check_change,
};

}  // namespace mergelint::rules::lost_guarantee
