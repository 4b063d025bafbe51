#pragma once

#include "plan/rel.hpp"

namespace mergelint::engine {

/// Observes a statement as it runs, for coverage. With one, nothing is pruned and every join tries every pair.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  /// The probe's own number for a node, asked for once. Nothing is reported about a node that is `unwatched`.
  using SiteId = uint32_t;
  static constexpr SiteId unwatched = UINT32_MAX;
  virtual SiteId site_of(const plan::Expr& expr) const = 0;
  virtual SiteId site_of(const plan::Rel& rel) const = 0;

  /// After each node that is evaluated, so operands come before their parent. A column or a constant is reported
  /// only as an operand or as a condition, and the parts of a constant expression only once.
  virtual void evaluated(SiteId site, const Value& value) = 0;
  /// After each time that a relation is read.
  virtual void produced(SiteId site, size_t rows) = 0;
};

}  // namespace mergelint::engine
