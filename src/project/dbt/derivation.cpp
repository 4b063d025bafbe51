#include "project/dbt/derivation.hpp"

#include <algorithm>

#include "syntax/outline/merge_text.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/print.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::project::dbt {
namespace {

using syntax::StatementKind;
using syntax::jinja::Guess;
using syntax::jinja::Rendering;

/// Where a line comment of the rendering goes on into code from a later line of the template; nowhere if it does not.
Span swallowed_by(Span comment) {
  const Place whole = comment.place();
  if (!comment.text().starts_with("--") || whole.end_line <= whole.line) return {};
  for (uint32_t at = comment.begin; at < comment.end; ++at) {
    const Span letter{comment.fragment, at, at + 1};
    const Span written = comment.fragment->origin(letter);
    if (is_space(letter.text()[0]) || written.text() != letter.text() || written.place().line <= whole.line) continue;
    const std::string_view rest = trim(comment.text().substr(at - comment.begin));
    const std::string_view before = written.fragment->text().substr(0, written.begin);
    const bool is_commented_out = before.find("--", before.rfind('\n') + 1) != std::string_view::npos;
    if (is_commented_out || rest.starts_with("--") || rest.starts_with("/*")) return {};
    const std::string_view line = written.fragment->text().substr(written.begin, rest.size());
    return {written.fragment, written.begin,
            written.begin + static_cast<uint32_t>(std::ranges::mismatch(line, rest).in1 - line.begin())};
  }
  return {};
}

}  // namespace

Query query_of(const Rendering& rendering, Dialect dialect, std::vector<Span>* comments) {
  Span span{rendering.text.get(), 0, 0};
  for (syntax::Cursor cursor(rendering.text->whole(), dialect, comments); !cursor.at_end(); cursor.advance()) {
    // An unexpanded macro call before the query's first word is set-up, and not part of the query.
    if (span.end == 0 && cursor.token().placeholder && cursor.ahead().any({"select", "with"})) continue;
    if (span.end == 0) span.begin = cursor.token().span.begin;
    if (!cursor.is(";")) span.end = cursor.token().span.end;
  }
  span.begin = std::min(span.begin, span.end);
  Query query{rendering.text, span};
  for (const Rendering::Range& range : rendering.expansions) {
    // A guess before the query that wrote nothing only chose settings, so it does not make the query a guess.
    if (range.end > span.begin || range.guess == Guess::Text) query.guess = std::max(query.guess, range.guess);
  }
  return query;
}

Span Derivation::anchor() const {
  const Span call = context_.config_call();
  if (call.fragment == text_.fragment) return {call.fragment, call.begin, call.begin + 6};
  const auto first = static_cast<uint32_t>(std::min(text_.text().find_first_not_of(" \t\r\n"), text_.text().size()));
  const auto end = static_cast<uint32_t>(std::min(text_.text().find_first_of("\r\n", first), text_.text().size()));
  return {text_.fragment, text_.begin + first, text_.begin + end};
}

ast::QualifiedName Derivation::table() const { return build::qualified(build::verbatim_name(context_.table())); }

Query Derivation::read_query(const Rendering& rendering) {
  std::vector<Span> comments;
  Query query = query_of(rendering, outline_.dialect, &comments);
  for (const Span comment : comments) {
    if (!outline_.model.commented_code) outline_.model.commented_code = swallowed_by(comment);
  }
  // Keep a rendering only if it has a `mergelint:` comment: all of a large project's would take too much memory.
  std::erase_if(comments, [](Span each) { return !says(each.text(), "mergelint"); });
  if (!comments.empty()) outline_.fragments.push_back(query.rendering);
  std::ranges::copy(comments, std::back_inserter(outline_.comments));
  return query;
}

/// A fix may edit the model's query in a view or a MERGE. Other statements hold it a second time, or do not show it.
FragmentBuilder Derivation::printed(const ast::Statement& statement) const {
  const bool is_merge = statement.as<ast::Merge>() != nullptr;
  FragmentBuilder sql;
  if (!is_merge && statement.as<ast::CreateView>() == nullptr) sql.lock();
  const syntax::Lines lines = is_merge ? syntax::Lines::AsNeeded : syntax::Lines::One;
  for (const syntax::PrintedPiece& piece : syntax::print_pieces(statement, outline_.dialect, lines)) {
    if (piece.copied) {
      sql.splice(piece.source);
    } else {
      sql.generate(piece.text, piece.source ? piece.source : anchor());
    }
  }
  return sql;
}

syntax::FoundStatement& Derivation::add(StatementKind kind, FragmentBuilder& sql, Guess guess) {
  const Span whole = outline_.fragments.emplace_back(sql.finish())->whole();
  const auto keyword_size = static_cast<uint32_t>(whole.text().find(' '));
  return outline_.statements.emplace_back(
      syntax::FoundStatement{.kind = kind,
                             .span = whole,
                             .keyword = {whole.fragment, 0, keyword_size},
                             .objects = {syntax::parse_name(context_.table(), outline_.dialect, anchor())},
                             .templated = true,
                             .guess = guess,
                             .derived = true});
}

syntax::FoundStatement& Derivation::add_load(LoadForm form, FragmentBuilder& sql, Guess guess) {
  sql.generate("\n", text_.finish());
  syntax::FoundStatement& found = add(StatementKind::Merge, sql, guess);
  found.form = form;
  return found;
}

void Derivation::add_unread_load(LoadForm form, std::string reason) {
  FragmentBuilder sql;
  sql.generate("MERGE INTO " + context_.table(), anchor());
  add_load(form, sql, Guess::None).unreadable = std::move(reason);
}

void Derivation::add_load_for_other_engine(LoadForm form, std::string reason) {
  add_unread_load(form, std::move(reason));
  outline_.statements.back().is_for_other_engine = true;
}

void Derivation::add_unread_view(std::string reason) {
  FragmentBuilder sql;
  sql.generate("CREATE VIEW " + context_.table(), anchor());
  add(StatementKind::CreateView, sql, Guess::None).unreadable = std::move(reason);
}

}  // namespace mergelint::project::dbt
