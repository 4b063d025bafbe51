// Texts made by a template or by quoting, and the rarer functions of text.

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/text_cursor.hpp"
#include "value/unicode.hpp"

namespace mergelint::functions {
namespace {

Value quoted_literal(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[0].is_null()) return Value::text("NULL");
  std::string text = arguments[0].as_text().find('\\') == std::string_view::npos ? "'" : "E'";
  for (const char c : arguments[0].as_text()) text.append(c == '\'' || c == '\\' ? 2 : 1, c);
  return Value::text(text + '\'');
}

/// Only `%s`, `%L` and `%%`, or only `{}`.
template <bool Braces>
Value filled_template(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return {};
  std::string text;
  size_t next = 1;
  for (TextCursor cursor(arguments[0].as_text()); !cursor.done();) {
    const std::string_view mark = cursor.rest().substr(0, 2);
    if (Braces ? mark[0] != '{' && mark[0] != '}' : mark[0] != '%' || mark == "%%") {
      text += cursor.take_bytes(!Braces && mark == "%%" ? 2 : 1)[0];
      continue;
    }
    const bool is_plain =
        next < arguments.size() && arguments[next].kind() != TypeKind::Boolean &&
        (!Braces || arguments[next].kind() == TypeKind::Text || arguments[next].kind() == TypeKind::Integer);
    if (!is_plain || (mark != "%s" && mark != "%L" && mark != "{}"))
      throw_unmodelled("the format", arguments[0].as_text());
    const Value item = cast(arguments[next++], {TypeKind::Text}, context.dialect);
    text += (mark == "%L" ? quoted_literal({&item, 1}, context) : item).as_text();
    check_text_size(text.size());
    cursor.take_bytes(2);
  }
  return Value::text(text);
}

/// (text, new part, start, length)
Value overlay(Arguments arguments, const CallContext& /*context*/) {
  const int64_t start = arguments[2].as_integer();
  const int64_t length = integer_or(arguments, 3, character_count(arguments[1].as_text()));
  if (start < 1) throw_bad_value("the length of a substring is negative");
  if (start > INT32_MAX || length > INT32_MAX - start || length < 0) throw_unmodelled("such an OVERLAY");
  const std::string_view text = arguments[0].as_text();
  return Value::text(fmt::format("{}{}{}", first_characters(text, start - 1), arguments[1].as_text(),
                                 skip_characters(text, start - 1 + length)));
}

/// In bytes.
Value edit_distance(Arguments arguments, const CallContext& /*context*/) {
  const std::string_view other = arguments[1].as_text();
  spend(arguments[0].as_text().size() * other.size());
  std::vector<int64_t> costs(other.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char c : arguments[0].as_text()) {
    int64_t diagonal = costs[0]++;
    for (size_t i = 1; i < costs.size(); ++i)
      diagonal =
          std::exchange(costs[i], std::min({costs[i] + 1, costs[i - 1] + 1, diagonal + (c == other[i - 1] ? 0 : 1)}));
  }
  return Value::integer(costs.back());
}

template <bool StripsMarks>
Value composed(Arguments arguments, const CallContext& /*context*/) {
  const std::string text(arguments[0].as_text());
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.c_str()), std::ssize(text), &bytes,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | (StripsMarks ? UTF8PROC_STRIPMARK : 0)));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) throw_unmodelled("a text that is not UTF-8");
  return Value::text({reinterpret_cast<const char*>(bytes), static_cast<size_t>(size)});
}

constexpr Function format_table[] = {
    run_only("quote_literal", "t", gives_text, quoted_literal).called(postgres),
    run_only("quote_nullable", "t", gives_text, quoted_literal, TakesNulls).called(postgres),
    run_only("percent template", "t|a*", gives_text, filled_template<false>, TakesNulls).called(postgres, "format"),
    run_only("brace template", "t|a*", gives_text, filled_template<true>).called(duckdb, "format"),
    run_only("overlay", "tti|i", gives_collated_text, overlay).called(postgres),
    run_only("levenshtein", "tt", gives_count, edit_distance).called(duckdb, "levenshtein,editdist3"),
    run_only("strip_accents", "t", gives_collated_text, composed<true>).called(duckdb),
    run_only("normalize", "t", gives_collated_text, composed<false>).called(postgres).called(duckdb, "nfc_normalize"),
    run_only(
        "bit_length", "s", gives_count,
        [](Arguments arguments, const CallContext&) { return Value::integer(8 * std::ssize(arguments[0].as_text())); })
        .called(postgres | duckdb),
};

}  // namespace

std::span<const Function> format_functions() { return format_table; }

}  // namespace mergelint::functions
