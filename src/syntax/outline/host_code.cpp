// Finds MERGEs in the string literals of a program in another language, such as Python.

#include <algorithm>
#include <utility>

#include "syntax/outline/string_sql.hpp"
#include "syntax/scan/placeholder.hpp"

namespace mergelint::syntax {
namespace {

struct HostToken {
  enum class Kind { Name, String, Symbol, End } kind = Kind::End;
  Span span;
  /// For a string: the lengths of its opening and closing quotes, with any prefix.
  uint8_t opener = 0;
  uint8_t closer = 0;

  bool is(std::string_view symbol) const { return kind == Kind::Symbol && span.text() == symbol; }
};

/// Tokenizes a host language such as Python just enough to tell its strings from its comments.
class HostScanner {
 public:
  HostScanner(Span program, HostLanguage language) : program_(program), text_(program.text()), language_(language) {}

  std::vector<HostToken> scan() {
    while (at_ < text_.size()) read();
    add(HostToken::Kind::End, at_);
    return std::move(tokens_);
  }

 private:
  bool at(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }
  bool at_quote() const { return at("'") || at("\"") || (at("`") && language_ == HostLanguage::JavaScript); }
  void skip_past(size_t found, size_t size) { at_ = found == std::string_view::npos ? text_.size() : found + size; }

  HostToken& add(HostToken::Kind kind, size_t begin) {
    at_ = std::min(at_, text_.size());
    return tokens_.emplace_back(HostToken{kind,
                                          {program_.fragment, program_.begin + static_cast<uint32_t>(begin),
                                           program_.begin + static_cast<uint32_t>(at_)}});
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
      at_ += at("+=") || at("==") || at("++") ? 2 : 1;
      add(HostToken::Kind::Symbol, begin);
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

  void read_string(size_t begin) {
    const bool triple = language_ != HostLanguage::JavaScript && at(std::string(3, text_[at_]));
    const std::string_view closer = text_.substr(at_, triple ? 3 : 1);
    const bool multi_line = triple || closer == "`";
    at_ += closer.size();
    const size_t opener = at_ - begin;
    while (at_ < text_.size() && !at(closer) && (multi_line || !(at("\n") || at("\r")))) {
      if (closer == "`" && at("${")) {
        skip_interpolation();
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

class HostReader {
 public:
  HostReader(Span program, HostLanguage language)
      : tokens_(HostScanner(program, language).scan()), language_(language) {}

  std::vector<Concatenation> read() {
    std::vector<Concatenation> found;
    while (token().kind != HostToken::Kind::End) {
      if (token().kind == HostToken::Kind::String) {
        found.push_back(read_concatenation(starts_joined_list()));
        continue;
      }
      const bool reassigns = token(1).is("=") && token(2).span.text() == token().span.text();
      if (token().kind == HostToken::Kind::Name && (token(1).is("+=") || reassigns)) {
        found.push_back({.variable = to_lower(token().span.text()), .continues = true});
      }
      ++at_;
    }
    return found;
  }

 private:
  const HostToken& token(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }

  /// Whether a list such as [a, b].join(...) or ''.join([a, b]) starts here. Its items are taken for lines.
  bool starts_joined_list() const {
    if (at_ == 0 || !tokens_[at_ - 1].is("[")) return false;
    if (at_ > 2 && tokens_[at_ - 3].span.text() == "join") return true;
    size_t end = 0;
    while (token(end).kind != HostToken::Kind::End && !token(end).is("]") && !token(end).is("[")) ++end;
    return token(end).is("]") && token(end + 2).span.text() == "join";
  }

  Concatenation read_concatenation(bool commas_join) {
    Concatenation result;
    size_t before = at_;
    if (commas_join || (before > 0 && tokens_[before - 1].is("("))) --before;
    if (before > 1 && tokens_[before - 1].is("=")) result.variable = to_lower(tokens_[before - 2].span.text());
    result.continues = before > 0 && (tokens_[before - 1].is("+") || tokens_[before - 1].is("+="));
    do {
      if (token().kind == HostToken::Kind::String) {
        add_string(result);
      } else {
        const Span first = token().span;
        skip_operand();
        result.parts.push_back({{first.through(tokens_[at_ - 1].span)}, true});
      }
      result.parts.back().ends_line = commas_join && token().is(",");
    } while (accept_join(commas_join));
    if (token().is("%") || token().is(".")) result.formatted = true;
    return result;
  }

  bool accept_join(bool commas_join) {
    if (token().kind == HostToken::Kind::String) return language_ == HostLanguage::Python;
    const bool joins = token().is("+") || (commas_join && token().is(",") && !token(1).is("]"));
    if (!joins || token(1).kind == HostToken::Kind::End) return false;
    ++at_;
    return true;
  }

  void add_string(Concatenation& result) {
    const HostToken& string = tokens_[at_++];
    const Span inside{string.span.fragment, string.span.begin + string.opener, string.span.end - string.closer};
    const std::string opener = to_lower(string.span.text().substr(0, string.opener));
    const std::string closer = opener.substr(opener.find_first_of("'\"`"));
    const bool raw = opener.find('r') != std::string_view::npos;
    const bool interpolates = closer == "`" ? inside.text().find("${") != std::string_view::npos
                                            : opener.find_first_of("fs") != std::string_view::npos;
    if (interpolates) result.formatted = true;
    const Quoting quoting{.closer = closer, .backslashes = !raw, .single_line = closer.size() == 1 && closer != "`"};
    result.parts.push_back({{inside, quoting, language_ == HostLanguage::Python}});
  }

  void skip_operand() {
    for (size_t depth = 0; token().kind != HostToken::Kind::End;) {
      const bool dot = token().is(".");
      if (token().is("(") || token().is("[")) ++depth;
      if ((token().is(")") || token().is("]")) && depth > 0) --depth;
      ++at_;
      if (depth == 0 && !dot && !token().is(".") && !token().is("(") && !token().is("[")) return;
    }
  }

  std::vector<HostToken> tokens_;
  HostLanguage language_;
  size_t at_ = 0;
};

}  // namespace

std::vector<Concatenation> concatenations(Span program, HostLanguage language) {
  return HostReader(program, language).read();
}

}  // namespace mergelint::syntax
