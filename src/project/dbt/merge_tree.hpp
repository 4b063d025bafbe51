#pragma once

#include <string>
#include <vector>

#include "project/dbt/context.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/print/build.hpp"

namespace mergelint::project::dbt {

/// `origin` is where a finding about the node is reported.
inline ast::ExprPtr standing_for(Span origin, ast::ExprPtr built) {
  built->span = origin;
  return built;
}

/// Builds the load that a model's adapter would run, from the model's settings, as a MERGE.
class MergeTree {
 public:
  /// `anchor` is where to report on a setting that is written nowhere.
  MergeTree(const Inputs& inputs, Context& context, Span anchor, LoadForm form);

  /// Why the MERGE cannot be derived; empty if it can.
  std::string obstacle();
  /// Whether the key's NULLs match only because it is a single string, and would not in a list.
  bool single_key_matches_nulls();
  /// `columns` are the query's, as SQL; empty if they are not known.
  ast::Merge build(Span query, const std::vector<std::string>& columns, const std::vector<Value>& predicates);

 private:
  Value own_setting(std::string_view name);
  std::string alias(std::string_view setting, std::string_view usual);
  std::string alias_in_predicates();
  Span origin_of(const Value& value) const { return value.origin ? value.origin : anchor_; }
  ast::ExprPtr source_column(std::string_view name) const;
  ast::ExprPtr target_column(std::string_view name) const;
  ast::ExprPtr on(const std::vector<Value>& predicates);
  build::Exprs unbracketed(const std::vector<Value>& predicates) const;

  // other_strategies.cpp
  build::Exprs replaced_key(ast::Merge& merge);
  void replace_keys(ast::Merge& merge, const std::vector<Value>& predicates);
  void replace_partitions(ast::Merge& merge);
  void replace_batch(ast::Merge& merge, const std::vector<Value>& predicates);
  void add_versions(ast::Merge& merge, std::vector<std::string> columns);

  // merge_tree.cpp
  ast::ExprPtr condition(std::string_view setting);
  ast::MergeClause update_clause(const std::vector<std::string>& columns);
  ast::MergeClause insert_clause(const std::vector<std::string>& columns);
  std::optional<ast::MergeClause> by_source_clause();
  ast::Shorthand all_columns() const;

  const Inputs& inputs_;
  const DbtAdapter& adapter_;
  Context& context_;
  Span anchor_;
  LoadForm form_;
  std::string target_alias_;
  std::string source_alias_;
};

}  // namespace mergelint::project::dbt
