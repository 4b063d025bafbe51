#include "dialect/detect.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <string>
#include <unordered_map>
#include <utility>

#include "dialect/dialect_set.hpp"
#include "text/ascii.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr Set lance = only(Dialect::Lance);

/// Words and symbols that only some engines take, written as `RoughTokens` writes them. One of weight 2 decides a file
/// alone; one of weight 1 could also be a user's name, or a slip.
struct Sign {
  std::string_view phrase;
  Set dialects;
  int weight = 2;
};

// clang-format off
constexpr auto signs = std::to_array<Sign>({
    {"lateral flatten", snowflake}, {"flatten ( input", snowflake}, {"metadata$action", snowflake},
    {"timestamp_ltz", snowflake | databricks}, {"timestamp_ntz", snowflake | databricks}, {"timestamp_tz", snowflake},
    {"transient table", snowflake}, {"replace task", snowflake}, {"create task", snowflake}, {"alter task", snowflake},
    {"replace stream", snowflake}, {"create stream", snowflake}, {"use warehouse", snowflake}, {"use role", snowflake},
    {"warehouse =", snowflake, 1}, {"object_construct (", snowflake}, {"to_varchar (", snowflake}, {"zeroifnull (", snowflake | databricks},
    {"language javascript", snowflake}, {"immediate $$", snowflake}, {"copy grants", snowflake}, {"autoincrement", snowflake},
    {"all by name ;", snowflake}, {"update all by", snowflake}, {"insert all by", snowflake}, {"& {", snowflake}, {"sqlrowcount", snowflake},
    {"error_on_nondeterministic_merge", snowflake}, {"iff (", snowflake | databricks}, {"identifier (", snowflake | databricks},
    {"equal_null (", snowflake | databricks}, {"variant", snowflake | databricks, 1}, {"number (", snowflake | oracle},
    {"qualify", snowflake | databricks | bigquery | duckdb | redshift},
    {": :", snowflake | databricks | postgres | duckdb | redshift, 1},
    {"dateadd (", snowflake | databricks | tsql | redshift, 1},

    {"into lance .", lance, 4}, {"using lance .", lance, 4}, {"from lance .", lance, 4}, {"table lance .", lance, 4},
    {"exists lance .", lance, 4}, {"use lance .", lance, 4},
    {"into iceberg .", trino}, {"into hive .", trino}, {"partitioning = array", trino}, {"sorted_by = array", trino},
    {"partitioned_by = array", trino}, {"with ( format =", trino}, {"from_iso8601_timestamp (", trino},
    {"date_add ( '", trino}, {"date_parse (", trino}, {"format_datetime (", trino}, {"to_unixtime (", trino}, {"array_join (", trino | databricks},
    {"json_extract_scalar (", trino | bigquery}, {"cross join unnest", trino | bigquery | postgres | duckdb},
    {"date_diff ( '", trino | duckdb}, {"as row (", trino | duckdb},

    {"<notebook>", databricks, 4}, {"using delta", databricks}, {"tblproperties", databricks}, {"zorder by", databricks},
    {"update set *", databricks}, {"insert *", databricks}, {"schema evolution", databricks}, {"lateral view", databricks},
    {"use catalog", databricks}, {"table_changes (", databricks}, {"read_files (", databricks}, {"delta . <backtick>", databricks},
    {"partitioned by", databricks | duckdb}, {"explode (", databricks}, {"< = >", databricks}, {"declare or replace", databricks},
    {"hive_metastore .", databricks}, {"<backtick>", databricks | bigquery}, {"* except", databricks | bigquery},
    {"struct <", databricks | bigquery},

    {"<path>", bigquery}, {"int64", bigquery}, {"float64", bigquery}, {"safe_cast (", bigquery}, {"insert row", bigquery},
    {"in unnest", bigquery}, {"timestamp_sub (", bigquery}, {"timestamp_trunc (", bigquery}, {"safe_divide (", bigquery},
    {"farm_fingerprint (", bigquery}, {"generate_uuid (", bigquery}, {"_partitiontime", bigquery}, {"as struct", bigquery},
    {"current_datetime (", bigquery}, {"require_partition_filter", bigquery}, {"<no into>", bigquery | tsql},
    {"<parameter>", bigquery | tsql, 1}, {"by target", bigquery | tsql | databricks | postgres | duckdb},
    {"matched by source", bigquery | tsql | databricks | postgres | duckdb},

    {"language plpgsql", postgres | redshift}, {"do $$", postgres, 4}, {"raise notice", postgres | redshift}, {"jsonb", postgres}, {"bigserial", postgres},
    {"serial primary", postgres}, {"merge_action (", postgres}, {"then do nothing", postgres | duckdb}, {"partition of", postgres},
    {"on conflict", postgres | duckdb}, {"create extension", postgres}, {"from stdin", postgres}, {"overriding system", postgres},
    {"timestamptz", postgres | duckdb | redshift | snowflake}, {"gen_random_uuid (", postgres | duckdb},

    {"read_parquet (", duckdb}, {"read_csv_auto (", duckdb}, {"read_csv (", duckdb}, {"hugeint", duckdb}, {"ubigint", duckdb},
    {"insert by name", duckdb}, {"update by name", duckdb}, {"then error", duckdb}, {"attach '", duckdb}, {"returning merge_action", duckdb | postgres},

    {"<go>", tsql}, {"dbo .", tsql}, {"[ dbo ]", tsql}, {". [", tsql}, {"set nocount", tsql}, {"declare <parameter>", tsql},
    {"( holdlock", tsql}, {"( nolock", tsql}, {"$action", tsql}, {"begin try", tsql}, {"datetime2", tsql}, {"getutcdate (", tsql},
    {"sysutcdatetime (", tsql}, {"uniqueidentifier", tsql}, {"sp_executesql", tsql}, {"nvarchar ( max", tsql},
    {"cross apply", tsql | oracle}, {"outer apply", tsql | oracle}, {"output inserted", tsql}, {"merge top", tsql},

    {"varchar2", oracle}, {"package body", oracle}, {"<slash>", oracle}, {"dbms_output .", oracle}, {"systimestamp", oracle | snowflake},
    {"sql % rowcount", oracle}, {"pls_integer", oracle}, {"from dual", oracle | snowflake}, {"log errors", oracle},
    {"delete where", oracle}, {"( + )", oracle | snowflake}, {"<sysdate>", oracle | redshift},
    {"when others", oracle | postgres | redshift},

    {"sortkey", redshift}, {"distkey", redshift}, {"diststyle", redshift}, {"remove duplicates", redshift}, {"iam_role", redshift},
    {"encode az64", redshift}, {"encode zstd", redshift}, {"nonatomic", redshift, 4}, {"no schema binding", redshift},
    {"getdate (", tsql | redshift | snowflake | databricks, 1},
});
// clang-format on

bool is_word_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

/// A rough reading that suits every dialect: lower-case words and single symbols, each followed by a space. Comments
/// are dropped, a string is its opening quote, and what needs more than words to see is named in angle brackets.
class RoughTokens {
 public:
  explicit RoughTokens(std::string_view text) : text_(text) {
    words_.reserve(text.size());
    if (text.substr(0, 64).find("Databricks notebook") != std::string_view::npos) add("<notebook>");
    while (at_ < text_.size()) read();
  }

  std::string_view words() const { return words_; }

 private:
  char peek(size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  void add(std::string_view word) { words_.append(word) += ' '; }
  void skip_to(size_t found) { at_ = std::min(found, text_.size()); }
  void skip_past(std::string_view closer) { at_ = std::min(text_.find(closer, at_ + 1), text_.size()) + closer.size(); }

  bool alone_on_line(size_t size) const {
    const bool first = at_ == 0 || text_[at_ - 1] == '\n' || text_[at_ - 1] == '\r';
    return first && (peek(size) == '\n' || peek(size) == '\r');
  }

  void read() {
    const char c = text_[at_];
    if (is_space(c) || static_cast<unsigned char>(c) >= 0x80) {
      ++at_;
    } else if (is_word_part(c)) {
      read_word();
    } else if ((c == '-' || c == '/') && peek(1) == c) {
      skip_to(text_.find_first_of("\r\n", at_));
    } else if (c == '/' && peek(1) == '*') {
      skip_past("*/");
    } else if (c == '{' && (peek(1) == '{' || peek(1) == '%' || peek(1) == '#')) {
      add("x");
      skip_past(peek(1) == '{' ? "}}" : peek(1) == '%' ? "%}" : "#}");
    } else if (c == '\'' || c == '"' || c == '`') {
      read_quoted(c);
    } else if (c == '@' && is_letter(peek(1)) && !after({"from ", "into ", "list ", "ls ", "remove "})) {
      add("<parameter>");
      for (++at_; is_word_part(peek(0));) ++at_;
    } else {
      add(c == '/' && alone_on_line(1) && after({"; "}) ? "<slash>" : text_.substr(at_, 1));
      ++at_;
    }
  }

  bool after(std::initializer_list<std::string_view> endings) const {
    return std::ranges::any_of(endings, [this](std::string_view ending) { return words().ends_with(ending); });
  }

  void read_word() {
    size_t size = 0;
    while (is_word_part(peek(size))) ++size;
    const std::string word = to_lower(text_.substr(at_, size));
    if (word == "go" && alone_on_line(2)) {
      add("<go>");
    } else if (word == "sysdate" && peek(size) != '(') {
      add("<sysdate>");
    } else {
      if (word == "using" && lacks_into()) add("<no into>");
      if (word == "merge") last_merge_ = words_.size();
      add(word);
    }
    if (word == "javascript" || word == "python") in_program_ = true;
    at_ += size;
    if (word == "$$" && std::exchange(in_program_, false)) skip_past("$$");
  }

  bool lacks_into() {
    const size_t merge = std::exchange(last_merge_, std::string::npos);
    if (merge == std::string::npos || words_.size() - merge > 120) return false;
    const std::string_view head = words().substr(merge);
    return head.find(" into ") == std::string_view::npos && head.find(" ; ") == std::string_view::npos;
  }

  void read_quoted(char quote) {
    const size_t begin = at_;
    // A body in single quotes is SQL too.
    if (quote == '\'' && after({" as "}) && !in_program_ && is_space(peek(1))) {
      ++at_;
      return;
    }
    skip_past({&quote, 1});
    if (quote != '`') return add({&quote, 1});
    const std::string_view name = text_.substr(begin, at_ - begin);
    const bool path = name.find('.') != std::string_view::npos && name.find('/') == std::string_view::npos;
    add(path && !after({". "}) ? "<path>" : "<backtick>");
  }

  std::string_view text_;
  size_t at_ = 0;
  std::string words_;
  size_t last_merge_ = std::string::npos;
  /// The next body is not SQL.
  bool in_program_ = false;
};

std::bitset<signs.size()> find_signs(std::string_view words) {
  static const auto by_first_word = [] {
    std::unordered_multimap<std::string_view, size_t> index;
    for (size_t i = 0; i < signs.size(); ++i) index.emplace(signs[i].phrase.substr(0, signs[i].phrase.find(' ')), i);
    return index;
  }();
  std::bitset<signs.size()> found;
  for (size_t size = 0; !words.empty(); words.remove_prefix(size + 1)) {
    size = words.find(' ');
    for (auto [entry, end] = by_first_word.equal_range(words.substr(0, size)); entry != end; ++entry) {
      const std::string_view phrase = signs[entry->second].phrase;
      if (words.starts_with(phrase) && words[phrase.size()] == ' ') found.set(entry->second);
    }
  }
  return found;
}

}  // namespace

std::optional<Dialect> detect_dialect(std::string_view text) {
  constexpr size_t sample_size = 65536;
  auto found = find_signs(RoughTokens(text.substr(0, sample_size)).words());
  if (text.size() > sample_size) {
    // Sample the end of a large file too: in a dump, the telling statements follow the rows.
    const size_t line = text.find('\n', std::max(sample_size, text.size() - sample_size));
    found |= find_signs(RoughTokens(text.substr(std::min(line, text.size()))).words());
  }
  const auto score = [&found](Dialect dialect) {
    int total = 0;
    for (size_t i = 0; i < signs.size(); ++i) {
      if (found[i] && contains(signs[i].dialects, dialect)) total += signs[i].weight;
    }
    return total;
  };
  // Breaks ties in favour of the engine that is more widely used for MERGE.
  constexpr std::array preference = {Dialect::Snowflake, Dialect::SqlServer, Dialect::BigQuery, Dialect::Databricks,
                                     Dialect::Postgres,  Dialect::Oracle,    Dialect::Trino,    Dialect::Lance,
                                     Dialect::Redshift,  Dialect::DuckDb};
  const Dialect best = *std::ranges::max_element(preference, {}, score);
  if (best != default_dialect) return score(best) >= score(default_dialect) + 2 ? std::optional(best) : std::nullopt;
  const bool alone =
      std::ranges::all_of(preference, [&](Dialect other) { return other == best || score(other) + 2 <= score(best); });
  return alone ? std::optional(best) : std::nullopt;
}

std::optional<Dialect> lookalike_by_folder(Dialect detected, std::string_view path) {
  // Redshift's procedures say plpgsql too, so its files often have no syntax of their own.
  const bool is_redshift = detected == Dialect::Postgres && to_lower(path).find("/redshift/") != std::string::npos;
  return is_redshift ? std::optional(Dialect::Redshift) : std::nullopt;
}

}  // namespace mergelint
