#include "syntax/outline/expanded.hpp"

#include <algorithm>
#include <set>

#include "syntax/outline/finder.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

using Range = jinja::Rendering::Range;

void mark(FoundStatement& statement, Span span, const jinja::Rendering& rendering) {
  while (span && span.fragment != rendering.text.get()) span = span.fragment->origin(span);
  // Include the blanks after the statement: an arm that wrote nothing there would have continued it.
  const auto reach = static_cast<uint32_t>(
      std::min(rendering.text->text().find_first_not_of(" \t\r\n", span.end), rendering.text->text().size()));
  const auto& all = rendering.expansions;
  for (auto range = std::ranges::upper_bound(all, span.begin, {}, &Range::end);
       range != all.end() && range->begin <= reach; ++range) {
    statement.templated = true;
    statement.guess = std::max(statement.guess, range->guess);
  }
}

}  // namespace

void add_rendering(Outline& outline, const jinja::Rendering& rendering, bool is_other_arm) {
  const size_t first = outline.statements.size();
  if (is_other_arm) outline.scopes.push_back({.kind = Scope::Kind::Branch});
  read_cells(outline, outline.keep(rendering.text), is_other_arm ? outline.scopes.size() - 1 : 0);
  for (size_t index = first; index < outline.statements.size(); ++index) {
    FoundStatement& statement = outline.statements[index];
    statement.templated = statement.templated || is_other_arm;
    mark(statement, statement.span, rendering);
    if (statement.deletion) mark(statement, statement.deletion, rendering);
  }
}

void add_alternative(Outline& outline, Outline other) {
  std::set<std::string_view> texts;
  for (const FoundStatement& statement : other.statements) texts.insert(statement.span.text());
  for (FoundStatement& statement : outline.statements) {
    // An arm that was not taken may have set a variable that the statement reads.
    if (!texts.contains(statement.span.text())) statement.guess = std::max(statement.guess, jinja::Guess::Arm);
  }
  const auto is_it = [&](const Outline& known) {
    const auto text = [](const FoundStatement& statement) { return statement.span.text(); };
    return known.settings == other.settings && std::ranges::equal(known.statements, other.statements, {}, text, text);
  };
  if (!is_it(outline) && std::ranges::none_of(outline.alternatives, is_it))
    outline.alternatives.push_back(std::move(other));
}

void add_comments(Outline& outline, const jinja::Template& file) {
  for (const jinja::Node& node : file) {
    if (node.kind == jinja::Node::Kind::Comment) outline.comments.push_back(node.span);
  }
}

}  // namespace mergelint::syntax
