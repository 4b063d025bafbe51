#pragma once

#include <optional>

#include "value/value.hpp"

namespace mergelint {

/// CAST. NULL stays NULL, and a cast to Unknown changes nothing. Throws SqlError: Conversion where the engine fails,
/// Unsupported where it may succeed but the result is not modelled.
Value cast(const Value& value, const Type& to, Dialect dialect);

/// TRY_CAST: nullopt in place of a Conversion error. Unsupported is still thrown, as NULL would be a wrong answer.
std::optional<Value> try_cast(const Value& value, const Type& to, Dialect dialect);

/// The cast of a value that is stored in a column. It differs in that a text too long is an error on every engine.
/// A column of an Other type takes any value as it is.
Value assignment_cast(const Value& value, const Type& column, Dialect dialect);

/// compare() for two non-null values whose types were unknown when the statement was bound: first brings them to one
/// kind as Snowflake would ('1' = 1). Throws as cast() does.
int compare_coerced(const Value& a, const Value& b, Dialect dialect);

}  // namespace mergelint
