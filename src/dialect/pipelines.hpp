#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What an engine has for loads that run again and again.
struct PipelineFacts {
  /// The columns by which its stream or change feed tells what happened to a row. `action` is empty where it has none.
  struct ChangeFeed {
    std::string_view noun;
    std::string_view action;
    /// The actions of rows that are no longer there, separated by commas.
    std::string_view removals;
    /// Grows with each commit. Empty where the feed holds only the net change.
    std::string_view commit;
    /// The statement that creates the feed `{feed}` of the changes to `{table}`.
    std::string_view create;
  } feed;

  /// Empty where SQL cannot schedule a statement.
  struct Task {
    std::string_view create;
    std::string_view warehouse;
    std::string_view schedule;
    std::string_view cron;
    /// The condition that skips a run while the stream is empty.
    std::string_view when_changed;
    std::string_view start;
  } task;

  /// How an INSERT comes to write an identity column: by OVERRIDING SYSTEM VALUE, or by statements around it.
  bool overrides_system_value = false;
  std::string_view identity_switch;
  /// A join on IS NOT DISTINCT FROM is hashed like one on `=`.
  bool hashes_null_safe_joins = false;
};

const PipelineFacts& pipeline_facts(Dialect dialect);

}  // namespace mergelint
