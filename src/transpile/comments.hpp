#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "text/span.hpp"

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

  /// Comments may be added after their neighbours are written.
  void expect_more() { may_grow_ = true; }

  /// Marks a translation as standing for a part of the original.
  std::string anchored(Span original, std::string text) const;
  /// Puts each comment beside or before the line that stands for its neighbour, and removes all marks.
  std::string place(std::string_view sql) const;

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
  bool may_grow_ = false;
};

/// SQL without the marks of its layout.
std::string unmarked(std::string_view sql);

/// Lines of a comment that every engine takes.
std::string as_comment(std::string_view text);

}  // namespace mergelint::transpile
