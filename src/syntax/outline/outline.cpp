#include "syntax/outline/outline.hpp"

#include "syntax/outline/expanded.hpp"
#include "syntax/outline/finder.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

Outline empty_outline(Dialect dialect) { return {.dialect = dialect, .scopes = {Scope()}}; }

Outline read_template(Span text, Dialect dialect) {
  const jinja::Template file = jinja::parse_template(text);
  std::optional<Outline> first;
  jinja::Answers::try_all([&](jinja::Answers& answers) {
    jinja::Host no_values;
    const jinja::Renderings output = jinja::render(file, text, no_values, answers, dialect);
    Outline result = empty_outline(dialect);
    add_rendering(result, output.main, false);
    for (const jinja::Rendering& other_arm : output.other_arms) add_rendering(result, other_arm, true);
    add_comments(result, file);
    result.answers = answers.described();
    if (first) {
      add_alternative(*first, std::move(result));
    } else {
      first = std::move(result);
    }
    return output.main.text->text().size();
  });
  return std::move(*first);
}

/// Reads a template that does not render as plain text. A statement without tags is still whole, but may never run.
void read_broken_template(Outline& result, Span text, const SqlError& error) {
  result.scopes.push_back({.kind = Scope::Kind::Branch});
  read_cells(result, text, 1);
  for (FoundStatement& statement : result.statements) {
    if (!jinja::has_statements(statement.span.text())) continue;
    statement.templated = true;
    statement.unreadable = error.what();
  }
}

}  // namespace

Span Outline::keep(std::shared_ptr<const Fragment> text) { return fragments.emplace_back(std::move(text))->whole(); }

Outline outline(Span text, Dialect dialect) {
  Outline result = empty_outline(dialect);
  if (!jinja::has_statements(text.text())) {
    read_cells(result, text, 0);
    return result;
  }
  try {
    return read_template(text, dialect);
  } catch (const SqlError& error) {
    read_broken_template(result, text, error);
  }
  return result;
}

}  // namespace mergelint::syntax
