#pragma once

#include <vector>

#include "analysis/conditions.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/history.hpp"
#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "lint/rule.hpp"

/// What the analysis says of a context's MERGE. Each reference is to a fact that is worked out once, when it is first
/// asked for, and lives as long as the context.
namespace mergelint::lint {

const analysis::Lineage& lineage_of(const Context& context);
const analysis::Nullability& nullability_of(const Context& context);
const analysis::OnCondition& on_of(const Context& context);
const std::vector<analysis::Closing>& closings_of(const Context& context);
const std::vector<analysis::Deduplication>& deduplications_of(const Context& context);
const std::vector<const plan::Rel*>& source_scans(const Context& context);

/// Whether a dbt model has a setting that its derived MERGE does not show, such as predicates for the project's own
/// macro.
bool has_hidden_setting(const Context& context, std::string_view name);

/// True of every source row.
const analysis::Conditions& source_conditions(const Context& context);
/// Those, and what a row must pass to reach the clause. ON is not among them.
analysis::Conditions conditions_in_clause(const Context& context, size_t clause);

}  // namespace mergelint::lint
