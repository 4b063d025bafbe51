#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/catalog.hpp"
#include "plan/rel.hpp"

namespace mergelint::plan {

struct InferredTable;
struct SelectState;

/// A column that is in scope, with the name by which it is reached.
struct Visible {
  std::string name;
  std::string key;
  ColumnId id = 0;
  /// It is only a guess that its table has this column.
  bool guessed = false;
  /// Reached only with a qualifier, as after JOIN ... USING.
  bool hidden = false;
  /// Stands in for `id`: the shared column of a FULL JOIN ... USING.
  ExprPtr value;

  void rename(const ast::Name& to) {
    name = to.text;
    key = to.key;
  }
};

/// The tables behind one `*`, all of whose columns show in a relation, inferred ones too. Several after a UNION.
using StarSource = std::vector<InferredTable*>;

/// A relation and the names of its columns.
struct Bound {
  RelPtr rel;
  std::vector<Visible> columns;
  std::vector<StarSource> star_sources;
  /// How many columns stand at a known position: those before a `*` over an open table, or a placeholder.
  size_t placed = 0;
  /// Of a whole query, its SizeLimits::Height.
  size_t height = 0;

  std::vector<ColumnId> column_ids() const;
  bool is_fully_placed() const { return placed == columns.size(); }
};

bool is_open(const StarSource& star_source);

/// One item of FROM.
class Range {
 public:
  /// An alias, or the table's name.
  catalog::Path name;
  /// Set for a table without an alias, as its qualifiers then mention it.
  std::string table_id;
  std::vector<Visible> columns;
  std::vector<StarSource> star_sources;
  bool is_target = false;
  /// Its first column is an array's element, whose fields are columns too.
  bool exposes_fields = false;
  /// The element may be a struct, which `*` would spread into its fields.
  bool may_be_struct = false;
  /// Left out of `*`, and reached only by a qualifier: OLD and NEW in RETURNING.
  bool qualified_only = false;
  /// Why its columns cannot be read here, if so.
  std::string_view absent_because;

  bool is_open() const;
  /// Whether a bare name, or a bare `*`, reaches its columns.
  bool is_searched() const { return !qualified_only && absent_because.empty(); }
  bool is_named(const std::string& key) const { return name.size() == 1 && name.front() == key; }

  /// The columns with one key: how many there are, and the index of the first.
  struct Matches {
    size_t count = 0;
    size_t first = 0;

    bool empty() const { return count == 0; }
  };
  Matches find(const std::string& key) const;
  /// Calls `visit` with the index of each.
  template <class Visit>
  void for_each_match(const std::string& key, const Visit& visit) const {
    for (auto [left, index] = find(key); left > 0; ++index) {
      if (columns[index].key != key) continue;
      --left;
      visit(index);
    }
  }

 private:
  /// An index by name for a wide range, built on first use. Copies share it, since no name changes afterwards.
  mutable std::shared_ptr<const std::unordered_map<std::string, Matches>> index_;
};

/// The names that an expression can read.
struct Scope {
  explicit Scope(const Scope* outer_scope = nullptr)
      : outer(outer_scope), depth(outer_scope != nullptr ? outer_scope->depth + 1 : 0) {}
  explicit Scope(Range only) { ranges.push_back(std::move(only)); }

  const Scope* outer = nullptr;
  int depth = 0;
  std::vector<Range> ranges;
  /// Columns that JOIN ... USING made one.
  std::vector<Visible> joined;
  /// The SELECT whose clauses are being bound.
  SelectState* select = nullptr;
  /// A bare name that could be in any open range is guessed to be in the last.
  bool guesses_last = false;
};

/// A select item.
struct Item {
  ExprPtr value;
  std::string name;
  std::string key;
  bool guessed = false;
  bool has_aggregate = false;
  Span span;
};

struct Items {
  std::vector<Item> list;
  std::vector<StarSource> star_sources;
  /// As Bound::placed; empty where all are.
  std::optional<size_t> placed;
};

}  // namespace mergelint::plan
