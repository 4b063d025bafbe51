// Typed arrays, which count from 1.

#include <algorithm>

#include "text/ranges.hpp"
#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

using Items = std::vector<Value>;

/// NULL has none.
Items items_of(const Value& list, const CallContext& context) {
  if (list.is_null()) return {};
  const Value array = cast(list, {.kind = TypeKind::Variant, .name = "array"}, context.dialect);
  if (!has_shape(array, VariantShape::Array)) throw_unmodelled("the array", to_text(list));
  const Items& items = array.as_variant().elements;
  if (std::ranges::any_of(items, is_container)) throw_unmodelled("an array of arrays or objects");
  spend(8 * items.size());
  return transformed(items, unwrap);
}

Items present_items(const Value& list, const CallContext& context) {
  Items items = items_of(list, context);
  std::erase(items, Value());
  return items;
}

/// From 1; 0 if it is not there.
int64_t place_in(const Items& items, const Value& item, const CallContext& context) {
  spend(4 * items.size());
  const auto found =
      std::ranges::find_if(items, [&](const Value& each) { return compare_coerced(each, item, context.dialect) == 0; });
  return found == items.end() ? 0 : found - items.begin() + 1;
}

Value list_length(Arguments arguments, const CallContext& context) {
  return Value::integer(std::ssize(items_of(arguments[0], context)));
}

/// An empty array has no dimension.
Value dimension_length(Arguments arguments, const CallContext& context) {
  const Value length = list_length(arguments, context);
  return length.as_integer() == 0 || arguments[1].as_integer() != 1 ? Value() : length;
}

Value list_position(Arguments arguments, const CallContext& context) {
  const int64_t place = place_in(items_of(arguments[0], context), arguments[1], context);
  return place == 0 ? Value() : Value::integer(place);
}

Value list_contains(Arguments arguments, const CallContext& context) {
  return Value::boolean(!list_position(arguments, context).is_null());
}

template <size_t Whole, bool SkipsNulls>
Value has_all(Arguments arguments, const CallContext& context) {
  const Items whole = items_of(arguments[Whole], context);
  return Value::boolean(std::ranges::all_of(items_of(arguments[1 - Whole], context), [&](const Value& item) {
    return item.is_null() ? SkipsNulls : place_in(whole, item, context) > 0;
  }));
}

Value has_any(Arguments arguments, const CallContext& context) {
  const Items whole = items_of(arguments[0], context);
  return Value::boolean(std::ranges::any_of(present_items(arguments[1], context),
                                            [&](const Value& item) { return place_in(whole, item, context) > 0; }));
}

template <bool KeepsNull>
Value list_concat(Arguments arguments, const CallContext& context) {
  if (KeepsNull && std::ranges::all_of(arguments, &Value::is_null)) return {};
  Items items;
  for (const Value& part : arguments) {
    const bool is_item = !part.is_null() && part.kind() != TypeKind::Variant && part.kind() != TypeKind::Text;
    std::ranges::copy(is_item ? Items{part} : items_of(part, context), std::back_inserter(items));
  }
  return make_array(std::move(items));
}

template <size_t List>
Value list_with(Arguments arguments, const CallContext& context) {
  Items items = items_of(arguments[List], context);
  items.insert(List == 0 ? items.end() : items.begin(), arguments[1 - List]);
  return make_array(std::move(items));
}

Value list_without(Arguments arguments, const CallContext& context) {
  Items items = items_of(arguments[0], context);
  std::erase_if(items, [&](const Value& each) { return compare_coerced(each, arguments[1], context.dialect) == 0; });
  return arguments[0].is_null() ? Value() : make_array(std::move(items));
}

Items sorted_items(const Value& list, const CallContext& context) {
  Items items = present_items(list, context);
  std::ranges::sort(items, [](const Value& a, const Value& b) { return compare(a, b) < 0; });
  return items;
}

Value list_sort(Arguments arguments, const CallContext& context) {
  Items items = sorted_items(arguments[0], context);
  items.resize(items_of(arguments[0], context).size());
  return make_array(std::move(items));
}

/// The engine leaves their order open, and here they are sorted.
Value list_distinct(Arguments arguments, const CallContext& context) {
  Items items = sorted_items(arguments[0], context);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return make_array(std::move(items));
}

Value list_unique(Arguments arguments, const CallContext& context) {
  return list_length(std::array{list_distinct(arguments, context)}, context);
}

template <Agg Id>
Value list_fold(Arguments arguments, const CallContext& context) {
  Accumulator folded(aggregate_of(Id));
  for (const Value& item : items_of(arguments[0], context)) folded.add({&item, 1}, context);
  return folded.result(context);
}

Value list_text(Arguments arguments, const CallContext& context) {
  const Items items = present_items(arguments[0], context);
  if (items.empty() && !items_of(arguments[0], context).empty()) return {};
  return function_named("array_join")->evaluate(std::array{make_array(items), arguments[1]}, context);
}

/// Of an array or a text, with both bounds included. A bound that is left out is the start or the end.
template <bool FromEnd, bool HasFirst = true>
Value list_slice(Arguments arguments, const CallContext& context) {
  const bool is_text = arguments[0].kind() == TypeKind::Text;
  const Items items = is_text ? Items() : items_of(arguments[0], context);
  const int64_t size = is_text ? character_count(arguments[0].as_text()) : std::ssize(items);
  const auto place = [&](int64_t bound) { return FromEnd && bound < 0 ? size + bound + 1 : bound; };
  const int64_t begin = std::clamp<int64_t>(HasFirst ? place(arguments[1].as_integer()) : 1, 1, size + 1) - 1;
  const int64_t end = std::clamp(place(integer_or(arguments, HasFirst ? 2 : 1, size)), begin, size);
  if (is_text) return Value::text(first_characters(skip_characters(arguments[0].as_text(), begin), end - begin));
  return make_array({items.begin() + begin, items.begin() + end});
}

Value list_item(Arguments arguments, const CallContext& context) {
  const Value slice = list_slice<true>(std::array{arguments[0], arguments[1], arguments[1]}, context);
  return slice.kind() == TypeKind::Text ? slice : variant_element(slice, 0);
}

/// An empty text has no parts.
Value text_to_array(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return {};
  return arguments[0].as_text().empty() ? make_array({}) : function_named("split")->body(arguments, context);
}

// The binder adds "of array" to a name where an argument is one.
constexpr Function list_table[] = {
    run_only("list length", "a", gives_count, list_length).called(duckdb, "len of array,length of array"),
    run_only("dimension length", "ai", gives_count, dimension_length, MayBeNull)
        .called(postgres, "array_length,array_upper"),
    run_only("list position", "aa", gives_count, list_position, TakesNulls | MayBeNull)
        .called(postgres | duckdb, "array_position")
        .called(duckdb, "list_position,list_indexof"),
    run_only("list contains", "aa", gives_boolean, list_contains)
        .called(duckdb, "list_contains,list_has,array_contains,array_has,contains of array"),
    run_only("array has all", "aa", gives_boolean, has_all<0, false>).called(postgres, "@> of array"),
    run_only("array is within", "aa", gives_boolean, has_all<1, false>).called(postgres, "<@ of array"),
    run_only("list has all", "aa", gives_boolean, has_all<0, true>).called(duckdb, "@> of array,list_has_all"),
    run_only("list is within", "aa", gives_boolean, has_all<1, true>).called(duckdb, "<@ of array"),
    run_only("list has any", "aa", gives_boolean, has_any)
        .called(postgres | duckdb, "&& of array")
        .called(duckdb, "list_has_any"),
    run_only("array concat", "aa", gives_array, list_concat<true>, TakesNulls)
        .called(postgres, "array_cat,|| of array"),
    run_only("list concat", "aa", gives_array, list_concat<false>, TakesNulls)
        .called(duckdb, "list_concat,list_cat,array_concat,array_cat"),
    run_only("strict list concat", "aa", gives_array, list_concat<false>).called(duckdb, "|| of array"),
    run_only("list append", "aa", gives_array, list_with<0>, TakesNulls)
        .called(postgres | duckdb, "array_append")
        .called(duckdb, "list_append"),
    run_only("list prepend", "aa", gives_array, list_with<1>, TakesNulls)
        .called(postgres | duckdb, "array_prepend")
        .called(duckdb, "list_prepend"),
    run_only("list without", "aa", gives_array, list_without, TakesNulls).called(postgres, "array_remove"),
    run_only("list sort", "a", gives_array, list_sort)
        .called(postgres | duckdb, "array_sort")
        .called(duckdb, "list_sort"),
    run_only("list_distinct", "a", gives_array, list_distinct).called(duckdb, "list_distinct,array_distinct"),
    run_only("list_unique", "a", gives_count, list_unique).called(duckdb),
    run_only("list_count", "a", gives_count, list_fold<Agg::Count>).called(duckdb),
    run_only("list_sum", "a", gives_unknown, list_fold<Agg::Sum>, MayBeNull).called(duckdb),
    run_only("list_avg", "a", gives_unknown, list_fold<Agg::Avg>, MayBeNull).called(duckdb),
    run_only("list_min", "a", gives_unknown, list_fold<Agg::Min>, MayBeNull).called(duckdb),
    run_only("list_max", "a", gives_unknown, list_fold<Agg::Max>, MayBeNull).called(duckdb),
    run_only("list text", "at", gives_text, list_text, MayBeNull).called(duckdb, "array_to_string"),
    run_only("list item", "ai", gives_unknown, list_item, MayBeNull).called(duckdb, "list_extract,array_extract"),
    run_only("array slice", "ai|i", gives_first, list_slice<false>).called(postgres, "slice [_:_],slice [_:]"),
    run_only("array start", "ai", gives_first, list_slice<false, false>).called(postgres, "slice [:_]"),
    run_only("list slice", "ai|i", gives_first, list_slice<true>)
        .called(duckdb, "slice [_:_],slice [_:],list_slice,array_slice"),
    run_only("list start", "ai", gives_first, list_slice<true, false>).called(duckdb, "slice [:_]"),
    run_only("text to array", "tt", gives_array, text_to_array, TakesNulls)
        .called(postgres, "string_to_array,array of string_to_table"),
    // Only good for telling rows apart, in COUNT(DISTINCT (a, b)).
    run_only(
        "row value", "a*", gives_array,
        [](Arguments arguments, const CallContext&) { return make_array({arguments.begin(), arguments.end()}); },
        TakesNulls)
        .called(postgres | duckdb),
};

}  // namespace

std::span<const Function> list_functions() { return list_table; }

}  // namespace mergelint::functions
