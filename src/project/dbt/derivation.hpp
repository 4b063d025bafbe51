#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/dbt/context.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/outline.hpp"
#include "text/fragment.hpp"

namespace mergelint::project::dbt {

/// A model's query, without the comments and the semicolon around it.
struct Query {
  std::shared_ptr<const Fragment> rendering;
  Span span;
  syntax::jinja::Guess guess = syntax::jinja::Guess::None;
};

/// `comments` may be null.
Query query_of(const syntax::jinja::Rendering& rendering, Dialect dialect, std::vector<Span>* comments = nullptr);

/// Adds to an outline the statements that dbt would run for one model or snapshot.
class Derivation {
 public:
  /// `text` is the model's file, or the part of a file that defines the snapshot.
  Derivation(syntax::Outline& outline, const Context& context, Span text)
      : outline_(outline), context_(context), text_(text) {}

  /// Where the statements are reported: at the config() call, or else at the start.
  Span anchor() const;
  ast::QualifiedName table() const;

  /// The rendering's query. Its `mergelint:` comments, and any code that a comment has swallowed, go to the outline.
  Query read_query(const syntax::jinja::Rendering& rendering);

  FragmentBuilder printed(const ast::Statement& statement) const;
  syntax::FoundStatement& add(syntax::StatementKind kind, FragmentBuilder& sql, syntax::jinja::Guess guess);
  /// The load reaches to the end of the text, so that ignore comments anywhere in it apply.
  syntax::FoundStatement& add_load(LoadForm form, FragmentBuilder& sql, syntax::jinja::Guess guess);
  void add_unread_load(LoadForm form, std::string reason);
  void add_load_for_other_engine(LoadForm form, std::string reason);
  void add_unread_view(std::string reason);

 private:
  syntax::Outline& outline_;
  const Context& context_;
  Span text_;
};

}  // namespace mergelint::project::dbt
