#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/word_list.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

struct Reserved {
  Set dialects;
  std::string_view words;
};

constexpr Reserved reserved[] = {
    {all,
     "all alter and any array as asc between both by case cast check collate column connect constraint create cross "
     "current current_date current_time current_timestamp current_user default delete desc distinct drop else end "
     "escape except exists extract false fetch following for foreign from full grant group grouping having if ilike in "
     "inner insert intersect interval into is join lateral leading left like limit localtime localtimestamp merge "
     "minus "
     "natural not null of offset on or order outer over partition pivot primary qualify references revoke right rlike "
     "row rows select session_user set some table tablesample then to trailing true union unique unnest unpivot update "
     "user using values when where window with"},
    {snowflake,
     "account asof connection database gscluster increment issue match_condition organization regexp sample schema "
     "start trigger try_cast view whenever"},
    {trino,
     "cube current_catalog current_path current_role current_schema deallocate describe execute json_array json_exists "
     "json_object json_query json_table json_value listagg normalize prepare recursive rollup skip trim uescape"},
    {databricks, "anti authorization collation filter only overlaps semi time unknown"},
    {bigquery,
     "assert_rows_modified at contains cube define enum exclude groups hash ignore lookup new no nulls preceding proto "
     "range recursive respect rollup struct treat unbounded within"},
    {postgres | duckdb | redshift,
     "analyse analyze asymmetric authorization binary collation concurrently current_catalog current_role "
     "current_schema deferrable do freeze initially isnull notnull only overlaps placing returning similar symmetric "
     "system_user variadic verbose"},
    {duckdb,
     "anti asof at columns describe generated glob lambda map pivot_longer pivot_wider positional semi show struct "
     "summarize try_cast unpack"},
    {redshift,
     "aes128 aes256 allowoverwrite az64 backup blanksasnull bytedict bzip2 credentials deflate defrag delta delta32k "
     "disable emptyasnull enable encode encrypt encryption explicit gzip identity ignore language lun luns lzo lzop "
     "mostly16 mostly32 mostly8 new nulls off offline oid old open parallel percent permissions raw readratio recover "
     "rejectlog resort respect restore snapshot sysdate system tag tdes text255 text32k timestamp top truncatecolumns "
     "wallet without"},
    {tsql,
     "add authorization backup begin break browse bulk cascade checkpoint close clustered coalesce commit compute "
     "contains containstable continue convert cursor database dbcc deallocate declare deny disk distributed double "
     "dump "
     "errlvl exec execute exit external file fillfactor freetext function goto holdlock identity identity_insert "
     "identitycol index key kill lineno load national nocheck nonclustered nullif off offsets open option percent plan "
     "precision print proc procedure public raiserror read readtext reconfigure replication restore restrict return "
     "revert rollback rowcount rowguidcol rule save schema setuser shutdown statistics system_user textsize top tran "
     "transaction trigger truncate try_convert tsequal updatetext use varying view waitfor while within writetext"},
    {oracle,
     "access add audit char cluster comment compress date decimal exclusive file float identified immediate increment "
     "index initial integer level lock long maxextents mlslabel mode modify noaudit nocompress nowait number offline "
     "online option pctfree prior public raw rename resource rowid rownum sample session share size smallint start "
     "successful synonym sysdate trigger uid validate varchar varchar2 view whenever"},
};

}  // namespace

bool is_reserved_everywhere(std::string_view lower_word) { return is_listed(reserved[0].words, lower_word); }

bool is_reserved_word(Dialect dialect, std::string_view lower_word) {
  return std::ranges::any_of(reserved, [&](const Reserved& list) {
    return contains(list.dialects, dialect) && is_listed(list.words, lower_word);
  });
}

}  // namespace mergelint
