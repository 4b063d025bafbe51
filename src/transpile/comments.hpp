#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/print/print.hpp"

namespace mergelint::transpile {

/// The comments in and before one statement, and their way into its translation.
class Comments {
 public:
  /// `stretch` runs from the end of the last statement to the end of this one.
  Comments(Span stretch, Dialect from, Dialect to);

  /// Has text follow what stands at a place of the original, as a comment.
  void add(Span after, std::string_view text);
  /// The same on a line of its own, and before the whole statement.
  void add_line(Span after, std::string_view text);
  void add_heading(std::string_view text);

  /// What the printer must tell of a node that stands for a part of the original.
  syntax::Anchor anchor_of(Span original) const;
  /// Puts each comment beside or before the line that stands for its neighbour.
  std::string place(const std::vector<syntax::PrintedLine>& printed) const;

 private:
  struct Comment {
    /// In the new dialect.
    std::string text;
    uint32_t begin = 0;
    /// Where the code before it ends, commas apart, and where the code after it begins.
    uint32_t code_before = 0;
    uint32_t code_after = 0;
    /// Code stands before it on its line.
    bool trails = false;
    bool gap_follows = false;
  };

  const Fragment* fragment_;
  std::vector<Comment> comments_;
};

/// Lines of a comment that every engine takes.
std::string as_comment(std::string_view text);

}  // namespace mergelint::transpile
