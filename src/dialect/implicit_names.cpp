#include "dialect/implicit_names.hpp"

#include "dialect/dialect_table.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr DialectTable<std::string_view> pseudo_columns{
    {snowflake, "level"},
    {only(Dialect::Trino), "$path $partition $bucket $file_size $file_modified_time $row_id"},
    {only(Dialect::Lance), "_rowid _rowaddr _fragid"},
    {databricks, "_metadata _rescued_data _object_metadata"},
    {bigquery, "_partitiontime _partitiondate _table_suffix _file_name"},
    {postgres, "ctid tableoid xmin xmax cmin cmax"},
    {duckdb, "rowid"},
    {tsql, "$identity $rowguid identitycol rowguidcol $node_id $edge_id $from_id $to_id"},
    {oracle,
     "rowid rownum ora_rowscn level connect_by_isleaf connect_by_iscycle column_value object_id object_value "
     "ora_archive_state versions_operation versions_starttime versions_endtime"},
    {redshift, "oid insertxid deletexid $path $size"},
};

}  // namespace

bool is_pseudo_column(Dialect dialect, std::string_view name) {
  const std::string lower = to_lower(name);
  // A stream's can even be read through a subquery that does not select them.
  return lower.starts_with("metadata$") || is_listed(pseudo_columns[dialect], lower);
}

bool may_name_expression(std::string_view name) {
  std::string shape = to_lower(name);
  const bool is_numbered = std::erase_if(shape, is_digit) > 0;
  return name.find_first_of("(+*/|:'?") != std::string_view::npos || name.find(" - ") != std::string_view::npos ||
         shape.starts_with("case ") || (is_numbered && (shape.empty() || is_listed("_col _c f_", shape)));
}

}  // namespace mergelint
