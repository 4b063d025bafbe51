#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/session.hpp"
#include "engine/session/foreign_keys.hpp"
#include "engine/session/objects.hpp"
#include "plan/statement.hpp"
#include "syntax/outline/effects.hpp"

namespace mergelint::engine {

/// All that a statement can change. A copy is cheap, and putting it back undoes the statement.
struct SessionState {
  Dialect dialect = default_dialect;
  Environment environment;
  Objects objects;
  Database database;
  /// Ids of the tables whose rows may not be the engine's.
  std::set<std::string> unknown;
  /// The types of the variables that were declared with one.
  std::map<std::string, Type> variable_types;

  /// Something that is not modelled and changes what a table does, such as a trigger.
  struct Attachment {
    std::string table_id;
    syntax::Attachment::Kind kind{};
    std::string key;
  };
  std::vector<Attachment> attachments;
  std::vector<ForeignKey> foreign_keys;

  /// Runs a bound statement, and notes what it makes unknown. Throws SqlError if it fails.
  Executed execute(const plan::Statement& statement);
  /// See Session::insert. Throws SqlError.
  Executed insert(const catalog::TablePtr& table, std::span<const size_t> columns, const Rows& rows);
  /// Notes what a statement that is not executed means for later ones: a new current schema, or a trigger, rule,
  /// policy, partition or child table that is attached to a table or dropped from it.
  void note_side_effects(Span statement);

  /// Throws SqlError if there is none.
  catalog::TablePtr require(const ast::QualifiedName& name) const;
  bool knows_rows(const catalog::Table& table) const;
  bool knows_inputs(const plan::Statement& statement) const;
  void set_known(const std::string& id, bool known);
};

}  // namespace mergelint::engine
