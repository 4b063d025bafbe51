#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/parse/kind.hpp"
#include "syntax/scan/token.hpp"

namespace mergelint::syntax {

/// The rules and tokens that the parser matched, without commas and closing brackets.
struct ParseTree {
  /// Links are indices into `entries`, whose first stands for none.
  struct Entry {
    Kind kind;
    uint32_t first_token = 0;
    uint32_t end_token = 0;
    uint32_t first_child = 0;
    uint32_t next = 0;
  };

  std::vector<Token> tokens;
  std::vector<Entry> entries;
  /// For each token, whether a Node was asked for it. See unparsed_parts().
  mutable std::vector<uint8_t> read;
};

/// Runs the grammar from one of its `whole` rules. Throws SqlError.
ParseTree parse_tree(Span sql, Dialect dialect, Rule start);

class Children;

/// A node of a ParseTree, or an empty one. An empty node has no children, so that searches can be chained. A token
/// counts as read once its kind is asked for or matched, or its text is taken.
class Node {
 public:
  Node(const ParseTree& tree, uint32_t index) : tree_(&tree), index_(index) {}
  /// What the start rule matched.
  static Node root(const ParseTree& tree) { return Node(tree, 1).first(); }

  explicit operator bool() const { return index_ != 0; }
  Kind kind() const {
    if (!entry().kind.is_rule()) mark_read();
    return entry().kind;
  }
  /// Matches no enumerator for a token.
  Rule rule() const { return kind().is_rule() ? static_cast<Rule>(kind().id - token_count) : Rule::WholeStatement; }
  bool is(Kind wanted) const { return index_ != 0 && entry().kind == wanted && kind() == wanted; }

  Node first() const { return {*tree_, entry().first_child}; }
  Node next() const { return {*tree_, entry().next}; }
  /// This node or the first of its later siblings that is of the kind.
  Node seek(Kind wanted) const {
    Node node = *this;
    while (node && !node.is(wanted)) node = node.next();
    return node;
  }
  /// The first child of the kind.
  Node find(Kind wanted) const { return first().seek(wanted); }
  bool has(Kind wanted) const { return static_cast<bool>(find(wanted)); }
  /// The descendant of the kind that covers the same text, such as the call that is all of an expression.
  Node only(Kind wanted) const {
    Node node = *this;
    while (node && !node.is(wanted)) node = node.first().next() ? Node(*tree_, 0) : node.first();
    return node;
  }
  Children children() const;
  Children all(Kind wanted) const;
  size_t count(Kind wanted) const;

  std::span<const Token> tokens() const {
    mark_read();
    return peek();
  }
  /// These two leave the tokens unread, for a caller that may make nothing of them.
  std::span<const Token> peek() const {
    return std::span(tree_->tokens).subspan(entry().first_token, entry().end_token - entry().first_token);
  }
  bool is_token() const { return index_ != 0 && !entry().kind.is_rule(); }
  const Token& token() const {
    tree_->read[entry().first_token] = 1;
    return tree_->tokens[entry().first_token];
  }
  /// Only for a node that covers text.
  Span span() const {
    return tree_->tokens[entry().first_token].span.through(tree_->tokens[entry().end_token - 1].span);
  }
  std::string_view text() const {
    mark_read();
    return span().text();
  }

  void mark_read() const {
    for (uint32_t at = entry().first_token; at < entry().end_token; ++at) tree_->read[at] = 1;
  }

 private:
  const ParseTree::Entry& entry() const { return tree_->entries[index_]; }

  const ParseTree* tree_;
  uint32_t index_;
};

/// A node's children, all or of one kind. It is its own iterator.
class Children {
 public:
  Children(Node first, Kind wanted) : wanted_(wanted), node_(from(first)) {}

  Children begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator==(std::nullptr_t) const { return !node_; }
  Node operator*() const { return node_; }
  void operator++() { node_ = from(node_.next()); }

 private:
  Node from(Node node) const { return wanted_ == Kind() ? node : node.seek(wanted_); }

  Kind wanted_;
  Node node_;
};

inline Children Node::children() const { return {first(), Kind()}; }
inline Children Node::all(Kind wanted) const { return {first(), wanted}; }

inline size_t Node::count(Kind wanted) const {
  size_t found = 0;
  for (Node node = find(wanted); node; node = node.next().seek(wanted)) ++found;
  return found;
}

}  // namespace mergelint::syntax
