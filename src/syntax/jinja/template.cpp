#include "syntax/jinja/template.hpp"

#include <algorithm>
#include <string>

#include "dialect/word_list.hpp"
#include "syntax/scan/placeholder.hpp"
#include "text/error.hpp"

namespace mergelint::syntax::jinja {
namespace {

bool always_opens(std::string_view word) {
  return is_listed("if for macro call filter block with raw snapshot test materialization docs autoescape", word);
}

/// The first word of the statement that starts at `at`; empty for SQL such as LIKE '{%'.
std::string_view statement_word(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at + 2, 256);
  const size_t begin = std::min(rest.find_first_not_of("-+ \t\r\n"), rest.size());
  size_t end = begin;
  while (end < rest.size() && is_name_part(rest[end])) ++end;
  const std::string_view word = rest.substr(begin, end - begin);
  const bool known = always_opens(word.starts_with("end") ? word.substr(3) : word) ||
                     is_listed("set endset else elif do include import from extends break continue", word);
  return known ? word : "";
}

/// Where a tag's closer starts, past its strings and braces.
size_t find_closer(std::string_view text, size_t at, std::string_view closer) {
  for (size_t depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && text.substr(at).starts_with(closer)) return at;
    if (c == '{') ++depth;
    if (c == '}' && depth-- == 0) break;
    if (c != '\'' && c != '"') continue;
    for (++at; at < text.size() && text[at] != c;) at += text[at] == '\\' ? 2 : 1;
  }
  return std::string_view::npos;
}

class TemplateParser {
 public:
  explicit TemplateParser(Span source) : source_(source), text_(source.text()) {}

  Template parse() {
    for (size_t at = text_.find('{'); at != std::string_view::npos && at + 1 < text_.size();)
      at = text_.find('{', read_tag(at));
    add_text(text_.size(), false);
    if (!open_.empty()) fail(nodes_[open_.back().first], "is never closed");
    return std::move(nodes_);
  }

 private:
  struct Block {
    size_t first = 0;
    size_t last_arm = 0;
  };

  [[noreturn]] static void fail(const Node& node, const char* problem) {
    throw SqlError(ErrorCode::Syntax,
                   "the template's {% " + std::string(node.word) + " %} on line " +
                       std::to_string(node.span.place().line) + " " + problem,
                   node.span);
  }

  void add_text(size_t end, bool strip) {
    while (strip && end > done_ && is_space(text_[end - 1])) --end;
    if (end > done_) nodes_.push_back({.span = source_.part(done_, end)});
  }

  /// Reads the tag at `at`. Returns the offset from which to look for the next.
  size_t read_tag(size_t at) {
    const char second = text_[at + 1];
    const std::string_view word = second == '%' ? statement_word(text_, at) : "";
    const bool raw = !open_.empty() && nodes_[open_.back().first].word == "raw";
    if (raw ? word != "endraw" : word.empty() && second != '{' && second != '#') return at + 1;
    // An opener without a closer is plain text. Each costs a scan to the end, so stop looking after a few.
    if (unclosed_ > 16) return std::string_view::npos;
    const size_t closer =
        second == '#' ? text_.find("#}", at + 2) : find_closer(text_, at + 2, second == '%' ? "%}" : "}}");
    if (closer == std::string_view::npos) {
      if (!word.empty()) fail({.span = source_.part(at, at + 2), .word = word}, "has no %}");
      ++unclosed_;
      return at + 1;
    }
    const auto is_sign = [this](size_t offset) { return text_[offset] == '-' || text_[offset] == '+'; };
    const size_t begin = word.empty() ? at + 2 + (is_sign(at + 2) ? 1 : 0)
                                      : static_cast<size_t>(word.data() - text_.data()) + word.size();
    const size_t end = std::max(begin, closer - (is_sign(closer - 1) ? 1 : 0));
    const auto kind = second == '%' ? Node::Kind::Statement : second == '{' ? Node::Kind::Output : Node::Kind::Comment;
    add_text(at, text_[at + 2] == '-');
    nodes_.push_back({kind, source_.part(at, closer + 2), word, source_.part(begin, end)});
    if (!word.empty()) link();
    for (done_ = closer + 2; text_[closer - 1] == '-' && done_ < text_.size() && is_space(text_[done_]);) ++done_;
    return done_;
  }

  void link() {
    const size_t index = nodes_.size() - 1;
    const Node& node = nodes_[index];
    const std::string_view code = node.code.text();
    if (always_opens(node.word) ||
        (node.word == "set" && code.substr(0, code.find('|')).find('=') == std::string_view::npos)) {
      open_.push_back({index, index});
      return;
    }
    const bool closes = node.word.starts_with("end");
    if (!closes && node.word != "else" && node.word != "elif") return;
    if (open_.empty()) fail(node, "belongs to no block");
    const Node& opener = nodes_[open_.back().first];
    if (closes ? opener.word != node.word.substr(3) : !is_listed("if for", opener.word))
      fail(opener, "is never closed");
    nodes_[std::exchange(open_.back().last_arm, index)].next = index;
    if (closes) open_.pop_back();
  }

  Span source_;
  std::string_view text_;
  size_t done_ = 0;
  int unclosed_ = 0;
  Template nodes_;
  std::vector<Block> open_;
};

}  // namespace

bool has_statements(std::string_view text) {
  for (size_t at = text.find("{%"); at != std::string_view::npos; at = text.find("{%", at + 1)) {
    if (!statement_word(text, at).empty()) return true;
  }
  return false;
}

Template parse_template(Span text) { return TemplateParser(text).parse(); }

}  // namespace mergelint::syntax::jinja
