#pragma once

#include <string_view>

#include "dialect/dialect.hpp"
#include "dialect/load_form.hpp"

namespace mergelint {

/// When a MERGE fails because several source rows match one target row. Each pair takes its first true clause, or
/// none; it "acts" if that clause updates or deletes.
enum class DuplicateRule {
  TwoActOneUpdates,       ///< Two pairs act, and one of them updates.
  TwoAct,                 ///< Two pairs act.
  TwoActBarSoleDelete,    ///< Two pairs act, unless the only MATCHED clause is an unconditional DELETE.
  TwoActWithUpdate,       ///< Two pairs act, in a statement that has a MATCHED UPDATE.
  TwoMatch,               ///< Two pairs satisfy ON.
  TwoMatchBarSoleDelete,  ///< The same, unless there is no MATCHED clause, or only an unconditional DELETE.
  SameClause,             ///< Two pairs take one clause, or both none. Pairs in different clauses all act.
  UpdateAfterChange,      ///< A pair updates a row that another has changed, which depends on their order.
  Never,                  ///< A DELETE wins, else any one UPDATE.
};

struct DuplicatePolicy {
  DuplicateRule rule{};
  /// The engine's own words; empty where it never fails.
  std::string_view message;
  /// The session parameter, in lower case, that lets any one pair act when it is false; empty if there is none.
  std::string_view setting;
};

/// `older_runtime` asks for Databricks before 16.1 or open-source Delta, and for DuckDB up to 1.5. It changes nothing
/// for other engines.
DuplicatePolicy duplicate_policy(Dialect dialect, bool older_runtime = false, LoadForm form = LoadForm::Merge);

/// What INSERT ... ON CONFLICT does where its own rows share a key.
enum class ConflictRule {
  None,           ///< The engine has no ON CONFLICT.
  RowByRow,       ///< Each row is checked, and then meets the earlier ones. DO UPDATE fails on one that was written.
  DistinctFirst,  ///< One row is kept for each key before anything else. NULLs count as equal there.
};

enum class StorageModel {
  CopyOnWrite,  ///< A partition with a changed row is written again, whole.
  MergeOnRead,  ///< A changed row is marked deleted, and its new version goes to a new fragment.
};

struct Execution {
  StorageModel storage = StorageModel::CopyOnWrite;
  /// For messages: "micro-partition".
  std::string_view partition_noun = "partition";
  /// An unconditional WHEN clause is tried after the others of its kind, wherever it is written.
  bool tries_unconditional_clause_last = false;
  /// How UPDATE ... FROM fails where two rows match one target row. If empty, any one of them acts.
  std::string_view update_join_error;
  ConflictRule conflicts = ConflictRule::None;
  /// DDL commits the open transaction, and cannot be rolled back.
  bool ddl_commits = false;
  bool truncate_commits = false;
  /// CREATE SCHEMA also makes that schema the current one.
  bool enters_created_schema = false;
  /// After a failed statement, a transaction can only be rolled back.
  bool failure_aborts_transaction = false;
  /// A change opens a transaction without BEGIN.
  bool implicit_transactions = false;
  /// A COMMIT ends only the innermost BEGIN, and nothing lasts until the outermost is ended.
  bool nests_transactions = false;
  bool truncate_restarts_identity = false;
  /// A sequence that states no start begins at the least value of its type.
  bool sequences_start_least = false;
  /// RETURNING can read neither a subquery nor the other tables of a change.
  bool returns_only_target = false;
  /// A recursive CTE with UNION ALL fails past this many rounds; 0 for no limit.
  int recursion_rounds = 0;
};

const Execution& execution(Dialect dialect);

/// Whether the engine skips a target's partitions by one kind of condition.
enum class Prunes {
  No,
  Unknown,    ///< Neither run nor documented. The executor does not prune.
  Sometimes,  ///< It depends on the plan, the edition or the table's size. The executor prunes.
  Yes,
};

constexpr bool may_prune(Prunes prunes) { return prunes == Prunes::Sometimes || prunes == Prunes::Yes; }

/// Which conditions let an engine skip partitions. With a NOT MATCHED BY SOURCE clause, ON alone never does.
struct Pruning {
  /// A target column against a constant, in ON.
  Prunes constants = Prunes::No;
  Prunes variables = Prunes::No;
  Prunes scalar_subqueries = Prunes::No;
  /// `t.c = s.c`, from the source's values at run time.
  Prunes join_equality = Prunes::No;
  Prunes join_inequality = Prunes::No;
  Prunes null_safe_join = Prunes::No;
  /// The target column is inside a cast to DATE or a date truncation.
  Prunes date_functions = Prunes::No;
  /// The target column is inside another expression that keeps its order, such as `c + 1`.
  Prunes ordered_functions = Prunes::No;
  /// The OR of the MATCHED guards, in a statement that has only MATCHED clauses.
  Prunes matched_guards = Prunes::No;
  /// With NOT MATCHED BY SOURCE: partitions that neither ON nor those clauses' guards can match.
  Prunes by_source_guards = Prunes::No;
};

const Pruning& pruning(Dialect dialect);

}  // namespace mergelint
