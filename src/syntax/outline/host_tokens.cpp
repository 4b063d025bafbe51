#include "syntax/outline/host_tokens.hpp"

#include <algorithm>

#include "syntax/scan/placeholder.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

class HostScanner {
 public:
  HostScanner(Span program, HostLanguage language) : program_(program), text_(program.text()), language_(language) {}

  std::vector<HostToken> scan() {
    while (at_ < text_.size()) read();
    add(HostToken::Kind::End, at_);
    if (language_ == HostLanguage::Python) mark_statements();
    return std::move(tokens_);
  }

 private:
  bool at(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }
  bool at_quote() const { return at("'") || at("\"") || (at("`") && language_ == HostLanguage::JavaScript); }
  void skip_past(size_t found, size_t size) { at_ = found == std::string_view::npos ? text_.size() : found + size; }

  HostToken& add(HostToken::Kind kind, size_t begin) {
    at_ = std::min(at_, text_.size());
    return tokens_.emplace_back(HostToken{kind, program_.part(begin, at_)});
  }

  void read() {
    const size_t begin = at_;
    const bool python = language_ == HostLanguage::Python;
    if (is_space(text_[at_]) || at("\\")) {
      ++at_;
    } else if (at(python ? "#" : "//")) {
      skip_past(text_.find_first_of("\r\n", at_), 1);
    } else if (!python && at("/*")) {
      skip_past(text_.find("*/", at_ + 2), 2);
    } else if (at_quote()) {
      read_string(begin);
    } else if (is_name_part(text_[at_]) || at("$")) {
      while (at_ < text_.size() && (is_name_part(text_[at_]) || at("$"))) ++at_;
      if (at_ - begin <= 2 && at_quote() && language_ != HostLanguage::JavaScript) return read_string(begin);
      add(HostToken::Kind::Name, begin);
    } else if (at("/") && language_ == HostLanguage::JavaScript && expects_operand()) {
      skip_regular_expression();
      add(HostToken::Kind::Name, begin);
    } else {
      at_ += at("+=") || at("==") || at("!=") || at("<=") || at(">=") || at("++") ? 2 : 1;
      add(HostToken::Kind::Symbol, begin);
    }
  }

  void mark_statements() {
    size_t depth = 0;
    size_t previous_end = 0;
    for (HostToken& token : tokens_) {
      const size_t begin = token.span.begin - program_.begin;
      const std::string_view gap = text_.substr(previous_end, begin - previous_end);
      const size_t line = gap.find_last_of("\r\n");
      const bool starts_line =
          &token == tokens_.data() || (line != std::string_view::npos && !trim(gap).starts_with('\\'));
      if (depth == 0 && starts_line) token.indent = static_cast<int>(gap.size() - (line + 1));
      if (token.opens()) ++depth;
      if (token.closes() && depth > 0) --depth;
      previous_end = token.span.end - program_.begin;
    }
  }

  bool expects_operand() const {
    return !tokens_.empty() && tokens_.back().kind == HostToken::Kind::Symbol && !tokens_.back().is(")") &&
           !tokens_.back().is("]");
  }

  void skip_regular_expression() {
    for (++at_; at_ < text_.size() && !at("/") && !at("\n");) at_ += at("\\") ? 2 : 1;
    ++at_;
  }

  /// Steps over ${...} in a template literal, which may hold other literals.
  void skip_interpolation() {
    for (size_t depth = 0; at_ < text_.size();) {
      const char c = text_[at_++];
      if (c == '{') ++depth;
      if (c == '}' && --depth == 0) return;
    }
  }

  /// Whether a hole of an f-string starts here and ends on this line. It may hold the string's own quotes.
  bool has_hole_end() const { return !at("{{") && text_.find('}', at_) < text_.find('\n', at_); }

  void read_string(size_t begin) {
    const bool triple = language_ != HostLanguage::JavaScript && at(std::string(3, text_[at_]));
    const std::string_view closer = text_.substr(at_, triple ? 3 : 1);
    const bool multi_line = triple || closer == "`";
    at_ += closer.size();
    const size_t opener = at_ - begin;
    const bool is_formatted =
        language_ == HostLanguage::Python && text_.substr(begin, opener).find_first_of("fF") != std::string_view::npos;
    while (at_ < text_.size() && !at(closer) && (multi_line || !(at("\n") || at("\r")))) {
      if ((closer == "`" && at("${")) || (is_formatted && at("{") && has_hole_end())) {
        skip_interpolation();
      } else if (is_formatted && at("{{")) {
        at_ += 2;
      } else {
        at_ += at("\\\r\n") ? 3 : at("\\") ? 2 : 1;
      }
    }
    const size_t closed = at_ < text_.size() && at(closer) ? closer.size() : 0;
    at_ += closed;
    HostToken& token = add(HostToken::Kind::String, begin);
    token.opener = static_cast<uint8_t>(opener);
    token.closer = static_cast<uint8_t>(closed);
  }

  Span program_;
  std::string_view text_;
  HostLanguage language_;
  size_t at_ = 0;
  std::vector<HostToken> tokens_;
};

}  // namespace

QuotedText HostToken::quoted(HostLanguage language) const {
  const std::string prefix = to_lower(span.text().substr(0, opener));
  const std::string quotes = prefix.substr(prefix.find_first_of("'\"`"));
  const bool raw = prefix.find('r') != std::string_view::npos;
  return {{span.fragment, span.begin + opener, span.end - closer},
          {.closer = quotes, .backslashes = !raw, .single_line = quotes.size() == 1 && quotes != "`"},
          language == HostLanguage::Python ? python_escapes : Escapes()};
}

bool HostToken::interpolates() const {
  const std::string_view prefix = span.text().substr(0, opener);
  return prefix == "`" ? span.text().find("${") != std::string_view::npos
                       : prefix.find_first_of("fFsS") != std::string_view::npos;
}

std::vector<HostToken> host_tokens(Span program, HostLanguage language) {
  return HostScanner(program, language).scan();
}

void add_string(const HostToken& string, HostLanguage language, Concatenation& into) {
  const QuotedText whole = string.quoted(language);
  const std::string_view text = whole.inside.text();
  into.formatted = into.formatted || string.interpolates();
  size_t done = 0;
  const auto add_text = [&](size_t begin, size_t end) {
    into.parts.push_back({{whole.inside.part(begin, end), whole.quoting, whole.escapes}});
  };
  const bool has_holes = language == HostLanguage::Python && string.interpolates();
  for (size_t at = has_holes ? text.find('{') : text.size(); at < text.size(); at = text.find('{', at + 1)) {
    if (text.substr(at).starts_with("{{")) {
      ++at;
      continue;
    }
    size_t end = at + 1;
    for (int depth = 1; end < text.size() && (depth += (text[end] == '{') - (text[end] == '}')) > 0;) ++end;
    const std::string_view hole = text.substr(at + 1, end - at - 1);
    if (end == text.size() || std::ranges::all_of(hole, [](char c) { return is_name_part(c) || c == '.'; })) continue;
    add_text(done, at);
    const bool is_constant =
        hole.size() > 1 && (hole[0] == '"' || hole[0] == '\'') && hole.find(hole[0], 1) == hole.size() - 1;
    if (is_constant) {
      add_text(at + 2, end - 1);
    } else {
      into.parts.push_back({{whole.inside.part(at + 1, end)}, true});
    }
    done = end + 1;
    at = end;
  }
  add_text(done, text.size());
}

}  // namespace mergelint::syntax
