#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lint/rule.hpp"
#include "verify/compare/compare.hpp"

/// Tests a rewrite on the executor. No fix is Safe unless verify_fix has passed it.
namespace mergelint::lint {

struct FixVerdict {
  /// Unknown also where the rewritten statement does not parse or bind.
  verify::Verdict verdict = verify::Verdict::Unknown;
  /// For Fix::cases and Fix::assumes.
  size_t cases = 0;
  std::vector<std::string> assumes;
  /// Why it is Unknown.
  std::string reason;
  /// For Fix::proof.
  std::string_view proof;
  /// Set if it passed only thanks to DDL that may not be the tables' own, so that it is not safe.
  std::optional<Finding::Note> doubt;
  /// Where it is Different: the rows, the target as each version leaves it, and a script that runs the rewritten one.
  std::optional<Witness> breaking_rows;

  bool passed() const { return verdict == verify::Verdict::Same; }
};

/// Compares the MERGE with its rewritten self on data that honours enforced constraints and declarations, but not
/// unenforced keys. `assumes` names each other file that it rests on. `immutable` holds keys of target columns to treat
/// as if they were declared so.
FixVerdict verify_fix(const Context& context, std::span<const Replacement> replacements,
                      const std::vector<std::string>& immutable = {});

/// Rows on which the rewrite changes the result. The search is brief, so there may be some though it finds none.
std::optional<Witness> rows_that_break(const Context& context, std::span<const Replacement> replacements);

/// Why no fix that reasons from the statement's DDL is safe, if one of its names only nearly fits.
std::optional<Finding::Note> doubt_about_names(const Context& context);

}  // namespace mergelint::lint
