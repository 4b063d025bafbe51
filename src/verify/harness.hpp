#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/inputs/constraints.hpp"
#include "verify/program.hpp"
#include "verify/search/coverage.hpp"

namespace mergelint::verify {

/// Why a verdict must be unknown, and where.
struct Doubt {
  std::string reason;
  Span span;
};

std::vector<const plan::Statement*> statements_of(std::span<const Program> programs);
Dialect first_dialect(std::span<const Program> programs);

/// The first problem of the statement that makes running it meaningless.
std::optional<Doubt> unmodelled(const plan::Statement& statement);
/// The same for a search for rows that show a fault. A column that doubtful DDL lacks was added to its table, so rows
/// can be shown with it.
std::optional<Doubt> unsearchable(const plan::Statement& statement);

/// The fuzzing harness for some programs: all that generates, loads and observes cases. Members refer to earlier ones.
class Harness {
 public:
  /// `about` are expressions of the first statement, to be treated as if it read them.
  Harness(std::span<const Program> programs, const Premises& premises, std::span<const plan::ExprPtr> about = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  /// Fills in computed values, and says whether the case meets all constraints. If so, it is loaded in the sandbox.
  bool admit(Case& values) { return constraints.enforce(values, sandbox, domains, nullptr); }
  /// The same, but first changes what breaks a constraint, as far as that is easy.
  bool repair(Case& values, Rng& rng);

  /// Whether something that holds on the loaded case also does when the opaque functions give other results.
  bool holds_for_other_functions(const std::function<bool()>& holds);
  /// The columns that each ON compares, as far as they come straight from tables, unless they are too many to show.
  Slots key_slots(std::span<const plan::Statement* const> statements) const;

  /// One row of plain values (see Domains::plain) in every input that the programs do not create.
  Case plain_case();
  std::vector<Value> plain_row(size_t input, size_t rank);
  /// A case with the database's rows for all tables, and plain values for the other inputs.
  Case case_of(const engine::Database& database);

  InputSpace space;
  InputAnalysis analysis;
  Constraints constraints;
  Domains domains;
  Sandbox sandbox;
  Coverage coverage;
};

}  // namespace mergelint::verify
