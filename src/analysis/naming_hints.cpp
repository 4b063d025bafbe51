#include "analysis/naming_hints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "text/ascii.hpp"

namespace mergelint::analysis {
namespace {

using Words = std::initializer_list<std::string_view>;

/// "ValidTo" and "VALID_TO" are both "_valid_to_", and "md5" is "_md_".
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

/// Unlike words_of, it keeps numbers: "token0Symbol" is "token", "0" and "symbol".
std::vector<std::string> word_list(std::string_view name) {
  std::vector<std::string> words;
  char last = '_';
  for (const char c : name) {
    const bool goes_on = is_digit(c) ? is_digit(last) : is_letter(last) && (c == to_lower(c) || last != to_lower(last));
    if (is_letter(c) || is_digit(c)) (goes_on ? words.back() : words.emplace_back()) += to_lower(c);
    last = c;
  }
  return words;
}

constexpr uint32_t letters_of(std::string_view text) {
  uint32_t letters = 0;
  for (const char c : text) letters |= is_letter(c) ? 1U << (to_lower(c) - 'a') : 0;
  return letters;
}

/// A word to look for, with the set of its letters. Testing the set first rules out most names cheaply.
struct Part {
  consteval Part(const char* literal) : text(literal), letters(letters_of(literal)) {}
  const char* text;
  uint32_t letters;
};

bool holds(std::string_view name, std::initializer_list<Part> parts) {
  const uint32_t lacking = ~letters_of(name);
  return std::ranges::any_of(parts, [&](const Part& part) {
    return (part.letters & lacking) == 0 && words_of(name).find(part.text) != std::string::npos;
  });
}

/// The name without whichever of the suffixes it has; nullopt if it has none.
std::optional<std::string> stem(std::string_view name, Words endings) {
  std::string lower = to_lower(name);
  std::erase_if(lower, [](char c) { return std::string_view("_[]\"`").find(c) != std::string_view::npos; });
  for (const std::string_view ending : endings) {
    if (lower.ends_with(ending)) return lower.substr(0, lower.size() - ending.size());
  }
  return std::nullopt;
}

/// Ranks the unit of time that a name suggests, finer units higher; 0 for none.
int time_unit(std::string_view name) {
  if (holds(name, {"minute", "min_", "timestamp", "time_stamp", "date_time", "datetime", "_ts_"})) return 5;
  if (holds(name, {"hour"})) return 4;
  if (holds(name, {"week", "quarter", "holiday", "day_of_"})) return 2;
  if (holds(name, {"year"})) return 1;
  if (holds(name, {"month"})) return 2;
  return holds(name, {"_date_", "_day_", "_dt_"}) ? 3 : 0;
}

}  // namespace

bool names_hash_key(std::string_view name) {
  return holds(
      name, {"hashkey", "hash_key", "hash_id", "_hk_", "_hkey_", "_shk_", "unique_key", "unique_id", "surrogate_key"});
}

bool names_surrogate_key(std::string_view name) {
  return names_hash_key(name) || holds(name, {"_sk_", "_key_", "surr", "_row_id_", "_rowid_", "_uuid_", "_guid_"});
}

bool is_surrogate(const catalog::Column& column) {
  return column.identity || column.default_value || names_surrogate_key(column.name);
}

bool names_identifier(std::string_view name) { return names_surrogate_key(name) || holds(name, {"_id_"}); }

bool names_time(std::string_view name) {
  return holds(name, {"date_", "_date", "time", "_day_", "_dt_", "_dttm_", "_ts_", "_at_", "_on_"});
}

bool names_version(std::string_view name) {
  return names_time(name) || holds(name, {"version", "_ver_", "revision", "_rev_", "_seq", "_lsn_", "_scn_", "offset",
                                          "updated", "modified", "changed", "loaded", "ingested", "batch"});
}

bool names_change_time(std::string_view name) {
  return holds(name, {"updat", "modif", "changed", "loaded", "_load_", "ingest", "insert", "_sync", "_etl_", "_last_"});
}

bool names_event(std::string_view name) {
  return holds(name,
               {"_tx_", "_txn_", "transaction", "_hash_", "_block_", "_slot_", "_event_", "_evt_", "signature",
                "_trace_", "_log_", "_batch_", "_file_", "_query_", "_request_", "_message_", "_run_", "_call_"}) &&
         !holds(name, {"_type_", "_name_", "_from_", "_to_", "_status_", "_success_", "_signer_", "_address_"});
}

bool names_key_of(std::string_view name, std::string_view table) {
  const std::optional<std::string> entity = stem(name, {"id", "key", "no", "number"});
  if (!entity || entity->empty()) return entity.has_value();
  const std::string singular = entity->ends_with('y') ? entity->substr(0, entity->size() - 1) + "ies" : *entity + "es";
  return stem(table, {*entity, *entity + "s", singular}).has_value();
}

bool names_history_table(std::string_view table) {
  std::vector<std::string> words = word_list(table);
  if (!words.empty() && words.back() == "2") words.pop_back();
  return !words.empty() && words.back() == "scd" && names_live_flag(table) == Hint::None;
}

bool names_work_table(std::string_view table) {
  return names_landing_table(table) || holds(table, {"_stage_", "_wrk_", "_work_", "_tmp_", "_temp_"});
}

bool names_fixed_code(std::string_view name) {
  return names_hash_key(name) || holds(name, {"hash", "_md_", "uuid", "guid", "year_", "currency", "_iso", "address"});
}

bool names_placeholder(std::string_view name) { return name.find('{') != std::string_view::npos; }

bool names_attribute(std::string_view name) { return names_label(name) || holds(name, {"_id_", "_unit_"}); }

bool names_label(std::string_view name) {
  return holds(name, {"_name_", "_nm_", "_label_", "_title_", "_desc", "_symbol_", "_decimals_"});
}

bool names_counter(std::string_view name) {
  return holds(name, {"_line", "_item_", "_seq", "_no_", "_num", "_nbr_", "_index_", "_idx_", "_position_", "_pos_"});
}

bool names_dimension(std::string_view name) {
  return names_counter(name) ||
         holds(name,
               {"status",   "_state_", "_stage_",  "_step_", "currency", "channel",  "product", "_sku_",    "category",
                "segment",  "device",  "platform", "source", "country",  "region",   "method",  "campaign", "_event_",
                "_action_", "_role_",  "_tag_",    "_kind_", "_page_",   "customer", "_user_",  "_store_"});
}

bool names_fraction(std::string_view name) {
  return holds(name, {"_rate_", "_ratio_", "_avg_", "_average_", "_share_", "_fraction_", "_pct_", "_percent"});
}

bool names_creations(std::string_view table) {
  return holds(table.substr(table.rfind('.') + 1), {"_created_", "_creation", "signup", "_sign_up", "registration"});
}

bool names_landing_table(std::string_view table) {
  return holds(table, {"_bronze_", "_landing_", "_stg_", "_staging_"});
}

bool names_stream(std::string_view name) {
  const std::string words = words_of(name.substr(name.rfind('.') + 1));
  return words.ends_with("_stream_") || words.ends_with("_strm_") || words.ends_with("_str_") ||
         words.starts_with("_stream_") || words.starts_with("_strm_");
}

bool names_coarser_time(std::string_view name, std::string_view finer) {
  const int unit = time_unit(name);
  return unit > 0 && (unit < time_unit(finer) || (time_unit(finer) == 0 && holds(finer, {"_at_", "_time_"})));
}

bool describes(std::string_view name, std::string_view key_name) {
  if (names_coarser_time(name, key_name)) return true;
  const std::optional<std::string> described = stem(name, {"name", "description", "desc", "label", "title"});
  const std::optional<std::string> entity = stem(key_name, {"id", "key", "code", "no", "number"});
  if (described && *described == entity.value_or(to_lower(key_name))) return true;
  // These tell apart the rows of one entity: its parts, its versions and its states.
  if (holds(name, {"_line", "_item_", "_seq", "_version_", "_rev", "_status_", "_state_", "_step_", "_stage_",
                   "_event_", "_evt_", "_log_", "_trace_", "_part_", "_role_", "_tag_"}))
    return false;
  // A transaction lies in one block, and has one number there.
  if (holds(key_name, {"_tx_", "_txn_", "_slot_", "_block_number_"}) &&
      (holds(name, {"_block_"}) || (holds(name, {"_tx_", "_txn_"}) && holds(key_name, {"_tx_", "_txn_"}))))
    return true;
  if (!entity) return false;
  if (holds(name, {"_email_", "_phone_", "_first_name_", "_last_name_", "_gender_", "_birth", "_dob_"})) return true;
  const std::string own = stem(name, {""}).value_or("");
  return !entity->empty() && own.starts_with(*entity) && !names_version(name) && time_unit(name) == 0 &&
         !holds(name, {"_id_", "_key_", "_no_", "_num", "_index_", "_idx_", "_position_"});
}

bool same_words(std::string_view a, std::string_view b) { return stem(a, {""}) == stem(b, {""}); }

std::optional<Sibling> sibling_of(std::string_view name, std::string_view own, std::string_view other) {
  const std::vector<std::string> from = word_list(own);
  const std::vector<std::string> to = word_list(other);
  const auto [odd, replacement] = std::ranges::mismatch(from, to);
  if (odd == from.end() || to.size() < 2) return std::nullopt;
  const bool drops_word = std::equal(odd + 1, from.end(), replacement, to.end());
  if (!drops_word && (replacement == to.end() || !std::equal(odd + 1, from.end(), replacement + 1, to.end())))
    return std::nullopt;
  std::vector<std::string> words = word_list(name);
  const auto place = std::ranges::find(words, *odd);
  if (place == words.end()) return std::nullopt;
  if (drops_word) {
    words.erase(place);
  } else {
    *place = *replacement;
  }
  if (words.empty()) return std::nullopt;
  return Sibling{fmt::format("{}", fmt::join(words, "_")), drops_word};
}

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

bool names_first_write(std::string_view name) {
  return !names_last_write(name) &&
         holds(name, {"creat", "_crt_", "_first_", "firstseen", "insert", "_ins_", "_added_"});
}

bool names_last_write(std::string_view name) {
  return holds(name, {"updat", "_upd_", "_updt_", "modif", "_mod_", "changed", "edited", "_last_", "lastseen"});
}

bool names_newest(std::string_view name) {
  const std::string words = words_of(name);
  const auto starts = [&](std::string_view word) { return words.starts_with(word); };
  return std::ranges::any_of(Words{"_latest_", "_newest_", "_most_recent_", "_last_value", "_last_row", "_last_record",
                                   "_last_version", "_last_change", "_last_update", "_last_status", "_last_event"},
                             starts) &&
         !holds(name, {"first", "earliest"});
}

bool names_duration(std::string_view name) {
  return holds(name, {"_days_", "_hours_", "_minutes_", "_seconds_", "_since_", "_lead_", "_lag_", "_age_", "elapsed",
                      "duration", "_diff"});
}

bool names_initial_value(std::string_view name) {
  return names_first_write(name) || holds(name, {"_orig", "initial", "opening", "baseline", "_start", "_at_"});
}

bool names_deletion(std::string_view name) { return holds(name, {"delet", "_del_", "remov", "archiv", "retired"}); }

bool names_digest(std::string_view name) {
  const std::string lower = to_lower(name);
  const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  return std::ranges::any_of(Words{"md5", "sha1", "sha2", "sha512", "crc32"}, has) ||
         holds(name, {"hash", "_md_", "_sha_", "checksum", "digest", "fingerprint", "_crc_", "_hdiff_", "_hd_"});
}

bool names_staging_key(std::string_view name) { return holds(name, {"_merge", "_join", "_match", "_lookup", "_mk_"}); }

}  // namespace mergelint::analysis
