#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dialect/dialect.hpp"
#include "dialect/load_form.hpp"
#include "plan/rel.hpp"

namespace mergelint::ast {
struct Unparsed;
struct Merge;
struct MergeClause;
struct QualifiedName;
}  // namespace mergelint::ast

namespace mergelint::plan {

struct Column {
  /// As written; empty for an expression without an alias.
  std::string name;
  std::string key;
  Type type;
  bool type_known = false;
  /// It stands for all the unnamed columns of a table without DDL: see catalog::Column::Source::Rest.
  bool rest = false;
  Span span;
};

/// A table that a statement writes. The expressions read the columns of `scan`.
struct Target {
  catalog::TablePtr table;
  RelPtr scan;
  /// CHECK constraints that the engine enforces, on the row to be written.
  std::vector<ExprPtr> checks;
  /// Parallel to table->layouts.
  std::vector<std::vector<ExprPtr>> layouts;
  /// Parallel to the columns: null, or how the engine computes the column from the row to be written.
  std::vector<ExprPtr> computed;
};

/// One column that an UPDATE or INSERT writes. The value is not yet cast to the column's type.
struct Assignment {
  /// Indexes the target's columns.
  size_t column = 0;
  ExprPtr value;
  /// The statement does not name the column: this is its default.
  bool defaulted = false;
  /// The column's name, where it is written.
  Span span;
};

/// RETURNING or OUTPUT. The values read the target's columns (the new row; the old one for a DELETE), a MERGE's source
/// columns, and these.
struct Returning {
  /// Parallel to the target's columns; NULL where there is no such row.
  std::vector<ColumnId> old_row;
  std::vector<ColumnId> new_row;
  /// 'INSERT', 'UPDATE' or 'DELETE'.
  ColumnId action = 0;
  std::vector<ExprPtr> values;
  std::vector<std::string> names;
};

using ast::Action;
using ast::Match;

struct Clause {
  Match match{};
  Action action{};
  /// Null where the clause is unconditional.
  ExprPtr guard;
  /// A shorthand such as `SET *` is expanded. An INSERT leaves NULL in the columns that are not listed.
  std::vector<Assignment> assignments;
  /// Written as `SET *`, `INSERT ROW`, `BY NAME` or the like.
  bool shorthand = false;
  /// The assignments may not be all there are: a placeholder, or no column list on a table without DDL.
  bool incomplete = false;
  /// Oracle's DELETE WHERE. The target's columns hold the updated row when it is read.
  ExprPtr delete_where;
  ExprPtr error_message;
  /// How an INSERT names its columns. A Templated list holds a placeholder.
  enum class ColumnList { Omitted, Written, Templated } column_list{};
  /// OVERRIDING SYSTEM VALUE.
  bool overrides_identity = false;
  /// Only for editing or printing the text. Null for the two clauses that REMOVE DUPLICATES stands for.
  const ast::MergeClause* syntax = nullptr;
  Span span;
  /// Where a finding about the clause points: WHEN NOT MATCHED.
  Span head;
};

/// How the rows of an INSERT ... ON CONFLICT meet each other. See ConflictRule.
struct Conflict {
  struct Key {
    /// Indexes of the target's columns, and the source's columns that fill them.
    std::vector<size_t> columns;
    std::vector<ColumnId> values;
    bool nulls_repeat = true;
  };
  /// ON holds where one of these is equal.
  std::vector<Key> keys;
  /// The rows come in the order of a VALUES list, or else in this one. Ties come in any order.
  bool is_listed = false;
  std::vector<SortKey> order;
};

struct Merge {
  Target target;
  RelPtr source;
  ExprPtr on;
  /// As written, which is not the order in which every engine tries them.
  std::vector<Clause> clauses;
  std::optional<Returning> returning;
  /// Redshift: the target rows that match one source row collapse into one.
  bool remove_duplicates = false;
  LoadForm form = LoadForm::Merge;
  /// A source row that takes a MATCHED clause goes on to the NOT MATCHED clauses, and any number of them may change one
  /// target row. With a DELETE that is delete+insert, and with an UPDATE a snapshot.
  bool inserts_matched = false;
  std::optional<Conflict> conflict;
  /// The DELETE that is written before the statement, and is part of this plan; else nowhere.
  Span deletion;
  /// How the statement qualifies each side's columns, as SQL; empty for a source without a name.
  std::string target_qualifier;
  std::string source_qualifier;
  /// `on` is a condition in the text, and not derived from a list of columns.
  bool has_on_condition = false;
  /// A placeholder stands for further clauses.
  bool incomplete = false;
  bool schema_evolution = false;
  /// Null where the target is a subquery.
  const ast::QualifiedName* target_name = nullptr;
  Span keyword;
  /// The source without its alias, and that alias, which may rename the columns too.
  Span source_span;
  Span source_alias;
  bool renames_source_columns = false;
  /// Only for editing, printing or validating the text. Rules and analyses read the fields above.
  const ast::Merge* syntax = nullptr;
};

struct Insert {
  Target target;
  RelPtr rows;
  /// They read the columns of `rows`.
  std::vector<Assignment> assignments;
  bool overwrite = false;
  std::optional<Returning> returning;
};

struct Update {
  Target target;
  /// Null where absent.
  RelPtr from;
  ExprPtr where;
  std::vector<Assignment> assignments;
  std::optional<Returning> returning;
};

/// Also TRUNCATE.
struct Delete {
  Target target;
  RelPtr from;
  ExprPtr where;
  std::optional<Returning> returning;
  /// It was written TRUNCATE.
  bool truncates = false;
};

struct Query {
  RelPtr rows;
};

/// SET: one value for each of the statement's items; null where it gives none.
struct Evaluate {
  std::vector<ExprPtr> values;
};

/// Something that kept the binder from being sure. It went on with an Opaque value or an Unmodelled table.
struct Problem {
  enum class Kind {
    Invalid,       ///< The engine rejects the statement, if the DDL and the dialect are right.
    MaybeInvalid,  ///< The same, but it rests on DDL that is missing or in doubt.
    Unmodelled,    ///< The plan leaves out something that can change the rows: running it shows nothing.
  } kind{};
  std::string message;
  Span span;
  /// An Unmodelled table stands for the construct, so what is proven of the plan still holds of the statement.
  bool plan_is_sound = false;
  enum class Cause {
    Other,
    UnknownColumns,  ///< A table lacks its DDL.
    UnknownOrder,    ///< The same, and only the order of the columns that an INSERT fills is missing.
    Circle,          ///< A view is surely defined in terms of itself.
    NoSuchColumn,    ///< A query does not select it.
    Ambiguous,       ///< Several tables have the column.
  } cause{};
  /// Set where a column is missing: the definition that lacks it, if that is a table's, and the name as written.
  catalog::TablePtr lacking_table;
  std::string lacked_column;
  /// What could stand in the name's place, where that is known: the query's columns, or the name with each qualifier.
  std::vector<std::string> choices;
};

/// Where the SQL of the statement, or of a Definition, names a table: in FROM, or as a qualifier if it has no alias.
struct TableMention {
  std::string id;
  Span span;
};

struct ParameterMention {
  std::string name;
  Parameter::Kind kind{};
  /// Guessed from use.
  Type type;
  Span span;
};

struct Statement {
  std::variant<Merge, Insert, Update, Delete, Query, Evaluate> node;
  Dialect dialect = default_dialect;
  std::vector<Column> columns;
  /// Each table that is scanned or written, once, with the columns and types that were inferred for it.
  std::vector<catalog::TablePtr> tables;
  /// What the catalog gave for each name, views included.
  std::vector<catalog::TablePtr> named;
  /// The views and snapshots that it reads, each after those that it reads itself.
  std::vector<std::shared_ptr<const Definition>> definitions;
  std::vector<TableMention> table_mentions;
  std::vector<ParameterMention> parameter_mentions;
  std::vector<Problem> problems;
  /// Syntax that the plan ignores, in the statement and in the views that it reads.
  std::vector<const ast::Unparsed*> unparsed;
  /// Some ColumnRef is guessed, or some SetOperation is paired by guess.
  bool has_guesses = false;
  Span span;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace mergelint::plan
