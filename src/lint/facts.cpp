#include "lint/facts.hpp"

#include <algorithm>
#include <type_traits>

#include "analysis/clauses.hpp"
#include "analysis/known_conditions.hpp"
#include "analysis/source_shape.hpp"

namespace mergelint::lint {
namespace {

/// A cached fact for Context::shared. Each lambda has its own type, and so its own entry in the cache.
template <class Compute>
struct Once {
  explicit Once(const Context& context) : fact(Compute()(context)) {}
  std::invoke_result_t<Compute, const Context&> fact;
};

template <class Compute>
const auto& once(const Context& context, Compute /*unused*/) {
  return context.shared<Once<Compute>>().fact;
}

}  // namespace

const analysis::Lineage& lineage_of(const Context& context) {
  return once(context, [](const Context& of) { return analysis::Lineage(of.statement()); });
}

const analysis::Nullability& nullability_of(const Context& context) {
  return once(context, [](const Context& of) { return analysis::Nullability(lineage_of(of)); });
}

const analysis::OnCondition& on_of(const Context& context) {
  return once(context, [](const Context& of) { return analysis::read_on(of.merge(), of.dialect()); });
}

const std::vector<analysis::Closing>& closings_of(const Context& context) {
  return once(context, [](const Context& of) { return analysis::closings(of.statement()); });
}

const std::vector<analysis::Deduplication>& deduplications_of(const Context& context) {
  return once(context, [](const Context& of) { return analysis::deduplications(lineage_of(of)); });
}

const std::vector<const plan::Rel*>& source_scans(const Context& context) {
  return once(context, [](const Context& of) { return analysis::scans_of(*of.merge().source); });
}

const analysis::Conditions& source_conditions(const Context& context) {
  return once(context,
              [](const Context& of) { return analysis::known_conditions(of.statement(), *of.merge().source); });
}

bool has_hidden_setting(const Context& context, std::string_view name) {
  return context.found().derived && std::ranges::any_of(context.script().outline().settings,
                                                        [&](const auto& setting) { return setting.first == name; });
}

analysis::Conditions conditions_in_clause(const Context& context, size_t clause) {
  analysis::Conditions conditions = source_conditions(context);
  std::ranges::copy(analysis::conditions_to_reach(context.merge(), clause, context.dialect()),
                    std::back_inserter(conditions));
  return conditions;
}

}  // namespace mergelint::lint
