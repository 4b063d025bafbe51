#include "value/aggregate.hpp"

#include <algorithm>
#include <ranges>

#include "dialect/name_index.hpp"
#include "dialect/quirks.hpp"
#include "value/arithmetic.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"
#include "value/datetime/calendar.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint {
namespace {

using namespace functions;

Value kept_value(const AggregateState& state, const CallContext& /*context*/) { return state.value; }

Value kept_count(const AggregateState& state, const CallContext& /*context*/) { return Value::integer(state.count); }

void count_row(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  if (std::ranges::none_of(arguments, &Value::is_null)) ++state.count;
}

void count_true(AggregateState& state, Arguments arguments, const CallContext& context) {
  if (cast(arguments[0], {TypeKind::Boolean}, context.dialect).is_true()) ++state.count;
  if (!arguments[0].is_null()) state.value = Value::integer(state.count);
}

Value true_count(const AggregateState& state, const CallContext& context) {
  return quirks(context.dialect).counts_like_sum ? state.value : Value::integer(state.count);
}

Type sum_type(const CallTypes& call) {
  const Type& type = call.arguments[0];
  const bool unbounded = semantics(call.dialect).unbounded_decimals;
  if (type.kind == TypeKind::Decimal) {
    return unbounded || type.precision < 0 ? Type{type.kind} : Type{type.kind, max_decimal_digits, type.scale};
  }
  if (type.kind != TypeKind::Integer) return {type.kind == TypeKind::Float ? type.kind : TypeKind::Unknown};
  if (function_facts(call.dialect).sums_stay_64_bit || (unbounded && type.precision < 19)) return {type.kind, 19, 0};
  return unbounded ? Type{TypeKind::Decimal} : Type{type.kind, max_decimal_digits, 0};
}

void add_up(AggregateState& state, Arguments arguments, const CallContext& context) {
  if (arguments[0].kind() == TypeKind::Interval) {
    if (!quirks(context.dialect).splits_intervals) throw_unmodelled("a sum of intervals");
    const Interval sum = state.count++ == 0 ? Interval() : state.value.as_interval();
    state.value = Value::interval(add_intervals(sum, arguments[0].as_interval()));
    return;
  }
  Value number = to_number(arguments[0], context.dialect);
  if (number.is_null()) return;
  const Type as_it_comes;
  state.value = ++state.count == 1 ? std::move(number)
                                   : calculate(Arithmetic::Add, state.value, number, {context.dialect, as_it_comes});
}

Value total(const AggregateState& state, const CallContext& context) { return fit_result(state.value, context); }

Type average_type(const CallTypes& call) {
  const Type& type = call.arguments[0];
  const Semantics& engine = semantics(call.dialect);
  if (!is_exact(type.kind)) return sum_type(call);
  if (type.kind == TypeKind::Integer && engine.integer_average) return type;
  if (type.kind == TypeKind::Integer && function_facts(call.dialect).float_average) return {TypeKind::Float};
  if (engine.quotient_scale == QuotientScale::AtLeastSix || engine.quotient_scale == QuotientScale::AtLeastFour) {
    const int scale = function_facts(call.dialect).float_average ? type.scale + 4 : std::max(type.scale, 6);
    return {TypeKind::Decimal, max_decimal_digits,
            engine.quotient_scale == QuotientScale::AtLeastSix ? scale : type.scale};
  }
  const Type sum = sum_type(call);
  return arithmetic_type(Arithmetic::Divide, {TypeKind::Decimal, sum.precision, sum.scale}, {TypeKind::Integer, 19, 0},
                         call.dialect);
}

Value average(const AggregateState& state, const CallContext& context) {
  if (state.count == 0) return {};
  if (state.value.kind() == TypeKind::Interval)
    return function_of(Fn::Divide).evaluate(std::array{state.value, Value::integer(state.count)}, context);
  const bool stays_whole = semantics(context.dialect).integer_average || state.value.kind() != TypeKind::Integer;
  const TypeKind wide = function_facts(context.dialect).float_average ? TypeKind::Float : TypeKind::Decimal;
  const Value sum = stays_whole ? state.value : cast(state.value, {wide}, context.dialect);
  return calculate(Arithmetic::Divide, sum, Value::integer(state.count), context);
}

template <int Direction>
void keep_extreme(AggregateState& state, Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return;
  Value key = comparison_key(arguments[0], text_comparison(context.dialect, context.result));
  if (!state.value.is_null() && Direction * compare(key, state.key) <= 0) return;
  state.value = arguments[0];
  state.key = std::move(key);
}

template <int Direction, bool SkipsNullValues>
void keep_by_key(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  if (arguments[1].is_null() || (SkipsNullValues && arguments[0].is_null())) return;
  if (!state.key.is_null() && Direction * compare(arguments[1], state.key) <= 0) return;
  state.value = arguments[0];
  state.key = arguments[1];
}

void keep_first(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  if (state.count++ == 0) state.value = arguments[0];
}

void keep_last(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  state.value = arguments[0];
}

void keep_any(AggregateState& state, Arguments arguments, const CallContext& context) {
  if (!arguments[0].is_null() || function_facts(context.dialect).any_value_takes_nulls)
    keep_first(state, arguments, context);
}

template <int Direction>
void fold_booleans(AggregateState& state, Arguments arguments, const CallContext& context) {
  keep_extreme<Direction>(state, std::array{cast(arguments[0], {TypeKind::Boolean}, context.dialect)}, context);
}

template <bool Commas>
void append_text(AggregateState& state, Arguments arguments, const CallContext& context) {
  Value text = cast(arguments[0], {TypeKind::Text}, context.dialect);
  if (text.is_null()) return;
  if (!state.items.empty()) {
    state.items.push_back(arguments.size() > 1 ? cast(arguments[1], {TypeKind::Text}, context.dialect)
                                               : Value::text(Commas ? "," : ""));
  }
  state.items.push_back(std::move(text));
}

template <bool EmptyIsNull>
Value joined_text(const AggregateState& state, const CallContext& context) {
  if (state.items.empty()) return EmptyIsNull ? Value() : Value::text("");
  return concatenate(state.items, context);
}

void append_element(AggregateState& state, Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null() && !function_facts(context.dialect).array_agg_keeps_nulls) return;
  state.items.push_back(semantics(context.dialect).variant_arrays ? to_variant(arguments[0]) : arguments[0]);
}

/// The engines that drop NULLs are also those that give an empty array for no rows.
Value collected_array(const AggregateState& state, const CallContext& context) {
  if (state.items.empty() && function_facts(context.dialect).array_agg_keeps_nulls) return {};
  check_container_size(state.items.size() * sizeof(Value));
  return make_array({state.items.begin(), state.items.end()});
}

void append_member(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  check_container_size(state.items.size() * sizeof(Value));
  if (std::ranges::none_of(arguments, &Value::is_null))
    state.items.insert(state.items.end(), arguments.begin(), arguments.end());
}

Value collected_object(const AggregateState& state, const CallContext& /*context*/) {
  std::vector<VariantMember> members;
  members.reserve(state.items.size() / 2);
  for (size_t i = 0; i < state.items.size(); i += 2) {
    members.push_back({to_text(unwrap(state.items[i])), to_variant(state.items[i + 1])});
  }
  Value object = make_object(std::move(members));
  if (object.as_variant().members.size() * 2 != state.items.size()) throw_bad_value("an object has one key twice");
  return object;
}

using enum Aggregate::Trait;

constexpr Aggregate fold(Named<Agg> named, size_t least, size_t most, Function::Typing typing, Aggregate::Step step,
                         Aggregate::Finish finish, unsigned traits = 0) {
  return {named.name, named.id, least, most, typing, step, finish, traits};
}

constexpr unsigned picks = OrderSensitive | ReturnsInput;

constexpr Aggregate table[] = {
    fold({Agg::Count, "count"}, 0, 64, gives_integer, count_row, kept_count, NeverNull)
        .called(all)
        .called(tsql, "count_big"),
    fold({Agg::CountIf, "count_if"}, 1, 1, gives_integer, count_true, true_count)
        .called(snowflake | trino | databricks | duckdb)
        .called(bigquery | duckdb, "countif"),
    fold({Agg::Sum, "sum"}, 1, 1, sum_type, add_up, total).called(all),
    fold({Agg::Avg, "avg"}, 1, 1, average_type, add_up, average).called(all).called(duckdb, "mean"),
    fold({Agg::Min, "min"}, 1, 1, gives_first, keep_extreme<-1>, kept_value, ReturnsInput).called(all),
    fold({Agg::Max, "max"}, 1, 1, gives_first, keep_extreme<1>, kept_value, ReturnsInput).called(all),
    fold({Agg::AnyValue, "any_value"}, 1, 1, gives_first, keep_any, kept_value, picks)
        .called(all)
        .called(trino, "arbitrary"),
    fold("first", 1, 1, gives_first, keep_first, kept_value, picks)
        .called(databricks | duckdb)
        .called(duckdb, "arbitrary"),
    fold("last", 1, 1, gives_first, keep_last, kept_value, picks).called(databricks | duckdb),
    fold({Agg::MinBy, "min_by"}, 2, 2, gives_first, keep_by_key<-1, false>, kept_value, picks)
        .called(snowflake | trino | databricks | bigquery)
        .called(duckdb, "arg_min_null"),
    fold({Agg::MaxBy, "max_by"}, 2, 2, gives_first, keep_by_key<1, false>, kept_value, picks)
        .called(snowflake | trino | databricks | bigquery)
        .called(duckdb, "arg_max_null"),
    fold({Agg::ArgMin, "arg_min"}, 2, 2, gives_first, keep_by_key<-1, true>, kept_value, picks)
        .called(duckdb, "arg_min,min_by,argmin"),
    fold({Agg::ArgMax, "arg_max"}, 2, 2, gives_first, keep_by_key<1, true>, kept_value, picks)
        .called(duckdb, "arg_max,max_by,argmax"),
    fold({Agg::BoolAnd, "bool_and"}, 1, 1, gives_boolean, fold_booleans<-1>, kept_value)
        .called(postgres | duckdb | trino | databricks | redshift, "bool_and,every")
        .called(snowflake, "booland_agg")
        .called(bigquery, "logical_and"),
    fold({Agg::BoolOr, "bool_or"}, 1, 1, gives_boolean, fold_booleans<1>, kept_value)
        .called(postgres | duckdb | trino | databricks | redshift)
        .called(snowflake, "boolor_agg")
        .called(bigquery, "logical_or"),
    fold({Agg::Listagg, "listagg"}, 1, 2, gives_text, append_text<false>, joined_text<true>, OrderSensitive)
        .called(oracle | redshift | trino | databricks)
        .called(postgres | tsql | databricks, "string_agg"),
    fold({Agg::ListaggOrEmpty, "listagg_or_empty"}, 1, 2, gives_text, append_text<false>, joined_text<false>,
         OrderSensitive | NeverNull)
        .called(snowflake, "listagg"),
    fold({Agg::ListaggWithCommas, "listagg_with_commas"}, 1, 2, gives_text, append_text<true>, joined_text<true>,
         OrderSensitive)
        .called(bigquery | duckdb, "string_agg,listagg,group_concat"),
    fold("array_agg", 1, 1, gives_array, append_element, collected_array, OrderSensitive)
        .called(snowflake | trino | databricks | bigquery | postgres | duckdb, "array_agg,arrayagg")
        .called(databricks, "collect_list")
        .called(duckdb, "list"),
    fold("object_agg", 2, 2, gives_object, append_member, collected_object, NeverNull).called(snowflake),
};

struct AggregateName : FunctionSpelling {
  const Aggregate* aggregate;
};

std::span<const AggregateName* const> aggregates_named(std::string_view lower_name) {
  static const std::vector<AggregateName> spellings = [] {
    std::vector<AggregateName> names;
    for (const Aggregate& aggregate : std::array{std::span<const Aggregate>(table), statistics()} | std::views::join) {
      for (const FunctionSpelling& spelling : aggregate.spellings) names.push_back({spelling, &aggregate});
    }
    return names;
  }();
  static const NameIndex<AggregateName> index(spellings);
  return index[lower_name];
}

}  // namespace

const Aggregate* find_aggregate(Dialect dialect, std::string_view lower_name, size_t argument_count) {
  for (const AggregateName* each : aggregates_named(lower_name)) {
    const Aggregate& aggregate = *each->aggregate;
    const bool takes = argument_count >= aggregate.min_arguments && argument_count <= aggregate.max_arguments;
    if (takes && each->fits(dialect, argument_count)) return &aggregate;
  }
  return nullptr;
}

const Aggregate& functions::aggregate_of(Agg id) { return *std::ranges::find(table, id, &Aggregate::id); }

bool is_aggregate_name(std::string_view lower_name) {
  return !aggregates_named(lower_name).empty() || is_unmodelled_aggregate(lower_name);
}

std::string_view aggregate_name(Dialect dialect, std::string_view name) {
  for (const FunctionSpelling& spelling : std::ranges::find(table, name, &Aggregate::name)->spellings) {
    if (dialect_set::contains(spelling.dialects, dialect)) return spelling.first_name();
  }
  return {};
}

}  // namespace mergelint
