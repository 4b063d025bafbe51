#pragma once

#include <vector>

#include "transpile/merge/change.hpp"

/// A MERGE is first written as it is meant, and then lowered step by step to what the new engine has.
namespace mergelint::transpile {

struct When {
  plan::Match match{};
  plan::Action action{};
  /// Empty where there is none.
  Sql guard;
  /// The columns that the guard reads.
  std::vector<plan::ColumnId> reads;
  std::vector<Setting> settings;
  Span span;
};

struct MergeParts {
  const plan::Merge* merge = nullptr;
  Destination destination;
  Range source;
  Sql on;
  /// By kind, each kind in the order in which it is tried.
  std::vector<When> whens;
};

// merge.cpp
/// `unique` says that no target row can match twice. Empty if no clause acts.
Statements write_merge(Writer& writer, const plan::Merge& merge, const ast::Relation& target, bool unique);
Statements update_as_merge(Writer& writer, const plan::Update& update, const ast::Update& syntax);

// clauses.cpp
/// Those that a row can reach, by kind, each kind in the order in which the original's engine tries it.
std::vector<const plan::Clause*> reachable_clauses(const plan::Merge& merge, Dialect dialect);
/// With DELETE WHERE as a clause of its own.
std::vector<When> write_whens(Writer& writer, const Destination& destination, const plan::Merge& merge);
/// Keeps the rows of each DO NOTHING from the later clauses instead.
void lower_do_nothing(const Writer& writer, std::vector<When>& whens);
/// Leaves each kind a DELETE and then an UPDATE, or one INSERT.
void one_clause_per_action(const Writer& writer, const Destination& destination, std::vector<When>& whens);
/// Moves an UPDATE's guard into its values.
void guard_in_values(const Writer& writer, const Destination& destination, When& update);
ast::MergeClause clause_of(const Writer& writer, const Destination& destination, const When& when);
When* find_when(std::vector<When>& whens, plan::Match match, plan::Action action);

// join.cpp
/// A conjunct of ON that compares a target column with a source column.
struct KeyPair {
  const plan::Expr* test = nullptr;
  /// Indexes the target's columns.
  size_t column = 0;
  plan::ColumnId source = 0;
  bool null_safe = false;
};
std::vector<KeyPair> key_pairs(const plan::Merge& merge);
/// Whether ON compares each column of this key of the target with `=`.
bool joins_on(const plan::Merge& merge, const catalog::Key& key);
/// Indexes of the target's columns that these ids include.
std::vector<size_t> target_columns(const plan::Merge& merge, std::span<const plan::ColumnId> ids);
/// Takes `SET t.k = s.k` out of the MATCHED clauses where ON has made the two equal.
void drop_idle_settings(const Writer& writer, const plan::Merge& merge, std::vector<When>& whens);
/// Indexes of the target's columns that ON reads and that an UPDATE of this kind may change.
std::vector<size_t> changed_join_columns(const Writer& writer, const plan::Merge& merge, plan::Match match);
/// Makes a column of the source of each subquery that the engine does not take where it stands.
void move_subqueries_to_source(Writer& writer, const plan::Merge& merge, Range& source, bool of_on);
/// Some conjuncts of ON.
Sql write_on(Writer& writer, const plan::Merge& merge, std::span<const plan::ExprPtr> parts);
/// A target column in a form that ON does not count as reading, for an engine that refuses to update what ON reads.
Sql hidden_from_on(const Writer& writer, plan::ColumnId id);

// duplicates.cpp

/// Says so if the engines would treat duplicate matches of this MERGE differently. Gives a statement to run first that
/// fails where the original would, if the new engine would pick a row and can raise an error.
Statements keep_duplicate_rule(Writer& writer, const MergeParts& parts, bool stays_a_merge);

// by_source.cpp
/// Writes the source with one more row for each key that only the target has, and an ON that matches those. Returns the
/// column that is 1 in such a row, and else 0.
Sql add_missing_keys(Writer& writer, MergeParts& parts);
/// Turns the NOT MATCHED BY SOURCE clauses into MATCHED ones for those rows.
void match_missing_keys(const Sql& marker, std::vector<When>& whens);

// trailing_where.cpp
/// For the engine whose guards follow the action, and whose DELETE is part of the UPDATE.
std::vector<ast::MergeClause> write_trailing_guards(Writer& writer, MergeParts& parts);

// as_statements.cpp
/// DELETE, UPDATE and INSERT in place of the MERGE.
Statements write_as_statements(Writer& writer, MergeParts& parts);

}  // namespace mergelint::transpile
