#include "dialect/json_syntax.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;
using enum JsonSyntax::Paths;

constexpr DialectTable<JsonSyntax> json_table{
    {snowflake,
     {.paths = Colons,
      .parse = "PARSE_JSON({text})",
      .try_parse = "TRY_PARSE_JSON({text})",
      .serialize = "TO_JSON({json})",
      .reads_text = false,
      .compares_values = true,
      .is_scalar = "LEFT(TO_JSON({item}), 1) NOT IN ('[', '{{')",
      .elements = {.join = "{cross}LATERAL FLATTEN(INPUT => {item}, MODE => 'ARRAY') AS {alias}",
                   .outer_join = "{cross}LATERAL FLATTEN(INPUT => {item}, MODE => 'ARRAY', OUTER => TRUE) AS {alias}",
                   .position = "{alias}.index"}}},
    {trino,
     {.quoted_key = "[\"{key}\"]",
      .parse = "JSON_PARSE({text})",
      .serialize = "JSON_FORMAT({json})",
      .stores_json = false,
      .scalar = "JSON_EXTRACT_SCALAR({json}, {path})",
      .scalar_skips_containers = true,
      .item = "JSON_EXTRACT({json}, {path})",
      .timestamp = "REPLACE({text}, 'T', ' ')",
      .zoned_timestamp = "REPLACE({text}, 'T', ' ')",
      .elements =
          {.join = "{cross}UNNEST(TRY_CAST({item} AS ARRAY(JSON))){numbering} AS {alias} (value{number})",
           .outer_join =
               "LEFT JOIN UNNEST(TRY_CAST({item} AS ARRAY(JSON))){numbering} AS {alias} (value{number}) ON TRUE",
           .numbering = " WITH ORDINALITY",
           .number = ", place",
           .position = "{alias}.place",
           .first_position = 1}}},
    // On a text, `:` ignores the case of keys. On a variant it does not.
    {databricks,
     {.paths = Colons,
      .quoted_key = "['{key}']",
      .parse = "PARSE_JSON({text})",
      .try_parse = "TRY_PARSE_JSON({text})",
      .serialize = "TO_JSON({json})",
      .reads_text = false,
      .comparable = "TO_JSON({json})",
      .is_scalar = "LEFT(TO_JSON({item}), 1) NOT IN ('[', '{{')",
      .elements = {.functions = "variant_explode",
                   .join = "{cross}LATERAL VARIANT_EXPLODE({item}) AS {alias}",
                   .outer_join = "LEFT JOIN LATERAL VARIANT_EXPLODE({item}) AS {alias} ON TRUE",
                   .position = "{alias}.pos",
                   .otherwise = of_members}}},
    {bigquery,
     {.parse = "PARSE_JSON({text})",
      .serialize = "TO_JSON_STRING({json})",
      .comparable = "TO_JSON_STRING({json})",
      .scalar = "JSON_VALUE({json}, {path})",
      .scalar_skips_containers = true,
      .item = "JSON_QUERY({json}, {path})",
      .timestamp = "RTRIM({text}, 'Z')",
      .elements = {.join = "{cross}UNNEST(JSON_QUERY_ARRAY({json}, {path})) AS {alias}{numbering}",
                   .outer_join = "LEFT JOIN UNNEST(JSON_QUERY_ARRAY({json}, {path})) AS {alias}{numbering} ON TRUE",
                   .numbering = " WITH OFFSET AS {alias}_place",
                   .value = "{alias}",
                   .position = "{alias}_place"}}},
    // A column may be json as well as jsonb. jsonb_array_elements fails on the JSON null, which a silent query does
    // not.
    {postgres,
     {.paths = Arrows,
      .parse = "CAST({text} AS JSONB)",
      .try_parse = "CASE WHEN PG_INPUT_IS_VALID({text}, 'JSONB') THEN CAST({text} AS JSONB) END",
      .serialize = "CAST({json} AS TEXT)",
      .reads_text = false,
      .comparable = "CAST({json} AS JSONB)",
      .compares_values = true,
      .is_scalar = "JSONB_TYPEOF({item}) NOT IN ('array', 'object')",
      .elements = {.functions = "jsonb_path_query jsonb_array_elements jsonb_array_elements_text json_array_elements "
                                "json_array_elements_text",
                   .join = "{cross}LATERAL JSONB_PATH_QUERY(CAST({item} AS JSONB), 'strict $[*]', silent => TRUE)"
                           "{numbering} AS {alias} (value{number})",
                   .outer_join =
                       "LEFT JOIN LATERAL JSONB_PATH_QUERY(CAST({item} AS JSONB), 'strict $[*]', silent => TRUE)"
                       "{numbering} AS {alias} (value{number}) ON TRUE",
                   .numbering = " WITH ORDINALITY",
                   .number = ", place",
                   .position = "{alias}.place",
                   .first_position = 1}}},
    {duckdb,
     {.parse = "CAST({text} AS JSON)",
      .try_parse = "TRY_CAST({text} AS JSON)",
      .serialize = "CAST({json} AS VARCHAR)",
      .is_scalar = "JSON_TYPE({item}) NOT IN ('ARRAY', 'OBJECT')",
      .scalar = "JSON_EXTRACT_STRING({json}, {path})",
      .item = "JSON_EXTRACT({json}, {path})",
      .elements = {.join = "{cross}UNNEST(TRY_CAST({item} AS JSON[])){numbering} AS {alias} (value{number})",
                   .outer_join =
                       "LEFT JOIN UNNEST(TRY_CAST({item} AS JSON[])){numbering} AS {alias} (value{number}) ON TRUE",
                   .numbering = " WITH ORDINALITY",
                   .number = ", place",
                   .position = "{alias}.place",
                   .first_position = 1}}},
    {tsql,
     {.stores_json = false,
      .comparable = "CAST({json} AS NVARCHAR(MAX))",
      .scalar = "JSON_VALUE({json}, {path})",
      .scalar_skips_containers = true,
      .item = "JSON_QUERY({json}, {path})",
      .item_skips_scalars = true,
      .elements = {.functions = "openjson",
                   .cross = "CROSS APPLY ",
                   .join = "{cross}OPENJSON({json}, {path}) AS {alias}",
                   .outer_join = "OUTER APPLY OPENJSON({json}, {path}) AS {alias}",
                   .scalar = "{alias}.value",
                   .position = "CAST({alias}.[key] AS INT)",
                   .otherwise = of_members}}},
    // A plain cast of a text to a time follows the session's format.
    {oracle,
     {.stores_json = false,
      .scalar = "JSON_VALUE({json}, {path})",
      .scalar_skips_containers = true,
      .item = "JSON_QUERY({json}, {path})",
      .item_skips_scalars = true,
      .timestamp = "TO_UTC_TIMESTAMP_TZ(REPLACE({text}, ' ', 'T'))",
      .zoned_timestamp = "TO_UTC_TIMESTAMP_TZ(REPLACE({text}, ' ', 'T'))",
      .elements = {.functions = "json_table",
                   .cross = "CROSS APPLY ",
                   .join = "{cross}JSON_TABLE({json}, {each} COLUMNS (value CLOB FORMAT JSON PATH '$', "
                           "leaf VARCHAR2(4000) PATH '$'{number})) {alias}",
                   .outer_join = "OUTER APPLY JSON_TABLE({json}, {each} COLUMNS (value CLOB FORMAT JSON PATH '$', "
                                 "leaf VARCHAR2(4000) PATH '$'{number})) {alias}",
                   .number = ", place FOR ORDINALITY",
                   .scalar = "{alias}.leaf",
                   .position = "{alias}.place",
                   .first_position = 1,
                   .otherwise = of_itself}}},
    // Navigation in a SUPER value folds keys to lower case, and its casts give NULL where others convert.
    {redshift,
     {.paths = Arguments,
      .parse = "JSON_PARSE({text})",
      .serialize = "JSON_SERIALIZE({json})",
      .comparable = "JSON_SERIALIZE({json})",
      .scalar = "JSON_EXTRACT_PATH_TEXT({json}, {path})",
      .item = "JSON_EXTRACT_ARRAY_ELEMENT_TEXT({json}, {path})",
      .boolean = "CASE {text} WHEN 'true' THEN 1 WHEN 'false' THEN 0 END",
      .elements = {.join = ", {item} AS {alias}",
                   .outer_join = "LEFT JOIN {item} AS {alias} ON TRUE",
                   .value = "{alias}",
                   .scalar = "CAST({alias} AS VARCHAR(MAX))",
                   .by_name = true}}},
};

}  // namespace

const JsonSyntax& json_syntax(Dialect dialect) { return json_table[dialect]; }

}  // namespace mergelint
