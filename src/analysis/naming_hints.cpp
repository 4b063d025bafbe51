#include "analysis/naming_hints.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>

#include "text/ascii.hpp"

namespace mergelint::analysis {
namespace {

using Words = std::initializer_list<std::string_view>;

bool holds_any(std::string_view name, Words words) {
  std::string padded = "_";
  padded.append(to_lower(name)).push_back('_');
  return std::ranges::any_of(words, [&](std::string_view word) { return padded.find(word) != std::string::npos; });
}

/// What stands before one of the endings.
std::optional<std::string> stem(std::string_view name, Words endings) {
  std::string lower = to_lower(name);
  std::erase(lower, '_');
  for (const std::string_view ending : endings) {
    if (lower.ends_with(ending)) return lower.substr(0, lower.size() - ending.size());
  }
  return std::nullopt;
}

/// Finer units are greater; 0 where the name suggests no time.
int time_unit(std::string_view name) {
  if (holds_any(name, {"minute", "min_", "timestamp", "date_time", "datetime", "_ts_"})) return 5;
  if (holds_any(name, {"hour"})) return 4;
  if (holds_any(name, {"week", "quarter", "holiday", "day_of_"})) return 2;
  if (holds_any(name, {"year"})) return 1;
  if (holds_any(name, {"month"})) return 2;
  return holds_any(name, {"_date_", "_day_", "_dt_"}) ? 3 : 0;
}

}  // namespace

bool names_hash_key(std::string_view name) {
  return holds_any(
      name, {"hashkey", "hash_key", "hash_id", "_hk_", "_hkey_", "_shk_", "unique_key", "unique_id", "surrogate_key"});
}

bool names_surrogate_key(std::string_view name) {
  return names_hash_key(name) || holds_any(name, {"_sk_", "_key_", "surr", "_row_id_", "_rowid_", "_uuid_", "_guid_"});
}

bool is_surrogate(const catalog::Column& column) {
  return column.identity || column.default_value || names_surrogate_key(column.name);
}

bool names_identifier(std::string_view name) { return names_surrogate_key(name) || holds_any(name, {"_id_"}); }

bool names_time(std::string_view name) {
  return holds_any(name, {"date_", "_date", "time", "_day_", "_dt_", "_dttm_", "_ts_", "_at_", "_on_"});
}

bool names_version(std::string_view name) {
  return names_time(name) ||
         holds_any(name, {"version", "_ver_", "revision", "_rev_", "_seq", "_lsn_", "_scn_", "offset", "updated",
                          "modified", "changed", "loaded", "ingested", "batch"});
}

bool names_fixed_code(std::string_view name) {
  return names_hash_key(name) ||
         holds_any(name, {"hash", "md5", "uuid", "guid", "year_", "currency", "_iso", "address"});
}

bool names_placeholder(std::string_view name) { return name.find('{') != std::string_view::npos; }

bool describes(std::string_view name, std::string_view key_name) {
  if (time_unit(name) > 0 && time_unit(name) < time_unit(key_name)) return true;
  const std::optional<std::string> described = stem(name, {"name", "description", "desc", "label", "title"});
  return described && *described == stem(key_name, {"id", "key", "code", "no", "number"}).value_or(to_lower(key_name));
}

}  // namespace mergelint::analysis
