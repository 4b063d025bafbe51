#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "dialect/binding.hpp"
#include "plan/bind.hpp"
#include "plan/binder/inference.hpp"
#include "plan/binder/scope.hpp"
#include "plan/binder/size_limits.hpp"
#include "plan/statement.hpp"
#include "syntax/ast/statement.hpp"

/// The binder's inner parts. Nothing outside plan/ includes this.
namespace mergelint::plan {

/// What one SELECT gathers while its clauses are bound.
struct SelectState {
  const ast::Select* syntax = nullptr;
  Items items;
  /// Maps an alias's normalised name to its item.
  std::unordered_map<std::string_view, size_t> aliases;
  enum class Aliases { Hidden, AfterColumns, BeforeColumns } alias_use = Aliases::Hidden;
  /// False in WHERE, in GROUP BY and inside an aggregate.
  bool after_grouping = false;
  std::vector<AggregateCall> aggregates;
  std::vector<ColumnId> aggregate_columns;
  std::vector<WindowCall> windows;
  std::vector<ColumnId> window_columns;
  /// Set-returning functions among the items.
  std::vector<RelPtr> expansions;
  /// Counts reads of aggregates and windows, to tell which items hold one.
  size_t aggregate_reads = 0;
};

/// A CTE, or the query of a view or a snapshot.
struct Cte {
  std::string key;
  Bound bound;
  std::shared_ptr<const Definition> definition;
  /// Set while its own recursive step is bound.
  std::optional<size_t> recursion;
  bool read_itself = false;
  std::vector<std::pair<ColumnId, int>> outer_reads;

  /// Sets `definition` to this one, with the query and the names of `bound`.
  void define(Definition head);
};

/// The state of one pass over one statement. The functions declared after it do the work.
struct Binder {
  Inference& inference;
  const BindRequest& request;
  /// These change while a view, or an expression of a table's DDL, is bound.
  const catalog::Catalog* catalog = request.catalog;
  Dialect dialect = request.dialect;
  const BindingFacts& facts = binding_facts(request.dialect);
  Statement result;

  /// Parallel to result.columns.
  std::vector<std::optional<TypeSlot>> slots;
  /// The members of result.tables, for fast lookup.
  std::unordered_set<const catalog::Table*> scanned;
  std::unordered_set<const catalog::Table*> looked_up;
  /// For each of the target's columns, its place in the list of assignments that last had it.
  std::vector<size_t> assigned_at;
  /// The innermost last.
  std::vector<Cte> ctes;
  /// Views and snapshots by their queries; without a definition while they are being bound.
  std::map<const ast::Query*, Cte> expanded;
  /// Every column that was read from inside a subquery, with the depth of its scope.
  std::vector<std::pair<ColumnId, int>> outer_reads;
  std::vector<std::string> lambda_parameters;
  /// The range that a comparison's left column was guessed to be in, so that its right one is guessed elsewhere.
  const Range* last_guess = nullptr;
  std::optional<ColumnId> merge_action;
  SizeLimits limits;
  size_t recursions = 0;
  int expansion_depth = 0;
  bool has_placeholders = false;
  bool in_merge = false;

  /// Looks a name up, and lists the table in the result.
  catalog::TablePtr find(const ast::QualifiedName& name);

  ColumnId add_column(Column&& column, std::optional<TypeSlot> slot = std::nullopt);
  /// A new column with the type of `value`.
  ColumnId add_column(const Expr& value, const std::string& name = {}, const std::string& key = {}, Span span = {});
  /// A new column like an old one.
  ColumnId copy_column(ColumnId id);
  ExprPtr read(ColumnId id, Span span = {}, bool guessed = false) const;
  std::vector<ExprPtr> read_all(const std::vector<ColumnId>& ids) const;
  void note_placeholders(std::span<const ast::Name> parts);
  Problem& invalid(std::string message, Span span, bool certain = true);
  void unmodelled(std::string_view construct, Span span, bool plan_is_sound = false, Problem::Cause cause = {});
  /// The reads logged since `mark` of columns at or outside the scope of this depth.
  std::vector<ColumnId> outer_reads_since(size_t mark, int depth) const;
};

// These construct each node in place, since moving one costs as much as making it.
template <class Node>
ExprPtr make_expr(Node&& node, const Type& type, bool type_known, Span span) {
  return std::make_shared<Expr>(std::forward<Node>(node), type, type_known && type.kind != TypeKind::Unknown, span);
}
template <class Node>
ExprPtr make_condition(Node&& node, Span span) {
  return make_expr(std::forward<Node>(node), Type{.kind = TypeKind::Boolean}, true, span);
}
template <class Node>
RelPtr make_rel(Node&& node, std::vector<ColumnId> columns, Span span) {
  return std::make_shared<Rel>(std::forward<Node>(node), std::move(columns), span);
}

/// `bound` with the node that gives its columns.
template <class Node>
Bound with_rel(Bound bound, Node&& node, Span span) {
  bound.rel = make_rel(std::forward<Node>(node), bound.column_ids(), span);
  return bound;
}

// typing.cpp
ExprPtr with_span(const Expr& value, Span span);
ExprPtr make_constant(const Binder& binder, Value value, Span span = {});
ExprPtr make_opaque(std::string name, std::vector<ExprPtr> arguments, bool deterministic, Span span);
ExprPtr make_cast(Binder& binder, const ExprPtr& operand, const Type& type, Cast cast, Span span);
ExprPtr make_compare(Binder& binder, CompareOp op, ExprPtr left, ExprPtr right, Span span);
ExprPtr make_logical(Logical::Op op, const std::vector<ExprPtr>& operands, Span span);
ExprPtr make_case(Binder& binder, Case node, Span span);
ExprPtr make_coalesce(Binder& binder, std::vector<ExprPtr> operands, Span span);
/// A modelled function where the dialect has one, else an Opaque.
ExprPtr make_call(Binder& binder, const std::string& name, std::vector<ExprPtr> arguments, Span span);
RelPtr make_filter(RelPtr input, ExprPtr condition);
struct Unified {
  Type type;
  bool known = false;
  std::optional<TypeSlot> slot;
};
enum class Purpose { Compare, Combine };
/// Casts the operands to their common type, as far as the purpose needs.
Unified unify(Binder& binder, std::span<ExprPtr* const> operands, Purpose purpose);
Unified unify(Binder& binder, std::vector<ExprPtr>& operands, Purpose purpose);
std::optional<TypeSlot> slot_of(Binder& binder, const Expr& expr);
/// Notes that a value of unknown type is used as one of this kind.
void expect_kind(Binder& binder, const Expr& expr, TypeKind kind, Inference::Strength strength);
/// Gives a slot of unknown type the type of an operand that it is compared or combined with.
void inform(Binder& binder, TypeSlot slot, const Expr& operand);
/// The expression's type; in a pass that is still learning, the one that it is likely to get.
const Type& likely_type(Binder& binder, const Expr& expr);
/// Notes that `value` is stored in the column.
void expect_column(Binder& binder, const Expr& value, ColumnId column);
ExprPtr as_condition(Binder& binder, const ExprPtr& expr);

// names.cpp
ExprPtr bind_reference(Binder& binder, const Scope& scope, std::span<const ast::Name> parts, Span span);
ExprPtr bind_positional(Binder& binder, const Scope& scope, const ast::Positional& positional, Span span);
ExprPtr bind_parameter(Binder& binder, Parameter parameter, Span span);
ExprPtr next_value(Binder& binder, const ast::QualifiedName& sequence, Span span);
/// A column of this range or scope alone; null if it has none, or none until the next pass. `span` is for the
/// value, where that is more than the name.
ExprPtr column_in(Binder& binder, const Range& range, const ast::Name& name, Span span = {});
ExprPtr column_in(Binder& binder, const Scope& scope, const ast::Name& name);
/// Infers that each of the open tables has a column of this name.
void infer_into(Binder& binder, const StarSource& star_source, const ast::Name& name, bool guessed);
/// Reports a column that the DDL lacks. Since the DDL may be the one that is wrong, the table is open from here on.
ExprPtr missing_column(Binder& binder, const Range* range, const ast::Name& name);
/// The range that a qualifier names, and its scope.
std::pair<const Range*, const Scope*> find_range(Binder& binder, const Scope& scope,
                                                 std::span<const ast::Name> qualifier);
/// A placeholder that stands alone may be any SQL at all.
bool is_bare_placeholder(const ast::Name& name);

// expressions.cpp
ExprPtr bind_expr(Binder& binder, const Scope& scope, const ast::Expr& expr);
/// Returns null if `expr` is null.
ExprPtr bind_condition(Binder& binder, const Scope& scope, const ast::ExprPtr& expr);
std::vector<ExprPtr> bind_exprs(Binder& binder, const Scope& scope, const std::vector<ast::ExprPtr>& exprs);
/// The items of `(a, b)`; null for any other expression.
const std::vector<ast::ExprPtr>* row_items(const ast::Expr& expr);
SortKey sort_key(const Binder& binder, const ast::OrderItem& item, ExprPtr value);

// calls.cpp
ExprPtr bind_call(Binder& binder, const Scope& scope, const ast::Call& call, Span span);
/// In lower case, with its schema if that is not the engine's own.
std::string function_name(const ast::Call& call);

// aggregates.cpp
ExprPtr bind_aggregate(Binder& binder, const Scope& scope, const ast::Call& call, Span span);
ExprPtr bind_window(Binder& binder, const Scope& scope, const ast::Call& call, Span span);
/// Adds a window to the SELECT and gives its value.
ExprPtr add_window(Binder& binder, SelectState& select, WindowCall call);
/// Wraps a column in ANY_VALUE, for a grouped query that reads it though it is not known to be a key.
ExprPtr any_value(Binder& binder, SelectState& select, const ExprPtr& column);

// grouping.cpp
/// Groups `input`, and makes `exprs` and the windows read the groups.
RelPtr bind_grouping(Binder& binder, Scope& scope, RelPtr input, std::span<ExprPtr* const> exprs);

// items.cpp
void bind_items(Binder& binder, const Scope& scope, const std::vector<ast::SelectItem>& syntax, Items& items);
void expand_star(Binder& binder, const Scope& scope, const ast::Star& star, Span span, Items& items);
/// The item that a number in GROUP BY or ORDER BY names; null if `expr` is no number.
ExprPtr item_by_ordinal(Binder& binder, const Items& items, const ast::Expr& expr);

// select.cpp
Bound bind_select(Binder& binder, const Scope* outer, const ast::Query& query, const ast::Select& select);
/// The column that holds `value`, which the projection gains if it lacks one.
ColumnId projected(Binder& binder, Project& project, std::vector<ColumnId>& columns, const ExprPtr& value);
/// ORDER BY and the limit, over the columns of a set operation or the like.
Bound bind_ordering(Binder& binder, const Scope* outer, const ast::Query& query, Bound input);

// queries.cpp
Bound bind_query(Binder& binder, const Scope* outer, const ast::Query& query);
/// Binds the CTEs, and leaves them in scope.
void bind_with(Binder& binder, const Scope* outer, const ast::With& with);
Bound read_cte(Binder& binder, Cte& cte, Span span);
void rename_columns(Binder& binder, Bound& bound, std::span<const ast::Name> names, Span span);
/// Gives the relation new columns, of the same names, that hold these values.
void project(Binder& binder, Bound& bound, std::vector<ExprPtr> values, Span span);

// set_operations.cpp
Bound combine(Binder& binder, const ast::SetOperation& syntax, std::vector<Bound> inputs);
/// Makes the inputs' columns agree in number, order and type, and gives new columns for their combination.
Bound align(Binder& binder, const ast::SetOperation& syntax, std::vector<Bound>& inputs);

// tables.cpp
Bound scan_table(Binder& binder, const catalog::TablePtr& found, Span span);
/// A table, a view's query or a snapshot's.
Bound read_table(Binder& binder, const catalog::TablePtr& found, Span span);
Bound read_stage(Binder& binder, Span span);
Bound read_unmodelled(Binder& binder, std::string_view construct, Span span, Problem::Cause cause = {});

// from.cpp
/// Adds the relation's ranges to `scope`. A lateral relation reads `left` too.
RelPtr bind_relation(Binder& binder, Scope& scope, const Scope* left, const ast::Relation& relation);
catalog::Path path_of(const ast::Name& alias);
Range make_range(Bound&& bound, catalog::Path name);
/// The condition of USING (columns). The right side's ranges join `left`.
ExprPtr join_using(Binder& binder, Scope& left, Scope& right, std::span<const ast::Name> names, Join::Kind kind);

// table_functions.cpp
Bound bind_table_function(Binder& binder, const Scope& scope, const ast::TableFunction& function,
                          const ast::Relation& relation);
/// The value of a set-returning function among the select items; null if the call is none.
ExprPtr bind_expansion(Binder& binder, const Scope& scope, const ast::Call& call, Span span);

// targets.cpp
struct BoundTarget {
  Target target;
  Range range;
};
BoundTarget bind_target(Binder& binder, const catalog::TablePtr& table, const ast::QualifiedName& name,
                        const std::optional<ast::Name>& alias);
BoundTarget bind_target(Binder& binder, const ast::QualifiedName& name, const std::optional<ast::Name>& alias = {});
BoundTarget bind_target(Binder& binder, const ast::Relation& relation);
struct WrittenColumn {
  /// The index among the target's columns; nullopt if it is not known, or not until the next pass.
  std::optional<size_t> index;
  /// The type slot of a column that the next pass will know.
  std::optional<TypeSlot> slot;
};
WrittenColumn written_column(Binder& binder, const BoundTarget& target, const ast::QualifiedName& name);
void assign(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments, Assignment assignment);
/// Adds no assignment unless the column is known.
void assign(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments,
            const WrittenColumn& column, ExprPtr value, Span span);
/// Binds a value to be stored in the column, which may be the word DEFAULT.
ExprPtr bind_written_value(Binder& binder, const Scope& scope, const BoundTarget& target, std::optional<size_t> column,
                           const ast::Expr& value);
std::vector<Assignment> bind_assignments(Binder& binder, const Scope& scope, const BoundTarget& target,
                                         const std::vector<ast::Assignment>& syntax);
/// The columns that an INSERT without a column list fills with so many values; nullopt if they are not known.
std::optional<std::vector<size_t>> implicit_columns(Binder& binder, const BoundTarget& target, size_t count, Span span);
void add_defaults(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments);
/// The target is the first range of `visible`.
std::optional<Returning> bind_returning(Binder& binder, const Scope& visible, const BoundTarget& target,
                                        const std::optional<ast::Returning>& syntax);

// merge.cpp
Merge bind_merge(Binder& binder, const ast::Merge& syntax);
/// The fields that only repeat what is written.
Merge merge_head(const ast::Merge& syntax, const Target& target);

// on_conflict.cpp
Merge bind_on_conflict(Binder& binder, const ast::Merge& syntax);

// delete_insert.cpp
/// The expression with each of these columns replaced by its value. Subqueries are not entered.
ExprPtr substituted(const ExprPtr& expr, const std::vector<ColumnId>& columns, const std::vector<ExprPtr>& values);
Merge bind_delete_insert(Binder& binder, const ast::Merge& syntax);

// writes.cpp
/// The target of an UPDATE or DELETE, and what FROM or USING adds to it.
struct Joined {
  BoundTarget target;
  Scope scope;
  RelPtr from;
  /// The ON conditions of the joins that the target was taken out of.
  std::vector<ast::ExprPtr> conditions;
};
Joined bind_joined(Binder& binder, const ast::With& with, const ast::Relation& target, const ast::RelationPtr& from);
/// With the joins' conditions. Null if there is none at all.
ExprPtr bind_where(Binder& binder, const Joined& joined, const ast::ExprPtr& where);
/// Without RETURNING.
Insert bind_inserted_rows(Binder& binder, const BoundTarget& target, const ast::Insert& syntax);
/// The clause that stands for the INSERT of a load that is not written as a MERGE.
Clause insert_clause(const ast::Merge& syntax, const Insert& insert, bool incomplete);
Insert bind_insert(Binder& binder, const ast::Insert& syntax);
Insert bind_fill(Binder& binder, const catalog::TablePtr& table, const ast::Query* query);
Update bind_update(Binder& binder, const ast::Update& syntax);
Delete bind_delete(Binder& binder, const ast::Delete& syntax);

}  // namespace mergelint::plan
