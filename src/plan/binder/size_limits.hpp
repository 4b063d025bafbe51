#pragma once

#include <algorithm>
#include <cstddef>

#include "plan/expr.hpp"

namespace mergelint::plan {

/// How many nodes a walk of the expression meets, counted up to `cap`.
size_t size_of(const Expr& expr, size_t cap);

/// Keeps a plan within what later passes can walk. The parser's limits do not, since views, CTEs and `*` let a short
/// statement stand for a huge one. Each call throws a SqlError of code Limit past a limit.
class SizeLimits {
 public:
  /// The depth that a later pass may recurse to beneath a query: the deepest expressions of its nested queries, summed.
  using Height = size_t;

  /// Counts columns and nodes of expressions.
  void add_parts(size_t count, Span span) {
    parts_ += count;
    if (parts_ > most_parts) refuse_size(span);
  }
  /// The plan reads this operand again, `times` more.
  void repeat(const Expr& operand, size_t times);

  void enter_expression(Span span);
  void leave_expression() { --level_.depth; }

  /// What is known of one query while it is being bound.
  struct Level {
    size_t depth = 0;
    size_t deepest = 0;
    Height tallest_input = 0;
  };
  /// Returns what leave_query needs.
  Level enter_query(Span span);
  Height leave_query(const Level& outer, Span span);
  /// The query reads one that was bound earlier.
  void read(Height height) { level_.tallest_input = std::max(level_.tallest_input, height); }

 private:
  static constexpr size_t most_parts = 2'000'000;
  [[noreturn]] void refuse_size(Span span) const;

  size_t parts_ = 0;
  Level level_;
  /// How deep the binder's own recursion is.
  size_t nesting_ = 0;
  /// The place for an error about a part that has no span.
  Span query_;
};

}  // namespace mergelint::plan
