#include "dialect/zone_names.hpp"

#include <algorithm>
#include <utility>

#include "dialect/dialect_table.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

/// The most used of Windows' names, which are the only ones that SQL Server takes.
constexpr std::pair<std::string_view, std::string_view> windows_zones[] = {
    {"Pacific Standard Time", "America/Los_Angeles"},
    {"Mountain Standard Time", "America/Denver"},
    {"Central Standard Time", "America/Chicago"},
    {"Eastern Standard Time", "America/New_York"},
    {"GMT Standard Time", "Europe/London"},
    {"W. Europe Standard Time", "Europe/Berlin"},
    {"Romance Standard Time", "Europe/Paris"},
    {"Central European Standard Time", "Europe/Warsaw"},
    {"India Standard Time", "Asia/Kolkata"},
    {"China Standard Time", "Asia/Shanghai"},
    {"Singapore Standard Time", "Asia/Singapore"},
    {"Tokyo Standard Time", "Asia/Tokyo"},
    {"AUS Eastern Standard Time", "Australia/Sydney"},
    {"New Zealand Standard Time", "Pacific/Auckland"},
};

constexpr DialectTable<std::string_view> set_zone_forms{
    {snowflake, "ALTER SESSION SET TIMEZONE = {}"},
    {oracle, "ALTER SESSION SET TIME_ZONE = {}"},
    {postgres | duckdb | redshift, "SET timezone = {}"},
    {trino | databricks, "SET TIME ZONE {}"},
    {bigquery | tsql, ""},
};

}  // namespace

std::string_view region_name(Dialect dialect, std::string_view name) {
  if (!contains(tsql, dialect)) return name;
  const auto* found =
      std::ranges::find_if(windows_zones, [&](const auto& zone) { return equals_ignoring_case(zone.first, name); });
  return found == std::end(windows_zones) ? "" : found->second;
}

bool is_time_zone_parameter(std::string_view name) {
  return is_listed("timezone,time zone,time_zone,@@time_zone,spark.sql.session.timezone", name, ',');
}

std::string_view set_time_zone_form(Dialect dialect) { return set_zone_forms[dialect]; }

}  // namespace mergelint
