#pragma once

#include "analysis/layout.hpp"
#include "lint/rule.hpp"

/// What the rules about scans ask of a MERGE.
namespace mergelint::lint {

/// The target's layout keys. None unless ON is written, and the engine can prune by a constant there.
std::vector<analysis::LayoutKey> prunable_keys(const Context& context);

/// "orders is clustered by day"
std::string layout_phrase(const Context& context, const analysis::LayoutKey& key);

/// An info about scans, which points at ON.
Finding scan_finding(const Context& context, std::string message, std::string label);

/// Whether anything in the statement may let the engine skip partitions by this key.
bool may_prune_by(const Context& context, const analysis::LayoutKey& key);
/// Whether ON may prune without reading the key: by a column that the SQL shows to rise with it, by a bound on a time
/// where the key is one too, or by a model's predicates that are not shown.
bool prunes_indirectly(const Context& context, const analysis::LayoutKey& key);

/// Whether the MERGE's cost depends on a layout that is not known.
bool lacks_layout(const Context& context);

/// Gives the finding the partitions scanned with and without a change, which may be none, once it is shown. Counts that
/// do not bear the finding out are left off, since the executor prunes wherever the engine only sometimes does.
void illustrate_scan(const Context& context, const std::vector<Replacement>& change, Finding& finding);

}  // namespace mergelint::lint
