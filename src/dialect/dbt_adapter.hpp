#pragma once

#include <span>
#include <string_view>

#include "dialect/dialect.hpp"
#include "dialect/load_form.hpp"

namespace mergelint {

/// What a dbt adapter does with an incremental model. Several adapters may share a dialect.
struct DbtAdapter {
  /// Its `target.type`.
  std::string_view type;
  Dialect dialect{};
  /// How a model with no `incremental_strategy` is loaded.
  LoadForm default_strategy = LoadForm::Append;
  /// What `insert_overwrite` does with a model that has no partitions: replace the whole table, or else append.
  bool overwrites_whole_table = true;
  /// The setting that names the partitions which `insert_overwrite` replaces; empty if it replaces the whole table.
  std::string_view overwritten_partitions;
  /// How `microbatch` stores a batch: by one of these strategies, or else by deleting the batch's range of time.
  LoadForm batch_strategy = LoadForm::Microbatch;
  /// `microbatch` inserts only the rows that lie in the batch's range.
  bool filters_batch = false;
  /// How it compares the columns of `unique_key`.
  std::string_view key_comparison = "=";
  /// It uses dbt's own MERGE, where the flag `enable_truthy_nulls_equals_macro` lets a single key match NULLs.
  bool heeds_null_flag = false;
  /// Where it puts brackets: around each of the `incremental_predicates`, around all of them, or nowhere.
  enum class Brackets { Each, All, None } brackets = Brackets::Each;
  std::string_view target_alias = "DBT_INTERNAL_DEST";
  std::string_view source_alias = "DBT_INTERNAL_SOURCE";
  /// The text type to which macros cast.
  std::string_view text_type = "VARCHAR";
  /// How a MERGE writes all columns by name: `*`, ALL BY NAME or BY NAME.
  enum class AllColumns { Star, AllByName, ByName } all_columns = AllColumns::Star;

  /// The names of its own settings; empty where it has no such setting.
  struct Settings {
    std::string_view target_alias;
    std::string_view source_alias;
    std::string_view update_condition;
    std::string_view insert_condition;
    std::string_view delete_condition;
    std::string_view skip_update;
    std::string_view skip_insert;
    std::string_view by_source_action;
    std::string_view by_source_condition;
    /// Those that shape the MERGE in ways that are not derived, separated by spaces.
    std::string_view unmodelled;
  } settings;
};

std::span<const DbtAdapter> dbt_adapters();
/// The adapter of this type if it speaks the dialect, else the dialect's usual one.
const DbtAdapter& dbt_adapter(Dialect dialect, std::string_view type = {});

}  // namespace mergelint
