#include "dialect/execution.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;
using enum DuplicateRule;
using enum Prunes;

constexpr std::string_view bigquery_duplicates = "UPDATE/MERGE must match at most one source row for each target row";
constexpr std::string_view oracle_duplicates = "ORA-30926: unable to get a stable set of rows in the source tables";

constexpr DialectTable<DuplicatePolicy> duplicate_table{
    {snowflake, {TwoActOneUpdates, "Duplicate row detected during DML action", "error_on_nondeterministic_merge"}},
    {trino, {SameClause, "One MERGE target table row matched more than one source row"}},
    {databricks, {TwoActBarSoleDelete, "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE"}},
    {bigquery, {TwoActWithUpdate, bigquery_duplicates}},
    {postgres, {TwoAct, "MERGE command cannot affect row a second time"}},
    {duckdb, {TwoAct, "MERGE INTO cannot affect the same target row more than once"}},
    {tsql, {TwoActOneUpdates, "The MERGE statement attempted to UPDATE or DELETE the same row more than once"}},
    {oracle, {UpdateAfterChange, oracle_duplicates}},
    {redshift, {TwoMatch, "Found multiple matches to update the same tuple"}},
};

constexpr DialectTable<Execution> execution_table{
    {snowflake, {.partition_noun = "micro-partition", .ddl_commits = true, .enters_created_schema = true}},
    {only(Dialect::Trino), {.partition_noun = "file", .failure_aborts_transaction = true}},
    {only(Dialect::Lance),
     {.storage = StorageModel::MergeOnRead, .partition_noun = "fragment", .failure_aborts_transaction = true}},
    {databricks, {.partition_noun = "file", .recursion_rounds = 100}},
    {bigquery, {.update_join_error = bigquery_duplicates, .recursion_rounds = 500}},
    {postgres, {.conflicts = ConflictRule::RowByRow, .failure_aborts_transaction = true}},
    {duckdb,
     {.partition_noun = "row group",
      .tries_unconditional_clause_last = true,
      .conflicts = ConflictRule::DistinctFirst,
      .failure_aborts_transaction = true,
      .returns_only_target = true}},
    {tsql,
     {.nests_transactions = true,
      .truncate_restarts_identity = true,
      .sequences_start_least = true,
      .recursion_rounds = 100}},
    {oracle,
     {.update_join_error = oracle_duplicates,
      .ddl_commits = true,
      .truncate_commits = true,
      .implicit_transactions = true}},
    {redshift, {.partition_noun = "block", .truncate_commits = true, .failure_aborts_transaction = true}},
};

constexpr DialectTable<Pruning> pruning_table{
    {snowflake,
     {.constants = Yes,
      .variables = Yes,
      .join_equality = Yes,
      .join_inequality = Sometimes,
      .null_safe_join = Unknown,
      .date_functions = Yes,
      .ordered_functions = Sometimes,
      .matched_guards = Unknown}},
    {only(Dialect::Trino),
     {.constants = Yes,
      .scalar_subqueries = Unknown,
      .join_equality = Sometimes,
      .join_inequality = Unknown,
      .null_safe_join = Unknown,
      .date_functions = Sometimes}},
    // Only a column with an index, such as a zone map, lets it skip fragments.
    {only(Dialect::Lance), {.constants = Sometimes}},
    // Only Photon prunes by a join, and only tables of 10 GB or more.
    {databricks, {.constants = Yes, .variables = Sometimes, .date_functions = Unknown, .matched_guards = Yes}},
    {bigquery,
     {.constants = Yes, .variables = Yes, .date_functions = Yes, .matched_guards = Yes, .by_source_guards = Yes}},
    {postgres, {.constants = Yes, .variables = Yes, .scalar_subqueries = Yes}},
    {duckdb,
     {.constants = Yes,
      .variables = Yes,
      .scalar_subqueries = Unknown,
      .join_equality = Yes,
      .join_inequality = Yes,
      .date_functions = Unknown}},
    // These have not been verified.
    {tsql | oracle | redshift,
     {.constants = Yes,
      .variables = Yes,
      .scalar_subqueries = Unknown,
      .join_equality = Unknown,
      .join_inequality = Unknown,
      .null_safe_join = Unknown,
      .date_functions = Unknown,
      .matched_guards = Unknown}},
};

}  // namespace

DuplicatePolicy duplicate_policy(Dialect dialect, bool older_runtime, LoadForm form) {
  const Execution& facts = execution(dialect);
  if (form == LoadForm::UpdateFrom)
    return {facts.update_join_error.empty() ? Never : TwoActWithUpdate, facts.update_join_error};
  if (form == LoadForm::OnConflict) {
    if (facts.conflicts != ConflictRule::RowByRow) return {Never};
    return {TwoAct, "ON CONFLICT DO UPDATE command cannot affect row a second time"};
  }
  DuplicatePolicy policy = duplicate_table[dialect];
  if (older_runtime && dialect == Dialect::Databricks) policy.rule = TwoMatchBarSoleDelete;
  return older_runtime && dialect == Dialect::DuckDb ? DuplicatePolicy{Never} : policy;
}

const Execution& execution(Dialect dialect) { return execution_table[dialect]; }

const Pruning& pruning(Dialect dialect) { return pruning_table[dialect]; }

}  // namespace mergelint
