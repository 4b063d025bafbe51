// Truth values, on engines that have them and on those that have only conditions.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/conditions.hpp"
#include "text/ascii.hpp"
#include "transpile/writer.hpp"
#include "value/collation.hpp"

namespace mergelint::transpile {
namespace {

bool has_booleans(const Writer& writer) { return condition_facts(writer.to).conditions_are_values; }

Sql one_if(const Sql& test) { return choice(std::vector<Arm>{{test, {"1"}}, {{}, {"0"}}}); }

}  // namespace

Sql as_value(const Writer& writer, const Sql& sql) {
  if (!sql.is_test() || has_booleans(writer)) return sql;
  return choice(std::vector<Arm>{{sql, {"1"}}, {negation(sql), {"0"}}});
}

Sql as_condition(const Writer& writer, const Sql& sql) {
  return sql.is_test() || has_booleans(writer) ? sql : infix(sql, "=", {"1"}, Binds::Predicate);
}

Sql truth(const Writer& writer, bool holds) {
  if (has_booleans(writer)) return {holds ? "TRUE" : "FALSE"};
  return {holds ? "1 = 1" : "1 = 0", Binds::Predicate};
}

Sql is_null(const Sql& value, bool negated) {
  return infix(value, negated ? "IS NOT" : "IS", {"NULL"}, Binds::Predicate);
}

Sql not_true(const Writer& writer, const Sql& condition) {
  if (writer.offers(Construct::IsNotTrue)) return infix(condition, "IS NOT", {"TRUE"}, Binds::Predicate);
  if (has_booleans(writer)) return negation(function_call("COALESCE", std::vector{condition, truth(writer, false)}));
  return infix(one_if(condition), "=", {"0"}, Binds::Predicate);
}

Sql not_distinct(const Writer& writer, const Sql& a, const Sql& b, bool negated) {
  if (condition_facts(writer.to).distinct_from) {
    return infix(a, negated ? "IS DISTINCT FROM" : "IS NOT DISTINCT FROM", b, Binds::Predicate);
  }
  // The OR is NULL where one side is, which NOT would not turn into true.
  const Sql same = any_of(std::vector{infix(a, "=", b, Binds::Predicate), both(is_null(a), is_null(b))});
  return infix(one_if(same), "=", {negated ? "0" : "1"}, Binds::Predicate);
}

Sql comparable(const Writer& writer, Sql sql, const Type& type, Span span) {
  require_comparable_json(writer, type, span);
  if (type.kind != TypeKind::Text || sql.text == "NULL" || type.name == "uuid") return sql;
  if (writer.job.options.plain_comparisons && type.collation.empty() && !type.padded) return sql;
  const TextComparison rule = text_comparison(writer.from, type);
  if (!rule.modelled) refuse("the collation " + type.collation + " is not translated", span);
  const TextComparison given = text_comparison(writer.to, translated_text(writer.from, writer.to, type));
  const bool is_literal = sql.text.starts_with('\'') && sql.binds == Binds::Atom && sql.text.ends_with('\'');
  const bool is_ascii = std::ranges::all_of(sql.text, [](char c) { return c >= ' ' && c <= '~' && c != '\\'; });
  const bool trims = rule.ignores_trailing_blanks && !given.ignores_trailing_blanks;
  const bool lowers = rule.ignores_case && !given.ignores_case;
  if (rule.ignores_leading_blanks) sql = function_call("LTRIM", {&sql, 1});
  if (trims && (!is_literal || sql.text.ends_with(" '"))) sql = function_call("RTRIM", {&sql, 1});
  if (lowers)
    sql = is_literal && is_ascii && sql.text[0] == '\'' ? Sql{to_lower(sql.text)} : function_call("LOWER", {&sql, 1});
  if ((trims || lowers) && type.collation.empty() && !type.padded) {
    writer.job.remark(
        Remark::Level::Note,
        fmt::format("{} ignores {}trailing blanks in texts by default, so {} added", engine_name(writer.from),
                    lowers ? "case and " : "", lowers ? "LOWER and RTRIM are" : "RTRIM is"),
        span, "if your texts never differ so, --plain-comparisons leaves the comparisons as they are");
  }
  return sql;
}

bool compares_alike(const Writer& writer, const Type& type, Span span) {
  return comparable(writer, {"x"}, type, span).text == "x";
}

Sql choice(std::span<const Arm> arms) {
  if (arms.front().when.empty()) return arms.front().then;
  std::vector<std::string> parts;
  for (const Arm& arm : arms) {
    if (!arm.when.empty()) {
      parts.push_back("WHEN " + hanging(arm.when.text) + " THEN " + arm.then.text);
      continue;
    }
    if (arm.then.text != "NULL") parts.push_back("ELSE " + arm.then.text);
    break;
  }
  std::string line = "CASE " + joined(parts, " ") + " END";
  return {fits_on_a_line(line) ? std::move(line) : "CASE\n" + indented(joined(parts, "\n")) + "\nEND"};
}

}  // namespace mergelint::transpile
