#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What names mean in an engine's queries and DDL.
struct BindingFacts {
  /// A select item's alias can be read by later items, and by WHERE.
  bool aliases_in_items = false;
  bool aliases_in_where = false;
  bool aliases_in_grouping = false;
  /// In GROUP BY, HAVING and QUALIFY an alias hides a column of the same name.
  bool grouping_prefers_aliases = false;
  /// `GROUP BY 1` means the first item.
  bool grouping_ordinals = true;
  /// A CTE may read itself without the word RECURSIVE.
  bool implicit_recursion = false;
  /// `a.b` may be a field of column a.
  bool struct_fields = false;
  /// A table's alias is a value: its whole row.
  bool whole_row_values = false;
  /// COALESCE takes a date beside a timestamp.
  bool mixes_date_with_timestamps = true;
  /// The fields of an unnested struct are columns.
  bool unnest_exposes_fields = false;
  /// A bare name may be a script's variable, outside any procedure too.
  bool bare_variables = false;
  /// `$1` is a column, not a parameter.
  bool positional_columns = false;
  /// DATE_DIFF(a, b, DAY), not DATEDIFF(day, a, b).
  bool date_part_last = false;
  /// A call or a cast without an alias is named after its function or operand.
  bool names_calls = false;
  /// A user's function among the select items may return several rows.
  bool functions_may_return_rows = false;
  /// What the unnamed columns of a VALUES are called, before their number.
  std::string_view values_prefix = "column";
  int values_first = 1;
  /// A one-row table that needs no DDL.
  std::string_view one_row_table;
  /// FIRST_VALUE, LAST_VALUE and NTH_VALUE see the whole partition unless a frame is written.
  bool navigation_sees_partition = false;
  /// In UPDATE and DELETE, FROM may name the target itself again.
  bool from_repeats_target = false;
  /// ALTER COLUMN with a type makes the column nullable, unless it says NOT NULL again.
  bool retyping_drops_not_null = false;
  /// What a cast to VARCHAR or CHAR without a length cuts to; 0 where it is as in DDL.
  int unsized_cast_length = 0;
  /// An INSERT without a column list may give fewer values than there are columns.
  bool short_inserts = false;
  /// An INSERT without a column list gives no value for an identity column.
  bool inserts_skip_identity = false;

  /// `UPDATE SET *` and `INSERT *` pair columns by position.
  bool star_by_position = false;
  /// A NOT MATCHED clause may read the absent side, as NULL.
  bool clauses_see_both_sides = false;
  /// `RETURNING *` lists the source's columns before the target's.
  bool returning_star_has_source = false;

  bool enforces_keys = false;
  bool enforces_checks = true;
  /// A UNIQUE constraint admits one NULL only.
  bool unique_admits_one_null = false;
  /// CREATE TABLE ... LIKE copies keys, checks and layout.
  bool like_copies_constraints = false;
  /// A bare `USE x` chooses a schema, not a database.
  bool use_chooses_schema = false;
  /// Bare names in a routine or a view are looked up in that object's own schema.
  bool routines_run_in_own_schema = false;
  /// A routine looks for a bare name in its own schema before the session's.
  bool routines_try_own_schema = false;
  /// `Feed` and `feed` are two tables, though columns have no letter case.
  bool table_names_have_case = false;
  /// A function of the user's may return a set, also in a select list.
  bool functions_return_sets = false;
  /// The session parameter that can make `=` ignore case where a key does not; empty if there is none.
  std::string_view collation_setting;
  /// The schema that choosing a database leads to; empty if there is none.
  std::string_view default_schema;
  /// A session starts there too. Elsewhere each connection names its own schema.
  bool starts_in_default_schema = false;
};

const BindingFacts& binding_facts(Dialect dialect);

}  // namespace mergelint
