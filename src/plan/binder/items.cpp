// Binds a select list, and expands `*`.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "plan/binder/binder.hpp"

namespace mergelint::plan {
namespace {

/// The name that an item without an alias gives its column.
const ast::Name* implied_name(const ast::Expr& expr, bool through_casts) {
  if (const auto* reference = expr.as<ast::Reference>()) return &reference->parts.back();
  if (!through_casts) return nullptr;
  if (const auto* cast = expr.as<ast::Cast>()) return implied_name(*cast->operand, true);
  const auto* call = expr.as<ast::Call>();
  return call != nullptr ? &call->name.back() : nullptr;
}

void add_star_column(Binder& binder, const Scope& scope, const ast::Star& star, const Visible& column, bool guessed,
                     Span span, Items& items) {
  const auto named = [&](const ast::Name& name) { return name.key == column.key; };
  if (std::ranges::any_of(star.excluded, named)) return;
  binder.result.has_guesses |= guessed;
  Item& item = items.list.emplace_back(column.value ? column.value : binder.read(column.id, span, guessed), column.name,
                                       column.key, column.guessed, false, span);
  for (const ast::Star::Replace& replace : star.replaced) {
    if (named(replace.name)) item.value = bind_expr(binder, scope, *replace.value);
  }
  for (const ast::Star::Rename& rename : star.renamed) {
    if (!named(rename.from)) continue;
    item.name = rename.to.text;
    item.key = rename.to.key;
  }
}

/// A name in EXCLUDE, REPLACE or RENAME shows that an open table has such a column.
void learn_modified_columns(Binder& binder, const Scope& scope, const Range* range, const ast::Star& star) {
  const auto learn = [&](const ast::Name& name) {
    if (is_bare_placeholder(name)) return binder.unmodelled("a placeholder among a star's columns", name.span);
    const auto has_it = [&](const Range& any) { return !any.find(name.key).empty(); };
    if (range == nullptr && std::ranges::any_of(scope.ranges, has_it)) return;
    const ExprPtr column = range != nullptr ? column_in(binder, *range, name) : column_in(binder, scope, name);
    if (!column) binder.invalid(fmt::format("there is no column {}", name.text), name.span, false);
  };
  for (const ast::Name& name : star.excluded) learn(name);
  for (const ast::Star::Replace& replace : star.replaced) learn(replace.name);
  for (const ast::Star::Rename& rename : star.renamed) learn(rename.from);
}

}  // namespace

void expand_star(Binder& binder, const Scope& scope, const ast::Star& star, Span span, Items& items) {
  std::vector<const Range*> ranges;
  if (star.qualifier.empty()) {
    for (const Range& range : scope.ranges) {
      if (range.is_searched()) ranges.push_back(&range);
    }
  } else if (const auto [range, owner] = find_range(binder, scope, star.qualifier); owner == &scope) {
    ranges.push_back(range);
  }
  const bool of_fields = std::ranges::any_of(ranges, [](const Range* r) { return r->may_be_struct; });
  if (star.filtered || of_fields || (ranges.empty() && !star.qualifier.empty())) {
    // Its columns are unknown, so stand in a table of which nothing is known, and mark the plan as unsound.
    Bound unknown = read_unmodelled(binder, "this form of *", span);
    binder.result.problems.back().plan_is_sound = false;
    items.placed = items.placed.value_or(items.list.size());
    for (const Visible& column : unknown.columns) {
      items.list.push_back({make_opaque(column.key, {}, false, span), column.name, column.key});
    }
    items.star_sources.push_back(unknown.star_sources.front());
    if (!of_fields) return;
  }
  learn_modified_columns(binder, scope, star.qualifier.empty() || ranges.empty() ? nullptr : ranges.front(), star);
  const auto open = std::ranges::count_if(ranges, [](const Range* range) { return range->is_open(); });
  if (star.qualifier.empty()) {
    for (const Visible& column : scope.joined) add_star_column(binder, scope, star, column, false, span, items);
  }
  for (const Range* range : ranges) {
    if (range->is_open()) items.placed = items.placed.value_or(items.list.size());
    if (ranges.size() == 1) items.list.reserve(items.list.size() + range->columns.size() + 1);
    for (const Visible& column : range->columns) {
      if (column.hidden && star.qualifier.empty()) continue;
      add_star_column(binder, scope, star, column, column.guessed && open > 1, span, items);
    }
    items.star_sources.insert(items.star_sources.end(), range->star_sources.begin(), range->star_sources.end());
  }
}

void bind_items(Binder& binder, const Scope& scope, const std::vector<ast::SelectItem>& syntax, Items& items) {
  SelectState* select = scope.select;
  items.list.reserve(syntax.size());
  for (const ast::SelectItem& written : syntax) {
    if (const auto* star = written.value->as<ast::Star>()) {
      expand_star(binder, scope, *star, written.span, items);
      continue;
    }
    if (const auto* fields = written.value->as<ast::Operation>(); fields && fields->name == "all fields") {
      expand_star(binder, scope, {.filtered = true}, written.span, items);
      continue;
    }
    const size_t reads = select != nullptr ? select->aggregate_reads : 0;
    ExprPtr value = bind_expr(binder, scope, *written.value);
    const bool has_aggregate = select != nullptr && select->aggregate_reads != reads;
    const ast::Name* name = written.alias ? &*written.alias : implied_name(*written.value, binder.facts.names_calls);
    const size_t index = items.list.size();
    Item& item = name != nullptr ? items.list.emplace_back(std::move(value), name->text, name->key)
                                 : items.list.emplace_back(std::move(value));
    item.has_aggregate = has_aggregate;
    item.span = written.span;
    if (name != nullptr) {
      if (!written.alias && is_bare_placeholder(*name)) items.placed = items.placed.value_or(index);
    } else if (const auto* positional = written.value->as<ast::Positional>()) {
      item.name = item.key = fmt::format("${}", positional->position);
    }
    if (select != nullptr && written.alias) select->aliases.try_emplace(written.alias->key, index);
  }
}

ExprPtr item_by_ordinal(Binder& binder, const Items& items, const ast::Expr& expr) {
  const auto* literal = expr.as<ast::Literal>();
  if (literal == nullptr || literal->kind != ast::Literal::Kind::Number) return nullptr;
  size_t ordinal = 0;
  const char* end = literal->text.data() + literal->text.size();
  if (std::from_chars(literal->text.data(), end, ordinal).ptr != end) return nullptr;
  if (ordinal >= 1 && ordinal <= items.placed.value_or(items.list.size())) {
    return with_span(*items.list[ordinal - 1].value, expr.span);
  }
  if (items.placed) {
    binder.unmodelled("a position among columns that are not known", expr.span, false, Problem::Cause::UnknownColumns);
  } else {
    binder.invalid(fmt::format("there is no select item {}", ordinal), expr.span);
  }
  return make_opaque(literal->text, {}, false, expr.span);
}

}  // namespace mergelint::plan
