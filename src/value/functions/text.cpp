// Functions of text, which count in characters, and of bytes.

#include <algorithm>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/budget.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

constexpr size_t nowhere = std::string_view::npos;

/// As a count of characters, any larger number acts like this one, and sums of two cannot overflow.
int64_t bounded(int64_t count) { return std::clamp<int64_t>(count, -(int64_t{1} << 40), int64_t{1} << 40); }

int64_t length_of(const Value& string) {
  return string.kind() == TypeKind::Binary ? std::ssize(string.as_text()) : character_count(string.as_text());
}

/// From `begin` to before `end`, counted from 0. Either may lie outside the string.
Value slice(const Value& string, int64_t begin, int64_t end) {
  begin = std::clamp<int64_t>(begin, 0, std::ssize(string.as_text()));
  end = std::max(begin, end);
  if (string.kind() == TypeKind::Binary) {
    return Value::binary(string.as_text().substr(static_cast<size_t>(begin), static_cast<size_t>(end - begin)));
  }
  return Value::text(first_characters(skip_characters(string.as_text(), begin), end - begin));
}

/// A search may compare the whole needle at every place.
void spend_on_search(std::string_view text, std::string_view needle) { spend(text.size() * (2 + needle.size() / 32)); }

/// Searches one text for one needle, by the call's collation.
class Finder {
 public:
  Finder(std::string_view text, std::string_view needle, const CallContext& context) : text_(text), needle_(needle) {
    spend_on_search(text, needle);
    if (!searches_any_case(context)) return;
    text_ = lower_text_ = to_lower(text);
    needle_ = lower_needle_ = to_lower(needle);
  }
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;

  size_t from(size_t start) const { return text_.find(needle_, start); }

 private:
  std::string_view text_;
  std::string_view needle_;
  std::string lower_text_;
  std::string lower_needle_;
};

Counted<std::string_view> split(std::string_view text, std::string_view separator, const CallContext& context) {
  const Finder finder(text, separator, context);
  Counted<std::string_view> parts;
  size_t start = 0;
  for (size_t at = 0; !separator.empty() && (at = finder.from(start)) != nowhere;) {
    spend(8);
    parts.push_back(text.substr(start, at - start));
    start = at + separator.size();
  }
  parts.push_back(text.substr(start));
  return parts;
}

Value join_with_separator(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[0].is_null()) return {};
  std::string joined;
  std::string_view separator;
  for (const Value& argument : arguments.subspan(1)) {
    if (argument.is_null()) continue;
    joined.append(separator).append(argument.as_text());
    separator = arguments[0].as_text();
    check_text_size(joined.size());
  }
  return Value::text(joined);
}

Value upper(Arguments arguments, const CallContext& /*context*/) {
  return Value::text(upper_case(arguments[0].as_text()));
}

Value lower(Arguments arguments, const CallContext& /*context*/) {
  return Value::text(lower_case(arguments[0].as_text()));
}

Value initcap(Arguments arguments, const CallContext& /*context*/) {
  std::string result;
  bool in_word = false;
  for (const std::string_view character : split_characters(arguments[0].as_text())) {
    result += in_word ? lower_case(character) : upper_case(character);
    in_word = is_letter(character[0]) || is_digit(character[0]) || upper_case(character) != lower_case(character);
  }
  return Value::text(result);
}

Value length(Arguments arguments, const CallContext& /*context*/) { return Value::integer(length_of(arguments[0])); }

Value unpadded_length(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(character_count(without_trailing_blanks(arguments[0].as_text())));
}

Value octet_length(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(std::ssize(arguments[0].as_text()));
}

template <bool Left, bool Right>
Value trim_characters(Arguments arguments, const CallContext& context) {
  const std::string_view unwanted = text_or(arguments, 1, function_facts(context.dialect).trimmed_characters);
  std::string_view text = arguments[0].as_text();
  const std::vector<std::string_view> characters = split_characters(unwanted);
  for (size_t before = nowhere; before != text.size();) {
    before = text.size();
    spend(2 * characters.size());
    for (const std::string_view character : characters) {
      if (Left && text.starts_with(character)) text.remove_prefix(character.size());
      if (Right && text.ends_with(character)) text.remove_suffix(character.size());
    }
  }
  return Value::text(text);
}

Value substring(Arguments arguments, const CallContext& context) {
  const FunctionFacts& facts = function_facts(context.dialect);
  const int64_t start = bounded(arguments[1].as_integer());
  const int64_t count = arguments.size() > 2 ? bounded(arguments[2].as_integer()) : 4 * bounded(INT64_MAX);
  if (count < 0 && facts.refuses_negative_lengths) throw_bad_value("the length of a substring is negative");
  if (count < 0 && start > 0 && facts.negative_count_drops && start <= length_of(arguments[0]))
    return slice(arguments[0], start - 1 + count, start - 1);
  if (count < 0 && facts.zero_start == EarlyStart::Counts) throw_unmodelled("a substring of negative length");
  int64_t begin = start < 0 && facts.negative_start_counts_from_end ? length_of(arguments[0]) + start : start - 1;
  const EarlyStart rule = start == 0 ? facts.zero_start : facts.early_start;
  if (begin < 0 && rule == EarlyStart::GivesEmpty) return slice(arguments[0], 0, 0);
  if (begin < 0 && rule == EarlyStart::IsFirst) begin = 0;
  return slice(arguments[0], begin, begin + count);
}

template <bool FromLeft>
Value end_of(Arguments arguments, const CallContext& context) {
  const int64_t size = length_of(arguments[0]);
  int64_t count = bounded(arguments[1].as_integer());
  if (count < 0 && !function_facts(context.dialect).negative_count_drops)
    throw_unmodelled("a negative count of characters");
  if (count < 0) count += size;
  return FromLeft ? slice(arguments[0], 0, count) : slice(arguments[0], size - count, size);
}

template <bool OnLeft>
Value pad(Arguments arguments, const CallContext& context) {
  const int64_t wanted = arguments[1].as_integer();
  if (wanted < 0 && function_facts(context.dialect).negative_count_drops) return Value::text("");
  const std::string_view filler = text_or(arguments, 2, " ");
  if (wanted < 0 || filler.empty()) throw_unmodelled("padding to a negative length or with nothing");
  const std::string_view text = first_characters(arguments[0].as_text(), wanted);
  const int64_t missing = wanted - character_count(text);
  check_text_size(missing);
  const int64_t filler_length = std::max<int64_t>(character_count(filler), 1);
  std::string padding;
  for (int64_t left = missing; left > 0; left -= filler_length) {
    spend(2);
    padding += first_characters(filler, left);
    check_text_size(padding.size());
  }
  return Value::text(OnLeft ? padding.append(text) : padding.insert(0, text));
}

Value replace(Arguments arguments, const CallContext& context) {
  const bool null_is_empty = semantics(context.dialect).empty_string_is_null;
  if (arguments[0].is_null() || (!null_is_empty && std::ranges::any_of(arguments, &Value::is_null))) return {};
  if (arguments[1].as_text().empty() && function_facts(context.dialect).replaces_empty_text)
    throw_unmodelled("replacing an empty text");
  std::string result;
  std::string_view separator;
  for (const std::string_view part : split(arguments[0].as_text(), arguments[1].as_text(), context)) {
    result.append(separator).append(part);
    separator = text_or(arguments, 2, "");
    check_text_size(result.size());
  }
  return Value::text(result);
}

Value translate(Arguments arguments, const CallContext& /*context*/) {
  const std::vector<std::string_view> from = split_characters(arguments[1].as_text());
  const std::vector<std::string_view> to = split_characters(arguments[2].as_text());
  spend(arguments[0].as_text().size() * from.size());
  std::string result;
  for (const std::string_view character : split_characters(arguments[0].as_text())) {
    const auto index = static_cast<size_t>(std::ranges::find(from, character) - from.begin());
    if (index == from.size()) result += character;
    if (index < std::min(from.size(), to.size())) result += to[index];
  }
  return Value::text(result);
}

Value reverse(Arguments arguments, const CallContext& /*context*/) {
  std::vector<std::string_view> characters = split_characters(arguments[0].as_text());
  std::string result;
  for (; !characters.empty(); characters.pop_back()) result += characters.back();
  return Value::text(result);
}

/// A letter and its accents stay together. No character below U+0300 joins another, but for CR and LF.
Value reverse_clusters(Arguments arguments, const CallContext& context) {
  const std::string_view text = arguments[0].as_text();
  if (std::ranges::any_of(text, [](char byte) { return byte == '\r' || static_cast<unsigned char>(byte) >= 0xCC; }))
    throw_unmodelled("reversing characters that may combine");
  return reverse(arguments, context);
}

Value repeat(Arguments arguments, const CallContext& /*context*/) {
  const std::string_view text = arguments[0].as_text();
  check_text_size(Int128{arguments[1].as_integer()} * std::ssize(text));
  const size_t size = text.size() * static_cast<size_t>(std::max<int64_t>(arguments[1].as_integer(), 0));
  std::string result(text.substr(0, size));
  while (result.size() < size) result.append(result, 0, size - result.size());
  return Value::text(result);
}

template <size_t Text, size_t Needle>
Value position(Arguments arguments, const CallContext& context) {
  const std::string_view text = arguments[Text].as_text();
  const int64_t start = integer_or(arguments, 2, 1);
  if (start < 1) throw_unmodelled("a search that starts before the text");
  const size_t at = Finder(text, arguments[Needle].as_text(), context).from(first_characters(text, start - 1).size());
  return Value::integer(at == nowhere ? 0 : character_count(text.substr(0, at)) + 1);
}

Value contains(Arguments arguments, const CallContext& /*context*/) {
  spend_on_search(arguments[0].as_text(), arguments[1].as_text());
  return Value::boolean(arguments[0].as_text().find(arguments[1].as_text()) != nowhere);
}

Value starts_with(Arguments arguments, const CallContext& /*context*/) {
  return Value::boolean(arguments[0].as_text().starts_with(arguments[1].as_text()));
}

Value ends_with(Arguments arguments, const CallContext& /*context*/) {
  return Value::boolean(arguments[0].as_text().ends_with(arguments[1].as_text()));
}

template <bool MissingIsNull>
Value split_part(Arguments arguments, const CallContext& context) {
  const Counted<std::string_view> parts = split(arguments[0].as_text(), arguments[1].as_text(), context);
  const int64_t number = arguments[2].as_integer();
  if (number == 0 || arguments[1].as_text().empty()) throw_unmodelled("SPLIT_PART by nothing or for part 0");
  if (MissingIsNull && number < 0) throw_bad_value("the number of a part must be positive");
  if (MissingIsNull && number > std::ssize(parts)) return {};
  const int64_t index = number > 0 ? number - 1 : std::ssize(parts) + number;
  return Value::text(index >= 0 && index < std::ssize(parts) ? parts[static_cast<size_t>(index)] : "");
}

Value split_to_array(Arguments arguments, const CallContext& context) {
  if (arguments[1].as_text().empty()) throw_unmodelled("splitting by nothing");
  const Counted<std::string_view> parts = split(arguments[0].as_text(), arguments[1].as_text(), context);
  check_container_size(parts.size() * sizeof(Value));
  std::vector<Value> elements = transformed(parts, [&](std::string_view part) {
    return semantics(context.dialect).variant_arrays ? to_variant(Value::text(part)) : Value::text(part);
  });
  return make_array(std::move(elements));
}

Value code_point(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(first_code_point(arguments[0].as_text()));
}

Value code_point_or_minus_one(Arguments arguments, const CallContext& context) {
  return arguments[0].as_text().empty() ? Value::integer(-1) : code_point(arguments, context);
}

Value character(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[0].as_integer() == 0) throw_unmodelled("the character 0");
  const std::optional<std::string> text = character_of(arguments[0].as_integer());
  if (!text) throw_bad_value("there is no character " + to_text(arguments[0]));
  return Value::text(*text);
}

Type gives_string(const CallTypes& call) {
  const bool has_bytes = std::ranges::count(call.arguments, TypeKind::Binary, &Type::kind) > 0;
  return has_bytes ? Type{TypeKind::Binary} : gives_collated_text(call);
}

constexpr Function text_table[] = {
    define({Fn::ConcatOperator, "||"}, "ss*", gives_string, concatenate).called(all),
    define({Fn::Concat, "concat"}, "s*", gives_string, concatenate, Concatenates).called(all),
    define({Fn::ConcatSkippingNulls, "concat_skipping_nulls"}, "s*", gives_string, concatenate,
           TakesNulls | Concatenates)
        .called(oracle, "||")
        .called(postgres | duckdb | tsql | oracle, "concat"),
    define({Fn::ConcatWs, "concat_ws"}, "tt*", gives_collated_text, join_with_separator, Concatenates)
        .called(snowflake),
    define({Fn::ConcatWsSkippingNulls, "concat_ws_skipping_nulls"}, "tt*", gives_collated_text, join_with_separator,
           TakesNulls | Concatenates)
        .called(postgres | duckdb | tsql | databricks | trino, "concat_ws"),
    define({Fn::Upper, "upper"}, "t", gives_collated_text, upper).called(all).called(databricks | duckdb, "ucase"),
    define({Fn::Lower, "lower"}, "t", gives_collated_text, lower).called(all).called(databricks | duckdb, "lcase"),
    define({Fn::Initcap, "initcap"}, "t", gives_collated_text, initcap).called(postgres | oracle),
    define({Fn::Length, "length"}, "s", gives_count, length)
        .called(all & ~tsql, "length,char_length,character_length")
        .called(snowflake | redshift | databricks | duckdb, "len")
        .written(tsql, "LEN({0} + 'x') - 1"),
    define({Fn::UnpaddedLength, "unpadded_length"}, "t", gives_count, unpadded_length)
        .called(tsql, "len")
        .written(trino | bigquery, "LENGTH(RTRIM({0}, ' '))")
        .written(all & ~tsql, "LENGTH(RTRIM({0}))"),
    define({Fn::OctetLength, "octet_length"}, "s", gives_count, octet_length)
        .called(all & ~(tsql | oracle | trino))
        .called(bigquery, "byte_length")
        .called(oracle, "lengthb")
        .called(duckdb, "strlen")
        .written(trino, "LENGTH(TO_UTF8({0}))")
        .written(duckdb, "STRLEN({0})"),
    define({Fn::Trim, "trim"}, "t|t", gives_collated_text, trim_characters<true, true>)
        .called(databricks, "trim", 1)
        .called(all & ~databricks)
        .called(postgres | redshift | databricks, "btrim")
        .written(postgres | redshift | databricks, "BTRIM({0}, {1})")
        .written(tsql, "TRIM({1} FROM {0})")
        .written(oracle, "LTRIM(RTRIM({0}, {1}), {1})"),
    define({Fn::LeftTrim, "ltrim"}, "t|t", gives_collated_text, trim_characters<true, false>)
        .called(databricks, "ltrim", 1)
        .called(all & ~databricks),
    define({Fn::RightTrim, "rtrim"}, "t|t", gives_collated_text, trim_characters<false, true>)
        .called(databricks, "rtrim", 1)
        .called(all & ~databricks),
    define({Fn::Substring, "substring"}, "si|i", gives_string, substring, MayFail)
        .called(oracle, "substr")
        .called(all & ~oracle, "substring,substr")
        .written(tsql, "SUBSTRING({0}, {1}, 2147483647)")
        .written(bigquery | trino, "SUBSTR({*})"),
    define({Fn::Left, "left"}, "si", gives_string, end_of<true>, MayFail)
        .called(all & ~(oracle | trino))
        .written(oracle | trino, "SUBSTR({0}, 1, {1})"),
    define({Fn::Right, "right"}, "si", gives_string, end_of<false>, MayFail)
        .called(all & ~(oracle | trino))
        .written(oracle | trino, "SUBSTR({0}, GREATEST(LENGTH({0}) - {1}, 0) + 1)"),
    define({Fn::LeftPad, "lpad"}, "ti|t", gives_collated_text, pad<true>, MayFail)
        .called(all & ~tsql)
        .written(tsql, "LEFT(REPLICATE({2}, {1}), {1} + 1 - LEN(LEFT({0}, {1}) + 'x')) + LEFT({0}, {1})"),
    define({Fn::RightPad, "rpad"}, "ti|t", gives_collated_text, pad<false>, MayFail)
        .called(all & ~tsql)
        .written(tsql, "LEFT({0} + REPLICATE({2}, {1}), {1})"),
    define({Fn::Replace, "replace"}, "tt|t", gives_collated_text, replace, TakesNulls | SearchesText).called(all),
    define("translate", "ttt", gives_collated_text, translate).called(all & ~tsql),
    define({Fn::Reverse, "reverse"}, "t", gives_collated_text, reverse)
        .called(all & ~duckdb)
        .written(duckdb, "REVERSE({0})"),
    define({Fn::Reverse, "reverse_clusters"}, "t", gives_collated_text, reverse_clusters).called(duckdb, "reverse"),
    define({Fn::Repeat, "repeat"}, "ti", gives_collated_text, repeat, MayFail)
        .called(all & ~(tsql | oracle | trino))
        .called(tsql | redshift, "replicate")
        .written(trino, "REPLACE(RPAD('', {1}, '.'), '.', {0})")
        .written(oracle, "RPAD({0}, LENGTH({0}) * {1}, {0})"),
    define({Fn::Position, "position"}, "tt|i", gives_count, position<1, 0>, SearchesText)
        .called(snowflake | databricks)
        .called(postgres | duckdb | trino | redshift, "position", 2)
        .called(snowflake | tsql | databricks, "charindex")
        .called(redshift, "charindex", 2)
        .called(databricks, "locate")
        .written(postgres | duckdb | trino | redshift | bigquery, "STRPOS({1}, {0})")
        .written(oracle | databricks, "INSTR({1}, {0})")
        .written(snowflake | tsql, "CHARINDEX({*})")
        .written(oracle | bigquery, "INSTR({1}, {0}, {2})")
        .written(databricks, "LOCATE({0}, {1}, {2})"),
    define({Fn::Instr, "instr"}, "tt|i", gives_count, position<0, 1>, SearchesText)
        .called(oracle | bigquery | databricks | duckdb)
        .called(postgres | redshift | trino | bigquery | duckdb, "strpos", 2),
    define({Fn::Contains, "contains"}, "tt", gives_boolean, contains, SearchesText)
        .called(snowflake | databricks | duckdb),
    define({Fn::StartsWith, "starts_with"}, "tt", gives_boolean, starts_with, SearchesText)
        .called(snowflake | databricks, "startswith")
        .called(postgres | duckdb | trino | bigquery)
        .called(duckdb, "prefix"),
    define({Fn::EndsWith, "ends_with"}, "tt", gives_boolean, ends_with, SearchesText)
        .called(snowflake | databricks, "endswith")
        .called(duckdb | bigquery)
        .called(duckdb, "suffix"),
    define({Fn::SplitPart, "split_part"}, "tti", gives_collated_text, split_part<false>, MayFail | SearchesText)
        .called(snowflake | postgres | duckdb | redshift | databricks),
    define({Fn::SplitPartOrNull, "split_part_or_null"}, "tti", gives_collated_text, split_part<true>,
           MayFail | MayBeNull | SearchesText)
        .called(trino, "split_part")
        .written(bigquery, "SPLIT({0}, {1})[SAFE_ORDINAL({2})]"),
    define("split", "tt", gives_array, split_to_array, SearchesText)
        .called(snowflake | bigquery | trino, "split", 2)
        .called(duckdb, "string_split,split,str_split,string_to_array"),
    define("ascii", "t", gives_count, code_point).called(postgres | duckdb).called(snowflake | bigquery, "unicode"),
    define("code_point_or_minus_one", "t", gives_count, code_point_or_minus_one)
        .called(duckdb, "unicode")
        .written(postgres, "CASE WHEN {0} = '' THEN -1 ELSE ASCII({0}) END")
        .written(snowflake | bigquery, "CASE WHEN {0} = '' THEN -1 ELSE UNICODE({0}) END"),
    define("chr", "i", gives_collated_text, character, MayFail)
        .called(snowflake | postgres | duckdb | trino | bigquery | oracle | redshift)
        .called(snowflake, "char")
        .called(tsql, "nchar"),
};

}  // namespace

Type gives_collated_text(const CallTypes& call) {
  Type type{TypeKind::Text};
  for (const Type& argument : call.arguments) {
    if (type.collation.empty()) type.collation = argument.collation;
  }
  return type;
}

void check_text_size(Int128 bytes) {
  if (bytes > 16 * 1024 * 1024) throw SqlError(ErrorCode::Limit, "a text would be longer than 16 MB");
}

Value concatenate(Arguments arguments, const CallContext& /*context*/) {
  spend(4 * arguments.size());
  std::string joined;
  for (const Value& argument : arguments) {
    if (argument.is_null()) continue;
    if (arguments[0].kind() == TypeKind::Binary ? argument.kind() == TypeKind::Text
                                                : argument.kind() == TypeKind::Binary) {
      throw_unmodelled("joining text and bytes");
    }
    joined += argument.as_text();
    check_text_size(joined.size());
  }
  return arguments[0].kind() == TypeKind::Binary ? Value::binary(joined) : Value::text(joined);
}

std::span<const Function> text_functions() { return text_table; }

}  // namespace mergelint::functions
