#include "engine/write/writer.hpp"

#include <algorithm>

#include "text/error.hpp"
#include "value/cast.hpp"

namespace mergelint::engine {

Writer::Writer(Planner& planner, const plan::Target& target, const std::optional<plan::Returning>& returning)
    : target_(target),
      returning_(returning ? &*returning : nullptr),
      constraints_(planner, target),
      store_(planner, target),
      row_(target.table->columns.size()) {
  planner.need(target.computed);
  if (returning) planner.need(returning->values);
}

const TableVersion* Writer::start(Context& context, Result& result) {
  old_ = context.database().read(*target_.table);
  result_ = &result;
  result.storage.total = old_ ? old_->partitions.size() : 0;
  result.rows.reset(returning_ ? returning_->values.size() : 0);
  change_.reset(row_.size());
  return old_.get();
}

void Writer::propose(Context& context, const std::vector<plan::Assignment>& assignments) {
  std::ranges::fill(row_, Value());
  assign(context, assignments);
  constraints_.check_row(context, row_);
}

void Writer::insert(Context& context, const std::vector<plan::Assignment>& assignments) {
  propose(context, assignments);
  report(context, "INSERT", nullptr, row_.data());
  std::ranges::move(row_, change_.inserted.add().begin());
  ++result_->inserted;
}

void Writer::update(Context& context, RowPlace place, const std::vector<plan::Assignment>& assignments,
                    const plan::Expr* delete_where) {
  const RowRef before = old_row(place);
  before.copy_to(row_);
  assign(context, assignments);
  if (delete_where) {
    context.load(target_.scan->columns, row_);
    if (context.holds(delete_where)) return remove(context, place);
  }
  constraints_.check_row(context, row_);
  report(context, "UPDATE", &before, row_.data());
  change_.removals.push_back({place, change_.updated.size()});
  std::ranges::move(row_, change_.updated.add().begin());
  ++result_->updated;
}

void Writer::remove(Context& context, RowPlace place) {
  const RowRef before = old_row(place);
  report(context, "DELETE", &before, nullptr);
  change_.removals.push_back({place});
  ++result_->deleted;
}

bool Writer::would_change(Context& context, RowPlace place, const std::vector<plan::Assignment>& assignments) {
  return std::ranges::any_of(assignments, [&](const plan::Assignment& assignment) {
    return column_value(context, assignment.column, *assignment.value) != old_row(place)[assignment.column];
  });
}

VersionPtr Writer::finish(Context& context) {
  if (change_.removals.empty() && change_.inserted.empty() && !change_.overwrites) return nullptr;
  constraints_.check_keys(context, old_.get(), change_);
  return store_.apply(context, old_.get(), change_, result_->storage);
}

Value Writer::column_value(Context& context, size_t column, const plan::Expr& value) const {
  const Value computed = context.evaluate(value);
  return context.at(value,
                    [&] { return assignment_cast(computed, target_.table->columns[column].type, context.dialect()); });
}

void Writer::assign(Context& context, const std::vector<plan::Assignment>& assignments) {
  spend(2 * row_.size() + 4 * assignments.size());
  for (const plan::Assignment& assignment : assignments) {
    row_[assignment.column] = column_value(context, assignment.column, *assignment.value);
  }
  for (size_t column = 0; column < target_.computed.size(); ++column) {
    if (!target_.computed[column]) continue;
    context.load(target_.scan->columns, row_);
    row_[column] = column_value(context, column, *target_.computed[column]);
  }
}

void Writer::report(Context& context, std::string_view action, const RowRef* before, const Value* after) {
  if (!returning_) return;
  for (size_t i = 0; i < row_.size(); ++i) {
    context[returning_->old_row[i]] = before ? (*before)[i] : Value();
    context[returning_->new_row[i]] = after ? after[i] : Value();
    context[target_.scan->columns[i]] = context[after ? returning_->new_row[i] : returning_->old_row[i]];
  }
  context[returning_->action] = Value::text(action);
  const std::span<Value> returned = result_->rows.add();
  for (size_t i = 0; i < returned.size(); ++i) returned[i] = context.evaluate(*returning_->values[i]);
}

}  // namespace mergelint::engine
