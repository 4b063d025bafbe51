#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "syntax/ast/kinds.hpp"
#include "syntax/ast/name.hpp"
#include "syntax/scan/token.hpp"

/// Expressions and queries of every dialect, as written. Brackets leave no node, but an expression's span covers them.
namespace mergelint::ast {

struct Expr;
struct Query;
struct Relation;
/// A copy of a node shares its subtrees, so only whoever has just made a node may change it.
using ExprPtr = std::shared_ptr<Expr>;
using QueryPtr = std::shared_ptr<Query>;
using RelationPtr = std::shared_ptr<Relation>;

struct TypeName {
  /// Lower case, single spaces, no arguments: "double precision". ARRAY<INT> and INT[] are "array".
  std::string name;
  /// A length of MAX is -1.
  std::vector<int> arguments;
  Span span;
  /// Its text says more than these do: an element's type, fields, a unit of length or a schema.
  bool is_partial = false;
};

struct OrderItem {
  ExprPtr value;
  bool descending = false;
  std::optional<bool> nulls_first;
};

struct FrameBound {
  enum class Kind { UnboundedPreceding, Preceding, CurrentRow, Following, UnboundedFollowing } kind{};
  ExprPtr offset;
};

struct Frame {
  enum class Unit { Rows, Range, Groups } unit{};
  FrameBound start;
  FrameBound end;
  bool has_exclusion = false;
};

struct WindowSpec {
  std::optional<Name> base;
  std::vector<ExprPtr> partition_by;
  std::vector<OrderItem> order_by;
  std::optional<Frame> frame;
  Span span;
};

struct Literal {
  enum class Kind { Null, Boolean, Number, String, Binary } kind{};
  /// "true" or "false"; a number's digits; a string with its escapes resolved; hexadecimal digits.
  std::string text;
};

/// A dotted name: a column, a column's fields, a variable, or a niladic function such as CURRENT_DATE.
struct Reference {
  std::vector<Name> parts;
};

/// A value given from outside: `:x`, `$x`, `@x`, `?`, or a string with a template placeholder in it.
struct Parameter {
  enum class Kind { Variable, TemplatedString } kind{};
  /// Lower case and without its sigil for a variable, and different for each `?`; a string's whole text.
  std::string name;
};

/// `$1` or `t.$1`, counted from 1.
struct Positional {
  std::vector<Name> qualifier;
  int position = 0;
};

struct Star {
  struct Replace {
    ExprPtr value;
    Name name;
  };
  struct Rename {
    Name from;
    Name to;
  };
  std::vector<Name> qualifier;
  std::vector<Name> excluded;
  std::vector<Replace> replaced;
  std::vector<Rename> renamed;
  /// Narrowed by a pattern: `* ILIKE '%id'`.
  bool filtered = false;
};

struct Not {
  ExprPtr operand;
};

/// A chain of one operator is one node, however long.
struct Logical {
  enum class Op { And, Or } op{};
  std::vector<ExprPtr> operands;
};

struct Compare {
  CompareOp op{};
  ExprPtr left;
  ExprPtr right;
};

struct Is {
  enum class Test { Null, True, False } test{};
  ExprPtr operand;
  bool negated = false;
};

struct Between {
  ExprPtr operand;
  ExprPtr low;
  ExprPtr high;
  bool negated = false;
};

struct InList {
  ExprPtr operand;
  std::vector<ExprPtr> items;
  bool negated = false;
};

/// `x IN (query)` is Any with Equal; `x NOT IN (query)` is All with NotEqual.
struct Subquery {
  enum class Kind { Scalar, Exists, Array, Any, All } kind{};
  QueryPtr query;
  ExprPtr operand;
  CompareOp op = CompareOp::Equal;
};

struct Case {
  struct Arm {
    ExprPtr when;
    ExprPtr then;
  };
  ExprPtr operand;
  std::vector<Arm> arms;
  ExprPtr otherwise;
};

/// CAST, `::`, TRY_CAST, SAFE_CAST, SQL Server's CONVERT without a style, and typed literals such as DATE '...'.
struct Cast {
  ExprPtr operand;
  TypeName type;
  bool null_on_failure = false;
};

struct Argument {
  ExprPtr value;
  /// `name => value`, or the alias in STRUCT(value AS name).
  std::optional<Name> name;
};

struct Call {
  std::vector<Name> name;
  /// COUNT(*) has one Star.
  std::vector<Argument> arguments;
  bool distinct = false;
  bool ignore_nulls = false;
  /// Inside the brackets, or WITHIN GROUP.
  std::vector<OrderItem> order_by;
  ExprPtr filter;
  std::optional<WindowSpec> over;
};

/// Every other operator and keyword form, named in lower case, with its operands in this order:
///   "+", "-", "*", "/", "%", "||" and any other symbol as written (left, right); "negate" (x)
///   "like", "ilike" (text, pattern[, escape]); "rlike", "similar to" (text, pattern); NOT is a Not around them;
///   LIKE ANY and LIKE ALL are "like any", "ilike any", "like all" (text, patterns...)
///   "path" (x, String) for `x:a`, `x:a.b` and `(x).a`; "subscript" (x, index); "collate" (x, String)
///   "interval" (amount[, String unit]); "extract" (String unit, x); "at time zone" (x, zone)
///   "row" (items...); "array" (items...); "object" (key, value, ...); "in unnest" (x, array)
///   "any" and "all" (x, String comparison, array); "next value" (Reference); "outer join mark" (x) for Oracle's (+)
///   "concat" (texts...), which the parser never makes, is printed with the engine's operator
/// SUBSTRING, POSITION and TRIM with keywords are plain Calls: substring(x, from, for), position(needle, x),
/// trim, ltrim or rtrim(x, characters). A form that has no meaning here gets a name of its own and stays opaque.
struct Operation {
  std::string name;
  std::vector<ExprPtr> operands;
};

struct Lambda {
  std::vector<Name> parameters;
  ExprPtr body;
};

struct Default {};

/// How tightly an expression's outermost operator binds, loosest first. Engines rank a Mixed one, such as `||`,
/// differently.
enum class Precedence { Or, And, Not, Predicate, Mixed, Sum, Product, Atom };

/// SQL that is spelled already, such as a file's own bytes. The parser makes none.
struct Verbatim {
  /// Text, and then an expression if there is one.
  struct Piece {
    std::string text;
    /// Where the text is copied from, if it is.
    Span source;
    ExprPtr operand;
    /// An operand that binds more loosely gets brackets.
    Precedence least = Precedence::Atom;
  };
  std::vector<Piece> pieces;
  Precedence precedence = Precedence::Atom;
};

struct Expr {
  std::variant<Literal, Reference, Parameter, Positional, Star, Not, Logical, Compare, Is, Between, InList, Subquery,
               Case, Cast, Call, Operation, Lambda, Default, Verbatim>
      node;
  Span span;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

struct TableRef {
  QualifiedName name;
  /// AT, BEFORE, CHANGES, VERSION AS OF, FOR SYSTEM_TIME: not the table's present rows.
  bool other_version = false;
  bool sampled = false;
};

/// `@stage/path`, or files read in place.
struct Stage {};

struct Derived {
  QueryPtr query;
  bool lateral = false;
};

/// FLATTEN, UNNEST, GENERATOR, EXPLODE and any other, with or without TABLE(...), LATERAL or LATERAL VIEW.
struct TableFunction {
  Call call;
  /// WITH ORDINALITY or WITH OFFSET, and the latter's alias.
  enum class Numbering { None, Ordinality, Offset } numbering = Numbering::None;
  std::optional<Name> numbering_alias;
  /// Columns that the call itself defines: OPENJSON(...) WITH (a INT), f() AS x(a INT).
  std::vector<Name> defined_columns;
};

/// CROSS APPLY and OUTER APPLY are Cross and Left joins to a lateral relation. A comma is Cross.
enum class JoinKind { Inner, Left, Right, Full, Cross, Semi, Anti, AsOf };

struct JoinStep {
  JoinKind kind{};
  RelationPtr right;
  ExprPtr on;
  std::vector<Name> using_columns;
  bool natural = false;
  Span span;
  /// If not empty, the whole step as SQL, from its JOIN or comma on. The parser leaves it empty.
  std::string verbatim;
};

/// Applied from left to right.
struct Joins {
  RelationPtr first;
  std::vector<JoinStep> steps;
};

/// PIVOT, UNPIVOT, MATCH_RECOGNIZE and the like: read, but with no model of the rows that come out.
struct Reshaped {
  std::string construct;
  RelationPtr input;
};

struct Relation {
  std::variant<TableRef, Stage, Derived, TableFunction, Joins, Reshaped> node;
  std::optional<Name> alias;
  std::vector<Name> column_aliases;
  /// Without the alias.
  Span span;
};

struct SelectItem {
  ExprPtr value;
  std::optional<Name> alias;
  Span span;
};

struct GroupBy {
  /// ROLLUP(...), CUBE(...) and GROUPING SETS(...) are Operations "rollup", "cube" and "grouping sets", whose
  /// bracketed sets are "row" Operations. `a, b WITH ROLLUP` is one "rollup".
  std::vector<ExprPtr> items;
  bool all = false;
  Span span;
};

struct NamedWindow {
  Name name;
  WindowSpec spec;
};

struct Select {
  /// The DISTINCT keyword, which is nowhere in a SELECT that is built.
  std::optional<Span> distinct;
  std::vector<ExprPtr> distinct_on;
  std::vector<SelectItem> items;
  /// SELECT ... INTO a table or variables.
  std::vector<QualifiedName> into;
  bool into_temporary = false;
  RelationPtr from;
  ExprPtr where;
  std::optional<GroupBy> group_by;
  ExprPtr having;
  ExprPtr qualify;
  std::vector<NamedWindow> windows;
  /// CONNECT BY, SELECT AS STRUCT and the like, by name: a clause that changes the rows in a way that has no model.
  std::string unmodelled;
};

struct Values {
  std::vector<std::vector<ExprPtr>> rows;
};

/// A chain of one operator is one node, however long.
struct SetOperation {
  enum class Op { Union, Intersect, Except } op{};
  bool all = false;
  bool by_name = false;
  std::vector<QueryPtr> inputs;
  /// The first operator's keywords.
  Span keyword;
};

struct Cte {
  Name name;
  std::vector<Name> columns;
  /// Null where the body is not a query, such as a DELETE ... RETURNING.
  QueryPtr query;
};

struct With {
  bool recursive = false;
  std::vector<Cte> ctes;
};

/// LIMIT, FETCH, OFFSET, and the TOP of a SELECT.
struct Limit {
  ExprPtr count;
  ExprPtr offset;
  bool with_ties = false;
  bool percent = false;
};

/// Text that the grammar takes and no other node stands for, such as ONLY or a lock hint.
struct Unparsed {
  Span span;
  /// Its words, after the name of the table that it is said of.
  std::string words;
  enum class Bearing {
    Hint,   ///< It affects only locks or the engine's plan, not a lone session's result.
    Local,  ///< It affects which of one table's rows are read, or one type.
    Anything,
  } bearing = Bearing::Anything;
  std::vector<syntax::Token> tokens;
};

struct Query {
  With with;
  /// A QueryPtr is a bracketed query that has a WITH, ORDER BY or limit both inside and outside the brackets.
  std::variant<Select, Values, SetOperation, QueryPtr, Verbatim> body;
  std::vector<OrderItem> order_by;
  Limit limit;
  Span span;
  /// Filled only for the outermost query of a view or a CREATE TABLE ... AS.
  std::vector<Unparsed> unparsed;
};

}  // namespace mergelint::ast
