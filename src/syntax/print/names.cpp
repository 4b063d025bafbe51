#include "syntax/print/names.hpp"

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/lexicon.hpp"
#include "syntax/scan/placeholder.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

/// A template's placeholder counts as letters.
bool needs_no_quotes(std::string_view text, const Lexicon& rules) {
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (const size_t size = placeholder_size(text, at, rules)) {
      at += size - 1;
      continue;
    }
    const bool may_lead = is_letter(c) || (c == '_' && rules.underscore_first_names) ||
                          (static_cast<unsigned char>(c) >= 0x80 && rules.unicode_names);
    const bool may_follow =
        c == '_' || is_digit(c) || (c == '$' && rules.dollar_in_names) || (c == '#' && rules.hash_in_names);
    if (!may_lead && !(may_follow && at > 0)) return false;
  }
  return !text.empty();
}

}  // namespace

std::string spell_name(std::string_view text, std::string_view key, Dialect dialect) {
  const Lexicon& rules = lexicon(dialect);
  const bool ignores_case = rules.name_case == Lexicon::NameCase::Ignored;
  if (key.starts_with('"') && !ignores_case) return quote_name(key.substr(1), dialect);
  if (needs_no_quotes(text, rules) && !is_reserved_word(dialect, to_lower(text))) return std::string(text);
  if (ignores_case) return quote_name(text, dialect);
  return quote_name(rules.name_case == Lexicon::NameCase::Upper ? to_upper(text) : to_lower(text), dialect);
}

std::string quote_name(std::string_view text, Dialect dialect) {
  const Lexicon& rules = lexicon(dialect);
  const char closer = rules.name_quote == '[' ? ']' : rules.name_quote;
  std::string quoted(1, rules.name_quote);
  for (const char c : text) {
    if (c == closer) quoted += rules.doubled_quotes ? closer : '\\';
    quoted += c;
  }
  return quoted + closer;
}

bool is_word(std::string_view text) {
  return !text.empty() && is_name_start(text.front()) && std::ranges::all_of(text, is_name_part);
}

}  // namespace mergelint::syntax
