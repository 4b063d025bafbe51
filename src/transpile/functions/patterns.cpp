// Regular expressions: whether they must match the whole text, how many matches count, and what no match gives.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/functions/calls.hpp"
#include "transpile/functions/regex.hpp"
#include "value/functions/families.hpp"

namespace mergelint::transpile {
namespace {

constexpr std::string_view any_case = "(?i)";

class PatternWriter : CallSite {
 public:
  explicit PatternWriter(const CallSite& site)
      : CallSite(site), text_(site.sql(0)), pattern_(site.constant_text(1, "a regular expression")) {
    ignores_case_ = pattern_.starts_with(any_case);
    if (ignores_case_) pattern_.erase(0, any_case.size());
  }

  Sql write() {
    if (is(Fn::RegexpContains, Fn::RegexpMatchesAll)) return test();
    if (is(Fn::RegexpReplace, Fn::RegexpReplaceFirst)) return replaced();
    if (!is(Fn::RegexpCount)) return extracted();
    require_some_character();
    return use(name, {text_, written(measured().text)});
  }

 private:
  /// Returns those that are `understood`, and refuses any other but the flags of case.
  std::string read_flags(size_t index, std::string_view understood = "") {
    std::string found;
    for (const char flag : index < count() ? constant_text(index, "a flag") : "") {
      if (flag == 'i' || flag == 'c') {
        ignores_case_ = flag == 'i';
      } else if (understood.find(flag) != std::string_view::npos) {
        found += flag;
      } else {
        refuse(argument(index).span, "the flag {} of a regular expression is not translated", flag);
      }
    }
    return found;
  }

  /// For a use in which it matters what is matched, and not only whether.
  Regex measured(std::optional<int> only_group = std::nullopt) const {
    Regex regex = respell_regex(pattern_, writer.from, writer.to, only_group);
    if (regex.has_choice && original.posix_expressions != engine.posix_expressions) {
      refuse(span,
             "of several alternatives in a regular expression, one engine takes the first and the other the longest");
    }
    return regex;
  }

  /// Engines differ in where they find empty matches.
  void require_some_character() const {
    const Function& contains = function_of(Fn::RegexpContains);
    const Type truth{TypeKind::Boolean};
    const bool is_anchored = pattern_.starts_with('^') && pattern_.find('|') == std::string::npos;
    if (!is_anchored &&
        contains.evaluate(std::array{Value::text(""), Value::text(pattern_)}, {writer.from, truth}).is_true()) {
      refuse(span, "a regular expression that matches the empty text is not translated here");
    }
  }

  Sql written(const std::string& pattern) const {
    if (ignores_case_ && !engine.perl_expressions && !engine.posix_expressions) give_up();
    return text_literal(writer, fmt::format("{}{}", ignores_case_ ? any_case : "", pattern));
  }

  Sql test() {
    read_flags(2);
    const Regex regex = respell_regex(pattern_, writer.from, writer.to);
    if (is(Fn::RegexpContains)) return use(name, {text_, written(regex.text)});
    if (std::optional<Sql> same = try_use(name, {text_, written(regex.text)})) return *same;
    const bool is_anchored = regex.text.starts_with('^');
    std::string whole_text = regex.has_outer_choice ? fmt::format("^({})", regex.text)
                                                    : fmt::format("{}{}", is_anchored ? "" : "^", regex.text);
    whole_text += end_of_text(writer.to);
    return use("regexp_contains", {text_, written(whole_text)});
  }

  Sql replaced() {
    const bool is_global = read_flags(3, "g").find('g') != std::string::npos || is(Fn::RegexpReplace);
    const bool removes = count() < 3 || (semantics(writer.from).empty_string_is_null && sql(2).is_null());
    std::string replacement =
        removes ? "" : respell_replacement(constant_text(2, "a replacement"), writer.from, writer.to);
    Regex regex = measured();
    if (!is_global) {
      const std::vector arguments{text_, written(regex.text), text_literal(writer, replacement)};
      if (std::optional<Sql> same = try_use("regexp_replace_first", arguments)) return *same;
      if (regex.has_outer_choice) give_up();
      // The first match takes the rest of the text with it, and puts it back.
      regex.text += engine.escapes_in_brackets ? "([\\s\\S]*)" : "((\\s|\\S)*)";
      replacement += group_reference(regex.groups + 1, writer.to);
    }
    require_some_character();
    return use("regexp_replace", {text_, written(regex.text), text_literal(writer, replacement)});
  }

  int64_t integer_or(size_t index, int64_t otherwise) const {
    const std::optional<int64_t> known = known_integer(index);
    if (!known && index < count()) give_up();
    return known.value_or(otherwise);
  }

  Sql extracted() {
    const int64_t first_group = std::min(measured().groups, 1);
    if (is(Fn::RegexpExtractGroup)) return match(first_group);
    if (is(Fn::RegexpExtract)) return match(integer_or(2, 0));
    if (is(Fn::RegexpExtractOrEmpty)) {
      const int64_t group = integer_or(2, 0);
      if (std::optional<Sql> same = try_use(name, {text_, written(measured().text), whole(group)})) return *same;
      return when(is_null(text_, true), or_empty(match(group)));
    }
    const int64_t group = integer_or(5, read_flags(4, "e").empty() ? 0 : first_group);
    const int64_t start = integer_or(2, 1);
    const int64_t occurrence = integer_or(3, 1);
    if (start == 1 && occurrence == 1) return match(group);
    require_some_character();
    return use("regexp_substr", {text_, written(measured().text), whole(start), whole(occurrence), whole(group)});
  }

  /// Of the first match; NULL if there is none.
  Sql match(int64_t group) const {
    const Regex regex = measured();
    if (group < 0 || group > regex.groups) give_up();
    const Sql pattern = written(regex.text);
    std::optional<Sql> sql = group == 0 ? try_use("regexp_extract", {text_, pattern}) : std::nullopt;
    if (!sql) sql = try_use("regexp_extract", {text_, pattern, whole(group)});
    if (!sql) sql = try_use("regexp_substr", {text_, pattern, whole(1), whole(1), whole(group)});
    if (sql) return *sql;
    sql = try_use("regexp_extract_or_empty", {text_, pattern, whole(group)});
    if (!sql && group == 0) sql = try_use("regexp_extract_or_empty", {text_, pattern});
    if (sql) return when(use("regexp_contains", {text_, pattern}), *sql);
    return use("regexp_extract_group", {text_, written(measured(static_cast<int>(group)).text)});
  }

  Sql text_;
  std::string pattern_;
  bool ignores_case_ = false;
};

}  // namespace

std::optional<Sql> lower_pattern(const CallSite& site) {
  return site.node.function->has(UsesRegex) ? std::optional(PatternWriter(site).write()) : std::nullopt;
}

}  // namespace mergelint::transpile
