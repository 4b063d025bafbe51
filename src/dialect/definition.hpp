#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// How to write the DDL and the INSERTs of a small example for an engine.
struct DefinitionSyntax {
  bool multi_row_values = true;
  /// VALUES may hold a call that parses JSON. Else such a row is inserted by a SELECT.
  bool json_in_values = true;
  bool create_table_as = true;
  /// A column that ALTER TABLE adds can be neither NOT NULL nor computed.
  bool adds_plain_columns = false;
  /// The next value of the sequence `{}`; empty where there are no sequences.
  std::string_view next_value;
  /// Creates the schema or the database `{}` if it is missing; empty where one statement cannot.
  std::string_view create_schema = "CREATE SCHEMA IF NOT EXISTS {}";
  std::string_view create_database;
  /// The line that must stand before and after a CREATE VIEW.
  std::string_view batch_separator;
};

DefinitionSyntax definition_syntax(Dialect dialect);

}  // namespace mergelint
