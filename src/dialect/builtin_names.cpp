// Built-in functions that are known by name, whether or not they are modelled.

#include <unordered_set>

#include "dialect/builtin_names.hpp"
#include "dialect/dialect_set.hpp"
#include "dialect/name_index.hpp"
#include "dialect/word_list.hpp"
#include "text/split.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

struct Niladic {
  Set dialects;
  std::string_view names;
};

constexpr Niladic niladics[] = {
    {all, "current_timestamp,current_user"},
    {all & ~tsql, "current_date,current_time"},
    {all & ~(tsql | bigquery), "localtimestamp,localtime"},
    {bigquery, "current_datetime"},
    {oracle | redshift, "sysdate"},
    {oracle, "systimestamp,user,uid,sessiontimezone,dbtimezone"},
    {postgres | redshift | tsql, "user,session_user,system_user"},
    {postgres | duckdb | trino, "current_role,current_schema,current_catalog"},
};

constexpr std::string_view other_aggregates =
    "any approx_count_distinct approx_distinct approx_median approx_most_frequent approx_percentile "
    "approx_percentile_accumulate approx_percentile_cont approx_percentile_disc approx_quantile approx_quantiles "
    "approx_set approx_top_count approx_top_k approx_top_sum approximate_count_distinct approximate_jaccard_index "
    "approximate_similarity arg_max_null arg_min_null array_concat_agg array_union_agg array_unique_agg bit_and "
    "bit_and_agg bit_or bit_or_agg bit_xor bit_xor_agg bitand_agg bitmap_construct_agg bitmap_or_agg bitor_agg "
    "bitstring_agg bitwise_and_agg bitwise_or_agg bitxor_agg boolxor_agg checksum_agg collect collect_set corr "
    "count_min_sketch count_star covar_pop covar_samp entropy favg fsum geomean geometric_mean grouping grouping_id "
    "hash_agg histogram histogram_numeric hll hll_accumulate hll_combine hll_sketch_agg hll_union_agg json_agg "
    "json_arrayagg json_group_array json_group_object json_object_agg json_objectagg jsonb_agg jsonb_object_agg "
    "kurtosis mad map_agg map_union mean median minhash minhash_combine mode multimap_agg numeric_histogram objectagg "
    "percentile percentile_approx percentile_cont percentile_disc product qdigest_agg quantile quantile_cont "
    "quantile_disc range_agg range_intersect_agg reduce_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 "
    "regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile set_agg skew skewness some st_centroid_agg st_collect "
    "st_extent st_union_agg stats_mode std stddev stddev_pop stddev_samp stdev stdevp tdigest_agg try_avg try_sum "
    "var var_pop var_samp variance variance_pop variance_samp varp wm_concat xmlagg";

constexpr std::string_view other_deterministic =
    "acos array_append array_cat array_compact array_concat array_construct_compact array_contains array_distinct "
    "array_except array_flatten array_intersect array_intersection array_length array_max array_min array_position "
    "array_prepend array_remove array_reverse array_slice array_sort array_to_string array_union arrays_overlap "
    "as_array as_boolean as_char as_date as_decimal as_double as_integer as_number as_object as_varchar ascii asin "
    "atan atan2 base64 base64_decode_string base64_encode binary_checksum bit_count bit_length bitnot bitshiftleft "
    "bitshiftright bitxor booland boolnot boolor cbrt char check_json checksum choose city_hash64 collate "
    "convert convert_timezone cos cot crc32 datalength date_bin date_bucket datename datetime dayname dayofweekiso "
    "degrees editdistance element_at factorial farm_fingerprint fnv_hash format format_number from_base64 from_json "
    "from_unixtime from_utc_timestamp generate_array generate_date_array get_ignore_case hash hashbytes haversine hex "
    "hex_decode_string initcap insert is_boolean is_integer is_real is_varchar isdate isjson isnan isnumeric "
    "jarowinkler_similarity json_array json_array_length json_build_array json_build_object json_extract "
    "json_extract_array json_extract_path json_extract_path_text json_format json_object json_query "
    "json_query_array json_value_array jsonb_build_array jsonb_extract_path jsonb_extract_path_text jsonb_set "
    "jsonb_typeof levenshtein log log10 log2 make_interval make_timestamp map md5_number_lower64 md5_number_upper64 "
    "monthname months_between named_struct next_day normalize numtodsinterval numtoyminterval object_delete "
    "object_insert object_pick ora_hash overlay parse_ip parse_url parse_xml parsename patindex pi previous_day "
    "printf quote_ident quote_literal quotename radians regexp_extract regexp_extract_all regexp_instr "
    "regexp_match regexp_split_to_array regexp_substr regexp_substr_all row sha sha224 sha384 sha512 sin size "
    "sort_array soundex space split split_part square st_astext st_aswkt st_distance st_geogfromtext st_geogpoint "
    "st_makepoint st_point st_within st_x st_y standard_hash str string string_to_array strtok strtok_to_array "
    "struct stuff substring_index tan time_bucket time_from_parts time_slice timestamp timestamp_from_parts "
    "timestamp_ntz_from_parts to_array to_base64 to_binary to_char to_geography to_geometry to_hex to_json "
    "to_json_string to_jsonb to_number to_object to_unixtime to_utc_timestamp trunc try_base64_decode_string "
    "try_to_binary try_to_geography unbase64 unhex unicode unix_date unix_micros unix_millis unix_seconds "
    "width_bucket xmlget xxhash64 yearofweek";

using WordSet = std::unordered_set<std::string_view>;

WordSet words_of(std::string_view list) {
  const std::vector<std::string_view> words = split(list, " ");
  return {words.begin(), words.end(), words.size()};
}

}  // namespace

bool is_niladic(Dialect dialect, std::string_view lower_name) {
  static const NameIndex<Niladic> index(niladics);
  return index.find(dialect, lower_name) != nullptr;
}

bool is_unmodelled_aggregate(std::string_view lower_name) {
  static const WordSet others = words_of(other_aggregates);
  return others.contains(lower_name);
}

bool is_scalar_builtin(std::string_view lower_name) {
  return is_listed(
      "age clock_timestamp current_database current_schema current_setting currval format gen_random_uuid lastval "
      "nextval pg_backend_pid row timeofday txid_current uuid uuid_generate_v1 uuid_generate_v4 uuidv4 uuidv7 version",
      lower_name);
}

bool is_unmodelled_deterministic(std::string_view lower_name) {
  static const WordSet names = words_of(other_deterministic);
  return names.contains(lower_name);
}

}  // namespace mergelint
