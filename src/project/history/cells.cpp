#include "project/history/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "dialect/query_history.hpp"
#include "dialect/word_list.hpp"
#include "engine/load/notation.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project::history {
namespace {

std::optional<double> to_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// `1,250` and `1.250` could each be either of two numbers. The engines' counts are whole, and a run's credits are far
/// fewer than a thousand, so the column decides.
std::optional<double> written_number(std::string_view text, bool is_whole) {
  if (std::ranges::all_of(text, is_digit)) return to_double(text);
  std::string spaced(text);
  std::ranges::replace(spaced, '\'', ' ');
  const auto read = [&](char decimal_mark) -> std::optional<double> {
    const std::optional<std::string> plain = engine::plain_number(spaced, decimal_mark);
    return plain ? to_double(*plain) : std::nullopt;
  };
  const std::optional<double> with_point = read('.');
  const std::optional<double> with_comma = read(',');
  if (!with_point || !with_comma) return with_point ? with_point : with_comma;
  const bool is_grouped = is_whole && text.find_first_of("eE") == std::string_view::npos;
  return is_grouped ? std::max(with_point, with_comma) : std::min(with_point, with_comma);
}

/// In milliseconds. A bare number is in seconds since 1970, as BigQuery's API gives it.
std::optional<double> written_moment(std::string_view text, bool day_first) {
  if (const std::optional<double> number = to_double(text)) {
    // No run is older, so a smaller number is in another unit, such as a spreadsheet's days.
    constexpr double year_2001 = 1e9;
    if (*number >= year_2001 && *number < 10 * year_2001) return *number * 1e3;
    return *number >= year_2001 * 1e3 && *number < year_2001 * 1e4 ? number : std::nullopt;
  }
  const std::optional<std::string> iso = engine::iso_datetime(text, day_first);
  if (!iso || iso->find(':') == std::string::npos) return std::nullopt;
  const size_t space = iso->find(' ');
  const std::optional<WrittenTimestamp> day = parse_timestamp(iso->substr(0, space));
  if (!day) return std::nullopt;
  TextCursor cursor(std::string_view(*iso).substr(space + 1));
  std::optional<int64_t> hours = cursor.take_number(2);
  const std::optional<int64_t> minutes = cursor.take(":") ? cursor.take_number(2) : std::nullopt;
  const auto is_decimal = [](char c) { return is_digit(c) || c == '.'; };
  const std::optional<double> seconds = cursor.take(":") ? to_double(cursor.take_while(is_decimal)) : 0.0;
  if (!hours || !minutes || !seconds) return std::nullopt;
  cursor.take_spaces();
  if (cursor.take("am")) *hours %= 12;
  if (cursor.take("pm")) *hours = *hours % 12 + 12;
  cursor.take_spaces();
  // A zone's name is the same at both ends of a run.
  const int64_t micros = day->wall_clock - take_zone_offset(cursor).value_or(0);
  return static_cast<double>(micros) / 1e3 + (static_cast<double>(*hours * 60 + *minutes) * 60 + *seconds) * 1e3;
}

class Cells {
 public:
  Cells(const Row& row, const std::string& file) : row_(row), file_(file) {}

  std::optional<double> count(Column column) const { return number(column, true); }

  std::optional<double> number(Column column, bool is_whole = false) const {
    constexpr double largest = 1e19;
    const std::string_view text = row_.text(column);
    if (text.empty()) return std::nullopt;
    const std::optional<double> value = written_number(text, is_whole);
    if (!value || *value < 0 || *value > largest) fail(column, "a number, 0 or more, without a unit");
    return value;
  }

  std::optional<double> milliseconds() const {
    if (const auto elapsed = count(Column::ElapsedMs)) return elapsed;
    if (const auto execution = count(Column::ExecutionMs)) return execution;
    if (row_.text(Column::Start).empty() || row_.text(Column::End).empty()) return std::nullopt;
    // Where day and month could be either way round, the shorter run is the real one.
    std::optional<double> shortest;
    Column unread = Column::End;
    for (const bool day_first : {false, true}) {
      const std::optional<double> start = written_moment(row_.text(Column::Start), day_first);
      const std::optional<double> end = written_moment(row_.text(Column::End), day_first);
      if (!start) unread = Column::Start;
      if (start && end && *end >= *start && (!shortest || *end - *start < *shortest)) shortest = *end - *start;
    }
    if (!shortest) fail(unread, "a date and time such as 2025-03-01 04:00:12, and a run cannot end before it starts");
    return shortest;
  }

 private:
  /// Quotes only what looks like a figure, since a cell that is out of place could be a customer's data.
  [[noreturn]] void fail(Column column, std::string_view expected) const {
    constexpr size_t longest_quoted = 30;
    const std::string_view text = row_.text(column);
    const bool is_figure = text.size() <= longest_quoted && std::ranges::count_if(text, is_letter) <= 3;
    throw InputError(fmt::format("{}:{}: {}{} should be {}", file_, row_.line(), row_.heading(column)->name,
                                 is_figure ? fmt::format(" is \"{}\", but", text) : "", expected));
  }

  const Row& row_;
  const std::string& file_;
};

bool has_failed(const Row& row) {
  const std::string status = to_lower(row.text(Column::Status));
  if (status.starts_with("fail") || status.starts_with("cancel") || status == "incident") return true;
  if (status == "success" || status == "finished") return false;
  const std::string_view code = row.text(Column::ErrorCode);
  return (!code.empty() && code != "0") || !row.text(Column::ErrorMessage).empty() ||
         !row.text(Column::ErrorRecord).empty();
}

bool has_multi_match(const Row& row, Dialect engine) {
  const auto says_so = [&](Column column) {
    return row.text(column).find(query_history(engine).multi_match_error) != std::string_view::npos;
  };
  return is_listed("true t yes 1", to_lower(row.text(Column::MultiMatch))) || says_so(Column::ErrorMessage) ||
         says_so(Column::ErrorRecord);
}

}  // namespace

bool is_unfinished(const Row& row) {
  return is_listed("running pending queued blocked resuming_warehouse", to_lower(row.text(Column::Status)));
}

Figures figures_of(const Row& row, Dialect engine, const std::string& file) {
  const Cells cells(row, file);
  Figures run{.runs = 1};
  if (has_failed(row)) {
    run.failures = 1;
    run.multi_matches = has_multi_match(row, engine) ? 1 : 0;
  }
  run.add(Figure::Milliseconds, cells.milliseconds());
  run.add(Figure::SlotMilliseconds, cells.count(Column::SlotMs));
  for (const Column column : {Column::Credits, Column::AccelerationCredits})
    run.add(Figure::Credits, cells.number(column));
  run.runs_with_credits = run[Figure::Credits] ? 1 : 0;
  run.add(Figure::BytesBilled, cells.count(Column::BytesBilled));
  run.add(Figure::BytesScanned, cells.count(Column::BytesScanned));
  run.add(Figure::BytesWritten, cells.count(Column::BytesWritten));
  for (const Column column : {Column::RowsInserted, Column::RowsUpdated, Column::RowsDeleted})
    run.add(Figure::RowsChanged, cells.count(column));

  const std::optional<double> scanned = cells.count(Column::PartitionsScanned);
  const std::optional<double> pruned = cells.count(Column::PartitionsPruned);
  run.add(Figure::PartitionsScanned, scanned);
  run.add(Figure::PartitionsTotal, scanned && pruned ? *scanned + *pruned : cells.count(Column::PartitionsTotal));
  run.add(Figure::TargetScanned, cells.count(Column::TargetScanned));
  run.add(Figure::TargetTotal, cells.count(Column::TargetTotal));
  return run;
}

}  // namespace mergelint::project::history
