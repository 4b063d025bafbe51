#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/lineage.hpp"

namespace mergelint::analysis {

/// A unit of time on whose edges all of some values lie.
enum class Grain { Instant, Minute, Hour, Day, Week, Month, Quarter, Year };

/// "day"
std::string_view grain_name(Grain grain);
/// Whether each edge of `edge` is an edge of `unit` too, as a month's is a day's but not a week's.
bool falls_on(Grain edge, Grain unit);
/// The coarsest unit on whose edges both fall.
Grain finer(Grain a, Grain b);

/// What a value is, if it is taken for a time.
struct TimeValue {
  /// The tables' columns of which it is a copy, a truncation, or the least or greatest. A later value of theirs never
  /// gives an earlier one.
  std::vector<Origin> columns;
  /// By the calls on the way, and by the columns' types and names. Nullopt where it depends on an unknown value.
  std::optional<Grain> grain = Grain::Instant;
  /// A call or a cast on the way cuts off a finer part.
  bool is_truncated = false;
  /// It passes through MIN or MAX.
  bool is_aggregated = false;

  /// Whether the two come from one column, or from columns of one name.
  bool shares_column(const TimeValue& other) const;
  /// Whether its type or its columns' names say that it is a time.
  bool is_time = false;
};

/// A column of the MERGE's target counts as what the MERGE stores there.
TimeValue time_value(const Lineage& lineage, const plan::Expr& value);

}  // namespace mergelint::analysis
