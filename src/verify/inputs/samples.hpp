#pragma once

#include <optional>
#include <vector>

#include "value/value.hpp"

/// Scalars to try, by kind.
namespace mergelint::verify {

/// The `rank`th of a kind's ordinary, readable values, from 0. Dates lie in the months before the clock.
Value plain_sample(TypeKind kind, size_t rank, int64_t clock);

/// Values that code tends to get wrong: zero, the empty text, month ends, the limits of the type.
std::vector<Value> hostile_samples(TypeKind kind, const Type& type, int64_t clock);

/// The next value up or down; nullopt where there is none.
std::optional<Value> step_from(const Value& value, bool upwards);
/// Values close to a constant, and for a text those that match it as a pattern or hold it.
std::vector<Value> neighbours(const Value& value);
/// A number or a time, moved by so many units or days.
std::optional<Value> shifted(const Value& value, double amount);

/// A text that is LIKE the pattern, with `any_run` for each `%`.
std::string matching_pattern(std::string_view pattern, std::string_view any_run);
/// A text with no two neighbouring characters alike.
Value text_of_length(size_t length);

}  // namespace mergelint::verify
