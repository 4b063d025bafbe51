#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "dialect/constructs.hpp"
#include "plan/bind.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "transpile/job.hpp"
#include "transpile/sql.hpp"

/// Writes a bound plan as SQL. An expression's translation has the value that it had, in a type of the same kind; an
/// integer may become a decimal without places. Whatever cannot be kept is refused.
namespace mergelint::transpile {

inline const Type text_type{TypeKind::Text};
inline const Type date_type{TypeKind::Date};
inline const Type timestamp_type{TypeKind::Timestamp};
inline const Type count_type{TypeKind::Integer, 10, 0};
inline const Type wide_integer{TypeKind::Integer, 19, 0};

inline bool is_whole(const Type& type) {
  return type.kind == TypeKind::Integer || (type.kind == TypeKind::Decimal && type.scale == 0);
}

/// How a column is read at the place being written.
struct Binding {
  Sql sql;
  /// Its name alone, where it has one.
  std::string name;
  /// The depth of subqueries at which the name alone is not ambiguous; -1 for none.
  int bare_at = -1;
  /// For one that has no name, should it need one.
  std::string_view spare_name = "computed";
};

/// A query as it is written, with the name of each of its columns: empty for one that it leaves out.
struct Written {
  ast::QueryPtr query;
  std::vector<std::string> names;
  /// It lacks the columns of a `*` that nobody names.
  bool partial = false;
  /// Of a table or a CTE, in the place of `query`.
  std::string name;
};

/// The CTEs that one WITH will define, each after those that it reads.
struct WithClause {
  ast::With clause;
  std::map<const plan::Definition*, Written> known;
  std::vector<std::string> names;
};

/// The state of writing one statement. The functions declared after it do the work.
struct Writer {
  Writer(Job& script_job, const plan::Statement& bound, std::span<const plan::FromItem> items);

  Job& job;
  const plan::Statement& statement;

  Dialect from;
  Dialect to;
  std::map<const plan::Rel*, const ast::Relation*> from_items;
  /// Parallel to the statement's columns. Empty for one that cannot be read here.
  std::vector<Binding> bindings;
  int depth = 0;
  /// The qualifiers that are in force, which a new table must not hide.
  std::vector<std::string> qualifiers;
  /// Where CTEs are gathered; null outside any query.
  WithClause* with = nullptr;
  /// Each reader of a CTE gets its query.
  bool inlines_ctes = false;
  /// Nothing may depend on the session, so a zoned timestamp is written as its wall clock in UTC.
  bool ignores_session = false;
  /// The recursive CTE that is being written; null if none is.
  const Written* recursion = nullptr;
  /// For a MERGE that is to read some columns with other values.
  std::map<plan::ColumnId, Sql> substitutes;

  /// Expressions that have become columns, and arguments that are written already.
  std::map<const plan::Expr*, Sql> moved;
  /// Columns that hold only an untyped NULL, on an engine that would give them a type of its own choosing.
  std::set<plan::ColumnId> null_columns;
  /// The columns that table functions give.
  std::set<plan::ColumnId> expanded_columns;
  /// Those that tables give.
  std::set<plan::ColumnId> stored_columns;
  /// The JSON that each of these texts was written out from.
  std::map<ast::ExprPtr, Sql> json_texts;
  /// How many more expressions may be built.
  mutable size_t allowance;

  bool offers(Construct construct) const { return mergelint::offers(to, construct); }
  /// The two dialects differ at most in how the engine stores tables.
  bool keeps_engine() const { return is_same_engine(from, to); }
  const plan::Column& column(plan::ColumnId id) const { return statement.columns[id]; }
  /// NULL also where it is no constant.
  Value constant(const plan::Expr& expr) const { return constant_value(expr, from).value_or(Value()); }
  /// Refuses with "ENGINE has no WHAT".
  [[noreturn]] void lacks(Span span, std::string_view what) const;
  /// Refuses an expression for which no lowering is known.
  [[noreturn]] void give_up(Span span) const;
  /// Counts expressions that are built, kept or not, and refuses past the allowance. A lowering may write an operand
  /// twice, and nested ones multiply that.
  void spend(size_t parts, Span span) const;
  /// On one line, and in brackets if it binds more loosely than `least`.
  std::string text(const Sql& sql, ast::Precedence least = ast::Precedence::Or) const;
  bool same(const Sql& a, const Sql& b) const { return a.tree == b.tree || text(a) == text(b); }
};

/// Gathers the CTEs of what is written while it is open, unless an outer WITH already does.
class WithScope {
 public:
  explicit WithScope(Writer& writer);
  ~WithScope() { writer_.with = outer_; }
  WithScope(const WithScope&) = delete;
  WithScope& operator=(const WithScope&) = delete;

  /// Empty if it has gathered nothing.
  ast::With close();

 private:
  Writer& writer_;
  WithClause* outer_;
  WithClause own_;
};

// forms.cpp
/// A form of the dialect's tables, else its function of this meaning; nullopt if it has neither.
std::optional<Sql> try_call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments);
Sql call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments, Span span);
/// Whether the engine has a clause, which the printer then spells.
bool has_form(Dialect to, std::string_view meaning, size_t arguments = 0);
/// A form that is no expression; empty if the engine has none.
std::string phrase(Dialect to, std::string_view meaning, std::optional<std::string_view> argument = {});

// expression/logic.cpp
Sql as_value(const Writer& writer, const Sql& sql);
Sql as_condition(const Writer& writer, const Sql& sql);
Sql truth(const Writer& writer, bool holds);
/// Never NULL.
Sql not_true(const Writer& writer, const Sql& condition);
Sql not_distinct(const Writer& writer, const Sql& a, const Sql& b, bool negated = false);
/// A text as it must be compared, sorted or grouped for the new engine to tell apart what the original's does. `type`
/// is that of the comparison.
Sql comparable(const Writer& writer, Sql sql, const Type& type, Span span);
/// Whether `comparable` leaves values of the type as they are.
bool compares_alike(const Writer& writer, const Type& type, Span span);

// expression/expressions.cpp
Sql value(Writer& writer, const plan::Expr& expr);
std::vector<Sql> values(Writer& writer, std::span<const plan::ExprPtr> exprs);
/// Empty for null.
Sql condition(Writer& writer, const plan::ExprPtr& expr);
/// Where NULL must stay apart from false, as in a CHECK.
Sql exact_condition(Writer& writer, const plan::Expr& expr);
/// As `value`, where the context gives a constant its type.
Sql plain_value(Writer& writer, const plan::Expr& expr);

// expression/parameters.cpp

Sql write_parameter(const Writer& writer, const plan::Parameter& node, Span span);

// expression/constants.cpp
Sql literal(const Writer& writer, const Value& constant, const Type& type = {});
Sql text_literal(const Writer& writer, std::string_view text);
/// A constant that has its type even where nothing else gives it one.
Sql typed_literal(const Writer& writer, const Value& constant, const Type& type, Span span);

// expression/types.cpp
/// The type of a column that holds all that the original's does, as far as the engine has one.
std::string column_type(const Writer& writer, const Type& type, Span span);
/// A text type with the padding and the collation that its column has in the translation.
Type translated_text(Dialect from, Dialect to, const Type& type);
/// CAST, with no regard to how the engines differ in it.
Sql cast_to(const Writer& writer, const Sql& sql, const Type& type, Span span, bool null_on_failure = false);

// expression/conversions.cpp
/// Converts as the original's engine does.
Sql convert(Writer& writer, const Sql& sql, const Type& from, const Type& to, Span span, bool null_on_failure = false);
/// The expression as a column of this type takes it.
Sql stored(Writer& writer, const plan::Expr& expr, const Type& column);
Sql as_text(Writer& writer, const plan::Expr& expr);
/// `sql` is the expression's. If that is a CHAR(n), gives it with or without the blanks that fill it, whether or not
/// the new engine holds them.
Sql with_padding(const Writer& writer, const Sql& sql, const plan::Expr& expr, bool is_filled);
/// Of 32 bits, which is what most functions want.
Sql as_count(Writer& writer, const plan::Expr& expr);
Sql as_number(Writer& writer, const plan::Expr& expr);

// functions/calls.cpp, and the families of calls.hpp
Sql write_call(Writer& writer, const plan::Expr& expr);
Sql write_unknown(Writer& writer, std::string_view name, std::span<const plan::ExprPtr> arguments, Span span);
struct Typed {
  Sql sql;
  Type type;
};

// functions/zones.cpp

/// For a value that is to become `result`: says so if that reads the wall clock of a zoned timestamp, and only one of
/// the engines keeps the offset that it was written with.
void account_for_offset(const Writer& writer, const plan::Expr& operand, const Type& result);

/// The same if it drops digits of a second, and the engines may keep or round them differently.
void account_for_fraction(const Writer& writer, const plan::Expr& operand, const Type& result);

// json/json.cpp

/// JSON as the text that stands for it on an engine that stores none.
Sql stored_text(Writer& writer, const Sql& json);
/// Nullopt for an expression that neither reads nor makes JSON. Asked before anything else.
std::optional<Sql> lower_json(Writer& writer, const plan::Expr& expr);
/// A JSON value as it is stored in a column of this type, or another value in a JSON column.
Sql store_json(Writer& writer, const plan::Expr& expr, const Type& column);
/// Refuses JSON that is to be compared, sorted or grouped, unless both engines do that by its value.
void require_comparable_json(const Writer& writer, const Type& type, Span span);

// query/aggregates.cpp
Sql write_aggregate(Writer& writer, const plan::AggregateCall& node, const Type& result,
                    const ast::WindowSpec* over = nullptr);
Sql write_window(Writer& writer, const plan::WindowCall& node, const Type& result);
/// One key, or two where NULLs are put in place by a CASE; none for a constant.
std::vector<ast::OrderItem> write_sort_key(const Writer& writer, const Sql& key, const plan::SortKey& order);

// query/queries.cpp
enum class Use {
  Result,  ///< Its rows are returned, in their order.
  Table,   ///< The same, and each column needs a name of its own.
  View,    ///< As Table, but the order of rows does not count.
  Whole,   ///< Every column counts, but not its name or the order of rows.
  Named,   ///< Only the columns that are read by name count.
};
/// With a WITH of its own, unless one is being gathered. `names` replace those of the first columns.
ast::QueryPtr write_query(Writer& writer, const plan::Rel& rel, Use use, std::span<const std::string> names = {});

/// The same for a statement that is a query.
inline Statements write_rows(Writer& writer, Use use, std::span<const std::string> names = {}) {
  return {{write_query(writer, *writer.statement.as<plan::Query>()->rows, use, names)}};
}

// query/subqueries.cpp
/// `matches_only` says that NULL and false will have the same effect.
Sql write_subquery(Writer& writer, const plan::Subquery& node, Span span, bool matches_only);

}  // namespace mergelint::transpile
