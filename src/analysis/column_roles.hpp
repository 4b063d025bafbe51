#pragma once

#include <string_view>

/// The part that a column's name suggests it plays in a table that keeps history or state. It supports no proof.
namespace mergelint::analysis {

/// `valid_to` can hardly be anything but the end of a version; `end_date` may be the end of a contract.
enum class Hint { None, Weak, Strong };

/// `is_current`; weakly, `active`.
Hint names_live_flag(std::string_view name);
/// `valid_to`; weakly, `end_date`.
Hint names_version_end(std::string_view name);
/// `valid_from`, `start_date`, `version`.
bool names_version_start(std::string_view name);
/// `status`, `is_deleted`: which rows count, rather than which slice of the data they belong to.
bool names_state(std::string_view name);
/// `updated_by`, `load_id`.
bool names_audit_column(std::string_view name);
/// `row_hash`, `checksum`.
bool names_digest(std::string_view name);
/// `merge_key`: made to be joined on, and not to be stored.
bool names_staging_key(std::string_view name);

}  // namespace mergelint::analysis
