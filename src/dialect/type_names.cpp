#include "dialect/type_names.hpp"

#include <utility>

#include "dialect/dialect_table.hpp"
#include "dialect/name_index.hpp"
#include "dialect/word_list.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;
using enum BaseType;

constexpr bool sized = true;

// The first row that fits wins, so an engine's own rows stand before the general ones.
constexpr TypeSpelling spellings[] = {
    {"bit", tsql, Boolean},
    {"bool", bigquery, Boolean},
    {"boolean,bool", all, Boolean},
    {"logical", duckdb, Boolean},

    {"integer,int,bigint,smallint,tinyint,byteint", snowflake | oracle, HugeInt},
    {"int64,int,integer,bigint,smallint,tinyint,byteint", bigquery, Int64},
    {"tinyint,byte,int1", trino | databricks | duckdb | tsql, Int8},
    {"smallint,int2,short,smallserial,serial2", all & ~(snowflake | oracle | bigquery), Int16},
    {"integer,int,int4,int32,serial,serial4,signed", all & ~(snowflake | oracle | bigquery), Int32},
    {"long", databricks | duckdb, Int64},
    {"bigint,int8,int64,bigserial,serial8", all & ~(snowflake | oracle), Int64},
    {"hugeint,int128", duckdb, HugeInt},
    {"pls_integer,binary_integer", oracle, HugeInt},

    {"number,numeric,decimal,dec", snowflake, Decimal, 38, 0, sized},
    {"number,float,real,double precision", oracle, Decimal, -1, -1, sized},
    {"numeric,decimal,dec", oracle, Decimal, 38, 0, sized},
    {"numeric,decimal,dec", postgres, Decimal, -1, -1, sized},
    {"numeric,decimal", bigquery, Decimal, 38, 9, sized, "bignumeric"},
    {"bignumeric,bigdecimal", bigquery, Decimal, -1, -1, sized},
    {"decimal,numeric,dec", trino, Decimal, 38, 0, sized},
    {"decimal,numeric,dec", databricks, Decimal, 10, 0, sized},
    {"decimal,numeric,dec", duckdb, Decimal, 18, 3, sized},
    {"decimal,numeric,dec", tsql | redshift, Decimal, 18, 0, sized},
    {"money", tsql, Decimal, 19, 4},
    {"smallmoney", tsql, Decimal, 10, 4},

    {"float,real,float4", snowflake, Double},
    {"binary_float", oracle, Real},
    {"binary_double", oracle, Double},
    {"float64", bigquery, Double},
    {"float", databricks | duckdb, Real},
    {"real,float4", all & ~(snowflake | bigquery | oracle), Real},
    {"double", trino | databricks | duckdb, Double},
    {"float", tsql, Double},
    {"double precision,double,float8,float", all, Double},

    {"varchar", databricks, Varchar, -1, -1, sized, "string"},
    {"string", bigquery, Varchar, -1, -1, sized},
    {"varchar,text,string,char,character,character varying,bpchar,nvarchar", duckdb, Varchar},
    {"varchar2,nvarchar2,varchar", oracle, Varchar, -1, -1, sized, "varchar2(4000)"},
    {"nvarchar,varchar", tsql, Varchar, -1, -1, sized, "nvarchar(max)"},
    {"varchar,text,nvarchar,character varying,bpchar", redshift, Varchar, 256, -1, sized, "varchar(max)"},
    {"varchar,character varying,char varying,nchar varying,nvarchar,nvarchar2,varchar2,string,text", all, Varchar, -1,
     -1, sized},
    {"ntext,sysname,clob,nclob", tsql | oracle, Varchar},
    {"name", postgres, Varchar},
    {"char,character,nchar", snowflake, Varchar, 1, -1, sized},
    {"char,character,nchar", all & ~(snowflake | duckdb | bigquery), Char, 1, -1, sized},
    {"bpchar", postgres, Char, -1, -1, sized},
    {"uniqueidentifier", tsql, Uuid},
    {"uuid", snowflake | postgres | duckdb | trino, Uuid},

    {"binary", snowflake | databricks, Binary},
    {"bytes", bigquery, Binary},
    {"bytea", postgres, Binary},
    {"blob,bytea,binary", duckdb, Binary},
    {"varbyte", redshift, Binary},
    {"raw,blob", oracle, Binary, -1, -1, sized, "raw(2000)"},
    {"varbinary,binary,image", tsql, Binary, -1, -1, sized, "varbinary(max)"},
    {"varbinary,binary varying", all, Binary},

    {"date", all & ~oracle, Date},
    {"time", snowflake, Time, 9, -1, sized},
    {"time", tsql, Time, 7, -1, sized},
    {"time,time without time zone", trino, Time, 3, -1, sized},
    {"time,time without time zone", postgres, Time, 6, -1, sized},
    {"time,time without time zone", bigquery | duckdb | redshift, Time, 6},
    {"timestamp_ntz,timestamp,datetime,timestampntz,timestamp without time zone", snowflake, Timestamp, 9, -1, sized},
    {"timestamp_tz,timestamptz,timestamp with time zone", snowflake, ZonedTimestamp, 9, -1, sized},
    {"timestamp_ltz,timestampltz,timestamp with local time zone", snowflake, LocalTimestamp, 9, -1, sized},
    {"datetime", bigquery, Timestamp, 6},
    {"timestamp_ntz", databricks, Timestamp, 6},
    {"timestamp,timestamp_ltz", bigquery | databricks, ZonedTimestamp, 6},
    {"datetime2", tsql, Timestamp, 7, -1, sized},
    {"datetime", tsql, TickTimestamp, 3},
    {"datetimeoffset", tsql, ZonedTimestamp, 7, -1, sized},
    {"timestamp,timestamp without time zone", trino, Timestamp, 3, -1, sized},
    {"timestamp with time zone", trino, ZonedTimestamp, 3, -1, sized},
    {"timestamp,timestamp without time zone", postgres | oracle, Timestamp, 6, -1, sized},
    {"timestamp with time zone,timestamptz", postgres | oracle, ZonedTimestamp, 6, -1, sized},
    {"timestamp with local time zone", oracle, LocalTimestamp, 6, -1, sized},
    {"date", oracle, Timestamp, 0},
    {"timestamp,datetime,timestamp without time zone,timestamp_us", duckdb | redshift, Timestamp, 6},
    {"timestamp_s", duckdb, Timestamp, 0},
    {"timestamp_ms", duckdb, Timestamp, 3},
    {"timestamptz,timestamp with time zone", duckdb | redshift, ZonedTimestamp, 6},
    {"interval day to second,interval year to month", trino | oracle | databricks | redshift | snowflake, Interval},
    {"interval", all & ~tsql, Interval},

    {"variant", snowflake | databricks, Json},
    {"super", redshift, Json},
    {"jsonb", postgres, Json},
    {"json", trino | bigquery | postgres | duckdb | tsql | oracle, Json},
    {"array,list", snowflake | trino | databricks | bigquery | postgres | duckdb, Array},
    {"object", snowflake, Object},
    {"struct,map,row", snowflake | trino | databricks | bigquery | duckdb, Object},
};

constexpr DialectTable<LiteralForms> literal_table{
    {snowflake, {.zoned_timestamp = "{}::TIMESTAMP_TZ", .hexadecimal = "X{}", .array = "[{}]"}},
    {trino, {.zoned_timestamp = "TIMESTAMP {}", .hexadecimal = "X{}", .json = "JSON_PARSE({})"}},
    {databricks,
     {.timestamp = "CAST({} AS TIMESTAMP_NTZ)",
      .zoned_timestamp = "TIMESTAMP {}",
      .hexadecimal = "X{}",
      .array = "ARRAY({})",
      .doubles_quotes = false}},
    {bigquery,
     {.timestamp = "DATETIME {}", .zoned_timestamp = "TIMESTAMP {}", .array = "[{}]", .doubles_quotes = false}},
    {postgres, {.hexadecimal = "DECODE({}, 'hex')", .json = "{}::jsonb"}},
    {duckdb, {.json = "{}::JSON", .array = "[{}]"}},
    {tsql,
     {.date = "CAST({} AS DATE)",
      .time = "CAST({} AS TIME)",
      .timestamp = "CAST({} AS DATETIME2)",
      .zoned_timestamp = "CAST({} AS DATETIMEOFFSET)",
      .hexadecimal = "CONVERT(VARBINARY(MAX), {}, 2)",
      .json = "{}",
      .unicode_prefix = "N"}},
    {oracle, {.zoned_timestamp = "TIMESTAMP {}", .hexadecimal = "HEXTORAW({})", .json = "{}"}},
    {redshift, {.json = "JSON_PARSE({})", .array = "ARRAY({})"}},
};

}  // namespace

const TypeSpelling* find_type_name(Dialect dialect, std::string_view lower_name) {
  static const NameIndex<TypeSpelling> index(spellings);
  return index.find(dialect, lower_name);
}

bool is_approximate_type(Dialect dialect, std::string_view lower_name, bool has_arguments) {
  constexpr std::pair<Set, std::string_view> approximate[] = {
      {tsql, "money,smallmoney,sysname,text,ntext,nchar,nvarchar,binary,image"},
      {oracle, "float,real,double precision,nchar,nvarchar2,clob,nclob,blob,pls_integer,binary_integer"},
      {postgres, "name,jsonb"}};
  for (const auto& [dialects, names] : approximate) {
    if (contains(dialects, dialect) && is_listed(names, lower_name, ',')) return true;
  }
  const TypeSpelling* spelling = find_type_name(dialect, lower_name);
  return has_arguments &&
         (spelling == nullptr || spelling->base == Binary || (spelling->base == Time && !spelling->sized));
}

bool is_large_object(Dialect dialect, std::string_view lower_name) {
  return (contains(tsql, dialect) && is_listed("text ntext image", lower_name)) ||
         (contains(oracle, dialect) && is_listed("clob nclob blob", lower_name));
}

const TypeSpelling* find_type_spelling(Dialect dialect, BaseType base) {
  for (const TypeSpelling& spelling : spellings) {
    if (spelling.base == base && contains(spelling.dialects, dialect)) return &spelling;
  }
  return nullptr;
}

const LiteralForms& literal_forms(Dialect dialect) { return literal_table[dialect]; }

}  // namespace mergelint
