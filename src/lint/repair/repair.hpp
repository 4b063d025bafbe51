#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lint/rule.hpp"

namespace mergelint::lint {

/// A change that the user has chosen for a source that can hold a key twice.
struct Repair {
  /// Its replacements are edits to the file.
  Fix fix;
  /// Rows on which the repaired load does something new.
  std::optional<Witness> consequence;
};

/// Throws the SqlError by which a repair is refused.
[[noreturn]] void refuse(const Context& context, const std::string& cause);

/// Keeps each key's row with the greatest of these columns. Ties are broken by the other columns that the load reads.
/// Throws SqlError if that cannot be written, or if the executor does not bear out that only duplicates are affected.
Repair keep_latest(const Context& context, const std::vector<std::string>& columns);

/// Adds to the key the columns that tell the duplicates apart. Throws SqlError likewise.
Repair widen_key(const Context& context);

/// Whether the load has a form that can be repaired, and a key of plain equalities.
bool can_keep_latest(const Context& context);

/// A few of the source's columns that may tell which row of a key is the latest: its times if it has any.
std::vector<std::string> likely_order_columns(const Context& context);

/// A column of the source, and the target's column in which the load stores it.
struct StoredColumn {
  plan::ExprPtr source;
  size_t target = 0;
};
/// The fewest columns that would make the source unique if the key had them too. Empty if there are none.
std::vector<StoredColumn> missing_key_columns(const Context& context);

/// The commands that repair this load, one on each line. May be empty.
std::string repair_commands(const Context& context);

/// `mergelint NAME` for the load's file, or with `at_line` for the load, ready for a shell.
std::string command_for(const Context& context, std::string_view name, bool at_line);

}  // namespace mergelint::lint
