#include "analysis/layout.hpp"

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/conditions.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "dialect/word_list.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "value/aggregate.hpp"
#include "value/function.hpp"

namespace mergelint::analysis {
namespace {

/// Whether the table is too poorly clustered to prune: the average value lies in half of all partitions.
bool shows_no_order(const catalog::Statistics& statistics) {
  return statistics.average_depth && statistics.partitions &&
         *statistics.average_depth * 2 >= static_cast<double>(*statistics.partitions);
}

/// BigQuery has two names for the time at which a row arrived, and prunes by both.
bool stands_for(plan::ColumnId id, const plan::Merge& merge, size_t column) {
  const auto is_arrival = [&](size_t index) {
    return is_listed("_partitiontime _partitiondate", merge.target.table->columns[index].key);
  };
  if (id == merge.target.scan->columns[column]) return true;
  const std::optional<size_t> other = is_arrival(column) ? target_position(id, merge) : std::nullopt;
  return other && is_arrival(*other);
}

/// The one operand that is not fixed.
const plan::Expr* varying_operand(const plan::Expr& expr) {
  const plan::Expr* varying = nullptr;
  size_t count = 0;
  plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) {
    if (!is_fixed(*operand) && ++count == 1) varying = operand.get();
  });
  return count == 1 ? varying : nullptr;
}

bool has_constant_argument(const plan::Call& call, size_t index, std::string_view words) {
  const auto* constant = index < call.arguments.size() ? call.arguments[index]->as<plan::Constant>() : nullptr;
  return constant != nullptr && is_listed(words, to_lower(to_text(constant->value)));
}

/// A later time never gives an earlier result: its date, its month's first day or its year, but not its month's number.
bool keeps_date_order(const plan::Expr& expr) {
  const auto* call = expr.as<plan::Call>();
  if (call == nullptr) return false;
  if (expr.calls(Fn::Extract)) return has_constant_argument(*call, 0, "year date");
  if (expr.calls(Fn::PercentFormat)) return has_constant_argument(*call, 0, "%f");
  return call->function->has(TruncatesDate) || expr.calls(Fn::ToDate, Fn::Year);
}

/// The argument of an aggregate that gives one of its values; else null.
const plan::Expr* picked_value(const Origin& origin, const Lineage& lineage) {
  const plan::AggregateCall* call = lineage.call_of(origin);
  const bool picks = is_call_of(call, Agg::Min, Agg::Max, Agg::AnyValue) && call->arguments.size() == 1;
  return picks ? call->arguments[0].get() : nullptr;
}

/// Where the value comes from, behind any steps that keep the order of dates.
void add_bases(const plan::Expr& value, const Lineage& lineage, std::vector<Origin>& bases) {
  for (Origin origin : lineage.origins(value)) {
    const bool is_step =
        origin.kind == Origin::Kind::Computed && origin.value != nullptr && keeps_date_order(*origin.value);
    if (const plan::Expr* operand = is_step ? varying_operand(*origin.value) : picked_value(origin, lineage)) {
      add_bases(*operand, lineage, bases);
    } else {
      origin.cast = false;
      bases.push_back(origin);
    }
  }
}

/// Empty unless all are data. A constant or the clock says nothing of where a row lies.
std::vector<Origin> bases_of(const plan::Expr& value, const Lineage& lineage) {
  std::vector<Origin> bases;
  if (!value.type_known || is_datetime(value.type.kind) || is_exact(value.type.kind)) add_bases(value, lineage, bases);
  const auto is_data = [](const Origin& base) {
    return base.kind == Origin::Kind::Column || base.kind == Origin::Kind::Computed;
  };
  return std::ranges::all_of(bases, is_data) ? bases : std::vector<Origin>();
}

/// Of the value that the load stores in a column of the target.
std::vector<Origin> bases_of_column(size_t column, const Lineage& lineage) {
  const plan::ExprPtr stored = plan::carried_value(lineage.statement(), lineage.merge(), column);
  return stored ? bases_of(*stored, lineage) : std::vector<Origin>();
}

/// The column of which the engine computes this one as a date; else the column itself.
size_t computed_from(size_t column, const plan::Merge& merge) {
  const plan::Expr* value = merge.target.computed[column].get();
  while (value != nullptr && (keeps_date_order(*value) || value->as<plan::Cast>() != nullptr))
    value = varying_operand(*value);
  return value != nullptr ? target_column_of(*value, merge).value_or(column) : column;
}

Prunes through(const plan::Expr& expr, const Pruning& facts) {
  if (const auto* cast = expr.as<plan::Cast>()) {
    if (cast->implicit || !cast->operand->type_known || cast->operand->type.kind == expr.type.kind) return Prunes::Yes;
    if (is_datetime(expr.type.kind) && is_datetime(cast->operand->type.kind)) return facts.date_functions;
    return is_numeric(expr.type.kind) && is_numeric(cast->operand->type.kind) ? facts.ordered_functions : Prunes::No;
  }
  if (expr.as<plan::Opaque>() != nullptr) return Prunes::Unknown;
  const auto* call = expr.as<plan::Call>();
  if (call == nullptr) return Prunes::No;
  const Function& function = *call->function;
  const bool counts_days = function.is(Fn::DateDiffUnitLast, Fn::WholeDateDiffUnitLast);
  if (keeps_date_order(expr) || counts_days || function.is(Fn::AddInterval, Fn::SubtractInterval))
    return facts.date_functions;
  return function.is(Fn::Add, Fn::Subtract, Fn::DateAdd) ? facts.ordered_functions : Prunes::No;
}

}  // namespace

std::vector<LayoutKey> layout_keys(const plan::Merge& merge) {
  const plan::Target& target = merge.target;
  std::vector<LayoutKey> keys;
  if (shows_no_order(target.table->statistics)) return keys;
  for (size_t i = 0; i < target.layouts.size(); ++i) {
    for (const plan::ExprPtr& part : target.layouts[i]) {
      const std::vector<plan::ColumnId> read = plan::columns_read(*part);
      if (read.size() != 1) continue;
      const size_t column = target_position(read.front(), merge).value_or(target.scan->columns.size());
      if (std::ranges::find(keys, column, &LayoutKey::column) != keys.end()) continue;
      keys.push_back({column, part, &target.table->layouts[i], &part == &target.layouts[i].front()});
    }
  }
  return keys;
}

std::string_view layout_verb(const catalog::Layout& layout) {
  switch (layout.kind) {
    case catalog::Layout::Kind::Cluster: return "is clustered by";
    case catalog::Layout::Kind::Partition: return "is partitioned by";
    case catalog::Layout::Kind::Ordered:
    case catalog::Layout::Kind::Declared: break;
  }
  return "is stored in order of";
}

bool reads_target_column(const plan::Expr& expr, const plan::Merge& merge, size_t column) {
  return std::ranges::any_of(plan::columns_read(expr),
                             [&](plan::ColumnId id) { return stands_for(id, merge, column); });
}

bool prunes_by(const plan::Expr& fixed, Dialect dialect) {
  return may_prune(plan::reads_variable(fixed) ? pruning(dialect).variables : pruning(dialect).constants);
}

bool sees_through(const plan::Expr& expr, const plan::Merge& merge, const LayoutKey& key, Dialect dialect) {
  if (plan::same_expr(expr, *key.value)) return true;
  if (const auto* ref = expr.as<plan::ColumnRef>()) return stands_for(ref->id, merge, key.column);
  const plan::Expr* operand = varying_operand(expr);
  return operand != nullptr && through(expr, pruning(dialect)) != Prunes::No &&
         sees_through(*operand, merge, key, dialect);
}

bool prunes_on(const plan::Expr& condition, const plan::Merge& merge, const LayoutKey& key, Dialect dialect) {
  const auto prunes = [&](const plan::ExprPtr& part) { return prunes_on(*part, merge, key, dialect); };
  if (const auto* logical = condition.as<plan::Logical>()) {
    if (logical->op == plan::Logical::Op::And) return std::ranges::any_of(logical->operands, prunes);
    return side_of(condition, merge) == Side::Target && std::ranges::all_of(logical->operands, prunes);
  }
  if (const auto* test = condition.as<plan::IsNull>())
    return !test->negated && sees_through(*test->operand, merge, key, dialect);
  if (const std::optional<Bound> bound = as_bound(condition)) {
    return sees_through(*bound->subject, merge, key, dialect) && prunes_by(*bound->values.front(), dialect);
  }
  const auto* compare = condition.as<plan::Compare>();
  if (compare == nullptr) {
    // A test of another kind, such as IN UNNEST(days), may well prune.
    return side_of(condition, merge) != Side::Both && reads_target_column(condition, merge, key.column);
  }
  const bool on_left = sees_through(*compare->left, merge, key, dialect);
  if (!on_left && !sees_through(*compare->right, merge, key, dialect)) return false;
  const plan::Expr& other = on_left ? *compare->right : *compare->left;
  const Pruning& facts = pruning(dialect);
  if (side_of(other, merge) != Side::Source)
    return !plan::has_node<plan::Subquery>(other) || facts.scalar_subqueries != Prunes::No;
  if (compare->op == plan::CompareOp::NotDistinct) return facts.null_safe_join != Prunes::No;
  return (compare->op == plan::CompareOp::Equal ? facts.join_equality : facts.join_inequality) != Prunes::No;
}

std::vector<size_t> companions_of(const LayoutKey& key, const Lineage& lineage, const OnCondition& on) {
  const plan::Merge& merge = lineage.merge();
  std::vector<size_t> companions;
  if (!advice(lineage.statement().dialect).ranges_of_all_columns) return companions;
  const std::vector<Origin> ours = bases_of_column(key.column, lineage);
  for (const size_t column : target_columns_read(*merge.on, merge)) {
    const auto is_matched_with_base = [&](const KeyPair& pair) {
      return pair.column == column && bases_of(*pair.source, lineage) == ours;
    };
    const bool rises = !ours.empty() &&
                       (bases_of_column(column, lineage) == ours || std::ranges::any_of(on.keys, is_matched_with_base));
    if (column != key.column && (rises || computed_from(key.column, merge) == computed_from(column, merge)))
      companions.push_back(column);
  }
  return companions;
}

std::vector<std::string> companion_keys(const Lineage& lineage) {
  const plan::Merge& merge = lineage.merge();
  const OnCondition on = read_on(merge, lineage.statement().dialect);
  std::vector<std::string> keys;
  for (const LayoutKey& key : layout_keys(merge)) {
    for (const size_t column : companions_of(key, lineage, on)) keys.push_back(merge.target.table->columns[column].key);
  }
  return keys;
}

}  // namespace mergelint::analysis
