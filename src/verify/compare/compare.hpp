#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/database.hpp"
#include "text/error.hpp"
#include "verify/program.hpp"
#include "verify/proof/proof.hpp"
#include "verify/witness/example.hpp"

/// Searches for data on which two programs end differently.
namespace mergelint::verify {

/// One possible result of a program. Two failures differ only in what they leave committed.
struct Outcome {
  std::optional<SqlError> error;
  /// Parallel to Counterexample::written.
  std::vector<engine::Rows> tables;
  /// Of its queries and RETURNING clauses.
  std::vector<engine::Rows> returned;
};

struct Counterexample {
  Example example;
  /// The tables that either program writes, and the streams that either consumes. Their `rows` are empty, and `shown`
  /// includes the columns that end differently.
  std::vector<Example::Table> written;
  /// Every outcome of each side; one that the other side lacks comes first.
  std::vector<Outcome> before;
  std::vector<Outcome> after;
  /// It comes from the rows that the caller gave.
  bool from_given_rows = false;
};

enum class Verdict { Same, Different, Unknown };

/// Whether one side's possible outcomes were a subset of the other's, in all the cases where they differed.
enum class Inclusion {
  Neither,
  Narrows,  ///< The second program has fewer possible outcomes, as when a tie-breaker is added.
  Widens,
};

struct Comparison {
  Verdict verdict = Verdict::Unknown;
  /// Where it is Same: how that was shown for all data, if it was.
  Proof proof = Proof::None;
  /// See ProofAttempt::write_alike.
  bool write_alike = false;
  /// A proof was wanted, and the solver is not installed.
  bool lacks_solver = false;
  /// Cases on which both programs ran.
  size_t cases = 0;
  /// The most rows that a generated table had.
  size_t max_rows = 0;
  /// What was taken for granted though no engine enforces it, each as a phrase.
  std::vector<std::string> assumes;
  /// Why it is Unknown, and where.
  std::string reason;
  Span reason_span;
  /// Why the given rows could not be tried; empty if they were.
  std::string given_rows_skipped;
  /// Where it is Different.
  std::optional<Counterexample> counterexample;
  Inclusion inclusion = Inclusion::Neither;
};

struct CompareOptions {
  Premises premises;
  /// How many cases to try. Programs that bind to the same plan get fewer.
  size_t budget = 1000;
  /// A limit on the work of all cases together, in units of a Budget, which keeps a long program's search in seconds.
  uint64_t most_work = 800'000'000;
  /// Whether to try for a proof, and to run the rows that the solver finds.
  bool proves = false;
  /// Whether Same needs a proof where the difference has a weak spot: see find_weak_spot().
  bool is_strict = false;
  /// Rows to try first, as they are. May be null.
  const engine::Database* given_rows = nullptr;
  /// Set where the second program is a translation: column names may then differ, and both may be plain queries. It is
  /// called for each case on which the outcomes differ, and returns true to accept that difference.
  std::function<bool(const engine::Database& rows, std::span<const Outcome> before, std::span<const Outcome> after)>
      excuses;
};

/// The programs' statements must have been bound together. Without a proof, Same means that no case told them apart,
/// although every reachable clause fired and every part in which they differ was exercised.
Comparison compare(const Program& before, const Program& after, const CompareOptions& options = {});

}  // namespace mergelint::verify
