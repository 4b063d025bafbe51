#include "verify/partitions/partitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "plan/walk.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/partitions/batch.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t usual_partitions = 1000;
/// Caps the synthetic table's partitions times its columns.
constexpr size_t max_summaries = 400'000;
constexpr size_t max_layout_parts = 3;
/// How many distinct values each layout column gets, other than the finest one.
constexpr size_t coarse_values = 10;

struct Part {
  size_t column = 0;
  const plan::Expr* key = nullptr;
  /// Sorted.
  std::vector<Value> values;
};

/// The layouts' keys that read one column each, partitioning first.
std::vector<Part> layout_parts(const plan::Merge& merge) {
  std::vector<Part> parts;
  for (const bool partitioning : {true, false}) {
    for (size_t i = 0; i < merge.target.layouts.size(); ++i) {
      if ((merge.target.table->layouts[i].kind == catalog::Layout::Kind::Partition) != partitioning) continue;
      for (const plan::ExprPtr& key : merge.target.layouts[i]) {
        const std::vector<size_t> columns = key ? target_columns(merge, *key) : std::vector<size_t>{};
        if (columns.size() != 1 || std::ranges::find(parts, columns[0], &Part::column) != parts.end()) continue;
        if (parts.size() < max_layout_parts) parts.push_back({columns[0], key.get()});
      }
    }
  }
  return parts;
}

std::optional<engine::StorageCounts> run_once(const plan::Statement& statement, engine::Database database,
                                              const engine::Environment& environment, engine::MergeTrace& trace) {
  engine::Chooser chooser;
  const engine::Result result = engine::PreparedStatement(statement).run(database, environment, chooser, &trace);
  return result.error ? std::nullopt : std::optional(result.storage);
}

std::optional<PartitionCounts> run_both(const plan::Statement& first, const plan::Statement& second,
                                        const engine::Database& database, engine::Environment environment,
                                        size_t& source_rows) {
  environment.prunes = true;
  std::array<engine::MergeTrace, 2> traces;
  const auto unchanged = run_once(first, database, environment, traces[0]);
  const auto changed = unchanged ? run_once(second, database, environment, traces[1]) : std::nullopt;
  if (!changed || unchanged->total == 0) return std::nullopt;
  source_rows = traces[1].source.size();
  return PartitionCounts{.before = *unchanged,
                         .after = *changed,
                         .before_map = std::move(traces[0].partitions),
                         .after_map = std::move(traces[1].partitions)};
}

std::string rows_phrase(size_t rows) { return fmt::format("{} row{}", rows, rows == 1 ? "" : "s"); }

/// A target in which each partition holds one value of each layout column, and the whole range of the other columns.
class SyntheticTarget {
 public:
  SyntheticTarget(Harness& harness, const plan::Statement& statement, std::vector<Part> parts)
      : harness_(harness),
        merge_(std::get<plan::Merge>(statement.node)),
        input_(*harness.space.find(Input::Kind::Table, merge_.target.table->id)),
        parts_(std::move(parts)) {
    const auto dated = std::ranges::find_if(
        parts_, [&](const Part& part) { return is_datetime(harness.space.slot(slot(part.column)).content); });
    finest_ = dated == parts_.end() ? parts_.size() - 1 : static_cast<size_t>(dated - parts_.begin());
    step_ = find_step(statement);
    const catalog::Statistics& statistics = merge_.target.table->statistics;
    if (statistics.partitions > 0) {
      partitions_ =
          std::min(static_cast<size_t>(*statistics.partitions), std::max(usual_partitions, max_summaries / width()));
    }
    depth_ = static_cast<size_t>(
        std::clamp(std::round(statistics.average_depth.value_or(1)), 1.0, static_cast<double>(partitions_)));
    is_from_catalog_ = statistics.partitions > 0 || statistics.average_depth;
  }

  bool is_from_catalog() const { return is_from_catalog_; }
  double step() const { return step_; }
  size_t input() const { return input_; }
  /// The layout's columns, the one with the most distinct values first.
  std::vector<size_t> columns() const {
    std::vector<size_t> list{parts_[finest_].column};
    for (const Part& part : parts_) {
      if (part.column != list[0]) list.push_back(part.column);
    }
    return list;
  }

  std::string describe(const engine::Rows& batch) const {
    const size_t values = distinct_values(batch, parts_[finest_].column).size();
    return fmt::format("{} on {} value{} of {}", rows_phrase(batch.size()), values, values == 1 ? "" : "s",
                       merge_.target.table->columns[parts_[finest_].column].name);
  }

  engine::VersionPtr build(const engine::Rows& batch) {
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
    auto version =
        std::make_shared<engine::TableVersion>(engine::TableVersion{.id = merge_.target.table->id, .width = width()});
    std::vector<bool> placed(batch.size());
    for (size_t index = 0; index < partitions_; ++index) {
      lay_out(rows.edit(0), index - std::min(index, depth_ - 1));
      lay_out(rows.edit(1), index);
      std::optional<engine::Rows> more;
      for (size_t row = 0; row < batch.size(); ++row) {
        const auto agrees = [&](const Part& part) { return batch[row][part.column] == rows[1][part.column]; };
        if (placed[row] || (!std::ranges::all_of(parts_, agrees) && index + 1 < partitions_)) continue;
        more = with_row(more.value_or(rows), 1, batch[row]);
        placed[row] = true;
      }
      version->append(more ? *more : rows);
    }
    return version;
  }

 private:
  size_t width() const { return merge_.target.table->columns.size(); }
  SlotId slot(size_t column) const { return harness_.space.inputs()[input_].columns[column]; }

  /// How far apart two values must be for the layout's key to tell them apart: a month for a key of months.
  double find_step(const plan::Statement& statement) {
    const Part& part = parts_[finest_];
    const SlotId id = slot(part.column);
    engine::PreparedExprs key(statement, merge_.target.scan->columns);
    const auto key_at = [&](double offset) {
      std::vector<Value> row(width());
      const Value moved =
          shifted(harness_.domains.meaning(id, harness_.domains.plain(id, 0)), offset).value_or(Value());
      row[part.column] = harness_.domains.fit(id, moved).value_or(Value());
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

  static std::vector<Value> distinct_values(const engine::Rows& rows, size_t column) {
    std::vector<Value> values;
    values.reserve(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) values.push_back(rows[row][column]);
    std::ranges::sort(values, engine::is_less);
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  }

  /// Gives the part `count` values: the batch's own, and earlier ones.
  void list_values(Part& part, const engine::Rows& batch, size_t count, double step) {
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
  std::vector<Value> extreme_row(const engine::Rows& batch, bool high) {
    std::vector<Value> row = copy_of(batch[0]);
    for (const size_t column : target_columns(merge_, *merge_.on)) {
      const std::vector<Value> values = distinct_values(batch, column);
      const Value edge = harness_.domains.meaning(slot(column), high ? values.back() : values.front());
      std::optional<Value> beyond = shifted(edge, high ? 100 : -100);
      if (edge.kind() == TypeKind::Text) beyond = Value::text(high ? "~" : "!");
      if (edge.kind() == TypeKind::Binary) beyond = Value::binary(high ? "\xff\xff" : "");
      if (edge.kind() == TypeKind::Boolean) beyond = Value::boolean(high);
      if (harness_.space.slot(slot(column)).type.name == "uuid") {
        beyond = Value::text(high ? "ffffffff-ffff-ffff-ffff-ffffffffffff" : "00000000-0000-0000-0000-000000000000");
      }
      if (beyond) beyond = harness_.domains.fit(slot(column), *beyond);
      row[column] = beyond.value_or(row[column]);
    }
    return row;
  }

  /// The layout columns of the partition at `index`, when all combinations of their values are spread evenly.
  void lay_out(std::span<Value> row, size_t index) const {
    size_t combinations = 1;
    for (const Part& part : parts_) combinations *= part.values.size();
    size_t combination = index * combinations / partitions_;
    for (size_t i = parts_.size(); i-- > 0; combination /= parts_[i].values.size()) {
      row[parts_[i].column] = parts_[i].values[combination % parts_[i].values.size()];
    }
  }

  Harness& harness_;
  const plan::Merge& merge_;
  size_t input_;
  std::vector<Part> parts_;
  size_t finest_ = 0;
  double step_ = 1;
  size_t partitions_ = usual_partitions;
  /// How many partitions hold each value.
  size_t depth_ = 1;
  bool is_from_catalog_ = false;
};

}  // namespace

std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const plan::Statement& after,
                                                const engine::Environment& environment) {
  std::vector<Part> parts = layout_parts(std::get<plan::Merge>(after.node));
  if (parts.empty() || unmodelled(before) || unmodelled(after)) return std::nullopt;
  const std::array<Program, 2> programs{Program::of(after), Program::of(before)};
  Harness harness(programs, {.environment = environment});
  SyntheticTarget target(harness, after, std::move(parts));

  for (const Case& batch : Batches(harness, after, target.columns(), target.step()).make()) {
    harness.sandbox.load(batch);
    harness.sandbox.set_step_budget(environment.step_budget);
    engine::Database database = harness.sandbox.database();
    database.put(target.build(batch[target.input()]));
    size_t source_rows = 0;
    std::optional<PartitionCounts> counts =
        run_both(before, after, database, harness.sandbox.environment(), source_rows);
    if (!counts || source_rows == 0) continue;
    counts->basis = target.is_from_catalog() ? Basis::Catalog : Basis::Synthetic;
    counts->batch = target.describe(batch[target.input()]);
    return counts;
  }
  return std::nullopt;
}

std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const plan::Statement& after,
                                                const engine::Database& database,
                                                const engine::Environment& environment) {
  size_t source_rows = 0;
  std::optional<PartitionCounts> counts = run_both(before, after, database, environment, source_rows);
  if (!counts || source_rows == 0) return std::nullopt;
  counts->basis = Basis::Rows;
  counts->batch = rows_phrase(source_rows);
  return counts;
}

}  // namespace mergelint::verify
