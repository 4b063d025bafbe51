#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "lint/facts.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::overlapping_append {
namespace {

/// Whether the slice lets the newest stored row through again.
bool overlaps(const lint::Context& context, const analysis::Slice& slice) {
  if (slice.reads_unknown) return false;
  if (!slice.reads_target) return slice.reads_clock || context.found().full_build;
  if (slice.op != plan::CompareOp::Greater) return true;
  const analysis::TimeValue bound = analysis::time_value(context.lineage(), *slice.bound);
  const bool is_moved = bound.is_truncated || plan::has_node<plan::Call>(*slice.bound);
  return is_moved && bound.shares_column(slice.time);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!context.on().never || analysis::has_clause(merge, plan::Match::NotMatchedBySource) ||
      context.found().is_approximate()) {
    return;
  }
  const analysis::Slices& slices = context.slices();
  const std::vector<const analysis::Slice*> limits = slices.of(*merge.source);
  const auto slice =
      std::ranges::find_if(limits, [&](const analysis::Slice* each) { return overlaps(context, *each); });
  if (slice == limits.end() || lint::may_be_cleared(context)) return;
  lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::RepeatedRows, .budget = 150});
  // A window between two given values, rather than up to now, is moved on by whoever runs the load.
  const bool is_plain =
      limits.size() == 1 && (*slice)->reads_clock && !(*slice)->reads_target && !slices.looks_up_target();
  if (!replayed.witness && (replayed.is_refuted() || !is_plain)) return;
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message =
          fmt::format("rows that {} already holds are read again, and added a second time", lint::target_name(context)),
      .span = (*slice)->condition->span,
      .label = "reaches back to rows that the last run stored",
      .help = fmt::format("{}, or take only rows whose {} is greater than any stored",
                          lint::in_own_terms(context, "compare a key in ON",
                                             "set a unique_key with incremental_strategy merge or delete+insert"),
                          (*slice)->column_name())});
  lint::show_drift(std::move(replayed), "The second run stores the row again.", finding);
}

}  // namespace

extern const lint::Rule rule{
    .name = "overlapping-append",
    .summary = "a load that only adds rows reads some of them again",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::overlapping_append
