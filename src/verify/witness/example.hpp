#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/environment.hpp"
#include "engine/rows.hpp"
#include "plan/statement.hpp"

namespace mergelint::verify {

/// All the input of one run, fit to be shown or written as SQL.
struct Example {
  struct Table {
    /// As bound, but a column whose type was unknown has the one that its values were given.
    catalog::TablePtr table;
    /// Of a stream: its changes, an update as its DELETE row and then its INSERT row.
    engine::Rows rows;
    /// The columns that matter to the result.
    std::vector<size_t> shown;
  };
  /// A parameter, or the result of every call of an opaque function.
  struct Unknown {
    std::string name;
    Value value;
    Type type;
    bool shown = false;
  };

  std::vector<Table> tables;
  std::vector<Unknown> parameters;
  std::vector<Unknown> functions;
  /// The time of the run; set only if the example depends on it.
  std::optional<int64_t> clock;
  /// The session's time zone.
  TimeZone time_zone;

  /// `clock`, which must be set, as the session sees it.
  Value now() const { return Value::timestamp(clock.value_or(0), time_zone); }
  /// Null if the statements do not read it.
  const Table* find(std::string_view table_id) const;
};

/// The rows in the columns of another table, matched by name. The others are as in `model`, or NULL if that is empty.
engine::Rows rows_by_name(const Example::Table& from, const catalog::Table& to, engine::Row model);

/// What a search assumes about the data. NOT NULL, enforced keys and checks, and declarations always hold.
struct Premises {
  /// Also honour the keys and NOT NULLs that the engine does not enforce.
  bool unenforced_constraints = true;
  /// Keys of further columns of the MERGE's target to treat as declared immutable.
  std::vector<std::string> immutable;
  /// The session's settings, the clock, and any parameters whose values are fixed.
  engine::Environment environment;
};

}  // namespace mergelint::verify
