#include "syntax/outline/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/limits.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

constexpr auto lower_case = [] {
  std::array<char, 256> table{};
  for (size_t c = 0; c < table.size(); ++c) table[c] = to_lower(static_cast<char>(c));
  return table;
}();

}  // namespace

void refuse_text(Span place, size_t limit, std::string_view things) {
  throw InputError(fmt::format("{}: more than {} {}; the file was not checked", place.where(), limit, things));
}

Spelling::Spelling(const Token& token, std::string_view text) {
  if ((token.kind != TokenKind::Word && token.kind != TokenKind::Symbol) || text.size() > letters_.size()) return;
  for (size_t i = 0; i < text.size(); ++i) letters_[i] = lower_case[static_cast<unsigned char>(text[i])];
  size_ = static_cast<uint8_t>(text.size());
}

Cursor::Cursor(Span sql, Dialect dialect, std::vector<Span>* comments)
    : sql_(sql),
      text_(sql ? sql.fragment->text() : ""),
      dialect_(dialect),
      scanner_(sql, dialect),
      comments_(comments),
      token_{.span = sql.start()},
      previous_end_(sql.begin) {
  advance();
}

bool Cursor::starts_line() const {
  for (uint32_t at = previous_end_; at < token_.span.begin; ++at) {
    if (text_[at] == '\n' || text_[at] == '\r') return true;
  }
  return previous_end_ == sql_.begin;
}

void Cursor::advance() {
  previous_ = spelling_;
  if (!at_end()) previous_end_ = token_.span.end;
  for (token_ = scanner_.next(); token_.kind == TokenKind::Comment; token_ = scanner_.next()) {
    if (comments_ == nullptr) continue;
    if (comments_->size() >= limits::file_comments) refuse_text(token_.span, limits::file_comments, "comments");
    comments_->push_back(token_.span);
  }
  spelling_ = Spelling(token_, text_.substr(token_.span.begin, token_.span.end - token_.span.begin));
}

Token Cursor::take() {
  const Token taken = token_;
  advance();
  return taken;
}

bool Cursor::accept_any(std::initializer_list<std::string_view> keywords) {
  if (!any(keywords)) return false;
  advance();
  return true;
}

void Cursor::skip_brackets(size_t most) {
  if (!is("(")) return;
  for (size_t depth = 0; most-- > 0 && !at_end() && !is(";");) {
    if (is("(")) ++depth;
    if (is(")")) --depth;
    advance();
    if (depth == 0) return;
  }
}

bool Cursor::skip_past(std::string_view keyword) {
  while (!at_end() && !is(keyword)) advance();
  return accept(keyword);
}

void Cursor::jump(uint32_t offset) {
  token_.span.end = std::min(offset, sql_.end);
  scanner_.seek(token_.span.end);
  spelling_ = {};
  advance();
}

void Cursor::skip_line() { jump(rest().part(0, rest().text().find_first_of("\r\n")).end); }

Cursor Cursor::ahead(int steps) const {
  Cursor copy = *this;
  copy.comments_ = nullptr;
  while (steps-- > 0) copy.advance();
  return copy;
}

ast::QualifiedName Cursor::read_name() {
  const uint32_t begin = token_.span.begin;
  if (any({"identifier", "table"}) && ahead().is("(")) {
    const Token argument = ahead(2).token();
    const bool constant = argument.kind == TokenKind::String && ahead(3).is(")");
    advance();
    skip_brackets(256);
    const Span whole = since(begin);
    if (constant) return parse_name(string_value(argument, dialect_), dialect_, whole);
    return {{{std::string(whole.text()), to_lower(whole.text()), false, true, whole}}, whole};
  }
  ast::QualifiedName name;
  while (at_name() || token_.kind == TokenKind::Variable) {
    append_names(name.parts, take(), dialect_);
    if (!accept(".")) break;
    if (accept(".")) name.parts.emplace_back();
  }
  if (!name.empty() && name.last().text.empty()) name.parts.pop_back();
  name.span = since(begin);
  return name;
}

}  // namespace mergelint::syntax
