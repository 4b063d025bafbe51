#include "engine/write/constraints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/collation.hpp"

namespace mergelint::engine {
namespace {

std::pair<Value, Value> range_of_first_column(const Rows& rows) {
  std::pair range(rows[0][0], rows[0][0]);
  for (size_t row = 1; row < rows.size(); ++row) {
    if (compare(rows[row][0], range.first) < 0) range.first = rows[row][0];
    if (compare(rows[row][0], range.second) > 0) range.second = rows[row][0];
  }
  return range;
}

}  // namespace

Constraints::Constraints(Planner& planner, const plan::Target& target) : target_(target) {
  planner.need(target.checks);
  const catalog::Table& table = *target.table;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].not_null == catalog::Trust::Enforced) required_.push_back(i);
  }
  for (const catalog::Key& definition : table.keys) {
    if (definition.trust != catalog::Trust::Enforced || definition.columns.empty()) continue;
    if (auto columns = table.find_columns(definition.columns)) keys_.push_back({&definition, std::move(*columns)});
  }
}

void Constraints::check_row(Context& context, Row row) const {
  const catalog::Table& table = *target_.table;
  for (const size_t column : required_) {
    if (!row[column].is_null()) continue;
    throw SqlError(ErrorCode::Constraint,
                   fmt::format("column {} of {} cannot be NULL", table.columns[column].name, table.name));
  }
  if (target_.checks.empty()) return;
  context.load(target_.scan->columns, row);
  for (const plan::ExprPtr& check : target_.checks) {
    if (context.evaluate(*check) != Value::boolean(false)) continue;
    throw SqlError(ErrorCode::Constraint, fmt::format("a row of {} breaks CHECK ({})", table.name, check->span.text()));
  }
}

void Constraints::check_keys(Context& context, const TableVersion* old, const Change& change) {
  for (const Key& key : keys_) {
    values_.resize(key.columns.size());
    written_.reset(values_.size());
    for (const Rows* rows : {&change.updated, &change.inserted}) {
      for (size_t i = 0; i < rows->size(); ++i) {
        const RowRef row{(*rows)[i].data()};
        if (read_key(context, key, row) && !written_.add(values_).is_new) fail(key, row);
      }
    }
    if (old && !change.overwrites && !written_.rows().empty()) check_old_rows(context, key, *old, change);
  }
}

void Constraints::check_old_rows(Context& context, const Key& key, const TableVersion& old, const Change& change) {
  const size_t first_column = key.columns[0];
  const bool stored_order_holds =
      text_comparison(context.dialect(), target_.table->columns[first_column].type).is_exact();
  const auto [least, greatest] = range_of_first_column(written_.rows());
  auto removal = change.removals.begin();
  for (uint32_t index = 0; index < old.partitions.size(); ++index) {
    const StoredPartition& partition = old.partitions[index];
    const ColumnSummary summary = partition.data->summary(first_column);
    if (stored_order_holds && !least.is_null() &&
        (compare(summary.max, least) < 0 || compare(summary.min, greatest) > 0)) {
      continue;
    }
    spend(partition.data->size() * 4);
    while (removal != change.removals.end() && removal->place.partition < index) ++removal;
    for (uint32_t row = 0; row < partition.data->size(); ++row) {
      bool stays = partition.is_live(row);
      for (; removal != change.removals.end() && removal->place == RowPlace{index, row}; ++removal) stays = false;
      const RowRef stored = partition.data->row(row);
      if (stays && read_key(context, key, stored) && written_.find(values_)) fail(key, stored);
    }
  }
}

bool Constraints::read_key(Context& context, const Key& key, const RowRef& row) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const size_t column = key.columns[i];
    if (row[column].is_null() && key.definition->nulls_repeat) return false;
    values_[i] = context.key_of(row[column], target_.table->columns[column].type);
  }
  return true;
}

void Constraints::fail(const Key& key, const RowRef& row) const {
  const std::vector<std::string> parts = transformed(key.columns, [&](size_t column) {
    return fmt::format("{} = {}", target_.table->columns[column].name, to_text(row[column]));
  });
  throw SqlError(ErrorCode::Constraint,
                 fmt::format("two rows of {} would have {}, against its {}", target_.table->name,
                             fmt::join(parts, " and "), key.definition->primary ? "primary key" : "unique key"));
}

}  // namespace mergelint::engine
