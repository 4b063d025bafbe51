// Truth values, on engines that have them and on those that have only conditions.

#include <algorithm>

#include "dialect/conditions.hpp"
#include "text/ascii.hpp"
#include "transpile/writer.hpp"
#include "value/collation.hpp"

namespace mergelint::transpile {
namespace {

bool has_booleans(const Writer& writer) { return condition_facts(writer.to).conditions_are_values; }

}  // namespace

Sql as_value(const Writer& writer, const Sql& sql) {
  if (!sql.is_test() || has_booleans(writer)) return sql;
  return choice({{sql, "1"}, {negation(sql), "0"}});
}

Sql as_condition(const Writer& writer, const Sql& sql) {
  return sql.is_test() || has_booleans(writer) ? sql : infix(sql, "=", "1");
}

Sql truth(const Writer& writer, bool holds) {
  if (has_booleans(writer)) return {holds ? "TRUE" : "FALSE"};
  return infix("1", "=", holds ? "1" : "0");
}

Sql not_true(const Writer& writer, const Sql& condition) {
  if (writer.offers(Construct::IsNotTrue)) return build::expr(ast::Is{ast::Is::Test::True, condition.tree, true});
  if (has_booleans(writer)) return negation(function_call("COALESCE", {condition, truth(writer, false)}));
  return infix(when(condition, "1", "0"), "=", "0");
}

Sql not_distinct(const Writer& writer, const Sql& a, const Sql& b, bool negated) {
  if (condition_facts(writer.to).distinct_from)
    return build::compare(a.tree, negated ? ast::CompareOp::Distinct : ast::CompareOp::NotDistinct, b.tree);
  // Spelled out, it is NULL where one side is, which NOT would not turn into true.
  const Sql same = build::compare(writer.to, a.tree, ast::CompareOp::NotDistinct, b.tree);
  return infix(when(same, "1", "0"), "=", negated ? "0" : "1");
}

Sql comparable(const Writer& writer, Sql sql, const Type& type, Span span) {
  require_comparable_json(writer, type, span);
  if (type.kind != TypeKind::Text || sql.is_null() || type.name == "uuid") return sql;
  if (writer.job.options.plain_comparisons && type.collation.empty() && !type.padded) return sql;
  const TextComparison rule = text_comparison(writer.from, type);
  if (!rule.modelled) refuse(span, "the collation {} is not translated", type.collation);
  const TextComparison given = text_comparison(writer.to, translated_text(writer.from, writer.to, type));
  const std::string text(sql.atom());
  const bool is_literal =
      text.starts_with('\'') && text.ends_with('\'') && syntax::precedence(*sql.tree) == ast::Precedence::Atom;
  const bool is_ascii = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '\\'; });
  const bool trims = rule.ignores_trailing_blanks && !given.ignores_trailing_blanks;
  const bool lowers = rule.ignores_case && !given.ignores_case;
  if (rule.ignores_leading_blanks) sql = function_call("LTRIM", {sql});
  if (trims && (!is_literal || text.ends_with(" '"))) sql = function_call("RTRIM", {sql});
  if (lowers) sql = is_literal && is_ascii && !sql.atom().empty() ? Sql{to_lower(text)} : function_call("LOWER", {sql});
  if ((trims || lowers) && type.collation.empty() && !type.padded) {
    writer.job.note({span, "if your texts never differ so, --plain-comparisons leaves the comparisons as they are"},
                    "{} ignores {}trailing blanks in texts by default, so {} added", writer.from,
                    lowers ? "case and " : "", lowers ? "LOWER and RTRIM are" : "RTRIM is");
  }
  return sql;
}

bool compares_alike(const Writer& writer, const Type& type, Span span) {
  return comparable(writer, "x", type, span).atom() == "x";
}

}  // namespace mergelint::transpile
