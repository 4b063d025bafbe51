#include "analysis/column_roles.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "text/ascii.hpp"

namespace mergelint::analysis {
namespace {

/// "ValidTo" and "VALID_TO" are both "_valid_to_".
std::string words_of(std::string_view name) {
  std::string words = "_";
  for (size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool starts_word = i > 0 && c != to_lower(c) && name[i - 1] != to_upper(name[i - 1]);
    if ((starts_word || !is_letter(c)) && words.back() != '_') words += '_';
    if (is_letter(c)) words += to_lower(c);
  }
  return words.back() == '_' ? words : words + '_';
}

bool holds(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string words = words_of(name);
  return std::ranges::any_of(parts, [&](std::string_view part) { return words.find(part) != std::string::npos; });
}

}  // namespace

Hint names_live_flag(std::string_view name) {
  if (holds(name, {"current", "_curr_", "_cur_", "_crnt_", "latest", "_live_", "islive", "_newest_"}))
    return Hint::Strong;
  if (!holds(name, {"active", "_actv_", "_valid_", "isvalid", "_open_", "expired"})) return Hint::None;
  return holds(name, {"_scd_", "_row_", "_rec_", "_record_", "_version_"}) ? Hint::Strong : Hint::Weak;
}

Hint names_version_end(std::string_view name) {
  if (holds(name, {"validto", "validuntil", "effectiveto", "effectiveend"})) return Hint::Strong;
  const bool ends = holds(name, {"_end_", "_ended_", "_enddate", "_endtime", "_enddt_", "_to_", "_todate_", "_until_",
                                 "_thru_", "_through_", "_till_", "_expir", "_exp_", "_closed_", "_closedate",
                                 "_closetime", "_close_date_", "_retired_"});
  if (!ends) return Hint::None;
  const bool of_version = holds(name, {"_valid", "_eff", "_scd_", "_row_", "_rec_", "_record_", "_dw_", "_dwh_",
                                       "_version_", "_sys_", "_system_", "_load_"});
  return of_version ? Hint::Strong : Hint::Weak;
}

bool names_version_start(std::string_view name) {
  return names_version_end(name) == Hint::None &&
         holds(name, {"start", "from_", "_begin", "_since_", "_effective", "_eff_", "version", "_scd_"});
}

bool names_state(std::string_view name) {
  return names_live_flag(name) != Hint::None || names_version_end(name) != Hint::None ||
         holds(name, {"status", "_state_", "delete", "_del_", "remove", "archive", "enabled", "disabled", "flag",
                      "_flg_", "_is_", "_has_", "_ind_", "_op_", "operation", "action", "_change_type_"});
}

bool names_audit_column(std::string_view name) {
  return holds(name, {"updat", "_upd_", "modif", "_chang", "load", "_etl_", "batch", "audit", "_job_", "_run_", "_by_",
                      "reason", "_sync", "process", "_dw_", "_dwh_"});
}

bool names_digest(std::string_view name) {
  return holds(name, {"hash", "_md_", "_sha_", "checksum", "digest", "fingerprint", "_crc_", "_hdiff_", "_hd_"});
}

bool names_staging_key(std::string_view name) { return holds(name, {"_merge", "_join", "_match", "_lookup", "_mk_"}); }

}  // namespace mergelint::analysis
