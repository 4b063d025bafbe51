// Rows made by functions: FLATTEN, UNNEST, series and generators.

#include "engine/planner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"

namespace mergelint::engine {
namespace {

class Expand {
 public:
  Expand(Planner& planner, const plan::Rel& rel, const plan::Expand& node)
      : rel_(rel), node_(node), tally_(planner.tally_for(rel.span)) {
    planner.need(node.arguments);
  }

  bool operator()(Context& context, Sink sink) {
    switch (node_.kind) {
      case plan::Expand::Kind::Flatten: return flattened(context, sink);
      case plan::Expand::Kind::Unnest: return unnested(context, sink);
      case plan::Expand::Kind::Series: return series(context, sink);
      case plan::Expand::Kind::Repeat: break;
    }
    for (int64_t left = context.evaluate_integer(*node_.arguments[0]).value_or(0); left > 0; --left) {
      if (!emit(context, {}, sink)) return false;
    }
    return true;
  }

 private:
  Value argument(Context& context, size_t index) const { return context.evaluate(*node_.arguments[index]); }

  bool emit(Context& context, std::initializer_list<Value> row, Sink sink) const {
    take_steps(2);
    context.count_row(tally_);
    context.load(rel_.columns, row);
    return sink();
  }

  bool flattened(Context& context, Sink sink) {
    if (run_number_ != context.run_number()) inputs_ = 0;
    run_number_ = context.run_number();
    const Value seq = Value::integer(++inputs_);
    const Value input = argument(context, 0);
    const Value path = argument(context, 1);
    const std::string mode = to_lower(to_text(argument(context, 4)));
    const FlattenOptions options{.path = path.is_null() ? "" : to_text(path),
                                 .recursive = argument(context, 3).is_true(),
                                 .objects = mode != "array",
                                 .arrays = mode != "object"};
    const Counted<FlattenedRow> rows = flatten(input, options);
    if (rows.empty() && argument(context, 2).is_true()) {
      const Value container = options.path.empty() ? input : variant_path(input, options.path);
      return emit(context, {seq, {}, Value::text(options.path), {}, {}, container}, sink);
    }
    for (const FlattenedRow& row : rows) {
      if (!emit(context, {seq, row.key, row.path, row.index, row.value, row.container}, sink)) return false;
    }
    return true;
  }

  bool unnested(Context& context, Sink sink) const {
    const Value array = argument(context, 0);
    if (unwrap(array).is_null()) return true;
    if (!has_shape(array, VariantShape::Array)) {
      throw SqlError(ErrorCode::Unsupported, "only arrays can be unnested", rel_.span);
    }
    int64_t position = node_.first_position;
    for (const Value& element : array.as_variant().elements) {
      const Value typed = cast(element, context.type_of(rel_.columns[0]), context.dialect());
      if (!emit(context, {typed, Value::integer(position++)}, sink)) return false;
    }
    return true;
  }

  bool series(Context& context, Sink sink) const {
    const Value start = argument(context, 0);
    const Value stop = argument(context, 1);
    const Value step = argument(context, 2);
    if (start.is_null() || stop.is_null() || step.is_null()) return true;
    const int direction =
        compare(step, step.kind() == TypeKind::Interval ? Value::interval({}) : Value::integer(0)) < 0 ? -1 : 1;
    const Type& type = context.type_of(rel_.columns[0]);
    const Function& plus = *find_function(context.dialect(), "+", 2);
    for (Value value = cast(start, type, context.dialect()); compare(value, stop) * direction <= 0;) {
      if (!emit(context, {value}, sink)) return false;
      if (value == stop) break;
      const Value next = plus.evaluate({{value, step}}, context.call_context(type));
      if (next == value) throw SqlError(ErrorCode::Conversion, "a series cannot have a step of zero", rel_.span);
      value = cast(next, type, context.dialect());
    }
    return true;
  }

  const plan::Rel& rel_;
  const plan::Expand& node_;
  size_t tally_;
  /// Counts the inputs so far, for FLATTEN's SEQ column.
  int64_t inputs_ = 0;
  uint64_t run_number_ = 0;
};

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Expand& node) {
  return Expand(planner, rel, node);
}

}  // namespace mergelint::engine
