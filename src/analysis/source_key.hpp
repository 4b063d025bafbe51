#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/key_verdict.hpp"
#include "analysis/lineage.hpp"

namespace mergelint::analysis {

/// A step of a proof.
struct KeyFact {
  /// "GROUP BY keeps one row per dock_id"
  std::string text;
  Span span;
  catalog::Trust trust = catalog::Trust::Enforced;
};

/// What in the source shows that it can hold one key twice.
struct KeyEvidence {
  enum class Kind {
    GroupBy,       ///< ON does not compare all the columns of a GROUP BY,
    Distinct,      ///< of a DISTINCT,
    Partition,     ///< of a ROW_NUMBER filter,
    TableKey,      ///< of the table that the source is read from,
    JoinedKey,     ///< or of a table that it joins.
    Versions,      ///< It reads a table that keeps history, and picks no version.
    RankTies,      ///< RANK or DENSE_RANK keeps ties.
    ExtremeTies,   ///< So does a comparison with a key's MAX or MIN.
    SeveralRanks,  ///< A filter on a row's number keeps more than the first.
    WindowRows,    ///< FIRST_VALUE or LAST_VALUE for each key gives its result to all of the key's rows.
    Union,
    Expansion,     ///< FLATTEN, UNNEST and the like.
    ElementValue,  ///< The key is the value of an array's element, which two arrays can share.
    LiteralRows,
    UnrelatedPartition,  ///< A deduplication by columns that have nothing to do with the key.
    ScriptRows,          ///< The rows that the script itself inserts.
    StreamRows,          ///< A stream holds both the deleted and the inserted row of a key.
  } kind{};
  /// The construct, or the first of its columns that ON does not compare. It may be in another file.
  Span span;
  /// The columns that ON does not compare, or those on which the rows tie, as the user writes them.
  std::vector<std::string> parts;
  /// The table or stream, or the function.
  std::string name;
  /// The key's DDL, or the other of the two branches or rows; else nowhere.
  Span related;
  /// The node that it was found at.
  const plan::Rel* rel = nullptr;
  /// Parallel to `parts`. They read columns inside the source.
  std::vector<plan::ExprPtr> values;
  /// It is only a suspicion, which counts if the executor finds such rows.
  bool needs_witness = false;
  /// Why real rows are likely to be unique all the same, as a clause; else empty.
  std::string excuse;
  /// It is a table's key that has no column in common with what is compared.
  bool is_weak = false;
};

struct SourceKey {
  KeyVerdict verdict = KeyVerdict::Unknown;
  /// For Proven and Declared.
  std::vector<KeyFact> facts;
  /// For Evidence.
  std::optional<KeyEvidence> evidence;
};

/// Whether two source rows can match one target row. Given `guards`, only the pairs that pass one of them count.
SourceKey source_key(const Lineage& lineage, std::span<const plan::ExprPtr> guards = {});

/// What else two rows of a relation agree on when they agree on some values.
struct Agreement {
  bool same_row = false;
  /// Parallel to the values asked about.
  std::vector<bool> agrees;
};

/// Likely gives the benefit of every doubt: any function may be one to one, and any join may be on a key.
enum class Certainty { Certain, Likely };

/// All the values read the relation's columns. Declarations and unenforced keys are believed.
Agreement agreement(const Lineage& lineage, const plan::Rel& rel, std::span<const plan::ExprPtr> given,
                    std::span<const plan::ExprPtr> asked, Certainty certainty);

/// Whether the relation has one row at most for each value of the key.
bool is_unique_on(const Lineage& lineage, const plan::Rel& rel, std::span<const plan::ExprPtr> key,
                  Certainty certainty = Certainty::Certain);

}  // namespace mergelint::analysis
