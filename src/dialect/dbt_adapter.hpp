#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What an engine's dbt adapter does with an incremental model.
struct DbtAdapter {
  /// Its `target.type`.
  std::string_view type;
  /// Whether a model with no `incremental_strategy` is loaded by a MERGE.
  bool merges_by_default = false;
  /// How it compares the columns of `unique_key`.
  std::string_view key_comparison = "=";
  /// The text type to which macros cast.
  std::string_view text_type = "VARCHAR";
  /// How a MERGE writes all columns by name: `*`, ALL BY NAME or BY NAME.
  enum class AllColumns { Star, AllByName, ByName } all_columns = AllColumns::Star;
};

DbtAdapter dbt_adapter(Dialect dialect);

}  // namespace mergelint
