#pragma once

#include <utility>

#include "dialect/load_form.hpp"
#include "syntax/ast/ast.hpp"

/// Statements of every dialect, as written.
namespace mergelint::ast {

/// `SET (a, b) = (1, 2)` has two columns and one value.
struct Assignment {
  std::vector<QualifiedName> columns;
  ExprPtr value;
  Span span;
};

/// RETURNING, or SQL Server's OUTPUT.
struct Returning {
  std::vector<SelectItem> items;
  bool output = false;
  QualifiedName into;
  Span span;
};

/// How a clause that names no values writes every column.
enum class Shorthand {
  None,
  Star,           ///< UPDATE SET *, INSERT *
  Bare,           ///< UPDATE, INSERT
  Row,            ///< INSERT ROW
  AllByName,      ///< UPDATE ALL BY NAME, INSERT ALL BY NAME
  ByName,         ///< UPDATE BY NAME, INSERT BY NAME
  ByPosition,     ///< UPDATE BY POSITION, INSERT BY POSITION
  DefaultValues,  ///< INSERT DEFAULT VALUES
};

struct MergeClause {
  Match match{};
  Action action{};
  bool by_target = false;
  /// After AND, or Oracle's trailing WHERE.
  ExprPtr guard;
  bool guard_is_where = false;
  std::vector<Assignment> assignments;
  std::vector<QualifiedName> insert_columns;
  std::vector<ExprPtr> insert_values;
  Shorthand shorthand = Shorthand::None;
  std::vector<Name> excepted;
  enum class Overriding { None, System, User } overriding = Overriding::None;
  /// Oracle's DELETE WHERE.
  ExprPtr delete_where;
  ExprPtr error_message;
  /// A template placeholder stands for part of the clause's lists, so they are not whole.
  bool incomplete = false;
  /// From WHEN to the end of the clause, and from WHEN to just before AND or THEN.
  Span span;
  Span head;
};

/// What follows ON CONFLICT, up to DO.
struct Conflict {
  /// With neither these nor a constraint, any unique key counts.
  std::vector<ExprPtr> keys;
  std::optional<Name> constraint;
  /// The predicate of a partial index.
  ExprPtr index_where;
  Span span;
  /// For a translation: the source is to keep one row per key by itself. Never set by the parser.
  bool deduplicates = false;
};

struct Insert;
struct Delete;

/// Also INSERT ... ON CONFLICT, whose DO is the one clause; and what plan/lowering.hpp makes of other statements.
struct Merge {
  With with;
  Relation target;
  Relation source;
  /// Null with DuckDB's USING (columns).
  ExprPtr on;
  std::vector<Name> using_columns;
  std::vector<MergeClause> clauses;
  std::optional<Returning> returning;
  ExprPtr top;
  bool has_into = true;
  bool schema_evolution = false;
  bool remove_duplicates = false;
  /// A template placeholder stands for whole WHEN clauses.
  bool incomplete = false;
  Span keyword;
  Span on_keyword;
  /// These are for a load that is spelled in another way. See plan::Merge.
  LoadForm form = LoadForm::Merge;
  bool inserts_matched = false;
  /// The INSERT that gives the source its rows, with any ON CONFLICT or DELETE before it. `on` is then null.
  std::shared_ptr<const Insert> insert;
  std::optional<Conflict> conflict;
  std::shared_ptr<const Delete> deletion;
  Span deletion_span;
};

struct Insert {
  With with;
  QualifiedName table;
  std::vector<Name> columns;
  /// Null for DEFAULT VALUES.
  QueryPtr rows;
  bool overwrite = false;
  bool by_name = false;
  /// ON DUPLICATE KEY and the like, by name: a clause that has no model.
  std::string unmodelled;
  std::optional<Returning> returning;
};

struct Update {
  With with;
  Relation target;
  std::vector<Assignment> assignments;
  RelationPtr from;
  ExprPtr where;
  std::optional<Returning> returning;
};

struct Delete {
  With with;
  Relation target;
  /// USING, or SQL Server's second FROM.
  RelationPtr from;
  ExprPtr where;
  std::optional<Returning> returning;
};

struct Truncate {
  std::vector<QualifiedName> tables;
};

/// A constraint written on a column is listed with the table's, naming that column.
struct Constraint {
  enum class Kind { PrimaryKey, Unique, Check, ForeignKey } kind{};
  std::optional<Name> name;
  std::vector<Name> columns;
  ExprPtr check;
  /// NOT ENFORCED, DISABLE, NOVALIDATE, NOCHECK; and DEFERRABLE, which need not hold until COMMIT.
  bool not_enforced = false;
  bool nulls_not_distinct = false;
  Span span;
  /// Of a foreign key. No columns means the parent's primary key, and an action is CASCADE, SET NULL or SET DEFAULT.
  QualifiedName parent;
  std::vector<Name> parent_columns;
  bool has_action = false;
};

struct ColumnDef {
  Name name;
  /// Its name is empty where no type is written.
  TypeName type;
  bool not_null = false;
  std::string collation;
  ExprPtr default_value;
  ExprPtr computed;
  /// IDENTITY, AUTOINCREMENT, SERIAL.
  struct Identity {
    long long start = 1;
    long long step = 1;
  };
  std::optional<Identity> identity;
  /// The key of its NOT NULL constraint's name, if that has one.
  std::string not_null_name;
};

/// CLUSTER BY (without LINEAR), SORTKEY, ZORDER BY and sorted_by are Cluster; PARTITION[ED] BY and partitioning are
/// Partition. No keys means that the layout is dropped.
struct Layout {
  enum class Kind { Cluster, Partition } kind{};
  std::vector<ExprPtr> keys;
  Span span;
};

struct CreateMode {
  bool or_replace = false;
  bool if_not_exists = false;
  bool temporary = false;
};

struct CreateTable {
  QualifiedName name;
  CreateMode mode;
  bool hybrid = false;
  /// Dynamic, external, foreign and streaming tables, and partitions: they get rows without any statement that we see.
  bool self_filling = false;
  std::vector<ColumnDef> columns;
  /// A template placeholder stands for some columns.
  bool incomplete = false;
  std::vector<Constraint> constraints;
  std::vector<Layout> layouts;
  QueryPtr query;
  bool with_no_data = false;
  /// The default collation of its text columns.
  std::string collation;
  QualifiedName like;
  QualifiedName clone;
  /// The brackets that hold its columns; nowhere if it has none.
  Span elements;
};

struct CreateView {
  QualifiedName name;
  CreateMode mode;
  std::vector<Name> columns;
  QueryPtr query;
};

struct CreateStream {
  QualifiedName name;
  CreateMode mode;
  QualifiedName on;
  bool append_only = false;
  bool show_initial_rows = false;
};

struct CreateSequence {
  QualifiedName name;
  CreateMode mode;
  long long start = 1;
  long long step = 1;
  /// By START, or by the bound that it leaves from.
  bool states_start = true;
};

/// ALTER TABLE. CREATE UNIQUE INDEX on plain columns and OPTIMIZE ... ZORDER BY are read as one too.
struct AlterTable {
  struct DropColumn {
    Name name;
  };
  struct RenameColumn {
    Name from;
    Name to;
  };
  struct ChangeColumn {
    Name name;
    std::optional<TypeName> type;
    std::optional<bool> not_null;
    ExprPtr default_value;
    bool drop_default = false;
  };
  /// By name, or by kind for DROP PRIMARY KEY and DROP UNIQUE (columns).
  struct DropConstraint {
    std::optional<Name> name;
    std::optional<Constraint::Kind> kind;
    std::vector<Name> columns;
  };
  struct Rename {
    QualifiedName to;
  };
  struct Swap {
    QualifiedName with;
  };
  using Change =
      std::variant<ColumnDef, DropColumn, RenameColumn, ChangeColumn, Constraint, DropConstraint, Layout, Rename, Swap>;

  QualifiedName name;
  /// Changes that touch no column, key or layout (tags, policies, options) are left out.
  std::vector<Change> changes;
  /// The old and the new name in RENAME CONSTRAINT, which also stay among the Unparsed parts.
  std::optional<std::pair<Name, Name>> renamed_constraint;
};

/// DROP TABLE, VIEW, STREAM or SEQUENCE.
struct Drop {
  std::vector<QualifiedName> names;
  bool if_exists = false;
  enum class Kind { Table, View, Stream, Sequence } kind{};
  /// The parser leaves CASCADE among the Unparsed parts.
  bool cascade = false;
};

struct Use {
  /// A bare USE x is Default, whose meaning is the engine's; USE a.b is Schema. Roles and warehouses are Other.
  enum class Kind { Default, Database, Schema, Other } kind{};
  QualifiedName name;
};

/// SET, DECLARE and LET of variables, and SET or ALTER SESSION of the engine's parameters.
struct Set {
  struct Item {
    /// Lower case and without its sigil.
    std::string name;
    /// Null for UNSET and for a declaration without a value. ON and OFF are strings in lower case.
    ExprPtr value;
    std::optional<TypeName> type;
  };
  bool session_parameter = false;
  std::vector<Item> items;
};

struct Transaction {
  enum class Kind { Begin, Commit, Rollback } kind{};
};

struct Statement {
  std::variant<Merge, QueryPtr, Insert, Update, Delete, Truncate, CreateTable, CreateView, CreateStream, CreateSequence,
               AlterTable, Drop, Use, Set, Transaction>
      node;
  Span span;
  std::vector<Unparsed> unparsed;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace mergelint::ast
