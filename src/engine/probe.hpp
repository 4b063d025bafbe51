#pragma once

#include "plan/rel.hpp"

namespace mergelint::engine {

/// Watches a statement run. While one does, nothing is pruned and every join tries every pair.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  /// After each node that is evaluated, so operands come before their parent.
  virtual void evaluated(const plan::Expr& expr, const Value& value) = 0;
  /// After each time that a relation is read.
  virtual void produced(const plan::Rel& rel, size_t rows) = 0;
};

}  // namespace mergelint::engine
