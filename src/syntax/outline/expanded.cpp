#include "syntax/outline/expanded.hpp"

#include <algorithm>

#include "syntax/outline/finder.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

using Range = jinja::Rendering::Range;

void mark(FoundStatement& statement, const jinja::Rendering& rendering) {
  Span span = statement.span;
  while (span && span.fragment != rendering.text.get()) span = span.fragment->origin(span);
  // An arm that wrote nothing may stand in the white space after the statement, and would have continued it.
  const auto reach = static_cast<uint32_t>(
      std::min(rendering.text->text().find_first_not_of(" \t\r\n", span.end), rendering.text->text().size()));
  const auto& all = rendering.expansions;
  for (auto range = std::ranges::upper_bound(all, span.begin, {}, &Range::end);
       range != all.end() && range->begin <= reach; ++range) {
    statement.templated = true;
    statement.one_of_several = statement.one_of_several || range->guessed;
  }
}

}  // namespace

void add_rendering(Outline& outline, const jinja::Rendering& rendering, bool aside) {
  outline.fragments.push_back(rendering.text);
  const size_t first = outline.statements.size();
  if (aside) outline.scopes.push_back({.kind = Scope::Kind::Branch});
  read_cells(outline, rendering.text->whole(), aside ? outline.scopes.size() - 1 : 0);
  for (size_t index = first; index < outline.statements.size(); ++index) {
    outline.statements[index].templated = outline.statements[index].templated || aside;
    mark(outline.statements[index], rendering);
  }
}

void add_comments(Outline& outline, const jinja::Template& file) {
  for (const jinja::Node& node : file) {
    if (node.kind == jinja::Node::Kind::Comment) outline.comments.push_back(node.span);
  }
}

}  // namespace mergelint::syntax
