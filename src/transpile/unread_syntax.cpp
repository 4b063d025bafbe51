// Clauses that leave no trace in the tree, though they bear on the rows.

#include <fmt/core.h>

#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

using Tokens = std::span<const syntax::Token>;

/// The tokens from the first that spell the phrase; nowhere if they do not.
Span match(Tokens tokens, std::string_view phrase) {
  for (const syntax::Token& token : tokens) {
    const std::string_view word = phrase.substr(0, phrase.find(' '));
    if (!equals_ignoring_case(token.span.text(), word)) break;
    if (word.size() == phrase.size()) return tokens.front().span.through(token.span);
    phrase.remove_prefix(word.size() + 1);
  }
  return {};
}

void refuse_phrases(Span span, Dialect dialect, std::initializer_list<std::string_view> phrases) {
  const std::vector<syntax::Token> tokens = syntax::scan(span, dialect);
  for (size_t i = 0; i < tokens.size(); ++i) {
    for (const std::string_view phrase : phrases) {
      if (const Span found = match(Tokens(tokens).subspan(i), phrase))
        refuse(fmt::format("{} is not translated", to_upper(phrase)), found);
    }
  }
}

/// Between a target's name and its alias, or the next clause.
void refuse_part_of_target(const ast::Relation& target, Dialect dialect) {
  const auto* table = std::get_if<ast::TableRef>(&target.node);
  if (table == nullptr || table->name.span.fragment != target.span.fragment) return;
  const Fragment& text = *target.span.fragment;
  const syntax::Token next = syntax::Scanner({&text, table->name.span.end, text.whole().end}, dialect).next();
  if (next.span.text().starts_with('@') || equals_ignoring_case(next.span.text(), "partition")) {
    refuse("writing to one partition or branch of a table is not translated", next.span);
  }
}

}  // namespace

void refuse_unread_syntax(const ast::Statement& statement, Dialect dialect) {
  refuse_phrases(
      statement.span, dialect,
      {"log errors", "for update", "for share", "for xml", "for json", "on overflow", "from last over",
       "between symmetric", "on conversion error", "positional join", "order siblings", "having max", "having min"});
  if (const auto* merge = statement.as<ast::Merge>()) refuse_part_of_target(merge->target, dialect);
  if (const auto* update = statement.as<ast::Update>()) refuse_part_of_target(update->target, dialect);
  if (const auto* deletion = statement.as<ast::Delete>()) refuse_part_of_target(deletion->target, dialect);
  if (statement.as<ast::Insert>() != nullptr) refuse_phrases(statement.span, dialect, {"overriding user value"});
  if (statement.as<ast::CreateView>() != nullptr)
    refuse_phrases(statement.span, dialect, {"check option", "access policy", "masking policy"});
  if (statement.as<ast::CreateTable>() != nullptr || statement.as<ast::AlterTable>() != nullptr) {
    refuse_phrases(statement.span, dialect,
                   {"default on null", "period for", "exclude using", "nulls not distinct", "including all",
                    "including defaults", "including constraints", "including indexes", "ignore_dup_key = on"});
  }
}

}  // namespace mergelint::transpile
