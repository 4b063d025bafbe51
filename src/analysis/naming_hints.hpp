#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/table.hpp"

/// What column names suggest. These support no proof.
namespace mergelint::analysis {

/// A hash of a business key, which determines the columns beside it: `customer_hk`, `order_hashkey`.
bool names_hash_key(std::string_view name);
/// A key that is made up at load time and says nothing of the grain: `customer_sk`.
bool names_surrogate_key(std::string_view name);
/// The same for a column of a table's key. An identity column counts whatever its name.
bool is_surrogate(const catalog::Column& column);
/// `id`, `order_id`, or a surrogate key.
bool names_identifier(std::string_view name);
/// A date or a time: `sold_on`, `load_ts`.
bool names_time(std::string_view name);
/// That, or another number that grows with each change: `revision`, `lsn`.
bool names_version(std::string_view name);
/// When a row was last changed or loaded, as opposed to when its event happened: `updated_at`, `_loaded_at`.
bool names_change_time(std::string_view name);
/// It identifies one event, all of whose rows share one time: `tx_hash`, `block_number`, `event_id`.
bool names_event(std::string_view name);
/// Whether it looks like the key of a table of this name: `id`, or `order_id` of `stg_orders`.
bool names_key_of(std::string_view name, std::string_view table);
/// Its values all have one width: `tx_hash`, `fiscal_year`, `currency`.
bool names_fixed_code(std::string_view name);
/// A template fills it in, perhaps with a column that is named elsewhere: `{key_column}`.
bool names_placeholder(std::string_view name);
/// A property of some entity rather than a dimension of a measure: `site_id`, `unit`, or a label.
bool names_attribute(std::string_view name);
/// It only says what a thing is called or measured in: `token_symbol`, `store_name`.
bool names_label(std::string_view name);

/// It numbers the parts of one thing: `line_no`, `item_seq`.
bool names_counter(std::string_view name);

/// One thing often has rows for several of its values: a counter, `status`, `currency`, `channel`.
bool names_dimension(std::string_view name);

/// `bounce_rate`, `avg_price`.
bool names_fraction(std::string_view name);

/// A table with a row for the creation of each thing: `account_created`, `creation_traces`.
bool names_creations(std::string_view table);
/// A table in which data lands as it arrives, and mostly stays unchanged: `bronze_orders`, `orders_stg`.
bool names_landing_table(std::string_view table);
/// That, or one that a load fills and empties for its own use: `wrk_orders`, `orders_tmp`.
bool names_work_table(std::string_view table);
/// A table with a row for each version of a thing: `customer_scd`, `dim_store_scd2`.
bool names_history_table(std::string_view table);

/// `order_stream`, `orders_strm`.
bool names_stream(std::string_view name);
/// Whether `name` looks like a coarser unit of the time that `finer` names: `sale_month` of `sold_at`.
bool names_coarser_time(std::string_view name, std::string_view finer);
/// Whether `name` looks like an attribute of the key: `store_name` of `store_id`, `is_weekday` of `sale_date`.
bool describes(std::string_view name, std::string_view key_name);

/// Whether two names differ only in case and separators.
bool same_words(std::string_view a, std::string_view b);
struct Sibling {
  /// In lower case, joined by underscores.
  std::string words;
  bool drops_word = false;
};
/// What is to `other` as `name` is to `own`, where those two differ in one word: of `gross_usd` and `net_usd`,
/// `gross_cents` gives `net_cents`.
std::optional<Sibling> sibling_of(std::string_view name, std::string_view own, std::string_view other);

// The part that a column plays in a table that keeps history or state.

/// How sure a name is: `valid_to` can only be the end of a version, but `end_date` may be the end of a contract.
enum class Hint { None, Weak, Strong };

/// `is_current`; weakly, `active`.
Hint names_live_flag(std::string_view name);
/// `valid_to`; weakly, `end_date`.
Hint names_version_end(std::string_view name);
/// `valid_from`, `start_date`, `version`.
bool names_version_start(std::string_view name);
/// `status`, `is_deleted`: a row's state, rather than the batch or range that it belongs to.
bool names_state(std::string_view name);
/// `updated_by`, `load_id`.
bool names_audit_column(std::string_view name);
/// When or by whom a row was first stored: `created_at`, `first_seen`, `inserted_by`.
bool names_first_write(std::string_view name);
/// When or by whom it was last changed: `updated_at`, `last_seen`, `modified_by`.
bool names_last_write(std::string_view name);
/// It starts with a word for the newest of several: `latest_price`, `lastValue`.
bool names_newest(std::string_view name);
/// A length of time: `days_since_update`, `lead_time`.
bool names_duration(std::string_view name);
/// It is meant to keep its first value: `original_amount`, `price_at_signup`.
bool names_initial_value(std::string_view name);
/// `is_deleted`, `removed_at`.
bool names_deletion(std::string_view name);
/// `row_hash`, `checksum`.
bool names_digest(std::string_view name);
/// `merge_key`: made to be joined on, and not to be stored.
bool names_staging_key(std::string_view name);

}  // namespace mergelint::analysis
