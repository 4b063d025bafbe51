#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "script/timeline.hpp"
#include "transpile/difference.hpp"
#include "verify/compare/compare.hpp"

/// Writes a script in another dialect with its meaning kept, or refuses.
namespace mergelint::transpile {

struct Options {
  Dialect to = default_dialect;
  /// Write a function that is not modelled under its own name, in place of refusing it.
  bool allow_unknown_functions = false;
  /// Compare texts as the new engine does, though the original's ignores case or trailing blanks by default.
  bool plain_comparisons = false;
  /// Translate only the statement at this index, wherever it stands.
  std::optional<size_t> only;
  /// Cases on which to compare each statement with its translation. With 0 nothing is run.
  size_t cases = 2000;
  std::set<Difference> accepted;
  /// In its own dialect, write a statement anew though the engine takes it as it is.
  bool rewrites = false;
};

struct Remark {
  /// A Warning says that the translation can behave differently; a Note, what was changed or taken for granted.
  enum class Level { Note, Warning, Refusal } level{};
  std::string message;
  Span span;
  /// May be empty.
  std::string help;
  /// With a refusal, the rows that tell the translation from the original.
  std::optional<verify::Counterexample> counterexample;
  /// Of a Warning.
  std::optional<Difference> difference;
  bool accepted = false;
};

/// What came of comparing one statement with its translation. A difference is a refusal.
struct Check {
  bool same = false;
  size_t cases = 0;
  /// Why it is not known to be the same.
  std::string reason;
};

/// One statement of the original, as one or more.
struct Piece {
  /// Indexes the script's statements. Past them for the comments that end the file.
  size_t index = 0;
  /// With its comments and semicolons.
  std::string sql;
  /// Nullopt for a statement that computes nothing, or that is copied as it is.
  std::optional<Check> check;
};

struct Translation {
  /// Empty if anything is refused. In its own dialect, only the statements that had to change.
  std::vector<Piece> pieces;
  std::vector<Remark> remarks;
  /// Those that were let through, sorted.
  std::vector<std::string> unknown_functions;
  /// The script brings rows of its own, and both versions ended with the same on the reference executor.
  bool same_on_own_rows = false;
  /// The pieces, laid out as a file.
  std::string sql;
  /// What the counterexamples point into.
  std::vector<std::shared_ptr<const SourceFile>> drafts;

  bool refused() const;
  /// Nothing is refused, and each difference is accepted. Only then is the SQL for use.
  bool is_accepted() const;
};

Translation translate(const script::Timeline& timeline, const Options& options);

}  // namespace mergelint::transpile
