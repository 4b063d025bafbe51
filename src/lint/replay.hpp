#pragma once

#include <optional>
#include <string>

#include "analysis/slices.hpp"
#include "lint/rule.hpp"
#include "verify/replay/replay.hpp"

namespace mergelint::lint {

struct Replayed {
  verify::Replay search;
  /// Set where rows were found: the first rows, the later rows, and the two results. Its `outcome` is left empty.
  std::optional<Witness> witness;
  /// The rows are those of views, whose queries might not give them.
  bool is_of_views = false;

  bool is_refuted() const { return search.status == verify::Search::Status::NotFound; }
};

/// Searches for rows on which a second run of the load ends otherwise than a full build. A dbt model's full build is
/// its query with `is_incremental()` false, and that of any other load is the load without its slices.
Replayed replay_as_written(const Context& context, const verify::ReplayGoal& goal);
/// The same for a rule that has a suspect. If that search does not get far, the views that the load reads are taken for
/// tables. Given `causes`, which are conditions, only rows count on which the load would be right without them.
Replayed replay(const Context& context, verify::ReplayGoal goal, std::span<const Span> causes = {});

/// Whether something that the plan does not show may delete the rows first: a hook, or an earlier statement.
bool may_be_cleared(const Context& context);

/// Gives the finding the rows that were found, if any, with what comes of them as a sentence.
void show_drift(Replayed replayed, std::string outcome, Finding& finding);

/// Whether the source seems to keep to a range of stored rows by another time of the same event, such as `block_time`
/// for `block_date`. The executor would take the two for unrelated columns.
bool follows_a_slice(const Context& context, const plan::Expr& range);

}  // namespace mergelint::lint
