#pragma once

#include <string_view>

#include "catalog/table.hpp"

/// What column names suggest. These only ever keep a finding from being made, and support no proof.
namespace mergelint::analysis {

/// A digest of a business key, for which the columns beside it stand: `customer_hk`, `order_hashkey`.
bool names_hash_key(std::string_view name);
/// A key that is made up at load time and says nothing of the grain: `customer_sk`.
bool names_surrogate_key(std::string_view name);
/// The same for a column of a table's key, which is also one if the engine fills it.
bool is_surrogate(const catalog::Column& column);
/// `id`, `order_id`, or a surrogate key.
bool names_identifier(std::string_view name);
/// A date or a time: `sold_on`, `load_ts`.
bool names_time(std::string_view name);
/// That, or another number that grows with each change: `revision`, `lsn`.
bool names_version(std::string_view name);
/// Its values all have one width: `tx_hash`, `fiscal_year`, `currency`.
bool names_fixed_code(std::string_view name);
/// A template fills it in, perhaps with a column that is named elsewhere: `{key_column}`.
bool names_placeholder(std::string_view name);
/// `store_name` beside `store_id`; `name` beside `id`; `is_weekday` beside `sale_date`.
bool describes(std::string_view name, std::string_view key_name);

}  // namespace mergelint::analysis
