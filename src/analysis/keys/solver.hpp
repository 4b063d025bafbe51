#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/keys/knowledge.hpp"
#include "analysis/lineage.hpp"

/// Proves uniqueness without listing keys. The solver takes two rows of a block that agree on some terms, and infers
/// what else they must agree on, until they turn out to be one row or nothing more follows. A nested block is solved in
/// the same way, and its answers are cached.
namespace mergelint::analysis::keys {

/// What is assumed about the two rows, by term.
using Premises = std::map<TermId, Fact>;

/// What follows for two rows from some premises.
struct Outcome {
  /// No row satisfies them.
  bool impossible = false;
  bool same_row = false;
  /// Parallel to the columns.
  std::vector<Fact> columns;
  /// The keys that were used.
  std::vector<const KeyFact*> reasons;
  /// Only in a search for evidence.
  std::optional<KeyEvidence> evidence;

  void add_reason(const KeyFact* reason);
  void add_reasons(const Outcome& other);
};

/// Thrown when a plan is too large or too deep to follow.
struct OutOfBudget {};

/// For one statement and one thread.
class Solver {
 public:
  /// Facts that are trusted less than `least_trust` are left out.
  Solver(const Lineage& lineage, Mode mode, catalog::Trust least_trust)
      : lineage_(lineage), terms_(lineage.statement()), mode_(mode), least_trust_(least_trust) {}

  /// The premises are about the block's own terms.
  const Outcome& solve(const Block& block, const Premises& premises);
  const Block& block(Input input);

  const Lineage& lineage() const { return lineage_; }
  const plan::Statement& statement() const { return lineage_.statement(); }
  Terms& terms() { return terms_; }
  Mode mode() const { return mode_; }
  bool trusts(catalog::Trust trust) const { return trust >= least_trust_; }
  void spend(size_t steps);

 private:
  const Lineage& lineage_;
  Terms terms_;
  Mode mode_;
  catalog::Trust least_trust_;
  std::map<Input, Block> blocks_;
  std::map<const Block*, std::map<Premises, Outcome>> outcomes_;
  size_t steps_ = 0;
  size_t depth_ = 0;
};

/// Solves for two rows of a nested block or a VALUES list, given premises about its columns. With several branches,
/// only their common constants follow, unless both rows must come from the same branch.
Outcome solve_member(Solver& solver, const Member& member, const Premises& premises);

}  // namespace mergelint::analysis::keys
