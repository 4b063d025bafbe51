#include "verify/partitions/synthetic_target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "text/counts.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/partitions/batch.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t usual_partitions = 1000;
/// Caps the synthetic table's partitions times its columns.
constexpr size_t max_summaries = 400'000;
/// How many distinct values each layout column gets, other than the finest one.
constexpr size_t coarse_values = 10;

std::vector<Value> distinct_values(const engine::Rows& rows, size_t column) {
  std::vector<Value> values = sorted_column(rows, column);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

SyntheticTarget::SyntheticTarget(Harness& harness, const plan::Statement& statement, std::vector<LayoutPart> parts,
                                 const std::vector<std::string>& companions)
    : harness_(harness),
      merge_(std::get<plan::Merge>(statement.node)),
      input_(harness.space.table(merge_.target.table->id)),
      parts_(std::move(parts)),
      partitions_(usual_partitions) {
  const auto dated = std::ranges::find_if(
      parts_, [&](const LayoutPart& part) { return is_datetime(harness.space.slot(slot(part.column)).content); });
  finest_ = dated == parts_.end() ? parts_.size() - 1 : static_cast<size_t>(dated - parts_.begin());
  step_ = find_step(statement);
  for (const std::string& key : companions) {
    const std::optional<size_t> column = table().find_column(key);
    if (column && std::ranges::count(parts_, *column, &LayoutPart::column) == 0) companions_.push_back(*column);
  }
  const catalog::Statistics& statistics = table().statistics;
  if (statistics.partitions > 0) {
    partitions_ =
        std::min(static_cast<size_t>(*statistics.partitions), std::max(usual_partitions, max_summaries / width()));
  }
  depth_ = static_cast<size_t>(
      std::clamp(std::round(statistics.average_depth.value_or(1)), 1.0, static_cast<double>(partitions_)));
  is_from_catalog_ = statistics.partitions > 0 || statistics.average_depth;
}

std::vector<size_t> SyntheticTarget::columns() const {
  std::vector<size_t> list{parts_[finest_].column};
  for (const LayoutPart& part : parts_) {
    if (part.column != list[0]) list.push_back(part.column);
  }
  return list;
}

std::string SyntheticTarget::describe(const engine::Rows& batch) const {
  const size_t values = distinct_values(batch, parts_[finest_].column).size();
  return fmt::format("{} on {} of {}", counted(batch.size(), "row"), counted(values, "value"),
                     table().columns[parts_[finest_].column].name);
}

std::string SyntheticTarget::assumption(const plan::Merge& original) const {
  const std::string& layout = table().columns[parts_[finest_].column].name;
  if (table().layouts.empty()) return fmt::format("the rows are stored in order of {}", layout);
  std::vector<std::string_view> scattered;
  for (const size_t column : target_columns(original, *original.on)) {
    if (std::ranges::count(parts_, column, &LayoutPart::column) + std::ranges::count(companions_, column) == 0)
      scattered.emplace_back(table().columns[column].name);
  }
  if (scattered.empty()) return {};
  return fmt::format("{} {} unrelated to {}", fmt::join(scattered, ", "), scattered.size() == 1 ? "is" : "are", layout);
}

engine::VersionPtr SyntheticTarget::build(const engine::Rows& batch) {
  size_t fine_values = partitions_;
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (i == finest_) continue;
    list_values(parts_[i], batch, coarse_values, 1);
    fine_values = std::max<size_t>(fine_values / parts_[i].values.size(), 1);
  }
  list_values(parts_[finest_], batch, fine_values, step_);

  engine::Rows rows(width());
  rows.add(extreme_row(batch, false));
  rows.add(extreme_row(batch, true));
  auto version = std::make_shared<engine::TableVersion>(engine::TableVersion{.id = table().id, .width = width()});
  std::vector<bool> placed(batch.size());
  for (size_t index = 0; index < partitions_; ++index) {
    lay_out(rows.edit(0), index - std::min(index, depth_ - 1), batch[0]);
    lay_out(rows.edit(1), index, batch[0]);
    std::optional<engine::Rows> more;
    for (size_t row = 0; row < batch.size(); ++row) {
      const auto agrees = [&](const LayoutPart& part) { return batch[row][part.column] == rows[1][part.column]; };
      if (placed[row] || (!std::ranges::all_of(parts_, agrees) && index + 1 < partitions_)) continue;
      more = with_row(more.value_or(rows), 1, batch[row]);
      placed[row] = true;
    }
    version->append(more ? *more : rows);
  }
  return version;
}

/// How far apart two values must be for the layout's key to tell them apart: a month for a key of months.
double SyntheticTarget::find_step(const plan::Statement& statement) {
  const LayoutPart& part = parts_[finest_];
  const SlotId id = slot(part.column);
  engine::PreparedExprs key(statement, merge_.target.scan->columns);
  const auto key_at = [&](double offset) {
    std::vector<Value> row(width());
    row[part.column] = harness_.domains.moved(id, harness_.domains.plain(id, 0), offset).value_or(Value());
    return key.value(*part.key, row, {}, harness_.sandbox.database(), harness_.sandbox.environment());
  };
  try {
    for (const double step : {1.0, 7.0, 31.0, 366.0}) {
      if (key_at(0) != key_at(step) && key_at(step) != key_at(2 * step)) return step;
    }
  } catch (const SqlError&) {
    return 1;
  }
  return 1;
}

/// Gives the part `count` values: the batch's own, and earlier ones.
void SyntheticTarget::list_values(LayoutPart& part, const engine::Rows& batch, size_t count, double step) {
  Domains& domains = harness_.domains;
  const SlotId id = slot(part.column);
  part.values = distinct_values(batch, part.column);
  std::optional<Value> earlier = domains.meaning(id, part.values[0]);
  for (size_t i = part.values.size(); i < count; ++i) {
    if (earlier) earlier = shifted(*earlier, -step);
    const std::optional<Value> value = earlier ? domains.fit(id, *earlier) : domains.plain(id, 26 + i);
    if (!value) break;
    part.values.push_back(*value);
  }
  std::ranges::sort(part.values, engine::is_less);
  part.values.erase(std::ranges::unique(part.values).begin(), part.values.end());
}

/// A row that lies below or above the whole batch in every column that ON reads, and so matches nothing.
std::vector<Value> SyntheticTarget::extreme_row(const engine::Rows& batch, bool high) {
  std::vector<Value> row = copy_of(batch[0]);
  for (const size_t column : target_columns(merge_, *merge_.on)) {
    const std::vector<Value> values = distinct_values(batch, column);
    const Value edge = harness_.domains.meaning(slot(column), high ? values.back() : values.front());
    std::optional<Value> beyond = shifted(edge, high ? 100 : -100);
    if (edge.kind() == TypeKind::Text) beyond = Value::text(high ? "~" : "!");
    if (edge.kind() == TypeKind::Binary) beyond = Value::binary(high ? "\xff\xff" : "");
    if (edge.kind() == TypeKind::Boolean) beyond = Value::boolean(high);
    if (harness_.space.slot(slot(column)).type.name == "uuid")
      beyond = Value::text(high ? "ffffffff-ffff-ffff-ffff-ffffffffffff" : "00000000-0000-0000-0000-000000000000");
    row[column] = harness_.domains.fit(slot(column), beyond).value_or(row[column]);
  }
  return row;
}

/// Fills in the layout columns of the partition at `index`, spreading all combinations of their values evenly. A column
/// that rises with the layout moves away from `model`, a row of the batch, by as many steps as the layout's date does.
void SyntheticTarget::lay_out(std::span<Value> row, size_t index, engine::Row model) const {
  size_t combinations = 1;
  for (const LayoutPart& part : parts_) combinations *= part.values.size();
  size_t combination = index * combinations / partitions_;
  for (size_t i = parts_.size(); i-- > 0; combination /= parts_[i].values.size())
    row[parts_[i].column] = parts_[i].values[combination % parts_[i].values.size()];

  const LayoutPart& finest = parts_[finest_];
  const auto rank = [&](const Value& value) { return std::ranges::lower_bound(finest.values, value, engine::is_less); };
  for (const size_t column : companions_) {
    const auto distance = static_cast<double>(rank(row[finest.column]) - rank(model[finest.column]));
    row[column] = harness_.domains.moved(slot(column), model[column], distance * step_).value_or(row[column]);
  }
}

}  // namespace mergelint::verify
