#include "project/history/row.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <vector>

#include "dialect/query_history.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/csv.hpp"

namespace mergelint::project::history {
namespace {

/// The engines' own names, and those that the export queries add.
constexpr Heading figure_headings[] = {
    {Column::Type, "query_type"},
    {Column::Type, "statement_type"},
    {Column::Status, "execution_status"},
    {Column::Status, "state"},
    {Column::ErrorCode, "error_code"},
    {Column::ErrorCode, "error_result.reason"},
    {Column::ErrorMessage, "error_message"},
    {Column::ErrorMessage, "error_result.message"},
    {Column::ErrorRecord, "error_result"},
    {Column::MultiMatch, "multi_match"},
    {Column::Start, "start_time"},
    {Column::End, "end_time"},
    {Column::ElapsedMs, "total_elapsed_time"},
    {Column::ElapsedMs, "total_duration_ms"},
    {Column::ExecutionMs, "execution_time"},
    {Column::ExecutionMs, "execution_duration_ms"},
    {Column::SlotMs, "total_slot_ms"},
    {Column::Credits, "credits_attributed_compute"},
    {Column::Credits, "credits"},
    {Column::AccelerationCredits, "credits_used_query_acceleration"},
    {Column::BytesBilled, "total_bytes_billed"},
    {Column::BytesScanned, "bytes_scanned"},
    {Column::BytesScanned, "total_bytes_processed"},
    {Column::BytesScanned, "read_bytes"},
    {Column::BytesWritten, "bytes_written"},
    {Column::BytesWritten, "written_bytes"},
    {Column::RowsInserted, "rows_inserted"},
    {Column::RowsInserted, "inserted_row_count"},
    {Column::RowsInserted, "dml_statistics.inserted_row_count"},
    {Column::RowsUpdated, "rows_updated"},
    {Column::RowsUpdated, "updated_row_count"},
    {Column::RowsUpdated, "dml_statistics.updated_row_count"},
    {Column::RowsDeleted, "rows_deleted"},
    {Column::RowsDeleted, "deleted_row_count"},
    {Column::RowsDeleted, "dml_statistics.deleted_row_count"},
    {Column::RowsRecord, "dml_statistics"},
    {Column::PartitionsScanned, "partitions_scanned"},
    {Column::PartitionsScanned, "read_files"},
    {Column::PartitionsPruned, "pruned_files"},
    {Column::PartitionsTotal, "partitions_total"},
    {Column::TargetScanned, "target_partitions_scanned"},
    {Column::TargetTotal, "target_partitions_total"},
};

std::vector<Heading> text_headings() {
  std::vector<Heading> headings;
  for (const Dialect engine : all_dialects()) {
    const std::string_view name = query_history(engine).text_column;
    if (!name.empty()) headings.push_back({Column::Text, name, engine});
  }
  return headings;
}

bool spells_null(std::string_view cell) {
  constexpr size_t longest = 4;
  return cell.size() <= longest && is_listed("null none \\n nan nat n/a #n/a na <na> -", to_lower(cell));
}

}  // namespace

const Heading* find_heading(std::string_view name) {
  static const auto known = [] {
    std::map<std::string, Heading> all;
    for (const Heading& each : figure_headings) all.emplace(loose_name(each.name), each);
    for (const Heading& each : text_headings()) all.emplace(loose_name(each.name), each);
    return all;
  }();
  constexpr size_t longest = 100;
  const auto found = name.size() > longest ? known.end() : known.find(loose_name(name));
  return found == known.end() ? nullptr : &found->second;
}

void Row::reset(size_t line) {
  line_ = line;
  for (Cell& each : cells_) {
    each.heading = nullptr;
    each.text.clear();
  }
}

void Row::set(const Heading& heading, std::string_view cell) {
  Cell& own = cells_[static_cast<size_t>(heading.column)];
  if (!own.text.empty()) return;
  own.heading = &heading;
  const std::string_view trimmed = trim(cell);
  if (!trimmed.empty() && !spells_null(trimmed)) own.text = heading.column == Column::Text ? cell : trimmed;
}

bool Row::is_blank() const { return std::ranges::all_of(cells_, &std::string::empty, &Cell::text); }

void reject_as_no_history(const Input& input) {
  throw InputError(fmt::format(
      "{}: this is no query history: it needs a column of SQL ({}) and columns of figures; mergelint schema-query "
      "--history prints the query that exports one",
      input.name(), fmt::join(transformed(text_headings(), &Heading::name), ", ")));
}

}  // namespace mergelint::project::history
