#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "syntax/ast/kinds.hpp"
#include "text/span.hpp"
#include "value/function_id.hpp"
#include "value/type.hpp"
#include "value/value.hpp"

namespace mergelint {
struct Function;
}

namespace mergelint::plan {

struct Expr;
struct Rel;
using ExprPtr = std::shared_ptr<const Expr>;
using RelPtr = std::shared_ptr<const Rel>;

/// Indexes Statement::columns. Exactly one node produces each column, so a subquery reads an outer row's by its id.
using ColumnId = uint32_t;

struct Constant {
  Value value;
  /// Of the cast that it was folded from: see Cast.
  std::string approximate_type;
};

struct ColumnRef {
  ColumnId id = 0;
  /// The name has no qualifier and could belong to several tables without DDL. `id` is the likeliest, good enough to
  /// run on; but nothing known of that column or its table holds for this reference.
  bool guessed = false;
};

struct Parameter {
  /// A Variable has one value throughout the statement. A Placeholder is template text, which may as well be a
  /// column, a list of them or a condition: it is no constant.
  enum class Kind { Variable, Placeholder } kind{};
  std::string name;
};

using ast::CompareOp;
constexpr bool is_equality(CompareOp op) { return op == CompareOp::Equal || op == CompareOp::NotDistinct; }

/// The operator for the same comparison with its operands swapped.
constexpr CompareOp mirrored(CompareOp op) {
  switch (op) {
    case CompareOp::Less: return CompareOp::Greater;
    case CompareOp::LessOrEqual: return CompareOp::GreaterOrEqual;
    case CompareOp::Greater: return CompareOp::Less;
    case CompareOp::GreaterOrEqual: return CompareOp::LessOrEqual;
    default: return op;
  }
}

/// The operator that gives false where this one gives true.
constexpr CompareOp opposite(CompareOp op) {
  using enum CompareOp;
  switch (op) {
    case Equal: return NotEqual;
    case NotEqual: return Equal;
    case Less: return GreaterOrEqual;
    case LessOrEqual: return Greater;
    case Greater: return LessOrEqual;
    case GreaterOrEqual: return Less;
    case NotDistinct: return Distinct;
    case Distinct: break;
  }
  return NotDistinct;
}

/// Whether a comparison holds for two values in this order.
constexpr bool satisfies(CompareOp op, int order) {
  using enum CompareOp;
  switch (op) {
    case Equal:
    case NotDistinct: return order == 0;
    case NotEqual:
    case Distinct: return order != 0;
    case Less: return order < 0;
    case LessOrEqual: return order <= 0;
    case Greater: return order > 0;
    case GreaterOrEqual: break;
  }
  return order >= 0;
}

/// Where known types of different kinds meet, an implicit Cast stands on an operand, except between Integer and
/// Decimal, which compare exactly. BETWEEN is an And of two of these.
struct Compare {
  CompareOp op{};
  ExprPtr left;
  ExprPtr right;
};

/// Flat: no operand is a Logical with the same operator.
struct Logical {
  enum class Op { And, Or } op{};
  std::vector<ExprPtr> operands;
};

struct Not {
  ExprPtr operand;
};

struct IsNull {
  ExprPtr operand;
  bool negated = false;
};

struct InList {
  ExprPtr operand;
  std::vector<ExprPtr> items;
};

/// Also IFF, IF, IIF, NVL2 and DECODE. Evaluated lazily. `otherwise` is never null.
struct Case {
  struct Arm {
    ExprPtr when;
    ExprPtr then;
  };
  std::vector<Arm> arms;
  ExprPtr otherwise;
};

/// Also NVL, IFNULL and ISNULL. Evaluated lazily.
struct Coalesce {
  std::vector<ExprPtr> operands;
};

/// To the type of the Expr that holds it.
struct Cast {
  ExprPtr operand;
  bool implicit = false;
  bool null_on_failure = false;
  /// The spelling of the type, where that says more than Expr::type holds; else empty.
  std::string approximate_type;
};

/// A modelled function or operator.
struct Call {
  const Function* function = nullptr;
  std::vector<ExprPtr> arguments;
};

/// A function or construct that is not modelled.
struct Opaque {
  std::string name;
  std::vector<ExprPtr> arguments;
  /// A built-in that is known to depend on its arguments alone. Any other may be volatile, or read anything.
  bool deterministic = false;
};

/// The next value of a sequence or an identity column.
struct NextValue {
  std::string sequence;
  long long start = 1;
  long long step = 1;
};

/// Any and All compare `operands` with the query's columns, pair by pair; there are several only for IN and NOT IN.
struct Subquery {
  enum class Kind { Scalar, Exists, Any, All } kind{};
  RelPtr query;
  std::vector<ExprPtr> operands;
  CompareOp op = CompareOp::Equal;
  /// The outer columns that it reads.
  std::vector<ColumnId> correlated;
};

struct Expr {
  std::variant<Constant, ColumnRef, Parameter, Compare, Logical, Not, IsNull, InList, Case, Coalesce, Cast, Call,
               Opaque, NextValue, Subquery>
      node;
  Type type;
  /// False where the type is Unknown, or rests on one that was guessed from use.
  bool type_known = false;
  Span span;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
  /// Whether it is a Call of one of these.
  template <class... Ids>
  bool calls(Ids... ids) const {
    return ((function_id() == ids) || ...);
  }
  /// Other unless it is a Call.
  Fn function_id() const;
};

}  // namespace mergelint::plan
