#pragma once

#include <span>

#include "dialect/execution.hpp"
#include "plan/statement.hpp"

namespace mergelint::engine {

/// A source row that matches the target row at hand.
struct Pairing {
  size_t source_row = 0;
  /// Null where it reaches no clause.
  const plan::Clause* clause = nullptr;

  bool updates() const { return clause && clause->action == plan::Action::Update; }
  bool deletes() const { return clause && clause->action == plan::Action::Delete; }
  bool acts() const { return updates() || deletes(); }
};

/// Whether the engine refuses these pairs of one target row. UpdateAfterChange never does here: it depends on values.
bool is_refused(DuplicateRule rule, std::span<const Pairing> pairs, std::span<const plan::Clause> clauses);

}  // namespace mergelint::engine
