// LIKE and regular expressions.

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "text/ascii.hpp"
#include "value/budget.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

/// Whether a class such as `[^a-c]`, whose bracket was just read, takes the character. Moves past the class.
bool take_like_class(std::string_view& pattern, std::string_view character) {
  const size_t end = pattern.find(']');
  spend(std::min(end, pattern.size()));
  const bool negated = pattern.starts_with('^');
  const std::string_view members = pattern.substr(0, end).substr(negated ? 1 : 0);
  // Which other characters lie in a range depends on the collation.
  if (end == std::string_view::npos || members.empty() || character_count(members) != std::ssize(members))
    throw_unmodelled("the pattern", pattern);
  pattern.remove_prefix(end + 1);
  bool found = false;
  for (size_t i = 0; i < members.size(); ++i) {
    const char low = members[i];
    if (i + 2 < members.size() && members[i + 1] == '-') i += 2;
    const bool is_range = low != members[i];
    const bool of_digits = is_digit(low) && is_digit(members[i]);
    if (is_range && !of_digits && (character.size() > 1 || !is_letter(low) || !is_letter(members[i])))
      throw_unmodelled("the range", members);
    found = found || (character[0] >= low && character[0] <= members[i]);
  }
  return found != negated;
}

/// Whether the pattern's next item, which is not `%`, takes this character. Moves past the item.
bool take_like_item(std::string_view& pattern, std::string_view character, std::string_view escape, bool has_classes) {
  const bool escaped = !escape.empty() && pattern.starts_with(escape);
  if (escaped) pattern.remove_prefix(escape.size());
  if (pattern.empty()) throw_bad_value("a LIKE pattern ends in its escape character");
  const std::string_view item = first_characters(pattern, 1);
  pattern.remove_prefix(item.size());
  if (has_classes && !escaped && item == "[") return take_like_class(pattern, character);
  return item == character || (!escaped && item == "_");
}

/// On a mismatch only the latest `%` needs to take one more character, so the work is at most quadratic.
bool like_matches(std::string_view text, std::string_view pattern, std::string_view escape, bool has_classes) {
  std::optional<std::string_view> retry_pattern;
  std::string_view retry_text;
  while (true) {
    spend(4);
    if (pattern.starts_with('%') && escape != "%") {
      pattern.remove_prefix(1);
      retry_pattern = pattern;
      retry_text = text;
      continue;
    }
    if (text.empty()) return pattern.empty();
    const std::string_view character = first_characters(text, 1);
    if (!pattern.empty() && take_like_item(pattern, character, escape, has_classes)) {
      text.remove_prefix(character.size());
    } else if (retry_pattern) {
      pattern = *retry_pattern;
      text = retry_text = skip_characters(retry_text, 1);
    } else {
      return false;
    }
  }
}

template <bool IgnoresCase>
Value like(Arguments arguments, const CallContext& context) {
  const FunctionFacts& facts = function_facts(context.dialect);
  const std::string_view text = arguments[0].as_text();
  const std::string_view pattern = arguments[1].as_text();
  const std::string_view escape = text_or(arguments, 2, facts.like_escapes_by_default ? "\\" : "");
  if (character_count(escape) > 1) throw_bad_value("the escape of LIKE is more than one character");
  if (!IgnoresCase && !searches_any_case(context))
    return Value::boolean(like_matches(text, pattern, escape, facts.like_has_classes));
  return Value::boolean(
      like_matches(lower_case(text), lower_case(pattern), lower_case(escape), facts.like_has_classes));
}

/// ANY looks for a pattern that matches, and ALL for one that does not.
template <bool IgnoresCase, bool Sought>
Value like_several(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return {};
  for (const Value& pattern : arguments.subspan(1)) {
    if (!pattern.is_null() && like<IgnoresCase>(std::array{arguments[0], pattern}, context).is_true() == Sought) {
      return Value::boolean(Sought);
    }
  }
  return std::ranges::any_of(arguments, &Value::is_null) ? Value() : Value::boolean(!Sought);
}

/// Such a POSIX expression takes its shortest match, as others do.
bool is_all_lazy(std::string_view pattern) {
  size_t lazy = 0;
  for (size_t at = 0; (at = pattern.find_first_of("*+?{|", at)) != std::string_view::npos; at += 2, ++lazy) {
    if (pattern.substr(at, 2) != "*?" && pattern.substr(at, 2) != "+?") return false;
  }
  return lazy > 0;
}

std::string expression_source(std::string_view pattern, std::string_view flags, bool posix) {
  for (const std::string_view foreign : {"\\b", "\\B", "*?", "+?", "??", "}?"}) {
    if (posix && pattern.find(foreign) != std::string_view::npos && (foreign[0] == '\\' || !is_all_lazy(pattern)))
      throw_unmodelled("the regular expression", pattern);
  }
  if (flags.find_first_not_of(posix ? "iscg" : "imsceg") != std::string_view::npos)
    throw_unmodelled("the regexp flags", flags);
  std::string source = posix ? "(?s)" : "";
  for (const char flag : flags) {
    if (flag == 'i' || flag == 'm' || flag == 's') source.append("(?").append(1, flag).append(")");
    if (flag == 'c') source += "(?-i)";
  }
  for (size_t i = 0; i < pattern.size(); ++i) {
    source += pattern[i];
    if (pattern[i] != '\\' || i + 1 == pattern.size()) continue;
    // Beside a letter, the start or the end of a word is any boundary.
    const char c = pattern[++i];
    const bool is_boundary = c == 'y' || (c == 'm' && i + 1 < pattern.size() && is_letter(pattern[i + 1])) ||
                             (c == 'M' && i > 1 && is_letter(pattern[i - 2]));
    source += posix && is_boundary ? 'b' : c;
  }
  return source;
}

size_t program_size(const RE2& expression) {
  return expression.ok() ? static_cast<size_t>(expression.ProgramSize()) : 0;
}

/// Compiling costs far more than matching, and a call nearly always has one pattern, so each thread keeps its last few.
const RE2& compiled(Dialect dialect, const Value& pattern, std::string_view flags = "") {
  const bool posix = function_facts(dialect).posix_expressions;
  const std::string source = expression_source(pattern.as_text(), flags, posix);
  const bool is_longest = posix && !is_all_lazy(pattern.as_text());
  struct Entry {
    std::unique_ptr<const RE2> expression;
    /// The budget that it was last used under.
    uint64_t budget = 0;
  };
  thread_local std::array<Entry, 16> recent;
  auto* slot = std::ranges::find_if(recent, [&](const Entry& entry) {
    const RE2* known = entry.expression.get();
    return known && known->pattern() == source && known->options().longest_match() == is_longest;
  });
  if (slot == recent.end()) {
    // What other statements left here must not change this one's count, so only its own evictions cost.
    --slot;
    if (slot->budget == Budget::current_number()) spend(4000 + 200 * program_size(*slot->expression));
    RE2::Options options(RE2::Quiet);
    options.set_longest_match(is_longest);
    slot->expression = std::make_unique<const RE2>(source, options);
  }
  slot->budget = Budget::current_number();
  std::rotate(recent.begin(), slot, slot + 1);
  if (!recent[0].expression->ok()) throw_unmodelled("the regular expression", pattern.as_text());
  return *recent[0].expression;
}

/// A small expression runs as an automaton. A large one may have to follow all its states at every character.
void spend_on_match(const RE2& expression, size_t bytes) {
  const size_t size = program_size(expression);
  spend(64 + bytes * (2 + size * std::min<size_t>(size, 400) / 100));
}

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

/// The whole match and its groups, of each match in turn. A group that took no part has no data.
class Matches {
 public:
  Matches(const RE2& expression, std::string_view text, size_t from = 0)
      : expression_(expression),
        text_(text),
        from_(from),
        groups_(static_cast<size_t>(expression.NumberOfCapturingGroups()) + 1),
        may_read_ahead_(expression.pattern().find_first_of("*+{") < expression.pattern().size() - 1) {
    spend_on_match(expression, text.size());
  }

  bool next() {
    spend(64 + (may_read_ahead_ && from_ < text_.size() ? (text_.size() - from_) / 2 : 0));
    if (from_ > text_.size() || !expression_.Match(piece(text_), from_, text_.size(), RE2::UNANCHORED, groups_.data(),
                                                   static_cast<int>(groups_.size()))) {
      return false;
    }
    from_ = end() + (groups_[0].empty() ? std::max<size_t>(first_characters(text_.substr(end()), 1).size(), 1) : 0);
    return true;
  }

  size_t begin() const { return static_cast<size_t>(groups_[0].data() - text_.data()); }
  size_t end() const { return begin() + groups_[0].size(); }
  int64_t group_count() const { return std::ssize(groups_) - 1; }

  Value group(int64_t number) const {
    if (number < 0 || number > group_count()) throw_unmodelled("a group that the regular expression lacks");
    const re2::StringPiece& found = groups_[static_cast<size_t>(number)];
    return found.data() == nullptr ? Value() : Value::text({found.data(), found.size()});
  }

 private:
  const RE2& expression_;
  std::string_view text_;
  size_t from_;
  std::vector<re2::StringPiece> groups_;
  /// A repetition with more behind it can make each search read to the end of the text.
  bool may_read_ahead_;
};

Value regexp_matches_all(Arguments arguments, const CallContext& context) {
  const RE2& expression = compiled(context.dialect, arguments[1], text_or(arguments, 2, ""));
  spend_on_match(expression, arguments[0].as_text().size());
  return Value::boolean(RE2::FullMatch(piece(arguments[0].as_text()), expression));
}

Value regexp_contains(Arguments arguments, const CallContext& context) {
  return Value::boolean(
      Matches(compiled(context.dialect, arguments[1], text_or(arguments, 2, "")), arguments[0].as_text()).next());
}

void append_replacement(std::string& result, std::string_view replacement, const Matches& match, char marker) {
  spend(replacement.size());
  for (size_t i = 0; i < replacement.size(); ++i) {
    const char next = i + 1 < replacement.size() ? replacement[i + 1] : '\0';
    if (replacement[i] == marker && is_digit(next)) {
      result += match.group(replacement[++i] - '0').as_text();
      check_text_size(result.size());
    } else if (replacement[i] == '\\' && (next == '\\' || next == marker)) {
      result += replacement[++i];
    } else if (replacement[i] == '\\' || replacement[i] == marker) {
      throw_unmodelled("the replacement", replacement);
    } else {
      result += replacement[i];
    }
  }
}

Value replace_matches(Arguments arguments, std::string_view flags, bool every, Dialect dialect, bool takes_empty) {
  const std::string_view text = arguments[0].as_text();
  Matches match(compiled(dialect, arguments[1], flags), text);
  std::string result;
  size_t copied = 0;
  for (bool first = true; (first || every) && match.next(); first = false) {
    if (every && match.begin() == match.end()) {
      if (!takes_empty) throw_unmodelled("replacing an empty match of", arguments[1].as_text());
      if (!first && match.begin() == copied && !function_facts(dialect).posix_expressions) continue;
    }
    result += text.substr(copied, match.begin() - copied);
    append_replacement(result, text_or(arguments, 2, ""), match, function_facts(dialect).dollar_groups ? '$' : '\\');
    copied = match.end();
    check_text_size(result.size());
  }
  return Value::text(result.append(text.substr(copied)));
}

Value regexp_replace(Arguments arguments, const CallContext& context) {
  const bool null_is_empty = semantics(context.dialect).empty_string_is_null;
  if (arguments[0].is_null() || (!null_is_empty && std::ranges::any_of(arguments, &Value::is_null))) return {};
  return arguments[1].is_null() ? arguments[0] : replace_matches(arguments, "", true, context.dialect, false);
}

Value regexp_replace_first(Arguments arguments, const CallContext& context) {
  const std::string_view flags = text_or(arguments, 3, "");
  return replace_matches(arguments, flags, flags.find('g') != std::string_view::npos, context.dialect, true);
}

/// (text, pattern, start, occurrence, flags, group)
Value regexp_substr(Arguments arguments, const CallContext& context) {
  const int64_t start = integer_or(arguments, 2, 1);
  const int64_t occurrence = integer_or(arguments, 3, 1);
  if (start < 1 || occurrence < 1) throw_bad_value("a position or occurrence must be at least 1");
  const std::string_view flags = text_or(arguments, 4, "");
  const std::string_view text = arguments[0].as_text();
  Matches match(compiled(context.dialect, arguments[1], flags), text, first_characters(text, start - 1).size());
  for (int64_t seen = 0; seen < occurrence; ++seen) {
    if (!match.next()) return {};
  }
  const bool extracts = flags.find('e') != std::string_view::npos && match.group_count() > 0;
  return match.group(integer_or(arguments, 5, extracts ? 1 : 0));
}

Value regexp_extract(Arguments arguments, const CallContext& context) {
  Matches match(compiled(context.dialect, arguments[1]), arguments[0].as_text());
  return match.next() ? match.group(integer_or(arguments, 2, 0)) : Value();
}

Value regexp_extract_or_empty(Arguments arguments, const CallContext& context) {
  return Value::text(regexp_extract(arguments, context).as_text());
}

Value regexp_extract_group(Arguments arguments, const CallContext& context) {
  Matches match(compiled(context.dialect, arguments[1]), arguments[0].as_text());
  if (match.group_count() > 1) throw_bad_value("the regular expression has more than one group");
  return match.next() ? match.group(match.group_count()) : Value();
}

Value regexp_count(Arguments arguments, const CallContext& context) {
  int64_t count = 0;
  for (Matches match(compiled(context.dialect, arguments[1]), arguments[0].as_text()); match.next();) ++count;
  return Value::integer(count);
}

template <Function::Body Test, bool IgnoresCase, bool Negated>
Value regexp_operator(Arguments arguments, const CallContext& context) {
  const Value found = Test(std::array{arguments[0], arguments[1], Value::text(IgnoresCase ? "i" : "")}, context);
  return Value::boolean(found.is_true() != Negated);
}

/// SIMILAR TO, or GLOB.
template <bool IsGlob>
Value matches_wildcards(Arguments arguments, const CallContext& context) {
  const std::string_view literals = IsGlob ? ".^$+(){}|" : ".^$";
  std::string source = "(?s)";
  bool in_class = false;
  for (const char c : arguments[1].as_text()) {
    if (c == '\\' || (in_class && (c == '[' || c == '!'))) throw_unmodelled("the pattern", arguments[1].as_text());
    in_class = c == '[' || (in_class && c != ']');
    if (!in_class && (c == (IsGlob ? '*' : '%') || c == (IsGlob ? '?' : '_'))) {
      source += c == '*' || c == '%' ? ".*" : ".";
    } else {
      source.append(!in_class && literals.find(c) != std::string_view::npos ? "\\" : "").append(1, c);
    }
  }
  return regexp_matches_all(std::array{arguments[0], Value::text(source)}, context);
}

/// For the first match, or with the flag `g` for each: its groups, or all of it if there are none.
Value regexp_all_groups(Arguments arguments, const CallContext& context) {
  const std::string_view flags = text_or(arguments, 2, "");
  std::vector<Value> found;
  for (Matches match(compiled(context.dialect, arguments[1], flags), arguments[0].as_text());
       (found.empty() || flags.find('g') != std::string_view::npos) && match.next();) {
    std::vector<Value> groups;
    for (int64_t i = std::min<int64_t>(match.group_count(), 1); i <= match.group_count(); ++i)
      groups.push_back(match.group(i));
    found.push_back(make_array(std::move(groups)));
  }
  return make_array(std::move(found));
}

Value regexp_groups(Arguments arguments, const CallContext& context) {
  return variant_element(regexp_all_groups(arguments, context), 0);
}

Value regexp_position(Arguments arguments, const CallContext& context) {
  Matches match(compiled(context.dialect, arguments[1]), arguments[0].as_text());
  return Value::integer(match.next() ? character_count(arguments[0].as_text().substr(0, match.begin())) + 1 : 0);
}

Value regexp_first_group(Arguments arguments, const CallContext& context) {
  return variant_element(regexp_groups(arguments, context), 0);
}

/// The matches, or the parts between them.
template <bool Between>
Value regexp_parts(Arguments arguments, const CallContext& context) {
  const std::string_view text = arguments[0].as_text();
  std::vector<Value> parts;
  size_t start = 0;
  for (Matches match(compiled(context.dialect, arguments[1]), text); match.next(); start = match.end()) {
    if (match.begin() == match.end()) throw_unmodelled("an empty match of", arguments[1].as_text());
    parts.push_back(Between ? Value::text(text.substr(start, match.begin() - start))
                            : match.group(integer_or(arguments, 2, 0)));
  }
  if (Between) parts.push_back(Value::text(text.substr(start)));
  return make_array(std::move(parts));
}

constexpr Function pattern_table[] = {
    define({Fn::Like, "like"}, "tt|t", gives_boolean, like<false>, SearchesText)
        .called(all)
        .written(all, "{0} LIKE {1}")
        .written(all & ~bigquery, "{0} LIKE {1} ESCAPE {2}"),
    define({Fn::Ilike, "ilike"}, "tt|t", gives_boolean, like<true>)
        .called(all)
        .written(snowflake | databricks | postgres | duckdb | redshift, "{0} ILIKE {1}")
        .written(snowflake | databricks | postgres | duckdb | redshift, "{0} ILIKE {1} ESCAPE {2}"),
    define({Fn::LikeAny, "like any"}, "tt*", gives_boolean, like_several<false, true>, TakesNulls | SearchesText)
        .called(all),
    define({Fn::IlikeAny, "ilike any"}, "tt*", gives_boolean, like_several<true, true>, TakesNulls).called(all),
    define({Fn::LikeAll, "like all"}, "tt*", gives_boolean, like_several<false, false>, TakesNulls | SearchesText)
        .called(all),
    define({Fn::RegexpMatchesAll, "regexp_matches_all"}, "tt|t", gives_boolean, regexp_matches_all, MayFail | UsesRegex)
        .called(snowflake, "regexp_like,rlike")
        .called(duckdb, "regexp_full_match,~"),
    define({Fn::RegexpContains, "regexp_contains"}, "tt|t", gives_boolean, regexp_contains, MayFail | UsesRegex)
        .called(postgres | trino | databricks | oracle | redshift, "regexp_like")
        .called(databricks, "rlike")
        .called(postgres | redshift, "~")
        .called(bigquery)
        .called(duckdb, "regexp_matches")
        .written(postgres | redshift, "{0} ~ {1}")
        .written(snowflake, "REGEXP_COUNT({0}, {1}) > 0"),
    define({Fn::RegexpReplace, "regexp_replace"}, "tt|t", gives_collated_text, regexp_replace,
           MayFail | TakesNulls | UsesRegex)
        .called(all & ~tsql)
        .written(postgres | duckdb, "REGEXP_REPLACE({0}, {1}, {2}, 'g')"),
    define({Fn::RegexpReplaceFirst, "regexp_replace_first"}, "ttt|t", gives_collated_text, regexp_replace_first,
           MayFail | UsesRegex)
        .called(postgres | duckdb, "regexp_replace"),
    define("regexp_substr", "tt|iiti", gives_collated_text, regexp_substr, MayFail | MayBeNull | UsesRegex)
        .called(snowflake | oracle | postgres)
        .written(snowflake | oracle | postgres, "REGEXP_SUBSTR({0}, {1}, {2}, {3}, 'c', {4})")
        .written(trino, "ELEMENT_AT(REGEXP_EXTRACT_ALL(SUBSTR({0}, {2}), {1}, {4}), {3})")
        .written(duckdb, "LIST_EXTRACT(REGEXP_EXTRACT_ALL(SUBSTR({0}, {2}), {1}, {4}), {3})"),
    define({Fn::RegexpExtract, "regexp_extract"}, "tt|i", gives_collated_text, regexp_extract,
           MayFail | MayBeNull | UsesRegex)
        .called(trino)
        .written(snowflake | oracle | postgres, "REGEXP_SUBSTR({0}, {1})"),
    define({Fn::RegexpExtractOrEmpty, "regexp_extract_or_empty"}, "tt|i", gives_collated_text, regexp_extract_or_empty,
           MayFail | UsesRegex)
        .called(duckdb, "regexp_extract")
        .called(databricks, "regexp_extract", 3)
        .called(redshift, "regexp_substr", 2),
    define({Fn::RegexpExtractGroup, "regexp_extract_group"}, "tt", gives_collated_text, regexp_extract_group,
           MayFail | MayBeNull | UsesRegex)
        .called(bigquery, "regexp_extract,regexp_substr"),
    define({Fn::RegexpCount, "regexp_count"}, "tt", gives_count, regexp_count, MayFail | UsesRegex)
        .called(snowflake | oracle | postgres | redshift | trino | databricks)
        .written(duckdb, "ARRAY_LENGTH(REGEXP_EXTRACT_ALL({0}, {1}))"),
    run_only("~*", "tt", gives_boolean, regexp_operator<regexp_contains, true, false>, UsesRegex).called(postgres),
    run_only("!~", "tt", gives_boolean, regexp_operator<regexp_contains, false, true>, UsesRegex).called(postgres),
    run_only("!~*", "tt", gives_boolean, regexp_operator<regexp_contains, true, true>, UsesRegex).called(postgres),
    run_only("regexp mismatch", "tt", gives_boolean, regexp_operator<regexp_matches_all, false, true>, UsesRegex)
        .called(duckdb, "!~"),
    run_only("similar to", "tt", gives_boolean, matches_wildcards<false>, UsesRegex).called(postgres),
    run_only("similar to regexp", "tt", gives_boolean, regexp_matches_all, UsesRegex).called(duckdb, "similar to"),
    run_only("glob", "tt", gives_boolean, matches_wildcards<true>, UsesRegex).called(duckdb),
    run_only("regexp_match", "tt|t", gives_array, regexp_groups, MayBeNull | UsesRegex).called(postgres),
    run_only("substring by pattern", "tt", gives_collated_text, regexp_first_group, MayBeNull | UsesRegex)
        .called(postgres),
    run_only("regexp_extract_all", "tt|i", gives_array, regexp_parts<false>, UsesRegex).called(duckdb),
    run_only("regexp split", "tt", gives_array, regexp_parts<true>, UsesRegex)
        .called(postgres | duckdb, "regexp_split_to_array")
        .called(postgres, "array of regexp_split_to_table")
        .called(duckdb, "string_split_regex,str_split_regex"),
    run_only("array of regexp_matches", "tt|t", gives_array, regexp_all_groups, UsesRegex).called(postgres),
    run_only("regexp_instr", "tt", gives_count, regexp_position, UsesRegex).called(postgres),
};

}  // namespace

std::span<const Function> pattern_functions() { return pattern_table; }

}  // namespace mergelint::functions
