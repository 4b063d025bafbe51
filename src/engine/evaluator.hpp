#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "engine/probe.hpp"

namespace mergelint::engine {

class Context;

/// Evaluates a subquery for the row in the registers.
using PreparedSubquery = std::function<Value(Context&)>;

/// An expression, prepared for evaluation.
struct Node {
  const plan::Expr* expr = nullptr;
  /// Null for a column or a constant, whose value lies at `leaf`.
  Value (*compute)(Node&, Context&) = nullptr;
  const Value* leaf = nullptr;
  Probe::SiteId site = Probe::unwatched;
  /// In the order of plan::for_each_operand().
  std::vector<Node*> operands;

  /// It reads only constants and the clock, so `folded` caches its value until the clock changes.
  bool is_constant = false;
  std::optional<int64_t> folded_at;
  Value folded;
  /// For a random function: the evaluator's count of top-level evaluations. `folded` is valid while that is unchanged.
  const int64_t* evaluation = nullptr;
  /// Of a comparison or a list: texts compare by their bytes.
  bool compares_bytes = false;
  /// Of a long list of constants of one kind: those that are not NULL, in order.
  std::vector<Value> sorted_items;
  const PreparedSubquery* subquery = nullptr;
};

/// Evaluates the expressions of one statement. Each is prepared when it is first met, and must outlive this.
class Evaluator {
 public:
  explicit Evaluator(Context& context) : context_(context), nodes_by_address_(16) {}

  Value value_of(const plan::Expr& expr);

 private:
  Node*& place_of(const plan::Expr& expr);
  Node& prepare(const plan::Expr& expr);

  Context& context_;
  int64_t evaluations_ = 0;
  std::deque<Node> nodes_;
  /// An open hash table, at most half full.
  std::vector<Node*> nodes_by_address_;
};

}  // namespace mergelint::engine
