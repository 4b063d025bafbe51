#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/ast/statement.hpp"

/// The one place where a tree becomes SQL. It decides brackets, quotes, layout and each dialect's spelling of a node,
/// but it translates nothing: the tree must hold only what the engine has.
///
/// A parsed node that holds less than its text, such as a PIVOT, is copied from its file. Where that cannot be done,
/// and for a statement with Unparsed parts, printing throws SqlError (Unsupported).
namespace mergelint::syntax {

enum class Lines { AsNeeded, One };

/// A tree that shares subtrees can stand for far more text than it holds. Printing throws SqlError (Limit) once it is
/// sure to pass `most_bytes`.
inline constexpr size_t any_length = SIZE_MAX;

/// Without a semicolon.
std::string print(const ast::Statement& statement, Dialect dialect, Lines lines = Lines::AsNeeded,
                  size_t most_bytes = any_length);
/// In brackets if it binds more loosely than `least`.
std::string print(const ast::Expr& expr, Dialect dialect, Lines lines = Lines::AsNeeded,
                  ast::Precedence least = ast::Precedence::Or, size_t most_bytes = any_length);
std::string print(const ast::Constraint& constraint, Dialect dialect);

/// A stretch of printed SQL that knows where it came from.
struct PrintedPiece {
  /// Empty for a copy, whose text is its source's.
  std::string text;
  /// Of new text, the span of the innermost node around it that has one.
  Span source;
  bool copied = false;
};

std::vector<PrintedPiece> print_pieces(const ast::Statement& statement, Dialect dialect, Lines lines);
/// On one line, and fit to follow AND.
std::vector<PrintedPiece> print_pieces(const ast::Expr& expr, Dialect dialect);

/// A line break inside a string or a quoted name does not end a line.
struct PrintedLine {
  std::string text;
  /// Where the spans of the nodes that start on this line begin.
  std::vector<uint32_t> anchors;
};

/// Whether a node's line is reported, and whether the node needs that line to itself.
enum class Anchor { None, SharedLine, OwnLine };

/// For putting comments among the lines.
std::vector<PrintedLine> print_lines(const ast::Statement& statement, Dialect dialect,
                                     const std::function<Anchor(Span)>& anchor_of, size_t most_bytes = any_length);

ast::Precedence precedence(const ast::Expr& expr);

}  // namespace mergelint::syntax
