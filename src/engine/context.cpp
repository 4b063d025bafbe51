#include "engine/context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/subquery.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"

namespace mergelint::engine {
namespace {

constexpr uint64_t steps_between_reports = 1U << 16U;

bool satisfies(plan::CompareOp op, int order) {
  using enum plan::CompareOp;
  switch (op) {
    case Equal:
    case NotDistinct: return order == 0;
    case NotEqual:
    case Distinct: return order != 0;
    case Less: return order < 0;
    case LessOrEqual: return order <= 0;
    case Greater: return order > 0;
    case GreaterOrEqual: break;
  }
  return order >= 0;
}

}  // namespace

Context::Context(const plan::Statement& bound, Probe* watcher)
    : statement_(bound), probe_(watcher), registers_(bound.columns.size()) {}
Context::~Context() = default;

void Context::start(const Database& data, const Environment& surroundings, Chooser& choices) {
  database_ = &data;
  environment_ = &surroundings;
  chooser_ = &choices;
  arguments_.clear();
  draws_.clear();
  entropy_ = Entropy(surroundings.seed);
  steps_ = 0;
  evaluations_ = 0;
  next_checkpoint_ = std::min(steps_between_reports, surroundings.step_budget);
  ++run_number_;
  ++round_number_;
}

void Context::load(std::span<const plan::ColumnId> columns, Row row) {
  for (size_t i = 0; i < columns.size(); ++i) registers_[columns[i]] = row[i];
}

void Context::load_nulls(std::span<const plan::ColumnId> columns) {
  for (const plan::ColumnId column : columns) registers_[column] = Value();
}

void Context::save(std::span<const plan::ColumnId> columns, std::span<Value> row) const {
  for (size_t i = 0; i < columns.size(); ++i) row[i] = registers_[columns[i]];
}

void Context::save_keys(std::span<const plan::ColumnId> columns, std::span<Value> row) const {
  for (size_t i = 0; i < columns.size(); ++i) row[i] = key_of(registers_[columns[i]], type_of(columns[i]));
}

std::optional<int64_t> Context::evaluate_integer(const plan::Expr& expr) {
  const Value value = evaluate(expr);
  if (value.is_null()) return std::nullopt;
  return integer_of(value);
}

int64_t Context::integer_of(const Value& value) const {
  if (value.kind() == TypeKind::Integer) return value.as_integer();
  return static_cast<int64_t>(
      cast(value, {.kind = TypeKind::Integer, .precision = 19}, dialect()).as_decimal().unscaled);
}

Value Context::key_of(Value value, const Type& type) const {
  if (value.kind() != TypeKind::Text) return value;
  const TextComparison rule = text_comparison(dialect(), type);
  if (rule.is_exact()) return value;
  return comparison_key(value, rule);
}

Value Context::compare_values(plan::CompareOp op, const Value& a, const Value& b, const Type& type) const {
  if (a.is_null() || b.is_null()) {
    if (op != plan::CompareOp::NotDistinct && op != plan::CompareOp::Distinct) return {};
    return Value::boolean(satisfies(op, a.is_null() == b.is_null() ? 0 : 1));
  }
  if (family_of(a.kind()) != family_of(b.kind())) {
    return Value::boolean(satisfies(op, compare_coerced(a, b, dialect())));
  }
  const bool texts = a.kind() == TypeKind::Text;
  return Value::boolean(satisfies(op, texts ? compare(key_of(a, type), key_of(b, type)) : compare(a, b)));
}

void Context::check_size(const Rows& rows) const {
  if (rows.size() * std::max<size_t>(rows.width(), 1) > environment_->cell_budget) {
    throw SqlError(ErrorCode::Limit,
                   fmt::format("the statement holds more than {} values in memory", environment_->cell_budget));
  }
}

void Context::checkpoint() {
  const uint64_t budget = environment_->step_budget;
  if (steps_ > budget) throw SqlError(ErrorCode::Limit, fmt::format("the statement takes more than {} steps", budget));
  if (environment_->progress) environment_->progress(steps_);
  next_checkpoint_ = std::min(steps_ + steps_between_reports, budget);
}

bool is_repeatable(const plan::Expr& expr) {
  bool repeatable = true;
  plan::walk(expr, {.expr = [&](const plan::Expr& part) {
               const auto* call = part.as<plan::Call>();
               const auto* opaque = part.as<plan::Opaque>();
               if (part.as<plan::NextValue>() || (opaque && !opaque->deterministic) ||
                   (call && call->function->volatility == Volatility::Volatile)) {
                 repeatable = false;
               }
             }});
  return repeatable;
}

}  // namespace mergelint::engine
