#include <algorithm>
#include <utility>

#include "syntax/scan/placeholder.hpp"
#include "syntax/scan/scanner.hpp"
#include "syntax/scan/unquote.hpp"

namespace mergelint::syntax {
namespace {

Span shrunk(Span span, size_t front, size_t back) {
  return {span.fragment, span.begin + static_cast<uint32_t>(front), span.end - static_cast<uint32_t>(back)};
}

bool can_be_bare(std::string_view text, Lexicon::NameCase name_case) {
  const auto fits = [name_case](char c) {
    if (is_letter(c)) return c == (name_case == Lexicon::NameCase::Upper ? to_upper(c) : to_lower(c));
    return is_name_part(c) || c == '$' || c == '#' || static_cast<unsigned char>(c) >= 0x80;
  };
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, fits);
}

ast::Name make_name(std::string text, bool quoted, bool placeholder, Span span, const Lexicon& rules) {
  const bool exact =
      quoted && !placeholder && rules.name_case != Lexicon::NameCase::Ignored && !can_be_bare(text, rules.name_case);
  std::string key = exact ? '"' + text : to_lower(text);
  // {{ db }} and {{db}} are one name.
  if (placeholder) std::erase_if(key, is_space);
  return {std::move(text), std::move(key), quoted, placeholder, span};
}

/// Converts to std::string in place, which spares a move.
struct Written {
  std::string_view text;
  operator std::string() const { return std::string(text); }
};

void append_path(std::vector<ast::Name>& names, Span inside, const Lexicon& rules) {
  const std::string_view text = inside.text();
  size_t begin = 0;
  bool placeholder = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || text[at] == '.') {
      const Span part = inside.part(begin, at);
      names.push_back(make_name(std::string(part.text()), true, std::exchange(placeholder, false), part, rules));
      begin = at + 1;
    } else if (const size_t size = placeholder_size(text, at, rules)) {
      placeholder = true;
      at += size - 1;
    }
  }
}

}  // namespace

QuotedText open_string(const Token& token, const Lexicon& rules) {
  const std::string_view text = token.span.text();
  if (text.front() == '$') {
    const size_t tag = text.find('$', 1) + 1;
    return {shrunk(token.span, tag, tag), {.closer = std::string(text.substr(0, tag))}};
  }
  const size_t quote = text.find_first_of("'\"");
  const std::string prefix = to_lower(text.substr(0, quote));
  if (prefix.ends_with('q')) {
    return {shrunk(token.span, quote + 2, 2), {.closer = std::string(text.substr(text.size() - 2))}};
  }
  const bool triple = rules.triple_quotes && text.substr(quote).starts_with(std::string(3, text[quote]));
  const size_t size = triple ? 3 : 1;
  const bool raw = prefix.find('r') != std::string::npos || prefix == "u&";
  return {shrunk(token.span, quote + size, size),
          {.closer = std::string(size, text[quote]),
           .doubles = rules.doubled_quotes,
           .backslashes = !raw && (rules.backslash_escapes || prefix == "e"),
           .single_line = rules.triple_quotes && !triple},
          rules.escapes};
}

std::string string_value(const Token& token, Dialect dialect) { return unquote(open_string(token, lexicon(dialect))); }

std::shared_ptr<const Fragment> string_body(const Token& token, Dialect dialect) {
  const QuotedText quoted = open_string(token, lexicon(dialect));
  FragmentBuilder builder(quoted.quoting);
  unquote(quoted, builder);
  return builder.finish();
}

void append_names(std::vector<ast::Name>& names, const Token& token, Dialect dialect) {
  const std::string_view text = token.span.text();
  if (token.kind != TokenKind::QuotedName && !token.placeholder) {
    ast::Name& name = names.emplace_back(Written{text}, Written{text}, false, false, token.span);
    for (char& c : name.key) c = to_lower(c);
    return;
  }
  const Lexicon& rules = lexicon(dialect);
  if (token.kind != TokenKind::QuotedName) {
    names.push_back(make_name(std::string(text), false, true, token.span, rules));
    return;
  }
  const Span inside = shrunk(token.span, 1, 1);
  if (!rules.quoted_paths) {
    const QuotedText quoted{inside, {.closer = {text.back()}, .doubles = true}};
    names.push_back(make_name(unquote(quoted), true, token.placeholder, token.span, rules));
    return;
  }
  const size_t first = names.size();
  append_path(names, inside, rules);
  names[first].span.begin = token.span.begin;
  names.back().span.end = token.span.end;
}

ast::Name name_of(const Token& token, Dialect dialect) {
  std::vector<ast::Name> names;
  append_names(names, token, dialect);
  return std::move(names.back());
}

ast::QualifiedName parse_name(std::string_view text, Dialect dialect, Span origin) {
  const auto fragment = generated_text(text, origin);
  ast::QualifiedName name{{}, origin};
  for (const Token& token : scan(fragment->whole(), dialect)) {
    const bool separator = token.kind == TokenKind::End || token.span.text() == ".";
    if (separator) continue;
    // What the scanner splits without a dot, such as my-table or 2024_sales, is still one part.
    const bool continues = !name.empty() && trim(text.substr(0, token.span.begin)).back() != '.';
    if (continues) {
      ast::Name& last = name.parts.back();
      last = make_name(last.text + std::string(token.span.text()), false, last.placeholder || token.placeholder, {},
                       lexicon(dialect));
    } else {
      append_names(name.parts, token, dialect);
    }
  }
  for (ast::Name& part : name.parts) part.span = origin;
  return name;
}

}  // namespace mergelint::syntax
