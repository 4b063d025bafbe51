#pragma once

#include "analysis/source_key.hpp"
#include "dialect/execution.hpp"
#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

namespace mergelint::lint {

/// Whether a MERGE's source can hold one key twice, and what would come of it. For Context::shared.
struct Duplicates {
  explicit Duplicates(const Context& context);

  DuplicatePolicy policy;
  analysis::SourceKey key;
  /// The verdict for this one expansion of a template. `key` is Unknown where the template has other expansions.
  analysis::KeyVerdict as_expanded = analysis::KeyVerdict::Unknown;
  /// The table that would prove the source unique if its name were exact; else null.
  catalog::TablePtr nearly_proven_by;
  /// What two rows with one key do, or would do.
  enum class Harm { None, MultiMatch, DuplicateInsert } harm = Harm::None;
  /// A search for rows that cause that harm.
  verify::Search search;
  /// The rows that were found are those that the script itself inserts.
  bool by_script = false;
  /// The script's own rows hold a key twice, and the guards let only one of them act.
  bool guarded = false;

  /// Whether the script's own rows do that harm.
  bool happens() const { return by_script && (harm == Harm::DuplicateInsert || !search.first.trace.pairs.empty()); }

  /// Whether there is evidence of duplicates with this harm, and no more specific rule reports it.
  bool is_reported_as(Harm fault) const;
};

/// Narrows a goal to rows on which the statement can end in several ways.
verify::Goal with_several_outcomes(verify::Goal goal);

/// Whether two source rows met one target row, whatever they then did.
bool matches_a_row_twice(const verify::Run& run);

}  // namespace mergelint::lint
