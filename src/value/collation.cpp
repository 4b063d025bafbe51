#include "value/collation.hpp"

#include <algorithm>

#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "value/budget.hpp"
#include "value/errors.hpp"
#include "value/unicode.hpp"

namespace mergelint {
namespace {

/// Reads the words of names such as `en-ci-rtrim`, `Latin1_General_CS_AS`, `UTF8_LCASE` and `und:ci`.
void apply_collation(std::string_view name, TextComparison& rule) {
  spend(256);
  std::string words = to_lower(name);
  std::ranges::replace_if(words, [](char c) { return !is_letter(c) && !is_digit(c); }, ' ');
  const auto has = [&](std::string_view word) { return is_listed(words, word); };
  if (has("default")) return;
  rule.ignores_case = has("ci") || has("nocase") || has("lcase") || has("upper") || has("lower") || has("insensitive");
  rule.ignores_leading_blanks = has("trim") || has("ltrim");
  rule.ignores_trailing_blanks |= has("trim") || has("rtrim");
  const bool is_binary = is_listed("c posix utf8 ucs_basic", to_lower(name)) || has("bin") || has("bin2") ||
                         has("binary") || has("cs") || has("sensitive") || has("utf8") || words.starts_with("en");
  const bool is_understood = is_binary || rule.ignores_case || has("trim") || has("ltrim") || has("rtrim");
  rule.modelled = is_understood && !has("ai") && !has("pi") && !has("noaccent");
}

}  // namespace

TextComparison text_comparison(Dialect dialect, const Type& type) {
  if (type.kind != TypeKind::Text && type.kind != TypeKind::Unknown) return {};
  const Semantics& engine = semantics(dialect);
  TextComparison rule{.ignores_case = engine.ignores_case,
                      .ignores_trailing_blanks = engine.ignores_trailing_blanks || type.padded};
  if (!type.collation.empty()) apply_collation(type.collation, rule);
  return rule;
}

Value comparison_key(const Value& value, TextComparison rule) {
  if (value.kind() != TypeKind::Text) return value;
  if (!rule.modelled) throw_unmodelled("this collation");
  std::string_view text = value.as_text();
  spend(8 + text.size());
  if (rule.ignores_trailing_blanks) text = without_trailing_blanks(text);
  if (rule.ignores_leading_blanks) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return rule.ignores_case ? Value::text(lower_case(text)) : Value::text(text);
}

}  // namespace mergelint
