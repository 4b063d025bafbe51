#include "transpile/comments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"

namespace mergelint::transpile {
namespace {

/// `mergelint: dialect NAME` must now name the new dialect.
std::string redirected(std::string text, Dialect to) {
  const std::string lower = to_lower(text);
  const size_t tool = lower.find("mergelint:");
  if (tool == std::string::npos || !trim(std::string_view(lower).substr(tool + 10)).starts_with("dialect")) return text;
  const size_t name = lower.find_first_not_of(" \t", lower.find("dialect", tool) + 7);
  if (name == std::string::npos) return text;
  size_t end = name;
  while (end < text.size() && is_letter(text[end])) ++end;
  return text.replace(name, end - name, dialect_name(to));
}

std::string rewritten(std::string_view written, Dialect to) {
  std::string text;
  for (size_t i = 0; i < written.size(); ++i) {
    if (written[i] != '\r' || i + 1 == written.size() || written[i + 1] != '\n')
      text += written[i] == '\r' ? '\n' : written[i];
  }
  text = redirected(std::string(trim(text)), to);
  if (!text.starts_with("/*")) return "--" + text.substr(text.starts_with('#') ? 1 : 2);
  const std::string_view inside = std::string_view(text).substr(2, text.size() - 4);
  // Engines disagree on whether comments nest, and `/*+` is a hint to some.
  const bool is_plain = inside.find("/*") == std::string_view::npos && !inside.starts_with('+');
  return is_plain ? text : as_comment(trim(inside));
}

struct Line {
  std::string text;
  std::vector<std::string> above;
  std::string beside;
};

}  // namespace

std::string as_comment(std::string_view text) {
  std::string comment = "-- ";
  for (const char c : text) comment += c == '\n' || c == '\r' ? "\n-- " : std::string(1, c);
  return comment;
}

Comments::Comments(Span stretch, Dialect from, Dialect to) : fragment_(stretch.fragment) {
  const std::string_view whole = stretch.fragment->text();
  syntax::Scanner scanner(stretch, from);
  uint32_t code_end = 0;
  uint32_t token_end = 0;
  size_t waiting = 0;
  for (syntax::Token token = scanner.next(); token.kind != syntax::TokenKind::End; token = scanner.next()) {
    if (token.kind != syntax::TokenKind::Comment) {
      token_end = token.span.end;
      if (token.span.text() == ",") continue;
      code_end = token.span.end;
      for (; waiting < comments_.size(); ++waiting) comments_[waiting].code_after = token.span.begin;
      continue;
    }
    const size_t end = token.span.begin + trim(token.span.text()).size();
    const std::string_view gap = whole.substr(end, whole.find_first_not_of(" \t\r\n", end) - end);
    const bool trails = token_end > 0 && whole.substr(token_end, token.span.begin - token_end).find_first_of("\r\n") ==
                                             std::string_view::npos;
    comments_.push_back({.text = rewritten(token.span.text(), to),
                         .begin = token.span.begin,
                         .code_before = code_end,
                         .trails = trails,
                         .gap_follows = code_end == 0 && std::ranges::count(gap, '\n') > 1});
  }
}

void Comments::add(Span after, std::string_view text) {
  const auto place = std::ranges::upper_bound(comments_, after.end, {}, &Comment::begin);
  comments_.insert(place, {.text = as_comment(text),
                           .begin = after.end,
                           .code_before = after.end,
                           .code_after = after.end,
                           .trails = true});
}

void Comments::add_line(Span after, std::string_view text) {
  const auto place = std::ranges::upper_bound(comments_, after.end, {}, &Comment::begin);
  comments_.insert(place, {.text = as_comment(text), .begin = after.end, .code_before = after.end});
}

void Comments::add_heading(std::string_view text) {
  const auto place = std::ranges::find_if(comments_, [](const Comment& comment) { return comment.code_before != 0; });
  comments_.insert(place, {.text = as_comment(text), .begin = place == comments_.begin() ? 0 : place[-1].begin});
}

syntax::Anchor Comments::anchor_of(Span original) const {
  if (comments_.empty() || original.fragment != fragment_) return syntax::Anchor::None;
  const auto next = std::ranges::lower_bound(comments_, original.begin, {}, &Comment::begin);
  const auto after = std::ranges::lower_bound(comments_, original.end, {}, &Comment::begin);
  const bool leads = next != comments_.begin() && !next[-1].trails && next[-1].code_after == original.begin;
  const bool trails = after != comments_.end() && after->trails && after->code_before == original.end;
  return leads || trails ? syntax::Anchor::OwnLine : syntax::Anchor::SharedLine;
}

std::string Comments::place(const std::vector<syntax::PrintedLine>& printed) const {
  // The first line that holds each anchor.
  std::map<uint32_t, size_t> anchors;
  std::vector<Line> lines;
  for (const syntax::PrintedLine& line : printed) {
    for (const uint32_t offset : line.anchors) anchors.emplace(offset, lines.size());
    lines.push_back({line.text});
  }
  std::vector<std::string> all;
  for (const Comment& comment : comments_) {
    const auto next = anchors.upper_bound(comment.begin);
    const std::string text = comment.gap_follows ? comment.text + "\n" : comment.text;
    if (lines.empty()) {
      all.push_back(text);
    } else if (comment.code_before == 0) {
      lines.front().above.push_back(text);
    } else if (comment.trails) {
      const size_t line = comment.code_after == 0 && next == anchors.end() ? lines.size() - 1
                          : next == anchors.begin()                        ? 0
                                                                           : std::prev(next)->second;
      // Nothing can follow `--` on its line.
      const bool has_room = lines[line].beside.empty() ||
                            (lines[line].beside.ends_with("*/") && lines[line].beside.find("--") == std::string::npos);
      if (has_room) lines[line].beside += "  " + text;
      if (!has_room) lines[line].above.push_back(text);
    } else {
      (next == anchors.end() ? lines.back() : lines[next->second]).above.push_back(text);
    }
  }
  for (const Line& line : lines) {
    const size_t start = std::min(line.text.find_first_not_of(' '), line.text.size());
    const std::string indentation(start + (line.text.substr(start, 1) == ")" ? 2 : 0), ' ');
    for (const std::string& text : line.above) all.push_back(indentation + text);
    all.push_back(line.text + line.beside);
  }
  return fmt::format("{}", fmt::join(all, "\n"));
}

}  // namespace mergelint::transpile
