#pragma once

#include <string_view>
#include <vector>

#include "text/span.hpp"

namespace mergelint::syntax::jinja {

struct Node {
  enum class Kind { Text, Output, Statement, Comment } kind = Kind::Text;
  /// Text, less the white space that its neighbours strip; or a tag with its delimiters.
  Span span;
  /// Of a statement: `if`, `endfor`...
  std::string_view word;
  /// What a tag holds after that word.
  Span code;
  /// For a statement that opens a block or an arm: the node that closes it or opens the next arm. Else 0.
  size_t next = 0;
};

/// A template as a flat list of text and tags.
using Template = std::vector<Node>;

/// Whether the text has a Jinja statement. One with only {{ }} is read as it stands.
bool has_statements(std::string_view text);

/// Throws SqlError at a block that is not closed, or a closer that closes nothing.
Template parse_template(Span text);

}  // namespace mergelint::syntax::jinja
