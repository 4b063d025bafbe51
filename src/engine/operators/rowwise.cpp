// Operators that take each row on its own.

#include "engine/lookup.hpp"
#include "engine/planner.hpp"

namespace mergelint::engine {
namespace {

/// A filter in a correlated subquery whose input is the same for each outer row. It runs as a hash lookup.
Operator repeated_filter(Planner& planner, const plan::Filter& node) {
  return [lookup = Lookup(planner, *node.input, node.condition), filled_in = uint64_t{0}](Context& context,
                                                                                          Sink sink) mutable {
    if (filled_in != context.run_number()) lookup.fill(context);
    filled_in = context.run_number();
    return lookup.for_each_match(context, [&](size_t) { return sink(); });
  };
}

bool ignores_outer_rows(const plan::Rel& rel) {
  const auto* shared = rel.as<plan::Shared>();
  return rel.as<plan::Scan>() || (shared && !shared->definition->correlated);
}

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& /*rel*/, const plan::Filter& node) {
  planner.note_caps(node);
  if (planner.in_correlated_subquery() && ignores_outer_rows(*node.input)) return repeated_filter(planner, node);
  planner.need(node.condition);
  return [&node, input = planner.build_filtered(*node.input, node.condition)](Context& context, Sink sink) {
    return feed(context, input, [&] { return !context.holds(node.condition.get()) || sink(); });
  };
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Project& node) {
  const std::vector<size_t> positions = planner.needed_positions(rel.columns);
  for (const size_t i : positions) planner.need(node.values[i]);
  return [&rel, &node, positions, input = planner.build(*node.input)](Context& context, Sink sink) {
    return feed(context, input, [&] {
      spend(2 + positions.size());
      for (const size_t i : positions) context[rel.columns[i]] = context.evaluate(*node.values[i]);
      return sink();
    });
  };
}

}  // namespace mergelint::engine
