#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/span.hpp"
#include "value/type.hpp"

namespace mergelint {
class SqlError;
}

namespace mergelint::ast {
struct Expr;
struct Query;
}  // namespace mergelint::ast

namespace mergelint::catalog {

class Catalog;
struct Table;
using TablePtr = std::shared_ptr<const Table>;

/// How far a fact can be relied on, weakest first.
enum class Trust {
  Unenforced,  ///< DDL that the engine does not check, or that may not be the table's real DDL.
  Declared,    ///< The user vouches for it: a declaration or a dbt test.
  Enforced,
};

struct Column {
  /// The name as written, and normalised for comparison (ast::Name::key).
  std::string name;
  std::string key;
  Type type;
  /// False where the type is Unknown or only guessed from how the column is used.
  bool type_known = false;
  std::optional<Trust> not_null;
  /// Where it is declared that the column never changes; nowhere if it is not.
  Span immutable;
  const ast::Expr* default_value = nullptr;
  const ast::Expr* computed = nullptr;
  struct Identity {
    long long start = 1;
    long long step = 1;
  };
  std::optional<Identity> identity;
  /// An Inferred column has no DDL, but a statement names it. An open table's one Rest column stands for all the
  /// columns that no statement names, so that `SELECT DISTINCT *` cannot pass for a key.
  enum class Source { Defined, Inferred, Rest } source = Source::Defined;
  Span origin;
  /// The ALTER that last changed it, and the declaration that it is never NULL; nowhere if there is none.
  Span altered;
  Span declared_not_null;
  /// The key of the last name of the table that its foreign key leads to; else empty.
  std::string_view parent;
  /// The key of its NOT NULL constraint's name, if that has one, and what its DDL calls its type. Both point into the
  /// tree.
  std::string_view not_null_name;
  std::string_view type_name;
};

struct Key {
  /// The columns' normalised names.
  std::vector<std::string> columns;
  Trust trust = Trust::Unenforced;
  bool primary = false;
  /// Rows with a NULL in the key may repeat, as under a plain UNIQUE.
  bool nulls_repeat = false;
  std::string constraint_name;
  Span origin;
};

/// A declared functional dependency: rows that agree on `from` agree on `to`. Both hold normalised names.
struct Dependency {
  std::vector<std::string> from;
  std::vector<std::string> to;
  Span origin;
};

struct Check {
  const ast::Expr* condition = nullptr;
  bool enforced = false;
  std::string constraint_name;
};

/// The order in which rows are stored.
struct Layout {
  enum class Kind {
    Cluster,
    Partition,
    Ordered,  ///< Filled by a query with ORDER BY; nothing keeps that order up.
    Declared,
  } kind{};
  /// An expression over the table's columns, or where that is null, a column's key.
  struct Part {
    const ast::Expr* expression = nullptr;
    std::string column;
  };
  std::vector<Part> parts;
  Span origin;
};

/// From a catalog export.
struct Statistics {
  std::optional<long long> rows;
  std::optional<long long> partitions;
  std::optional<double> average_depth;
  Span origin;
};

/// A query that gives a table its rows, with the names that were in force for it.
struct Contents {
  const ast::Query* query = nullptr;
  std::shared_ptr<const Catalog> catalog;
  /// Keys of the table's columns that the query's columns fill; empty for all of them in order.
  std::vector<std::string> columns;
};

/// Anything that FROM can name, and sequences. Its pointers are into trees that the owner of the catalog keeps alive.
struct Table {
  enum class Kind {
    Table,
    View,
    Stream,
    Sequence,
    Stage,       ///< Staged files; columns are "$1", "$2" and so on.
    Unmodelled,  ///< Stands for the rows of a PIVOT, an unknown table function or the like. Nothing is known of them.
  } kind = Kind::Table;
  /// Equal for two names of one table: the keys of its name's parts, completed by USE, joined by dots.
  std::string id;
  /// As its definition or first use writes it.
  std::string name;
  /// As SQL, with the database and schema as far as they are known: the name for a declaration.
  std::string qualified_name;
  /// False where no DDL was found.
  bool defined = false;
  /// It may have columns that are not listed.
  bool open = true;
  /// Its definitions conflict, or may not have run. No error or safe fix may rest on it.
  bool uncertain = false;
  /// Its DDL is under a name that only nearly matches. That is enough for advice, but not for a proof or a safe fix.
  bool inexact = false;
  /// It is inexact because only a test's set-up says this of it.
  bool of_tests = false;
  /// Its only DDL is in another file that is no migration or --schema path, so it may be stale or a test's.
  bool unversioned = false;
  /// Why a statement that defines or alters it could not be read; else null.
  std::shared_ptr<const SqlError> unreadable;
  bool temporary = false;
  std::vector<Column> columns;
  std::vector<Key> keys;
  std::vector<Check> checks;
  std::vector<Layout> layouts;
  /// The option by which BigQuery rejects a statement that reads every partition; nowhere if it is off.
  Span requires_partition_filter;
  Statistics statistics;
  /// A view's query; or the one query that filled a table earlier in the same script, if nothing changed it since.
  Contents contents;

  /// A stream's table. The stream has its columns, then METADATA$ACTION, METADATA$ISUPDATE and METADATA$ROW_ID.
  TablePtr stream_of;
  bool append_only = false;
  bool show_initial_rows = false;
  Column::Identity sequence;
  std::vector<Dependency> dependencies;
  Span origin;

  std::optional<size_t> find_column(std::string_view key) const;
  /// Nullopt unless it has them all.
  std::optional<std::vector<size_t>> find_columns(const std::vector<std::string>& column_keys) const;
  /// The column with this key. If there is none, it is added as Inferred.
  Column& infer_column(const std::string& column_name, const std::string& key);
};

}  // namespace mergelint::catalog
