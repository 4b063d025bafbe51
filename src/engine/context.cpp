#include "engine/context.hpp"

#include <algorithm>

#include "plan/constants.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"

namespace mergelint::engine {
namespace {

/// An operator that made fewer rows than this is never blamed for exhausting the budget.
constexpr uint64_t rows_worth_blaming = 1000;

}  // namespace

void Context::start(const Database& data, const Environment& surroundings, Chooser& choices) {
  database_ = &data;
  environment_ = &surroundings;
  chooser_ = &choices;
  under_way_ = nullptr;
  for (Tally& tally : tallies_) tally.rows = 0;
  draws_.clear();
  entropy_ = Entropy(surroundings.seed);
  ++run_number_;
  ++round_number_;
}

void Context::locate(SqlError& error, const Budget& budget) const {
  const auto busiest = std::ranges::max_element(tallies_, {}, &Tally::rows);
  const bool is_to_blame = budget.is_exceeded() && busiest != tallies_.end() && busiest->rows >= rows_worth_blaming;
  if (!error.span && is_to_blame) error.span = busiest->span;
  if (!error.span && under_way_) error.span = under_way_->span;
}

size_t Context::add_tally(Span span) {
  tallies_.push_back({span});
  return tallies_.size() - 1;
}

int64_t Context::draw(std::string_view sequence) {
  spend(8);
  const auto [draws, is_first] = draws_.try_emplace(sequence);
  if (is_first) draws->second = database_->drawn(sequence);
  return draws->second++;
}

void Context::load_nulls(std::span<const plan::ColumnId> columns) {
  spend(columns.size());
  for (const plan::ColumnId column : columns) registers_[column] = Value();
}

void Context::save(std::span<const plan::ColumnId> columns, std::span<Value> row) const {
  spend(2 * columns.size());
  for (size_t i = 0; i < columns.size(); ++i) row[i] = registers_[columns[i]];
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
    if (!plan::is_null_safe(op)) return {};
    return Value::boolean(plan::satisfies(op, a.is_null() == b.is_null() ? 0 : 1));
  }
  if (family_of(a.kind()) != family_of(b.kind())) {
    return Value::boolean(plan::satisfies(op, compare_coerced(a, b, dialect())));
  }
  const bool texts = a.kind() == TypeKind::Text;
  return Value::boolean(plan::satisfies(op, texts ? compare(key_of(a, type), key_of(b, type)) : compare(a, b)));
}

}  // namespace mergelint::engine
