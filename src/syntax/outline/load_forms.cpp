#include "syntax/outline/load_forms.hpp"

#include <algorithm>
#include <ranges>

#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "syntax/outline/cursor.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

/// Moves to the next of these words that is outside all brackets. False at the end.
bool seek_outer(Cursor& words, std::initializer_list<std::string_view> wanted) {
  while (!words.at_end() && (!words.any(wanted) || words.previous().any({".", "distinct"}))) words.skip_item();
  return !words.at_end();
}

bool has_conflict_clause(Cursor words) {
  if (words.ahead().is("or")) return execution(words.dialect()).conflicts == ConflictRule::DistinctFirst;
  while (seek_outer(words, {"conflict"})) {
    const bool follows_on = words.previous() == "on";
    words.advance();
    if (follows_on && (words.any({"(", "do", "on"}) || words.token().placeholder)) return true;
  }
  return false;
}

bool updates_from_another(Cursor words, const ast::QualifiedName& target) {
  Cursor list = words;
  if (!seek_outer(list, {"set"}) || !seek_outer(words, {"from", "where"}) || !words.accept("from")) return false;
  // A sentence may have these words too.
  if (!list.ahead().token().placeholder && !seek_outer(list, {"=", "+=", "-=", "*=", "/="})) return false;
  const ast::QualifiedName first = words.read_name();
  words.accept("as");
  const ast::QualifiedName alias = Cursor(words).read_name();
  const auto is_target = [&](const ast::QualifiedName& name) {
    return !name.empty() && name.last().key == target.last().key;
  };
  const bool repeats = is_target(alias) || (is_target(first) && binding_facts(words.dialect()).from_repeats_target);
  return !repeats || (seek_outer(words, {"join", "apply", ",", "where"}) && !words.is("where"));
}

/// Whether `earlier` is a DELETE of some rows of the INSERT's table, in the same block.
bool makes_room_for(const FoundStatement& earlier, const FoundStatement& insert, const Outline& outline) {
  // In a program, each statement is a string of its own, and an empty Call stands for the code after it.
  const auto block_of = [&](size_t scope) {
    return outline.scopes[scope].kind == Scope::Kind::String ? outline.scopes[scope].parent : scope;
  };
  if (earlier.kind != StatementKind::Delete || block_of(earlier.scope) != block_of(insert.scope)) return false;
  Cursor words({earlier.span.fragment, earlier.keyword.begin, earlier.span.end}, outline.dialect);
  // SQL Server's DELETE t FROM lists the table after its alias.
  const bool has_alias = earlier.objects.size() > 1 && !words.ahead().is("from");
  return std::ranges::equal(earlier.objects[has_alias ? 1 : 0].parts, insert.objects.front().parts, {}, &ast::Name::key,
                            &ast::Name::key) &&
         seek_outer(words, {"where", "using", "join"});
}

}  // namespace

LoadForm written_form(const FoundStatement& statement, Dialect dialect) {
  const bool may_write = statement.kind == StatementKind::Insert || statement.kind == StatementKind::Update ||
                         statement.kind == StatementKind::Load;
  if (!may_write || statement.objects.empty()) return LoadForm::Merge;
  const Cursor words({statement.span.fragment, statement.keyword.begin, statement.span.end}, dialect);
  if (words.is("update") && updates_from_another(words, statement.objects.front())) return LoadForm::UpdateFrom;
  const bool may_upsert = words.is("insert") && (words.ahead().is("or") || has_word(statement.span.text(), "conflict"));
  return may_upsert && has_conflict_clause(words) ? LoadForm::OnConflict : LoadForm::Merge;
}

Span deletion_before(const FoundStatement& insert, const Outline& outline) {
  for (const FoundStatement& earlier : std::views::reverse(outline.statements)) {
    if (earlier.kind == StatementKind::Harmless || earlier.span.text().empty() ||
        equals_ignoring_case(earlier.keyword.text(), "commit"))
      continue;
    return makes_room_for(earlier, insert, outline) ? earlier.span : Span();
  }
  return {};
}

bool refills_table(const FoundStatement& insert, const Outline& outline) {
  constexpr size_t most_between = 64;
  const auto makes_room = [&](const FoundStatement& earlier) { return makes_room_for(earlier, insert, outline); };
  if (std::ranges::none_of(outline.statements | std::views::reverse | std::views::take(most_between), makes_room))
    return false;
  Cursor words({insert.span.fragment, insert.keyword.begin, insert.span.end}, outline.dialect);
  return has_word(insert.span.text(), "select") && !seek_outer(words, {"values", "overwrite"});
}

bool may_start_other_form(std::string_view text) {
  return has_word(text, "update") || has_word(text, "insert") || has_word(text, "conflict");
}

bool holds_other_form(Span text, Dialect dialect) {
  return std::ranges::any_of(outline(text, dialect).statements, &FoundStatement::is_other_form);
}

}  // namespace mergelint::syntax
