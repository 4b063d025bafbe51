#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "transpile/writer.hpp"

/// One SELECT, filled clause by clause from the bottom of a plan. A node that comes too late for its clause closes the
/// SELECT, which becomes a table of the next.
namespace mergelint::transpile {

/// An item of FROM.
struct Range {
  /// With its alias.
  ast::RelationPtr sql;
  std::string qualifier;
  std::vector<plan::ColumnId> columns;
  /// `qualifier.*` gives just these columns.
  bool exact = false;
  /// Of a subquery.
  ast::QueryPtr query;
};

struct Item {
  plan::ColumnId id = 0;
  /// Empty for columns that cannot be named.
  Sql sql;
  std::string name;
  Span span;
  /// The column of a range that it merely shows, and that column's name.
  std::optional<plan::ColumnId> shows;
  std::string shown_name;
  bool is_constant = false;
};

struct Block {
  enum class Stage {
    From,
    Where,
    Group,
    Having,
    Window,
    Qualify,
    Items,
    Distinct,
    Combined,
    Order
  } stage = Stage::From;
  ast::RelationPtr from;
  std::vector<Range> ranges;
  Sql where;
  build::Exprs group_by;
  Sql having;
  Sql qualify;
  std::vector<Item> items;
  bool distinct = false;
  /// With these, `items` only name the columns.
  std::vector<Block> branches;
  /// Without its inputs.
  ast::SetOperation combiner;
  std::vector<std::vector<Sql>> rows;
  struct Key {
    Sql sql;
    plan::SortKey order;
  };
  std::vector<Key> order;
  ast::Limit limit;

  bool is_combined() const { return !branches.empty() || !rows.empty(); }
};

/// What the clauses above a node ask of it.
struct Demand {
  std::set<plan::ColumnId> columns;
  /// Keys of the select items' names that would hide a column of the same name.
  std::set<std::string> aliases;
  bool sorted = false;
  /// What the select items call the columns that they merely show.
  std::map<plan::ColumnId, std::string> names;

  /// `expr` may be null.
  void add_reads(const plan::ExprPtr& expr) {
    if (!expr) return;
    for (const plan::ColumnId id : plan::columns_read(*expr)) columns.insert(id);
  }
};

// block.cpp

std::string name_of(const Writer& writer, plan::ColumnId id);
/// The item that shows a column as it can be read now.
Item item_for(const Writer& writer, plan::ColumnId id);
/// Casts the computed items, where the engine would give them narrower or wider types than the node's columns have.
void pin_types(const Writer& writer, Block& block, const plan::Rel& rel, bool texts_too);
/// `names` replace those of the first columns.
Written render(const Writer& writer, const Block& block, Use use, std::span<const std::string> names = {});

// queries.cpp
/// The node's rows with all its columns as items.
Block select_all(Writer& writer, const plan::Rel& rel, bool is_from_item = false);
/// A block for the node's rows that lacks only its branches or its list of rows.
Block combined(const Writer& writer, const plan::Rel& rel);

// from.cpp
/// Where a table stands among its neighbours.
struct Placement {
  /// Of Writer::qualifiers, the first that is a neighbour's.
  size_t first_neighbour = 0;
  bool lateral = false;
  /// Null unless it is alone, and its columns need no qualifier.
  const Demand* alone = nullptr;
};
/// A table, CTE or subquery. Its columns can be read from then on.
Range write_range(Writer& writer, const plan::Rel& rel, const Placement& placement);
/// Makes a table of a block whose items are complete.
Range close(Writer& writer, const Block& block, std::string_view alias, const Placement& placement);
/// Of a table, a join or any other item of FROM.
Block write_from(Writer& writer, const plan::Rel& rel, const Demand& demand);
/// Adds a step to the block's FROM, which is not empty.
void add_join(Block& block, ast::JoinStep step);
/// Whether a full join on this condition can be done by hashing. `left` are the columns of one side.
bool joins_by_equality(const plan::ExprPtr& on, std::span<const plan::ColumnId> left);
/// EXISTS (SELECT 1 FROM ... WHERE ...)
Sql exists(ast::RelationPtr from, const Sql& where);
/// Null if the engine does not take these cells in VALUES.
ast::QueryPtr values_of(const Writer& writer, const std::vector<std::vector<Sql>>& rows);
/// Takes a qualifier that hides none in force.
std::string claim_qualifier(Writer& writer, std::string_view wanted);

// foreign_rows.cpp

/// Refuses a source of rows that the new engine has nothing in place of.
void require_readable(const Job& job, const catalog::Table& table, Span span);
void account_for_stream(Job& job, const catalog::Table& stream, Span span);
/// The query of a stream's change feed; null where it is read as a table.
ast::QueryPtr change_feed(Writer& writer, const catalog::Table& stream, Span span);
/// The name of the table that stands for staged files.
std::string staged_table(Writer& writer, const catalog::Table& stage, Span span);

// ctes.cpp
/// Adds the CTE to the WITH that is being gathered, once.
const Written& define(Writer& writer, const plan::Definition& definition);
bool is_recursive(const plan::Definition& definition);
/// A name for a new CTE, which hides no table or other CTE.
std::string claim_cte_name(Writer& writer, std::string_view wanted);

// flatten.cpp
/// Adds the rows of a table function to the block's FROM, which may be empty. `step` is null if it stands first.
void write_expansion(Writer& writer, const plan::Rel& rel, const plan::Join::Step* step, Block& block);

}  // namespace mergelint::transpile
