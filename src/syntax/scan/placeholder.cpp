#include "syntax/scan/placeholder.hpp"

namespace mergelint::syntax {
namespace {

/// Bounds each search for a closer, so that text full of openers is still read in linear time.
constexpr size_t longest_placeholder = 4096;

char char_at(std::string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }

size_t skip_name(std::string_view text, size_t at) {
  while (is_name_part(char_at(text, at))) ++at;
  return at;
}

/// The length up to the brace that closes the first one, skipping quotes. 0 if there is none.
size_t braced_size(std::string_view text) {
  constexpr int deepest = 8;
  int depth = 0;
  for (size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    const char c = text[at];
    if (c == '{') ++depth;
    if (c == '}' && --depth == 0) return at + 1;
    if (c == '\'' || c == '"') {
      at = text.find(c, at + 1);
      if (at == std::string_view::npos) break;
    }
  }
  return 0;
}

/// Python's {name}, {0}, {cfg.db}, {cfg['db']} and {f(x)}, but not an object such as {'a': 1}, {a: 1} or {t.*}.
size_t format_field_size(std::string_view text) {
  size_t at = skip_name(text, 1);
  if (at == 1) return 0;
  while (char_at(text, at) != '}') {
    const char c = char_at(text, at);
    if (c == '.' || c == '!' || c == '-') {
      at = skip_name(text, at + 1);
    } else if (c == '[' || c == '(') {
      at = text.substr(0, 128).find(c == '[' ? ']' : ')', at);
      if (at++ == std::string_view::npos) return 0;
    } else {
      return 0;
    }
  }
  return at + 1;
}

/// A name in brackets from `opener_size` on, and then `closer`.
size_t bracketed_name_size(std::string_view text, size_t opener_size, std::string_view closer) {
  if (!is_name_start(char_at(text, opener_size))) return 0;
  size_t at = skip_name(text, opener_size);
  while (char_at(text, at) == '.' || char_at(text, at) == '-') at = skip_name(text, at + 1);
  return text.substr(at).starts_with(closer) ? at + closer.size() : 0;
}

size_t ampersand_size(std::string_view text) {
  const size_t name = text.starts_with("&&") ? 2 : 1;
  const size_t end = skip_name(text, name);
  if (end == name) return 0;
  // SQL*Plus ends a variable with a dot, so `&owner..t` has one dot left.
  return text.substr(end).starts_with("..") || text.substr(end).starts_with("._") ? end + 1 : end;
}

/// The length of a placeholder that nothing else in SQL resembles, such as ${x}; else 0.
size_t distinctive_size(std::string_view text) {
  if (text.starts_with("${") || text.starts_with("&{")) {
    const size_t braces = braced_size(text.substr(1));
    return braces > 2 ? braces + 1 : 0;
  }
  if (text.starts_with("$(")) return bracketed_name_size(text, 2, ")");
  if (text.starts_with("%(")) return bracketed_name_size(text, 2, ")s") + bracketed_name_size(text, 2, ")d");
  if (text.starts_with("<%")) {
    const size_t closer = text.substr(0, 128).find("%>", 2);
    return closer == std::string_view::npos ? 0 : closer + 2;
  }
  return 0;
}

/// %s, and the %I, %L and %1$s of PostgreSQL's format(). `n%s` is a remainder.
size_t printf_size(std::string_view text, char before) {
  if (is_letter(before) || is_digit(before) || before == ')') return 0;
  const size_t at = is_digit(char_at(text, 1)) && char_at(text, 2) == '$' ? 3 : 1;
  const char after = char_at(text, at + 1);
  const bool conversion = std::string_view("sdIL").find(char_at(text, at)) != std::string_view::npos;
  return conversion && !is_letter(after) && !is_digit(after) ? at + 1 : 0;
}

/// Inside quotes, {{ opens a Jinja expression only if a name follows, and no quote comes before a bracket or filter.
bool looks_like_jinja(std::string_view text) {
  const size_t name = text.find_first_not_of(" -", 2);
  if (!is_name_start(char_at(text, name))) return false;
  const char next = char_at(text, text.find_first_of("'\",([|~}", name));
  return next != '\'' && next != '"' && next != ',';
}

}  // namespace

size_t placeholder_size(std::string_view text, size_t at, const Lexicon& lexicon) {
  const std::string_view rest = text.substr(at, longest_placeholder);
  const char before = char_at(text, at - 1);
  if (const size_t size = distinctive_size(rest)) return size;
  if (rest.starts_with("{{")) return braced_size(rest);
  if (rest.starts_with("{}")) {
    const bool in_name = before == '.' || before == '_' || char_at(rest, 2) == '.' || char_at(rest, 2) == '_';
    return in_name || !lexicon.brace_literals ? 2 : 0;
  }
  if (rest.starts_with('{')) return format_field_size(rest);
  if (rest.starts_with('&')) return lexicon.ampersand_variables ? ampersand_size(rest) : 0;
  return rest.starts_with('%') ? printf_size(rest, before) : 0;
}

size_t quoted_placeholder_size(std::string_view text, size_t at, const Lexicon& lexicon) {
  const std::string_view rest = text.substr(at, 512);
  size_t size = distinctive_size(rest);
  if (rest.starts_with("{{")) {
    size = looks_like_jinja(rest) ? braced_size(rest) : 0;
  } else if (rest.starts_with('{')) {
    size = !lexicon.array_strings && is_name_start(char_at(rest, 1)) ? format_field_size(rest) : 0;
  } else if (size == 0 && rest.starts_with('&') && lexicon.ampersand_variables) {
    const char before = char_at(text, at - 1);
    size = ampersand_size(rest);
    const char after = char_at(rest, size);
    if (is_letter(before) || is_digit(before) || after == ';' || after == '=') size = 0;
  }
  // An opener that is only text must not reach past the closing quote to a brace in some later string.
  const std::string_view inside = rest.substr(0, size);
  const size_t quote = inside.find_first_of("'\"");
  const bool runs_out = quote != std::string_view::npos && inside.find_first_of("([|~") > quote;
  return runs_out ? 0 : size;
}

}  // namespace mergelint::syntax
