#pragma once

#include <vector>

#include "analysis/source_shape.hpp"
#include "lint/rule.hpp"

/// Questions about a context's load that several rules ask.
namespace mergelint::lint {

/// How the rows of a node reach the source's.
analysis::Placement placement_of(const Context& context, const plan::Rel& rel);
/// The key that ON compares, as the deduplication's input has it. Empty if the key does not pass through it.
std::vector<plan::ExprPtr> key_behind(const Context& context, const analysis::Deduplication& deduplication);
/// Whether it does, and the first sort key looks like a version or a time, and not like an amount or a name.
bool ranks_key_by_version(const Context& context, const analysis::Deduplication& deduplication);

/// What the derived statement of a dbt model does not show. Empty for any other load.
const syntax::DbtModel& model_of(const Context& context);
/// The same load with a placeholder for each `env_var`: the context itself unless it takes their defaults. Null if that
/// cannot be read.
const Context* without_defaults(const Context& context);
/// The first for a statement in SQL, and the second for a dbt model, whose author sees settings and no clauses.
std::string in_own_terms(const Context& context, std::string for_sql, std::string for_model);

/// The source's conditions, and what a row must pass to reach the clause. ON is not among them.
analysis::Conditions conditions_in_clause(const Context& context, size_t clause);

}  // namespace mergelint::lint
