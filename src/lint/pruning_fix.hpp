#pragma once

#include "lint/rule.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::lint {

/// A rewrite that is meant to keep the result.
struct Proposal {
  std::string summary;
  std::vector<Replacement> replacements;
  /// Why the analysis cannot vouch for it.
  std::optional<Finding::Note> doubt;
  /// Target columns that the rewrite assumes to be immutable, and the comments that would declare them so.
  std::vector<std::string> immutable;
  std::vector<std::string> awaited_declarations;
  /// The edits to the file, where they are not the replacements: those to a dbt model's settings, or none at all.
  std::optional<std::vector<Replacement>> written;
};

/// Adds a condition to ON, or to a model's settings. `key_columns` are set where it does nothing but equate each of
/// them with the source's column of that name.
Proposal extend_on(const Context& context, const ast::ExprPtr& condition,
                   const std::vector<std::string>& key_columns = {});

/// Gives the finding the fix, if the executor finds no difference; else a note and any rows that break it. The fix is
/// safe only if the analysis has no doubt either.
void add_checked_fix(const Context& context, Proposal proposal, Finding& finding);

/// Gives the finding the partitions scanned with and without the rewrite. False if it is counted and gains nothing.
bool add_scan_counts(const Context& context, const std::vector<Replacement>& replacements, Finding& finding);

}  // namespace mergelint::lint
