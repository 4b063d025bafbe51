#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/span.hpp"
#include "verify/partitions/basis.hpp"

namespace mergelint::lint {

enum class Severity { Off, Info, Warning, Error };

/// What a rule's findings are about, where a command treats them apart.
enum class Topic {
  Other,
  RepeatedKey,  ///< There is evidence that the source holds a key twice.
  UnprovenKey,  ///< Nothing shows that it does not.
  Fanout,       ///< The target holds a key twice.
  Scans,        ///< How much of the target is read, on which what was measured of that table bears.
};

/// Rows on which the executor saw the fault.
struct Witness {
  /// Only the columns that matter. A cell is nullopt for NULL.
  struct Table {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<std::optional<std::string>>> rows;
  };
  /// To be shown side by side.
  std::vector<Table> tables;
  /// A whole script in the file's dialect that runs on an empty database.
  std::string sql;
  /// What the engine does with these rows, as a sentence.
  std::string outcome;
};

/// Partitions of the target that the executor scanned, without and with a fix.
struct ScanCounts {
  verify::Basis basis{};
  /// The batch that was merged, such as "3 rows on 2 values of sold_on".
  std::string batch;
  /// See verify::PartitionCounts.
  std::string assumes;
  size_t total = 0;
  size_t before = 0;
  size_t after = 0;
  size_t rewritten = 0;
  size_t rewritten_before = 0;
  /// The change to the MERGE that was counted; empty where there is none.
  std::vector<Replacement> change;
};

struct Fix {
  enum class Safety { Safe, Unsafe } safety = Safety::Unsafe;
  /// What it does, in the imperative: "add t.day = s.day to ON".
  std::string summary;
  std::vector<Replacement> replacements;
  /// What it rests on, each as a short phrase.
  std::vector<std::string> assumes;
  /// The `mergelint:` comments that would make it safe, once the user adds them.
  std::vector<std::string> awaited_declarations;
  /// How many cases the executor passed it on, under `assumes`.
  size_t cases = 0;
  /// How it was shown to keep the result for all data, under `assumes`: see verify::proof_name. Else empty.
  std::string_view proof;
};

struct Finding {
  std::string rule;
  /// The rule's own judgement; the configuration may overrule it.
  Severity severity = Severity::Warning;
  std::string message;
  /// Always in the file being checked. `label` stands beside the carets.
  Span span;
  std::string label;
  /// Further places, possibly in other files: the view whose GROUP BY is the cause, the DDL that a fact comes from.
  struct Note {
    std::string text;
    Span span;
  };
  std::vector<Note> notes;
  /// May run over several lines.
  std::string help;
  std::optional<Witness> witness;
  std::optional<ScanCounts> partitions;
  std::optional<Fix> fix;

  /// Set where the context asked for no evidence, and the rule left out counts, rows or a fix.
  struct Deferred {
    bool may_have_safe_fix = false;
    std::vector<std::string> awaited_declarations;
  };
  std::optional<Deferred> deferred;
  Topic topic = Topic::Other;

  bool is_about_source_key() const { return topic == Topic::RepeatedKey || topic == Topic::UnprovenKey; }
};

}  // namespace mergelint::lint
