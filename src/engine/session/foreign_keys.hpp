#pragma once

#include <string>
#include <vector>

#include "engine/database.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::ast {
struct Constraint;
}

namespace mergelint::engine {

struct SessionState;

/// A foreign key that the engine enforces. Its columns are normalised names.
struct ForeignKey {
  std::string name;
  std::string child_id;
  std::vector<std::string> child_columns;
  std::string parent_id;
  std::vector<std::string> parent_columns;
  /// It cascades, or sets the child's columns.
  bool has_action = false;
};

/// Adds the constraint if it is a foreign key that the engine enforces, and its parent exists.
void add_foreign_key(SessionState& state, const catalog::Table& child, const ast::Constraint& constraint);

/// Throws SqlError if the change to this table since `before` leaves a row without its parent.
void check_foreign_keys(const SessionState& state, const Database& before, const std::string& table_id,
                        bool only_inserted);

}  // namespace mergelint::engine
