#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "engine/database.hpp"
#include "engine/environment.hpp"
#include "engine/result.hpp"
#include "script/script.hpp"

namespace mergelint::engine {

/// One statement that was run.
struct Executed {
  const syntax::FoundStatement* statement = nullptr;
  /// It ran in a task or a block.
  bool nested = false;
  /// Its error always has a place.
  Result result;
  /// Names of the result's columns; empty if it returns no rows.
  std::vector<std::string> columns;
  /// The table that it wrote, if any.
  catalog::TablePtr target;
  /// The engine is free to give another outcome.
  bool nondeterministic = false;
};

/// Runs scripts, statement by statement, against a catalog and a database of its own. The scripts must outlive it.
class Session {
 public:
  /// Statements change the environment's parameters, settings and seed as they go.
  Session(Dialect dialect, Environment environment);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Returns whether to go on.
  using Observer = std::function<bool(const Executed&)>;

  /// Runs the statements from index `first` to before `last`. A routine's body is passed over where it is defined.
  /// If `first` lies in a routine, that routine's statements are the ones run. Statements under an IF or in a loop, and
  /// calls with arguments, fail as Unsupported. Returns false if the observer stopped it.
  bool run(const script::Script& script, const Observer& observe, size_t first = 0, size_t last = SIZE_MAX);

  /// Runs only the DDL at the top level of a script, passing over what fails.
  void define(const script::Script& script);

  /// Adds rows to a table, all or none. Each row holds `columns`, which index the table's; the others get their
  /// defaults. Values are cast and constraints are checked as by an INSERT.
  Result insert(const catalog::TablePtr& table, std::span<const size_t> columns, const Rows& rows);
  /// Adds an empty table that no DDL defines.
  catalog::TablePtr create(catalog::Table table);

  /// A snapshot: later statements do not change it.
  std::shared_ptr<const catalog::Catalog> catalog() const;
  const Database& database() const;
  const Environment& environment() const;

  /// Whether the rows are those that the engine would hold: the session created the table, and no statement that it
  /// could not run (one that is Unsupported, past a limit or unreadable) may have changed it or what it was made of.
  bool knows_rows(const catalog::Table& table) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mergelint::engine
