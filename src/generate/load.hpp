#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "generate/attribute.hpp"
#include "generate/request.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::generate {

/// A value that each row of the source gives.
struct Field {
  /// What the MERGE calls it, as SQL.
  std::string name;
  /// The source's column, as SQL. Where that is empty, the first of the payload's attributes that is not NULL.
  std::string column;
  std::vector<Attribute> attributes;
  /// Unknown where nothing tells.
  Type type;
  /// The column, which is of another kind or size, is cast to the type.
  bool converts = false;
  TypeKind stored_kind = TypeKind::Unknown;
  /// The attribute is an object or an array.
  bool is_container = false;
  bool nullable = true;

  bool is_plain() const { return name == column && !converts; }
  /// For messages.
  std::string origin() const;
};

enum class Role {
  Key,
  Pruning,  ///< Compared in ON, and never changed.
  Copied,
  InsertOnly,
  InsertedAt,
  UpdatedAt,
  ValidFrom,
  ValidTo,
  Current,
  Untouched,
};

struct TargetColumn {
  catalog::Column column;
  std::string sql;
  Role role = Role::Copied;
  /// For the first four roles; for ValidFrom, unless a version starts when it is merged.
  std::optional<Field> field;
  /// Of a key: a NULL matches a NULL.
  bool null_safe = false;
};

/// All that a MERGE is written from.
struct Load {
  Dialect dialect = default_dialect;
  std::string target;
  std::string source;
  std::vector<TargetColumn> columns;
  /// The target has no DDL: its columns are those of the sample events.
  bool creates_target = false;

  std::string payload;
  bool payload_is_text = false;
  /// An element of the innermost array that is flattened; no arrays if none is.
  Attribute row;

  /// Those that may not be NULL, or the row is left out.
  std::vector<Field> required;
  /// The newest row has the greatest of these.
  std::vector<Field> revision;
  /// With these, only each event's newest revision is flattened. They read the event itself, never an element.
  std::vector<Field> event_key;
  std::vector<Field> event_revision;
  /// Nothing shows that the event has all of its key, so one that has none of it is always flattened.
  bool guesses_event_key = false;
  bool deletes_missing = false;
  /// Whether one row is chosen for each key, and whether its rivals may tie with it.
  bool ranks = false;
  bool may_tie = false;

  /// The engine's stream or change feed.
  struct Feed {
    Field action;
    std::optional<Field> commit;
    /// None where it only appends.
    std::vector<ast::ExprPtr> removals;
    /// Its removals are filtered out.
    bool skips_removals = false;
  };
  std::optional<Feed> feed;
  /// A row is a delete if the field has one of the values.
  struct Deletes {
    Field field;
    std::vector<ast::ExprPtr> values;
    bool by_feed = false;
  };
  std::optional<Deletes> deletes;

  bool changed_only = false;
  bool history = false;
  /// The end of a live version; null for NULL.
  ast::ExprPtr open_end;

  std::vector<std::string> notes;

  template <class... Parts>
  void note(fmt::format_string<Parts...> message, Parts&&... parts) {
    notes.push_back(fmt::format(message, std::forward<Parts>(parts)...));
  }
  std::vector<const TargetColumn*> with(Role role) const;
  std::vector<Field> key_fields() const;
  /// Null if there is none.
  const TargetColumn* one(Role role) const;
  /// The column that the field goes into, and the same only if each UPDATE sets it; null if there is none.
  const TargetColumn* column_of(const Field& field) const;
  const TargetColumn* storing(const Field& field) const;
  bool writes_identity() const;
};

/// Throws Refusal; InputError for bad usage or a bad sample.
Load plan_load(const Request& request, const catalog::Catalog& catalog, Dialect dialect);

}  // namespace mergelint::generate
