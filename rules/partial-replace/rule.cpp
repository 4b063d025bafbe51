#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "value/function.hpp"

namespace mergelint::rules::partial_replace {
namespace {

using analysis::Grain;

/// Whether anything shows that the table holds several rows for one of the keys that are replaced.
bool has_several_rows_per_key(const lint::Context& context, const analysis::Cut& cut) {
  const analysis::OnCondition& on = context.on();
  if (context.merge().form != LoadForm::DeleteInsert || (cut.bucket != Grain::Instant && on.keys.size() == 1))
    return true;
  // A hash is made to stand for one row.
  const auto is_hash = [](const analysis::Origin& each) {
    return each.value && analysis::has_trait(*each.value, Digests);
  };
  if (on.keys.size() == 1 && std::ranges::any_of(context.lineage().origins(*on.keys[0].source), is_hash)) return false;
  const catalog::Table& target = context.target();
  if (!target.keys.empty()) return !lint::compares_target_key(context);
  // The model selects the key of the table that it reads, but is replaced by something else.
  const auto is_stored_apart = [&](const catalog::Key& key) {
    const auto is_stored = [&](const std::string& column) { return target.find_column(column).has_value(); };
    return std::ranges::all_of(key.columns, is_stored) && !lint::compares_key(context, key);
  };
  const std::vector<catalog::Key>& own_keys = cut.slice->time.columns.front().table->keys;
  if (!own_keys.empty() && std::ranges::all_of(own_keys, is_stored_apart)) return true;
  const analysis::SourceKey key = analysis::source_key(context.lineage());
  // A grain that is only looked up says nothing of the model's own.
  return key.evidence && !key.evidence->needs_witness &&
         (!key.evidence->rel || lint::placement_of(context, *key.evidence->rel) != analysis::Placement::LookedUp);
}

void check_keys(const lint::Context& context, lint::Findings& findings) {
  const std::vector<plan::ExprPtr> keys = context.on().source_key();
  const std::optional<analysis::Cut> cut = context.slices().cut(*context.merge().source, keys);
  if (!cut || !has_several_rows_per_key(context, *cut)) return;
  lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::MissingRows});
  const bool is_timed = cut->bucket != Grain::Instant;
  if (!replayed.witness && (replayed.is_refuted() || !is_timed || context.slices().looks_up_target())) return;
  const std::string key = lint::listed_names(context, keys);
  const std::string group = is_timed ? std::string(analysis::grain_name(cut->bucket)) : key;
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = fmt::format("all rows of a {} are deleted from {}, but only its newest are put back", group,
                             lint::target_name(context)),
      .span = cut->slice->condition->span,
      .label = fmt::format("lets through only the newest of the rows of each {}", group),
      .notes = {{fmt::format("{} replaces every row with the same {}", form_name(context.merge().form), key),
                 context.merge().on->span}},
      .help = is_timed
                  ? fmt::format("read whole {0}s: compare {1} by >= with the start of a {0}", group,
                                cut->slice->column_name())
                  : fmt::format(
                        "read all rows of each {} that has new ones, or merge by a unique_key that identifies one row",
                        key)});
  lint::show_drift(std::move(replayed), "The second run loses the earlier row.", finding);
}

/// For a model that deletes a range of the table, or all of it.
void check_range(const lint::Context& context, const plan::Clause& deletion, lint::Findings& findings) {
  const std::vector<const analysis::Slice*> limits = context.slices().of(*context.merge().source);
  // With the deleted range's own bound, a filter on another column is taken to be of the same event.
  const auto is_alike = [&](const analysis::Slice* slice) {
    return slice->reads_unknown ||
           (deletion.guard && !deletion.guard->as<plan::InList>() &&
            deletion.guard->span.text().find(slice->bound->span.text()) != std::string_view::npos);
  };
  if (std::ranges::all_of(limits, is_alike)) return;
  lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::MissingRows});
  if (!replayed.witness && (replayed.is_refuted() || deletion.guard || context.slices().looks_up_target())) return;
  const std::string_view strategy = form_name(context.merge().form);
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = fmt::format("{} deletes rows of {} that the model does not select again", strategy,
                             lint::target_name(context)),
      .span = limits.front()->condition->span,
      .label = deletion.guard ? "selects less than is deleted" : "selects recent rows, but the whole table is replaced",
      .help = deletion.guard ? "give the filter the same range as the setting"
                             : "remove the filter, or choose an incremental_strategy that keeps the other rows"});
  if (deletion.guard) finding.notes.push_back({"these rows are deleted", deletion.guard->span});
  lint::show_drift(std::move(replayed), "The second run loses the row.", finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (merge.form == LoadForm::Merge || merge.form == LoadForm::Snapshot || context.found().is_approximate()) return;
  if (merge.inserts_matched) return check_keys(context, findings);
  if (merge.deletion) return;  // A DELETE that someone wrote may well be meant to purge.
  for (const size_t clause : analysis::clauses_of(merge, plan::Match::NotMatchedBySource, plan::Action::Delete))
    check_range(context, merge.clauses[clause], findings);
}

}  // namespace

extern const lint::Rule rule{
    .name = "partial-replace",
    .summary = "delete+insert or an overwrite removes more rows than it selects again",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::partial_replace
