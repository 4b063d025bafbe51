#include "lint/wanted_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "text/ascii.hpp"

namespace mergelint::lint {
namespace {

constexpr size_t most_declarations = 4;

/// The values, if those that are not constant are all copied from one scan.
std::optional<WantedKey> wanted_key(const Context& context, const std::vector<plan::ExprPtr>& values) {
  WantedKey key;
  const plan::Rel* scan = nullptr;
  for (const plan::ExprPtr& value : values) {
    const std::vector<analysis::Origin> origins = context.lineage().origins(*value);
    const analysis::Origin& origin = origins.front();
    if (origins.size() == 1 && origin.kind == analysis::Origin::Kind::Constant) continue;
    if (origins.size() > 1 || !origin.table || origin.cast || (scan && scan != origin.rel)) return std::nullopt;
    scan = origin.rel;
    key.table = origin.table;
    const catalog::Column& column = origin.column();
    key.columns.push_back(syntax::spell_name(column.name, column.key, context.dialect()));
  }
  const bool has_name = key.table && key.table->kind != catalog::Table::Kind::Stage &&
                        key.table->kind != catalog::Table::Kind::Unmodelled;
  return has_name ? std::optional(std::move(key)) : std::nullopt;
}

/// The side of each equality that reads the joined relation.
std::vector<plan::ExprPtr> join_key(const plan::Join::Step& step) {
  std::vector<plan::ExprPtr> key;
  for (const plan::ExprPtr& condition : plan::conjuncts(step.condition)) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*condition);
    if (!equality) continue;
    for (const plan::ExprPtr& side : {equality->left, equality->right}) {
      const auto* column = side->as<plan::ColumnRef>();
      if (column && std::ranges::count(step.right->columns, column->id) > 0) key.push_back(side);
    }
  }
  return key;
}

}  // namespace

std::string WantedKey::subject() const {
  return to_lower(fmt::format("{}({})", table->qualified_name, fmt::join(columns, ", ")));
}

std::vector<WantedKey> wanted_keys(const Context& context) {
  std::vector<WantedKey> keys;
  const auto add = [&](const std::vector<plan::ExprPtr>& values) {
    std::optional<WantedKey> key = wanted_key(context, values);
    const auto same_table = [&](const WantedKey& other) { return other.table == key->table; };
    if (key && key->table->keys.empty() && keys.size() < most_declarations && std::ranges::none_of(keys, same_table)) {
      keys.push_back(std::move(*key));
    }
  };
  add(context.on().source_key());
  for (const plan::Rel* join : analysis::rels_of<plan::Join>(*context.merge().source)) {
    for (const plan::Join::Step& step : join->as<plan::Join>()->steps) {
      const std::vector<plan::ExprPtr> key = join_key(step);
      if (key.empty() || keys.size() == most_declarations) continue;
      if (!analysis::is_unique_on(context.lineage(), *step.right, key)) add(key);
    }
  }
  return keys;
}

}  // namespace mergelint::lint
