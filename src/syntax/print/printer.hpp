#pragma once

#include <map>

#include "syntax/print/layout.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {

/// Writes each kind of node, with the marks of layout.hpp. Other folders call print.hpp.
class Printer {
 public:
  using Texts = layout::Texts;
  using Precedence = ast::Precedence;

  explicit Printer(Dialect dialect, size_t most_bytes = any_length) : dialect_(dialect), allowance_(most_bytes) {}

  std::function<Anchor(Span)> anchor_of;
  /// If set, copies and both ends of nodes with spans are listed here, and marked in the text by their numbers. A
  /// node's end has no source.
  std::vector<PrintedPiece>* sources = nullptr;
  /// If set, it learns how tightly an expression must bind to stand in the place of each name, by the name's offset.
  std::map<uint32_t, Precedence>* name_places = nullptr;

  // print.cpp
  std::string text(const ast::Statement& statement);
  // expressions.cpp
  std::string text(const ast::Expr& expr, Precedence least = Precedence::Or);
  // definitions.cpp
  std::string text(const ast::Constraint& constraint);

 private:
  /// Nothing for null.
  template <class Node>
  std::string text(const std::shared_ptr<Node>& node) {
    return node ? text(*node) : "";
  }
  template <class Node>
  std::string text(const std::optional<Node>& node) {
    return node ? text(*node) : "";
  }
  template <class Node>
  Texts each(const std::vector<Node>& nodes) {
    return transformed(nodes, [&](const Node& node) { return text(node); });
  }
  /// In brackets; nothing if there are none.
  template <class Node>
  std::string list(const std::vector<Node>& nodes) {
    return nodes.empty() ? "" : layout::bracketed(each(nodes));
  }
  /// Both pass over empty parts.
  static std::string words(const Texts& parts) { return layout::joined(parts, " "); }
  static std::string lines(const Texts& parts) { return layout::joined(parts, "\n"); }
  static std::string only_if(bool holds, std::string_view text) { return std::string(holds ? text : ""); }
  /// Nothing if the text is empty.
  static std::string after(std::string_view head, const std::string& text) {
    return text.empty() ? text : std::string(head) + text;
  }
  template <class Enum>
  static std::string pick(Enum value, std::initializer_list<std::string_view> texts) {
    return std::string(texts.begin()[static_cast<size_t>(value)]);
  }

  // print.cpp
  [[noreturn]] static void refuse(std::string_view what, Span span);
  static void refuse_unparsed(const std::vector<ast::Unparsed>& parts);
  /// The dialect's form with this meaning, else `usual`, filled in.
  std::string phrase(std::string_view meaning, const Texts& arguments = {}, std::string_view usual = {}) const;
  void spend(size_t bytes);
  std::string copied(Span span);
  std::string anchored(Span span, std::string text) const;
  std::string string(std::string_view text) const;
  std::string text(const ast::Name& name);
  std::string dotted(const std::vector<ast::Name>& parts);
  std::string text(const ast::QualifiedName& name);
  std::string text(const ast::TypeName& type);
  std::string text(const ast::Verbatim& node);

  // expressions.cpp
  template <class Node>
  std::string text(const Node& node, Span /*span*/) {
    return text(node);
  }
  std::string text(const ast::Literal& node, Span span);
  std::string text(const ast::Reference& node, Span span);
  std::string text(const ast::Parameter& node, Span span);
  std::string text(const ast::Positional& node);
  std::string text(const ast::Star& node, Span span);
  std::string text(const ast::Not& node);
  std::string text(const ast::Logical& node);
  std::string text(const ast::Compare& node);
  std::string text(const ast::Is& node);
  std::string text(const ast::Between& node);
  std::string text(const ast::InList& node);
  std::string text(const ast::Subquery& node);
  std::string text(const ast::Case& node);
  std::string text(const ast::Cast& node);
  std::string text(const ast::Call& node, Span span);
  std::string text(const ast::Operation& node, Span span);
  std::string text(const ast::Lambda& node);
  static std::string text(const ast::Default& /*node*/) { return "DEFAULT"; }
  std::string field(const ast::Expr& base, const std::string& key);
  std::string text(const ast::OrderItem& item);
  std::string text(const ast::FrameBound& bound);
  std::string text(const ast::WindowSpec& window);
  /// `WHERE condition` and the like; nothing for null.
  std::string headed(std::string_view head, const ast::ExprPtr& condition);

  // queries.cpp
  std::string text(const ast::Query& query);
  std::string text(const ast::With& with);
  std::string text(const ast::Cte& cte);
  std::string select(const ast::Select& node, const std::string& top);
  std::string text(const ast::SelectItem& item);
  std::string text(const ast::NamedWindow& window);
  std::string text(const ast::Values& node);
  std::string text(const ast::SetOperation& node);
  bool is_one_row(const ast::Query& query);
  std::string text(const ast::Limit& limit);
  std::string text(const ast::Relation& relation);
  std::string table(const ast::Relation& relation, bool implies_lateral = false);
  std::string text(const ast::JoinStep& step);

  // writes.cpp
  std::string text(const ast::Merge& merge);
  std::string text(const ast::MergeClause& when);
  std::string action(const ast::MergeClause& when);
  std::string text(const ast::Assignment& assignment);
  std::string returning(const std::optional<ast::Returning>& node, bool output);
  std::string text(const ast::Insert& insert);
  std::string text(const ast::Update& update);
  std::string text(const ast::Delete& node);
  std::string text(const ast::Truncate& node);

  // definitions.cpp
  std::string create(const ast::CreateMode& mode, std::string_view kind, const ast::QualifiedName& name);
  std::string text(const ast::ColumnDef& column);
  std::string layouts(const std::vector<ast::Layout>& all);
  std::string text(const ast::CreateTable& table);
  std::string text(const ast::CreateView& view);
  std::string text(const ast::CreateStream& stream);
  std::string text(const ast::CreateSequence& sequence);
  std::string text(const ast::AlterTable::Change& change);
  std::string text(const ast::AlterTable& alter);
  std::string text(const ast::Drop& drop);
  std::string text(const ast::Use& use);
  std::string text(const ast::Set& set);
  std::string text(const ast::Transaction& step);

  Dialect dialect_;
  size_t allowance_;
};

}  // namespace mergelint::syntax
