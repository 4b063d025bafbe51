// Functions that pick among their arguments, or test one against an array.

#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

int compare_collated(const Value& a, const Value& b, const Type& type, Dialect dialect) {
  const TextComparison rule = text_comparison(dialect, type);
  if (rule.is_exact()) return compare_coerced(a, b, dialect);
  return compare_coerced(comparison_key(a, rule), comparison_key(b, rule), dialect);
}

Type gives_common(const CallTypes& call) {
  Type common;
  for (const Type& type : call.arguments) {
    const std::optional<Type> wider = common_type(call.dialect, common, type);
    if (!wider || type.kind == TypeKind::Unknown) return {};
    common = *wider;
  }
  return common;
}

Value null_if(Arguments arguments, const CallContext& context) {
  const bool equal = compare_collated(arguments[0], arguments[1], context.result, context.dialect) == 0;
  return equal ? Value() : arguments[0];
}

template <int Direction>
Value extreme(Arguments arguments, const CallContext& context) {
  Value best;
  for (const Value& argument : arguments) {
    if (argument.is_null()) continue;
    Value candidate = assignment_cast(argument, context.result, context.dialect);
    if (best.is_null() || Direction * compare_collated(candidate, best, context.result, context.dialect) > 0) {
      best = std::move(candidate);
    }
  }
  return best;
}

Value zero_if_null(Arguments arguments, const CallContext& context) {
  return arguments[0].is_null() ? cast(Value::integer(0), context.result, context.dialect) : arguments[0];
}

Value null_if_zero(Arguments arguments, const CallContext& /*context*/) {
  return arguments[0].as_double() == 0 ? Value() : arguments[0];
}

bool satisfies(int order, std::string_view comparison) {
  if (comparison == "!=") return order != 0;
  if (comparison.find_first_not_of("<=>") != std::string_view::npos) throw_unmodelled("ANY or ALL with", comparison);
  return comparison.find(order == 0 ? '=' : (order < 0 ? '<' : '>')) != std::string_view::npos;
}

/// ANY looks for an element that gives true, and ALL for one that gives false.
Value quantify(const Value& operand, std::string_view comparison, const Value& array, bool sought, Dialect dialect) {
  if (array.is_null()) return {};
  if (!has_shape(array, VariantShape::Array)) throw_unmodelled("the array", to_text(array));
  bool unknown = false;
  for (const Value& element : array.as_variant().elements) {
    spend(8);
    if (operand.is_null() || element.is_null()) {
      unknown = true;
    } else if (satisfies(compare_collated(operand, element, {}, dialect), comparison) == sought) {
      return Value::boolean(sought);
    }
  }
  return unknown ? Value() : Value::boolean(!sought);
}

template <bool Sought>
Value any_or_all(Arguments arguments, const CallContext& context) {
  return quantify(arguments[0], arguments[1].as_text(), arguments[2], Sought, context.dialect);
}

Value in_unnest(Arguments arguments, const CallContext& context) {
  return arguments[1].is_null() ? Value::boolean(false)
                                : quantify(arguments[0], "=", arguments[1], true, context.dialect);
}

Value array_holds(Arguments arguments, const CallContext& context) {
  return quantify(arguments[1], "=", arguments[0], true, context.dialect);
}

constexpr Function choice_table[] = {
    define({Fn::NullIf, "nullif"}, "aa", gives_first, null_if, TakesNulls | MayBeNull).called(all),
    define({Fn::Greatest, "greatest"}, "a*", gives_common, extreme<1>).called(snowflake | trino | bigquery | oracle),
    define({Fn::Least, "least"}, "a*", gives_common, extreme<-1>).called(snowflake | trino | bigquery | oracle),
    define({Fn::GreatestSkippingNulls, "greatest_skipping_nulls"}, "a*", gives_common, extreme<1>, TakesNulls)
        .called(databricks | postgres | duckdb | tsql | redshift, "greatest")
        .called(snowflake, "greatest_ignore_nulls"),
    define({Fn::LeastSkippingNulls, "least_skipping_nulls"}, "a*", gives_common, extreme<-1>, TakesNulls)
        .called(databricks | postgres | duckdb | tsql | redshift, "least")
        .called(snowflake, "least_ignore_nulls"),
    define({Fn::ZeroIfNull, "zeroifnull"}, "n", gives_number, zero_if_null, TakesNulls)
        .called(snowflake | databricks | bigquery),
    define({Fn::NullIfZero, "nullifzero"}, "n", gives_number, null_if_zero, MayBeNull)
        .called(snowflake | databricks | bigquery),
    define("any", "ata", gives_boolean, any_or_all<true>, TakesNulls | MayBeNull).called(all),
    define("all", "ata", gives_boolean, any_or_all<false>, TakesNulls | MayBeNull).called(all),
    define({Fn::InUnnest, "in unnest"}, "aa", gives_boolean, in_unnest, TakesNulls | MayBeNull).called(all),
    define({Fn::ArrayHolds, "array_holds"}, "aa", gives_boolean, array_holds, MayBeNull)
        .called(databricks, "array_contains"),
};

}  // namespace

std::span<const Function> choice_functions() { return choice_table; }

}  // namespace mergelint::functions
