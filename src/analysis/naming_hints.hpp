#pragma once

#include <string_view>

/// What column names suggest. These only ever keep a finding from being made, and support no proof.
namespace mergelint::analysis {

/// A digest of a business key, for which the columns beside it stand: `customer_hk`, `order_hashkey`.
bool names_hash_key(std::string_view name);
/// A key that is made up at load time and says nothing of the grain: `customer_sk`.
bool names_surrogate_key(std::string_view name);
/// `store_name` beside `store_id`; `name` beside `id`.
bool describes(std::string_view name, std::string_view key_name);

}  // namespace mergelint::analysis
