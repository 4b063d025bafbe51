#pragma once

#include <array>
#include <span>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "value/aggregate.hpp"
#include "value/function.hpp"

/// The table of scalar functions, in one file for each family. A row has a function's types, evaluation and traits,
/// each engine's names for it, and its translations.
namespace mergelint::functions {

using Arguments = std::span<const Value>;

std::span<const Function> operator_functions();
std::span<const Function> choice_functions();
std::span<const Function> number_functions();
std::span<const Function> conversion_functions();
std::span<const Function> text_functions();
std::span<const Function> pattern_functions();
std::span<const Function> digest_functions();
std::span<const Function> date_functions();
std::span<const Function> zone_functions();
std::span<const Function> variant_functions();
std::span<const Function> json_read_functions();
std::span<const Function> list_functions();
std::span<const Function> json_edit_functions();
std::span<const Function> period_functions();
std::span<const Function> format_functions();
std::span<const Function> integer_functions();
std::span<const Function> range_functions();

inline constexpr std::array families = {
    operator_functions,  choice_functions, number_functions,    conversion_functions, text_functions,
    pattern_functions,   digest_functions, date_functions,      zone_functions,       variant_functions,
    json_read_functions, list_functions,   json_edit_functions, period_functions,     format_functions,
    integer_functions,   range_functions};

using dialect_set::all, dialect_set::bigquery, dialect_set::databricks, dialect_set::duckdb, dialect_set::oracle,
    dialect_set::postgres, dialect_set::redshift, dialect_set::snowflake, dialect_set::trino, dialect_set::tsql;

/// A name, with an enumerator if some code singles the function out.
template <class Id>
struct Named {
  constexpr Named(const char* own_name) : name(own_name) {}
  constexpr Named(Id own_id, const char* own_name) : id(own_id), name(own_name) {}

  Id id = Id::Other;
  std::string_view name;
};

constexpr Function define(Named<Fn> named, std::string_view parameters, Function::Typing typing, Function::Body body,
                          unsigned traits = 0) {
  return {named.name, named.id, parameters, typing, body, (traits & Casts) != 0 ? traits | Converts : traits};
}

/// A trait: the executor runs the function, but a translation takes it for unknown, and no proof rests on its values.
inline constexpr unsigned RunOnly = 1U << 16U;
/// A trait: its body knows what to do with an infinite date.
inline constexpr unsigned TakesInfinity = 1U << 17U;

constexpr Function run_only(const char* name, std::string_view parameters, Function::Typing typing, Function::Body body,
                            unsigned traits = 0) {
  return define(name, parameters, typing, body, traits | RunOnly | MayFail);
}

/// For a function that is defined by another.
const Aggregate& aggregate_of(Agg id);

/// The aggregates that are RunOnly.
std::span<const Aggregate> statistics();
bool is_statistic(const Aggregate& aggregate);

template <TypeKind Kind>
Type gives(const CallTypes& call) {
  return default_type(call.dialect, Kind);
}
inline constexpr Function::Typing gives_boolean = gives<TypeKind::Boolean>;
inline constexpr Function::Typing gives_integer = gives<TypeKind::Integer>;
inline constexpr Function::Typing gives_float = gives<TypeKind::Float>;
inline constexpr Function::Typing gives_text = gives<TypeKind::Text>;
inline constexpr Function::Typing gives_binary = gives<TypeKind::Binary>;
inline constexpr Function::Typing gives_date = gives<TypeKind::Date>;
inline constexpr Function::Typing gives_time = gives<TypeKind::Time>;
inline constexpr Function::Typing gives_timestamp = gives<TypeKind::Timestamp>;
inline constexpr Function::Typing gives_interval = gives<TypeKind::Interval>;
inline constexpr Function::Typing gives_variant = gives<TypeKind::Variant>;
inline Type gives_unknown(const CallTypes& /*call*/) { return {}; }
inline Type gives_first(const CallTypes& call) { return call.arguments[0]; }
inline Type gives_number(const CallTypes& call) {
  return is_numeric(call.arguments[0].kind) ? call.arguments[0] : Type{};
}
inline Type gives_count(const CallTypes& call) {
  return {TypeKind::Integer, function_facts(call.dialect).count_digits, 0};
}
inline Type gives_array(const CallTypes& /*call*/) { return {.kind = TypeKind::Variant, .name = "array"}; }
inline Type gives_object(const CallTypes& /*call*/) { return {.kind = TypeKind::Variant, .name = "object"}; }
inline Type gives_zoned_timestamp(const CallTypes& call) {
  Type type = default_type(call.dialect, TypeKind::Timestamp);
  type.zoned = true;
  return type;
}

/// NULL if the argument is absent or not a constant.
inline Value constant(const CallTypes& call, size_t index) {
  return index < call.constants.size() ? call.constants[index] : Value();
}

inline int64_t integer_or(Arguments arguments, size_t index, int64_t absent) {
  return index < arguments.size() ? arguments[index].as_integer() : absent;
}
inline std::string_view text_or(Arguments arguments, size_t index, std::string_view absent) {
  return index < arguments.size() ? arguments[index].as_text() : absent;
}

inline bool searches_any_case(const CallContext& context) {
  return semantics(context.dialect).ignores_case && !context.heeds_case;
}

/// The number that a text or variant stands for in arithmetic. NULL for the JSON null.
Value to_number(const Value& value, Dialect dialect);
/// cast(), for a body that goes on to read the result: one that turns out NULL, as the JSON null does, is unmodelled.
Value cast_argument(const Value& argument, const Type& type, Dialect dialect);
/// The value as a variant. JSON that is kept in a text is read on the way; NULL if the text is not JSON.
Value document_of(const Value& value);
/// Text in the first collation among the arguments.
Type gives_collated_text(const CallTypes& call);
Value concatenate(Arguments arguments, const CallContext& context);
/// Throws SqlError(Limit) for a text too large to build.
void check_text_size(Int128 bytes);

}  // namespace mergelint::functions
