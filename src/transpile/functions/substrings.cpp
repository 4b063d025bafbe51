// Cutting, padding and searching texts. Engines agree on the usual arguments, and differ at every edge.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "transpile/functions/calls.hpp"
#include "value/function.hpp"
#include "value/unicode.hpp"

namespace mergelint::transpile {
namespace {

/// A bound that an integer is known not to fall below, as in POSITION(...) + 1.
std::optional<int64_t> lower_bound(Writer& writer, const plan::Expr& expr) {
  if (expr.as<plan::Call>() == nullptr) return std::nullopt;
  const CallSite site(writer, expr);
  if (site.is(Fn::Length, Fn::UnpaddedLength, Fn::Position, Fn::Instr)) return 0;
  const std::optional<int64_t> step = site.is(Fn::Add, Fn::Subtract) ? site.known_integer(1) : std::nullopt;
  const std::optional<int64_t> base = step ? lower_bound(writer, site.argument(0)) : std::nullopt;
  if (!step || !base) return std::nullopt;
  return site.is(Fn::Add) ? *base + *step : *base - *step;
}

class StringWriter : CallSite {
 public:
  explicit StringWriter(const CallSite& site) : CallSite(site) {}

  std::optional<Sql> write() const {
    const bool measures = is(Fn::Length, Fn::OctetLength, Fn::Substring, Fn::Left, Fn::Right);
    if (measures && kind(0) == TypeKind::Binary && writer.from != writer.to) give_up();
    if (is(Fn::Substring)) return substring();
    if (is(Fn::Left, Fn::Right)) return end_of();
    if (is(Fn::Trim, Fn::LeftTrim, Fn::RightTrim)) return trimmed();
    if (is(Fn::LeftPad, Fn::RightPad)) return padded();
    if (is(Fn::Reverse)) return reversed();
    if (is(Fn::Repeat)) return use(name, {sql(0), not_negative(1)});
    if (is(Fn::Replace)) return replaced();
    if (is(Fn::Position)) return position(1, 0);
    if (is(Fn::Instr)) return position(0, 1);
    if (is(Fn::Contains, Fn::StartsWith, Fn::EndsWith)) return holds();
    if (is(Fn::SplitPart, Fn::SplitPartOrNull)) return split_part();
    if (is(Fn::ConcatWs, Fn::ConcatWsSkippingNulls)) return separated();
    return std::nullopt;
  }

 private:
  Sql length(const Sql& text) const { return use("length", {text}); }

  /// A length or a position needs no cast to be a count, but for a padding on some engines.
  Sql amount(size_t index) const {
    const bool is_small =
        lower_bound(writer, argument(index)) && !(engine.narrow_factors && is(Fn::LeftPad, Fn::RightPad));
    return is_small ? value(writer, argument(index)) : sql(index);
  }

  bool is_at_least(size_t index, int64_t least) const {
    std::optional<int64_t> bound = known_integer(index);
    if (!bound) bound = lower_bound(writer, argument(index));
    return bound && *bound >= least;
  }

  /// Where the original takes a negative count for none, another engine fails or counts from the other end.
  Sql not_negative(size_t index) const {
    const bool is_alike = writer.from == writer.to || (original.refuses_negative_lengths && is(Fn::Substring));
    return is_alike || is_at_least(index, 0) ? amount(index) : at_least(amount(index), 0);
  }

  /// Where a substring begins, counted from 1. It lies before the text only if the missing characters count.
  Sql beginning(const Sql& text) const {
    const std::optional<int64_t> known = known_integer(1);
    Sql start = sql(1);
    if (!original.negative_start_counts_from_end) return start;
    const Sql past_end = plus(length(text), 1);
    const auto under = [&](EarlyStart rule) { return rule == EarlyStart::IsFirst ? whole(1) : past_end; };
    if (known == 0) return original.zero_start == EarlyStart::Counts ? start : under(original.zero_start);
    std::vector<Arm> arms;
    if (!known && original.zero_start != EarlyStart::Counts)
      arms.push_back({infix(start, "=", whole(0)), under(original.zero_start)});
    if (!is_at_least(1, 0)) {
      if (original.early_start != EarlyStart::Counts) {
        const Sql is_early =
            known ? infix(length(text), "<", whole(-*known)) : infix(plus(length(text), start), "<", whole(0));
        arms.push_back({is_early, under(original.early_start)});
      }
      arms.push_back(known ? Arm{{}, plus(length(text), *known + 1)}
                           : Arm{infix(start, "<", whole(0)), plus(past_end, start)});
    }
    arms.push_back({{}, start});
    return choice(arms);
  }

  Sql substring() const {
    // DuckDB reads backwards.
    if (known_integer(2).value_or(0) < 0) give_up();
    std::vector<Sql> arguments{sql(0), amount(1)};
    if (count() > 2) arguments.push_back(not_negative(2));
    const std::optional<int64_t> known = known_integer(1);
    const bool zero_is_alike = original.zero_start == engine.zero_start || known.value_or(0) != 0;
    const bool negative_is_alike =
        is_at_least(1, 0) || (original.early_start == engine.early_start &&
                              original.negative_start_counts_from_end == engine.negative_start_counts_from_end);
    if (is_at_least(1, 1) || (zero_is_alike && negative_is_alike)) return use("substring", arguments);
    const Sql begin = arguments[1] = beginning(arguments[0]);
    const bool may_be_early = (known == 0 ? original.zero_start : original.early_start) == EarlyStart::Counts;
    if (may_be_early && engine.negative_start_counts_from_end) {
      arguments[1] = known == 0 ? whole(1) : at_least(begin, 1);
      if (count() > 2) {
        arguments[2] =
            at_least(known == 0 ? plus(arguments[2], -1) : minus(plus(arguments[2], begin), arguments[1]), 0);
      }
    }
    return use("substring", arguments);
  }

  Sql end_of() const {
    const Sql text = sql(0);
    if (!original.negative_count_drops) return use(name, {text, not_negative(1)});
    Sql kept = sql(1);
    if (!engine.negative_count_drops && !is_at_least(1, 0)) {
      const std::optional<int64_t> known = known_integer(1);
      kept = known ? at_least(plus(length(text), *known), 0)
                   : when(infix(kept, "<", whole(0)), at_least(plus(length(text), kept), 0), kept);
    }
    return use(name, {text, kept});
  }

  /// With nothing to pad with, some engines fail and the others only cut.
  Sql padded() const {
    const std::vector<Sql> arguments{sql(0), not_negative(1), count() > 2 ? sql(2) : Sql{"' '"}};
    Sql filled = use(name, arguments);
    if (count() == 2 || !known_text(2).value_or("").empty()) return filled;
    return when(infix(arguments[2], "=", "''"), use("left", {arguments[0], arguments[1]}), filled);
  }

  Sql reversed() const {
    if (find_function(writer.to, "reverse", 1) != node.function) {
      differ(Difference::EdgeValues, "on only one of {} and {} does REVERSE keep a combining accent after its letter",
             writer.from, writer.to);
    }
    return use("reverse", all_sql());
  }

  Sql trimmed() const {
    std::vector<Sql> arguments = all_sql();
    if (arguments.size() == 1 && original.trimmed_characters != engine.trimmed_characters) {
      arguments.push_back(visible_blanks(*this, original.trimmed_characters));
    }
    return use(name, arguments);
  }

  /// Whether the original's search ignores case, where the engine's would not.
  bool folds_case(size_t needle) const {
    const std::optional<std::string> known = known_text(needle);
    const bool has_no_letters =
        known && std::ranges::all_of(*known, [](char c) { return !is_letter(c) && (c & 0x80) == 0; });
    return !has_no_letters && !writer.job.options.plain_comparisons && semantics(writer.from).ignores_case &&
           !semantics(writer.to).ignores_case;
  }

  Sql replaced() const {
    std::vector<Sql> arguments = all_sql();
    const std::optional<std::string> sought = known_text(1);
    if (sought && sought->empty() && original.replaces_empty_text) give_up();
    if (!sought && original.replaces_empty_text && !engine.replaces_empty_text) {
      differ(Difference::EdgeValues, "REPLACE finds an empty text between any two characters on {}, and nowhere on {}",
             writer.from, writer.to);
    }
    if (folds_case(1)) return replaced_in_any_case(arguments);
    const bool took_nulls = semantics(writer.from).empty_string_is_null;
    const bool takes_nulls = semantics(writer.to).empty_string_is_null;
    std::vector<Sql> present;
    for (size_t i = 1; i < arguments.size(); ++i) {
      if (known_text(i) || took_nulls == takes_nulls) continue;
      if (takes_nulls) present.push_back(is_null(arguments[i], true));
      if (took_nulls) arguments[i] = arguments[i].is_null() ? Sql{"''"} : or_empty(arguments[i]);
    }
    if (arguments.size() == 2) arguments.push_back({"''"});
    Sql result = use("replace", arguments);
    if (engine.replaces_empty_text && !original.replaces_empty_text && (!sought || sought->empty())) {
      result = when(infix(arguments[1], "=", "''"), arguments[0], result);
    }
    return present.empty() ? result : when(all_of(present), result);
  }

  Sql replaced_in_any_case(const std::vector<Sql>& arguments) const {
    // One letter is replaced in each case in turn, which is right if the replacement does not hold it.
    const std::optional<std::string> sought = known_text(1);
    const std::optional<std::string> replacement = known_text(2);
    if (!sought || !replacement || sought->size() != 1 ||
        to_lower(*replacement).find(to_lower(*sought)) != std::string::npos) {
      refuse(span, "REPLACE ignores case on {}, and does not on {}", writer.from, writer.to);
    }
    Sql result = arguments[0];
    for (const std::string& form : {to_lower(*sought), to_upper(*sought)}) {
      result = use("replace", {result, text_literal(writer, form), arguments[2]});
    }
    return result;
  }

  Sql position(size_t text_at, size_t needle_at) const {
    Sql text = sql(text_at);
    Sql needle = sql(needle_at);
    if (folds_case(needle_at)) {
      text = function_call("LOWER", {text});
      needle = function_call("LOWER", {needle});
    }
    if (count() == 2 || known_integer(2) == 1) return use("position", {needle, text});
    // Some engines search backwards from a negative start.
    if (known_integer(2).value_or(1) < 1) give_up();
    const Sql start = sql(2);
    if (std::optional<Sql> same = try_use("position", {needle, text, start})) return *same;
    const Sql found = use("position", {needle, use("substring", {text, start})});
    return when(infix(found, "=", whole(0)), whole(0), plus(plus(found, start), -1));
  }

  Sql holds() const {
    std::vector<Sql> arguments = all_sql();
    if (std::optional<Sql> same = try_use(name, arguments)) return *same;
    if (is(Fn::EndsWith)) {
      for (Sql& each : arguments) each = use("reverse", {each});
    }
    const Sql found = use("position", {arguments[1], arguments[0]});
    return is(Fn::Contains) ? infix(found, ">", whole(0)) : infix(found, "=", whole(1));
  }

  Sql split_part() const {
    const std::vector<Sql> arguments = all_sql();
    const Sql& text = arguments[0];
    const Sql& separator = arguments[1];
    const std::optional<int64_t> known = known_integer(2);
    if (known == 0) give_up();
    if (known_text(1).value_or("").empty() && writer.from != writer.to) {
      writer.job.differ(Difference::EdgeValues, argument(1).span,
                        "an empty separator splits a text into its characters on some engines, and not on others");
    }
    if (is(Fn::SplitPartOrNull)) {
      if (std::optional<Sql> same = try_use(name, arguments)) return *same;
      const Sql removed = minus(length(text), length(use("replace", {text, separator, "''"})));
      const Sql before = known ? whole(*known - 1) : plus(arguments[2], -1);
      return when(infix(removed, ">=", times(before, length(separator))), use("split_part", arguments));
    }
    if (known.value_or(1) > 0 || engine.splits_from_end) return part_or_empty(arguments);
    const Sql part = part_or_empty({use("reverse", {text}), use("reverse", {separator}), whole(-*known)});
    if (known_text(1).value_or("").size() != 1) give_up();
    return use("reverse", {part});
  }

  Sql part_or_empty(const std::vector<Sql>& arguments) const {
    if (std::optional<Sql> same = try_use("split_part", arguments)) return *same;
    std::vector<Sql> present{is_null(arguments[0], true)};
    if (!known_text(1)) present.push_back(is_null(arguments[1], true));
    if (!known_integer(2)) present.push_back(is_null(arguments[2], true));
    return when(all_of(present), or_empty(use("split_part_or_null", arguments)));
  }

  /// CONCAT_WS
  Sql separated() const {
    std::vector<Sql> arguments;
    arguments.reserve(count());
    for (size_t i = 0; i < count(); ++i) arguments.push_back(text_argument(writer, node, i));
    if (arguments.size() > 2 && !writer.ignores_session) {
      if (std::optional<Sql> same = try_use(name, arguments)) return *same;
    }
    const bool engine_skips = semantics(writer.to).empty_string_is_null;
    const Sql& separator = arguments[0];
    std::vector<Sql> parts;
    std::vector<Sql> present;
    for (size_t i = 1; i < arguments.size(); ++i) {
      writer.spend(1, span);
      if (!known_text(i)) present.push_back(is_null(arguments[i], true));
      if (is(Fn::ConcatWs)) {
        if (i > 1) parts.push_back(separator);
        parts.push_back(arguments[i]);
        continue;
      }
      const Sql piece = concatenate({separator, arguments[i]});
      parts.push_back(engine_skips ? when(is_null(arguments[i], true), piece) : or_empty(piece));
    }
    Sql joined = concatenate(parts);
    if (is(Fn::ConcatWs)) return engine_skips && !present.empty() ? when(all_of(present), joined) : joined;
    const std::optional<std::string> known = known_text(0);
    const bool is_one_byte = known && known->size() == 1;
    return use("substring", {joined, is_one_byte ? whole(2) : plus(length(separator), 1)});
  }
};

}  // namespace

Sql visible_blanks(const Site& site, std::string_view blanks) {
  std::string escaped = " ";
  std::vector<int32_t> codes;
  for (const std::string_view blank : split_characters(blanks.substr(1))) {
    codes.push_back(first_code_point(blank));
    escaped += fmt::format("\\u{:04X}", codes.back());
  }
  if (!codes.empty() && has_form(site.writer.to, "escaped text", 1))
    return phrase(site.writer.to, "escaped text", escaped);
  std::vector<Sql> parts{"' '"};
  for (const int32_t code : codes) parts.push_back(site.use("character", {whole(code)}));
  return concatenate(parts);
}

std::optional<Sql> lower_string(const CallSite& site) { return StringWriter(site).write(); }

}  // namespace mergelint::transpile
