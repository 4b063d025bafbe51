#pragma once

#include <string>
#include <vector>

#include "transpile/query/block.hpp"

/// The parts that MERGE, INSERT, UPDATE and DELETE are put together from.
namespace mergelint::transpile {

/// The table that a statement writes.
struct Destination {
  const plan::Target* target = nullptr;
  std::string name;
  /// With its alias, if it keeps one.
  Range range;

  const catalog::Table& table() const { return *target->table; }
  plan::ColumnId id_of(size_t column) const { return range.columns[column]; }
};

/// A value for one column.
struct Setting {
  size_t column = 0;
  /// Empty for an identity column's next value.
  Sql value;
  Span span;
  /// The engine fills it in unasked.
  bool implied = false;
  const plan::Expr* origin = nullptr;
};

// change.cpp
/// Its columns can be read from then on; without a qualifier if it is `alone`.
Destination write_destination(Writer& writer, const plan::Target& target, const ast::QualifiedName& name,
                              const ast::Name* alias, bool alone);
Destination write_destination(Writer& writer, const plan::Target& target, const ast::Relation& written,
                              bool may_have_alias, bool alone);
std::vector<Setting> write_settings(Writer& writer, const Destination& destination,
                                    std::span<const plan::Assignment> assignments, bool inserts);
/// Those that an INSERT must list: at least one.
std::vector<Setting> listed(const Writer& writer, const Destination& destination, std::vector<Setting> settings,
                            Span span);
std::vector<ast::Assignment> assignments_of(const Writer& writer, const Destination& destination,
                                            std::span<const Setting> settings);
std::vector<ast::Name> column_list(const Writer& writer, const Destination& destination,
                                   std::span<const Setting> settings);
std::vector<Sql> value_list(std::span<const Setting> settings);
ast::Statement insert_statement(const Writer& writer, const Destination& destination, std::span<const Setting> settings,
                                ast::QueryPtr rows);
/// `from` may be null.
ast::Statement update_statement(const Writer& writer, const Destination& destination, std::span<const Setting> settings,
                                ast::RelationPtr from, const Sql& where);
ast::Statement delete_statement(const Writer& writer, const Destination& destination, ast::RelationPtr from,
                                const Sql& where);
/// One table that shows what the statement reads of the node.
Range write_source(Writer& writer, const plan::Rel& rel);
/// Several statements that are to act as one.
Statements in_transaction(Writer& writer, Statements statements, Span span);
/// Any view may.
bool reads_table(const plan::Rel& rel, const catalog::Table& table);

// returning.cpp

/// Gives the one statement that stands for a change its RETURNING or OUTPUT, or refuses.
void add_returning(Writer& writer, Statements& change, const Destination& destination, const plan::Returning& returning,
                   const ast::Returning& syntax);

// writes.cpp
/// Without DDL, an INSERT's values go to the columns in their order, whichever those are, on any engine.
bool fills_by_position(const plan::Problem& problem);
Statements write_insert(Writer& writer, const ast::QualifiedName& table);
Statements write_update(Writer& writer, const ast::Update& syntax);
Statements write_delete(Writer& writer, const ast::Delete& syntax);

}  // namespace mergelint::transpile
