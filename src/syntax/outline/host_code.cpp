// Finds the texts that a program in another language, such as Python, puts together from strings.
#include <algorithm>

#include "dialect/word_list.hpp"
#include "syntax/outline/host_tokens.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

class HostReader {
 public:
  HostReader(std::span<const HostToken> program, HostLanguage language) : tokens_(program), language_(language) {}

  std::vector<Concatenation> read() {
    std::vector<Concatenation> found;
    while (token().kind != HostToken::Kind::End) {
      if (token().kind == HostToken::Kind::String) {
        const size_t first = at_;
        Concatenation text = read_concatenation(starts_joined_list());
        text.runs = is_listed("sql execute executemany execute_string query", callee_of(first));
        if (!is_prose(first)) found.push_back(std::move(text));
        continue;
      }
      const bool reassigns = token(1).is("=") && token(2).span.text() == token().span.text();
      if (token().kind == HostToken::Kind::Name && (token(1).is("+=") || reassigns)) {
        found.push_back({.variable = to_lower(token().span.text()), .continues = true, .start = token().span.begin});
      }
      ++at_;
    }
    return found;
  }

 private:
  const HostToken& token(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }

  /// The function whose first argument starts at this token; empty if there is none.
  std::string_view callee_of(size_t first) const {
    return first > 1 && tokens_[first - 1].is("(") ? tokens_[first - 2].span.text() : "";
  }

  /// Whether the text that was just read is a docstring or a message.
  bool is_prose(size_t first) const {
    const bool stands_alone =
        tokens_[first].indent >= 0 && (token().indent >= 0 || token().kind == HostToken::Kind::End);
    const std::string_view callee = callee_of(first);
    return stands_alone || callee.ends_with("Error") || callee.ends_with("Exception") ||
           is_listed("print debug info warn warning error exception critical", callee);
  }

  /// Whether a list such as [a, b].join(...) or ''.join([a, b]) starts here. Its items are taken for lines.
  bool starts_joined_list() const {
    if (at_ == 0 || !tokens_[at_ - 1].is("[")) return false;
    if (at_ > 2 && tokens_[at_ - 3].span.text() == "join") return true;
    size_t end = 0;
    while (token(end).kind != HostToken::Kind::End && !token(end).is("]") && !token(end).is("[")) ++end;
    return token(end).is("]") && token(end + 2).span.text() == "join";
  }

  Concatenation read_concatenation(bool commas_join) {
    Concatenation result{.start = token().span.begin};
    size_t before = at_;
    if (commas_join || (before > 0 && tokens_[before - 1].is("("))) --before;
    if (before > 1 && tokens_[before - 1].is("=")) result.variable = to_lower(tokens_[before - 2].span.text());
    result.continues = before > 0 && (tokens_[before - 1].is("+") || tokens_[before - 1].is("+="));
    do {
      if (token().kind == HostToken::Kind::String) {
        add_string(tokens_[at_++], language_, result);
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
    if (token().kind == HostToken::Kind::String) return language_ == HostLanguage::Python && token().indent < 0;
    const bool joins = token().is("+") || (commas_join && token().is(",") && !token(1).is("]"));
    if (!joins || token(1).kind == HostToken::Kind::End) return false;
    ++at_;
    return true;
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

  std::span<const HostToken> tokens_;
  HostLanguage language_;
  size_t at_ = 0;
};

}  // namespace

std::vector<Concatenation> concatenations(std::span<const HostToken> program, HostLanguage language) {
  return HostReader(program, language).read();
}

}  // namespace mergelint::syntax
