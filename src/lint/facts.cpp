#include "lint/facts.hpp"

#include <algorithm>
#include <type_traits>

#include "analysis/clauses.hpp"
#include "analysis/known_conditions.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "plan/bind.hpp"
#include "syntax/ast/statement.hpp"
#include "text/error.hpp"

namespace mergelint::lint {
namespace {

struct WithoutDefaults {
  explicit WithoutDefaults(const Context& context)
      : timeline(*context.script().without_defaults(), context.timeline().library()) {
    const std::vector<syntax::FoundStatement>& all = timeline.script().statements();
    const auto found = std::ranges::find_if(all, [&](const syntax::FoundStatement& each) {
      return each.is_load() && each.keyword.place().begin == context.found().keyword.place().begin;
    });
    if (found == all.end()) return;
    const auto index = static_cast<size_t>(found - all.begin());
    try {
      tree = timeline.script().parse_anew(index);
      twin.emplace(timeline, index, plan::bind({tree.get(), timeline.catalog_before(index).get(), context.dialect()}),
                   context.dialect_stated(), context.older_runtime());
    } catch (const SqlError&) {
      twin.reset();
    }
  }

  script::Timeline timeline;
  std::unique_ptr<const ast::Statement> tree;
  std::optional<Context> twin;
};

}  // namespace

const analysis::Lineage& Context::lineage() const {
  return once([this] { return analysis::Lineage(statement_); });
}

const analysis::Nullability& Context::nullability() const {
  return once([this] { return analysis::Nullability(lineage()); });
}

const analysis::OnCondition& Context::on() const {
  return once([this] { return analysis::read_on(merge(), dialect()); });
}

const std::vector<analysis::Closing>& Context::closings() const {
  return once([this] { return analysis::closings(statement_); });
}

const std::vector<analysis::Deduplication>& Context::deduplications() const {
  return once([this] { return analysis::deduplications(lineage()); });
}

const analysis::Slices& Context::slices() const {
  return once([this] { return analysis::Slices(lineage(), found().full_build.text()); });
}

const std::vector<const plan::Rel*>& Context::source_scans() const {
  return once([this] { return analysis::rels_of<plan::Scan>(*merge().source); });
}

const analysis::Conditions& Context::source_conditions() const {
  return once([this] { return analysis::known_conditions(statement_, *merge().source); });
}

analysis::Placement placement_of(const Context& context, const plan::Rel& rel) {
  return analysis::placement_of(rel, *context.merge().source);
}

std::vector<plan::ExprPtr> key_behind(const Context& context, const analysis::Deduplication& deduplication) {
  return analysis::inputs_behind(context.lineage(), deduplication, context.on().source_key(),
                                 analysis::Reach::RowByRow);
}

bool ranks_key_by_version(const Context& context, const analysis::Deduplication& deduplication) {
  if (!deduplication.first_order()) return false;
  const plan::Expr& order = *deduplication.first_order()->value;
  const bool is_version = (order.type_known && is_datetime(order.type.kind)) ||
                          analysis::names_version(analysis::name_of(context.statement(), order));
  return is_version && !key_behind(context, deduplication).empty();
}

const syntax::DbtModel& model_of(const Context& context) {
  static const syntax::DbtModel none;
  return context.found().derived ? context.script().outline().model : none;
}

const Context* without_defaults(const Context& context) {
  if (context.script().without_defaults() == nullptr) return &context;
  const std::optional<Context>& twin = context.shared<WithoutDefaults>().twin;
  return twin ? &*twin : nullptr;
}

std::string in_own_terms(const Context& context, std::string for_sql, std::string for_model) {
  return std::move(context.found().derived ? for_model : for_sql);
}

analysis::Conditions conditions_in_clause(const Context& context, size_t clause) {
  return analysis::both(context.source_conditions(),
                        analysis::conditions_to_reach(context.merge(), clause, context.dialect()));
}

}  // namespace mergelint::lint
