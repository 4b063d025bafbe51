#pragma once

#include <string>

#include "dialect/phrasing.hpp"
#include "syntax/convert/make.hpp"

namespace mergelint::syntax {

/// Turns a parse tree into a syntax tree. Each function takes a node of the grammar's rule of the same name. One that
/// returns a pointer, a list or an optional also takes an empty Node, and then returns nothing.
class Converter {
 public:
  explicit Converter(Dialect dialect) : dialect_(dialect), phrasing_(phrasing(dialect)) {}

  std::unique_ptr<ast::Statement> statement(Node node);
  /// Also for a condition or a guard.
  ast::ExprPtr expression(Node node);

 private:
  /// Counts levels of the syntax tree against the depth limit, for as long as it lives.
  class Descent {
   public:
    Descent(Converter& converter, size_t levels, Node at);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { depth_ -= levels_; }

   private:
    size_t& depth_;
    size_t levels_;
  };

  // names.cpp
  ast::Name name(Node node) const;
  std::vector<ast::Name> names(Node node) const;
  ast::QualifiedName object_name(Node node);
  std::vector<ast::QualifiedName> object_names(Node parent);
  std::vector<ast::Name> identifier(const ast::Expr& argument, Span span) const;
  std::string collation(Node first) const;
  static ast::TypeName type_name(Node node);

  // conditions.cpp
  Exprs expressions(Node node);
  ast::ExprPtr predicate(Node node);
  ast::ExprPtr tested(Node test, const ast::ExprPtr& left, Span span);
  ast::ExprPtr comparison(Node node, const ast::ExprPtr& left, Span span);
  ast::ExprPtr is(Node node, const ast::ExprPtr& left, Span span);
  ast::ExprPtr between(Node node, const ast::ExprPtr& left, Span span);
  ast::ExprPtr in(Node node, const ast::ExprPtr& left, Span span);
  ast::ExprPtr like(Node node, const ast::ExprPtr& left, Span span);

  // values.cpp
  struct Link;
  ast::ExprPtr value(Node node);
  ast::ExprPtr chain(std::span<const Link> links);
  ast::ExprPtr long_chain(std::span<const Link> links, const std::vector<size_t>& cuts);
  ast::ExprPtr operand(Node node, std::span<const Link> governed = {});
  ast::ExprPtr with_suffixes(Node node);
  ast::ExprPtr suffix(Node node, const ast::ExprPtr& left, Span span);
  ast::ExprPtr subscript(Node node, const ast::ExprPtr& left, Span span);

  // primaries.cpp
  ast::ExprPtr primary(Node node);
  /// Any of the rules that a primary may be.
  ast::ExprPtr atom(Node node);
  ast::ExprPtr keyword_primary(Node node);
  ast::ExprPtr literal(Node node) const;
  ast::ExprPtr string(Node first, Span span) const;
  ast::ExprPtr placeholder(Node node) const;
  ast::ExprPtr bracketed(Node node);
  ast::ExprPtr case_when(Node node);
  ast::ExprPtr cast(Node node);
  ast::ExprPtr convert(Node node);
  ast::ExprPtr interval(Node node);
  ast::ExprPtr object(Node node);
  ast::ExprPtr star(Node node, std::vector<ast::Name> qualifier, Span span);

  // calls.cpp
  ast::ExprPtr named(Node node);
  ast::ExprPtr special_form(ast::Call call, Node node, Span span) const;
  ast::ExprPtr position(Node node);
  ast::ExprPtr trim(Node node);
  ast::Call call(Node node, std::vector<ast::Name> function);
  void call_clause(Node node, ast::Call& call);
  ast::Argument argument(Node node);
  ast::WindowSpec window(Node node);
  ast::Frame frame(Node node);
  ast::FrameBound frame_bound(Node node);
  std::vector<ast::OrderItem> order_by(Node node);

  // queries.cpp
  ast::QueryPtr query(Node node) { return query(node, node.find(Rule::With)); }
  ast::QueryPtr query(Node node, Node with_node);
  ast::QueryPtr subquery(Node node);
  ast::With with(Node node);
  ast::QueryPtr set_operations(Node& term, bool only_intersections);
  ast::QueryPtr query_term(Node node);
  ast::QueryPtr values(Node node);
  ast::Limit limit(Node query);
  ast::QueryPtr select(Node node);
  void select_list(Node node, ast::Select& select, ast::Limit& limit);
  void select_clause(Node node, ast::Select& select);
  std::vector<ast::SelectItem> select_items(Node parent);
  ast::SelectItem select_item(Node node);
  ast::GroupBy group_by(Node node);
  ast::ExprPtr group_item(Node node);
  ast::ExprPtr where(Node node) { return expression(node.find(Rule::Condition)); }

  // relations.cpp
  ast::RelationPtr relation(Node node);
  /// Also for a MERGE's source.
  ast::RelationPtr joined(Node node);
  ast::JoinStep join(Node node);
  ast::RelationPtr lateral_view(Node node);
  void join_condition(Node node, ast::JoinStep& step);
  void close_join(Node condition, std::vector<ast::JoinStep>& steps);
  ast::RelationPtr placeholder_table(Node node) const;
  ast::RelationPtr table(Node node, bool lateral = false);
  ast::RelationPtr table_source(Node node, bool lateral);
  ast::RelationPtr table_function(const ast::ExprPtr& source);
  void table_option(Node node, ast::RelationPtr& relation);
  void table_alias(Node node, ast::Relation& relation) const;
  std::vector<ast::Name> element_names(Node parent) const;

  // writes.cpp
  ast::Merge merge(Node node);
  ast::MergeClause merge_clause(Node node);
  void merge_insert(Node node, ast::MergeClause& clause);
  void shorthand(Node action, ast::MergeClause& clause) const;
  ast::Relation target(Node node);
  /// Returns false if a placeholder stands for some.
  bool assignments(Node node, std::vector<ast::Assignment>& into);
  std::optional<ast::Returning> returning(Node node);
  ast::Insert insert(Node node);
  /// Whether the INSERT says what to do where a key is there already.
  bool is_upsert(Node insert) const;
  ast::Merge upsert(Node node);
  ast::Update update(Node node);
  ast::Delete delete_from(Node node);

  // tables.cpp
  /// A column with the constraints written on it, or a constraint of the table.
  struct Element {
    std::optional<ast::ColumnDef> column;
    std::vector<ast::Constraint> constraints;
    /// A CONSTRAINT name that no constraint has yet taken.
    std::optional<ast::Name> constraint_name;
    std::optional<bool> not_null;
    bool drops_default = false;
    bool is_sort_key = false;
    bool incomplete = false;
  };
  ast::CreateTable create_table(Node node, Node create);
  void add_elements(Node elements, ast::CreateTable& table);
  Element table_element(Node node);
  void attribute(Node node, Element& element);
  void references(Node attribute, ast::Constraint& key);
  void constraint(Node node, Element& element);
  std::optional<std::vector<ast::Name>> key_columns(Node keys) const;
  ast::Layout layout(Node node);
  ast::ExprPtr quoted_key(Node text);

  // alterations.cpp
  ast::AlterTable alter_table(Node node);
  void alteration(Node node, ast::AlterTable& alter);
  void rename(Node node, ast::AlterTable& alter);
  void alter_element(Node node, Kind verb, ast::AlterTable& alter);
  ast::AlterTable create_index(Node node, Node create);

  // statements.cpp
  using StatementNode = decltype(ast::Statement::node);
  StatementNode statement_node(Node node, Node with_node);
  StatementNode create(Node node);
  ast::CreateStream create_stream(Node node, Node create);
  ast::Use use(Node node);
  StatementNode variables(Node node);
  void variable(Node node, ast::Set& set);
  static void bare_setting(Node node, ast::Set::Item& item);

  Dialect dialect_;
  const Phrasing& phrasing_;
  size_t depth_ = 0;
  /// Set by any part of a SELECT that changes its rows or columns in a way that the tree cannot say.
  std::string unmodelled_;
};

}  // namespace mergelint::syntax
