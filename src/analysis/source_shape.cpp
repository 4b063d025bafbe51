#include "analysis/source_shape.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::analysis {
namespace {

using plan::Rel;

const Rel* first_input(const Rel& rel) {
  const Rel* first = nullptr;
  plan::for_each_input(rel, [&](const plan::RelPtr& input) { first = first ? first : input.get(); });
  return first;
}

bool limits_to_one(const plan::Sort& sort) {
  const auto* limit = sort.limit ? without_casts(*sort.limit).as<plan::Constant>() : nullptr;
  return limit && limit->value == Value::integer(1) && !sort.with_ties;
}

}  // namespace

Conditions conditions_in(const Rel& root) {
  Conditions conditions;
  const auto note = [&](const Rel& rel) {
    if (rel.as<plan::Filter>() || rel.as<plan::Join>())
      plan::for_each_expr(rel, [&](const plan::ExprPtr& condition) { conditions.push_back(condition); });
  };
  plan::walk(root, {.rel = note});
  return conditions;
}

bool keeps_right_rows(const plan::Join::Step& step) {
  return step.kind == plan::Join::Kind::Right || step.kind == plan::Join::Kind::Full;
}

bool may_name(const ast::QualifiedName& name, const catalog::Table& table) {
  return !name.empty() && (table.id == name.last().key || table.id.ends_with("." + name.last().key));
}

bool may_name(std::span<const ast::QualifiedName> names, const catalog::Table& table) {
  return std::ranges::any_of(names, [&](const ast::QualifiedName& name) { return may_name(name, table); });
}

bool source_reads_target(const plan::Merge& merge) {
  return plan::has_node<plan::Scan>(*merge.source,
                                    [&](const plan::Scan& scan) { return scan.table->id == merge.target.table->id; });
}

bool comes_from_target(const Lineage& lineage, const plan::Expr& value) {
  const std::optional<std::vector<Origin>> columns = lineage.table_columns(value);
  if (!columns) return source_reads_target(lineage.merge());
  return std::ranges::any_of(*columns, [&](const Origin& origin) { return lineage.is_target(*origin.table); });
}

bool has_one_row_at_most(const Rel& rel) {
  std::vector<const Rel*> pending{&rel};
  for (int steps = 0; !pending.empty(); ++steps) {
    const Rel& next = *pending.back();
    pending.pop_back();
    const auto* values = next.as<plan::Values>();
    const auto* group = next.as<plan::Group>();
    const auto* sort = next.as<plan::Sort>();
    if ((values && values->rows.size() == 1) || (group && group->keys.empty()) || (sort && limits_to_one(*sort)))
      continue;
    if (!first_input(next) || next.as<plan::SetOperation>() || next.as<plan::Recursion>() || steps > deepest_trace) {
      return false;
    }
    plan::for_each_input(next, [&](const plan::RelPtr& input) { pending.push_back(input.get()); });
  }
  return true;
}

Conditions leading_filters(const Rel& rel) {
  Conditions conditions;
  for (const Rel* next = &rel; next && !next->as<plan::SetOperation>() && !next->as<plan::Recursion>();
       next = first_input(*next)) {
    const auto* join = next->as<plan::Join>();
    if (join && std::ranges::any_of(join->steps, keeps_right_rows)) break;
    if (const auto* filter = next->as<plan::Filter>()) {
      std::ranges::copy(plan::conjuncts(filter->condition), std::back_inserter(conditions));
    }
  }
  return conditions;
}

bool is_filtered_by(const Lineage& lineage, const plan::Expr& value,
                    const std::function<bool(const plan::Expr&)>& test) {
  const std::optional<std::vector<Origin>> wanted = lineage.table_columns(value);
  const auto reads_wanted = [&](const plan::Expr& part) {
    if (!part.as<plan::ColumnRef>()) return false;
    const std::optional<std::vector<Origin>> read = lineage.table_columns(part);
    return !wanted || !read || std::ranges::find_first_of(*read, *wanted) != read->end();
  };
  for (const plan::ExprPtr& filter : conditions_in(*lineage.merge().source)) {
    for (const plan::ExprPtr& condition : plan::conjuncts(filter)) {
      const bool is_template = condition->as<plan::Parameter>() != nullptr;
      if (test(*condition) && (is_template || plan::any_expr(*condition, reads_wanted))) return true;
    }
  }
  return false;
}

Placement placement_of(const Rel& node, const Rel& above) {
  std::set<const Rel*> seen;
  std::deque<std::pair<const Rel*, Placement>> pending{{&above, Placement::Direct}};
  for (; !pending.empty(); pending.pop_front()) {
    const Rel& rel = *pending.front().first;
    if (&rel == &node) return pending.front().second;
    if (!seen.insert(&rel).second) continue;
    const auto* join = rel.as<plan::Join>();
    const bool combines = join || rel.as<plan::SetOperation>() || rel.as<plan::Group>();
    const Placement placement = combines ? Placement::Combined : pending.front().second;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      if (!join || input == join->first) pending.emplace_back(input.get(), placement);
    });
  }
  return Placement::LookedUp;
}

std::optional<Feed> feed_of(const catalog::Table& table) {
  using Kind = catalog::Table::Kind;
  if (table.kind == Kind::Stream) return table.append_only ? Feed::AppendOnlyStream : Feed::Stream;
  if (!table.defined && table.kind == Kind::Table &&
      (table.find_column("metadata$action") || table.find_column("metadata$isupdate"))) {
    return Feed::Stream;
  }
  const bool is_call = table.name.ends_with(')') && to_lower(table.name).starts_with("table_changes");
  if (is_call || (table.defined && table.find_column("_change_type"))) return Feed::ChangeFeed;
  return std::nullopt;
}

bool is_stream(const catalog::Table& table) { return feed_of(table).value_or(Feed::ChangeFeed) != Feed::ChangeFeed; }

bool consumes_stream(const plan::Merge& merge) {
  return plan::has_node<plan::Scan>(*merge.source, [](const plan::Scan& scan) { return is_stream(*scan.table); });
}

}  // namespace mergelint::analysis
