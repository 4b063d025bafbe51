// Resolves names in expressions: columns, aliases, variables and sequences.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "dialect/implicit_names.hpp"
#include "dialect/word_list.hpp"
#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

ExprPtr read_visible(Binder& binder, const Visible& column, Span span, bool guessed) {
  binder.result.has_guesses |= guessed;
  return column.value ? column.value : binder.read(column.id, span, guessed);
}

/// Stands for a column that the next pass will know, or for a mistake that has been reported.
ExprPtr unresolved(const ast::Name& name, Span span = {}) {
  return make_expr(Opaque{name.key}, {}, false, span ? span : name.span);
}

/// Infers that one of the range's open tables has a column of this name.
ExprPtr infer(Binder& binder, const Range& range, const ast::Name& name, bool guessed, Span span = {}) {
  const auto open = std::ranges::count_if(range.star_sources, is_open);
  if (open == 0) return nullptr;
  const StarSource& star_source = *std::ranges::find_if(range.star_sources, is_open);
  if (open == 1 && !guessed && star_source.size() == 1) {
    const std::optional<TypeSlot> slot = binder.inference.await_column(*star_source.front(), name);
    if (slot) return binder.read(binder.add_column(Column{}, slot), span ? span : name.span);
  } else if ((open == 1 && !guessed) || binder.inference.may_guess()) {
    infer_into(binder, star_source, name, guessed || open > 1);
  }
  // Only the last pass's problems count. By then the inferred column exists, unless a subquery hides it.
  if (!binder.inference.is_outdated())
    binder.invalid(fmt::format("there is no column {}", name.text), name.span, false);
  return unresolved(name, span);
}

bool may_hide_columns(const Range& range) { return range.is_searched() && (range.is_open() || range.exposes_fields); }

ExprPtr field(Binder& binder, ExprPtr value, const ast::Name& name, Span span) {
  return make_call(binder, "path", {std::move(value), make_constant(binder, Value::text(name.text))}, span);
}

void report_ambiguous(Binder& binder, const Scope& scope, const ast::Name& name, bool certain) {
  Problem& problem =
      binder.invalid(fmt::format("{} is ambiguous: several tables have it", name.text), name.span, certain);
  problem.cause = Problem::Cause::Ambiguous;
  for (const Range& range : scope.ranges) {
    // A key that starts with a quote is of a name that needs its quotes.
    if (range.is_searched() && !range.name.empty() && !range.name.back().starts_with('"') &&
        !range.find(name.key).empty())
      problem.choices.push_back(fmt::format("{}.{}", range.name.back(), name.span.text()));
  }
}

ExprPtr known_column(Binder& binder, const Scope& scope, const ast::Name& name) {
  for (const Visible& column : scope.joined) {
    if (column.key == name.key) return read_visible(binder, column, name.span, false);
  }
  const Range* owner = nullptr;
  const Visible* best = nullptr;
  bool ambiguous = false;
  for (const Range& range : scope.ranges) {
    if (!range.is_searched()) continue;
    range.for_each_match(name.key, [&](size_t index) {
      const Visible& column = range.columns[index];
      if (column.hidden) return;
      ambiguous = ambiguous || (best != nullptr && !best->guessed && !column.guessed);
      if (best == nullptr || (best->guessed && !column.guessed) || (scope.guesses_last && ambiguous)) {
        best = &column;
        owner = &range;
      }
    });
  }
  if (best == nullptr) return nullptr;
  if (!ambiguous && !best->guessed) return read_visible(binder, *best, name.span, false);
  const auto open = std::ranges::count_if(scope.ranges, may_hide_columns);
  if (ambiguous) report_ambiguous(binder, scope, name, open == 0);
  if (best->guessed && open == 1) return column_in(binder, *owner, name);
  return read_visible(binder, *best, name.span, true);
}

bool is_metadata(const ast::Name& name) { return name.key.starts_with("metadata$"); }

ExprPtr inferred_column(Binder& binder, const Scope& scope, const ast::Name& name) {
  std::vector<const Range*> open;
  for (const Range& range : scope.ranges) {
    if (may_hide_columns(range)) open.push_back(&range);
  }
  // A name such as METADATA$ACTION belongs to a stream, so never guess the MERGE's target for it.
  if (is_metadata(name)) {
    std::erase_if(open, [](const Range* range) { return range->is_target; });
  }
  if (open.empty()) return nullptr;
  const bool guessed = open.size() > 1;
  if (guessed) std::erase(open, binder.last_guess);
  const Range* chosen = scope.guesses_last ? open.back() : open.front();
  if (guessed) binder.last_guess = chosen;
  if (!chosen->exposes_fields) return infer(binder, *chosen, name, guessed);
  binder.result.has_guesses |= guessed;
  return field(binder, binder.read(chosen->columns.front().id, name.span, guessed), name, name.span);
}

ExprPtr aliased_item(Binder& binder, const Scope& scope, const ast::Name& name, SelectState::Aliases use) {
  if (scope.select == nullptr || scope.select->alias_use != use) return nullptr;
  const auto entry = scope.select->aliases.find(name.key);
  if (entry == scope.select->aliases.end()) return nullptr;
  const Item& item = scope.select->items.list[entry->second];
  // A column wins over an alias, and nobody filters by a constant of their own select list.
  const ast::ExprPtr& where = scope.select->syntax->where;
  if (where && where->span.contains(name.span) && columns_read(*item.value).empty() && is_repeatable(*item.value) &&
      std::ranges::any_of(scope.ranges, may_hide_columns))
    return nullptr;
  // An alias is replaced by its expression, so a chain of them that each read the last twice doubles at every step.
  constexpr size_t largest = 2000;
  if (size_of(*item.value, largest) >= largest) {
    binder.unmodelled("so long a chain of aliases", name.span, true);
    return unresolved(name);
  }
  binder.limits.repeat(*item.value, 1);
  if (item.has_aggregate) ++scope.select->aggregate_reads;
  return with_span(*item.value, name.span);
}

bool makes_grouping_sets(const ast::ExprPtr& item) {
  const auto* operation = item->as<ast::Operation>();
  return operation != nullptr && is_listed("rollup,cube,grouping sets", operation->name, ',');
}

/// Notes that a subquery or a lateral relation reads a column of an outer scope.
ExprPtr from_outer(Binder& binder, const Scope& owner, ExprPtr value) {
  SelectState* select = owner.select;
  if (select != nullptr && select->after_grouping && select->syntax->group_by) {
    // The key is NULL in a row of totals, where ANY_VALUE is not.
    if (std::ranges::any_of(select->syntax->group_by->items, makes_grouping_sets))
      binder.unmodelled("a subquery that reads a key of grouping sets", value->span);
    value = any_value(binder, *select, value);
  }
  for (const ColumnId id : columns_read(*value)) binder.outer_reads.emplace_back(id, owner.depth);
  return value;
}

ExprPtr whole_row(Binder& binder, const Scope& scope, const ast::Name& name) {
  if (!binder.facts.whole_row_values) return nullptr;
  for (const Range& range : scope.ranges) {
    if (!range.is_named(name.key) || (!range.table_id.empty() && range.is_open())) continue;
    // A table function with one column can be named as that column.
    if (range.columns.size() == 1 && range.columns.front().value) return range.columns.front().value;
    std::vector<ExprPtr> columns =
        transformed(range.columns, [&](const Visible& column) { return binder.read(column.id); });
    return make_opaque("row", std::move(columns), true, name.span);
  }
  return nullptr;
}

/// Binds a name that needs no table: a lambda's parameter, CURRENT_DATE, a declared variable.
ExprPtr free_name(Binder& binder, const ast::Name& name) {
  if (!name.quoted && is_niladic(binder.dialect, name.key)) return make_call(binder, name.key, {}, name.span);
  if (binder.catalog->has_variable(name.key)) {
    return bind_parameter(binder, {Parameter::Kind::Variable, name.key}, name.span);
  }
  return nullptr;
}

ExprPtr absent_column(Binder& binder, const Range& range, const ast::Name& name, Span span) {
  if (!binder.facts.clauses_see_both_sides) {
    binder.invalid(fmt::format("{} cannot be read here: {}", name.text, range.absent_because), span);
  }
  return make_constant(binder, Value(), span);
}

ExprPtr unknown_name(Binder& binder, const Scope& scope, const ast::Name& name) {
  const Range* only = nullptr;
  size_t searched = 0;
  for (const Range& range : scope.ranges) {
    // Without DDL, the target may owe the column to a guess about this very name, which is a routine's variable.
    const bool may_be_other = (range.is_open() && binder.catalog->in_routine()) || may_name_expression(name.text);
    if (!range.absent_because.empty() && !may_be_other && !range.find(name.key).empty()) {
      return absent_column(binder, range, name, name.span);
    }
    if (range.is_searched() && ++searched == 1) only = &range;
  }
  if (is_metadata(name) && (only == nullptr || searched > 1 || only->star_sources.empty())) {
    binder.unmodelled("a stream's metadata behind a query that does not select it", name.span, true);
    return unresolved(name);
  }
  if (binder.catalog->in_routine() || (binder.facts.bare_variables && binder.catalog->is_partial() && searched == 0)) {
    return bind_parameter(binder, {Parameter::Kind::Variable, name.key}, name.span);
  }
  return missing_column(binder, searched == 1 ? only : nullptr, name);
}

/// Null if nothing that is known, or may be inferred, has the name.
ExprPtr find_unqualified(Binder& binder, const Scope& scope, const ast::Name& name, bool may_infer) {
  if (ExprPtr item = aliased_item(binder, scope, name, SelectState::Aliases::BeforeColumns)) return item;
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    ExprPtr value = known_column(binder, *level, name);
    if (!value && level == &scope) {
      if (ExprPtr item = aliased_item(binder, scope, name, SelectState::Aliases::AfterColumns)) return item;
    }
    if (!value) value = whole_row(binder, *level, name);
    if (!value && std::ranges::any_of(level->ranges, may_hide_columns)) {
      if (ExprPtr free = free_name(binder, name)) return free;
      if (may_infer) value = inferred_column(binder, *level, name);
    }
    if (value) return level == &scope ? value : from_outer(binder, *level, value);
  }
  return free_name(binder, name);
}

ExprPtr with_fields(Binder& binder, ExprPtr value, std::span<const ast::Name> fields, Span span) {
  if (fields.empty() && value->span != span) return with_span(*value, span);
  for (const ast::Name& name : fields) {
    binder.limits.enter_expression(span);
    value = field(binder, std::move(value), name, span);
  }
  for (size_t left = fields.size(); left > 0; --left) binder.limits.leave_expression();
  return value;
}

ExprPtr bind_qualified(Binder& binder, const Scope& scope, std::span<const ast::Name> parts, Span span) {
  // More than any engine has in the name of a table.
  constexpr size_t longest_qualifier = 8;
  for (size_t length = std::min(parts.size() - 1, longest_qualifier); length > 0; --length) {
    const auto [range, owner] = find_range(binder, scope, parts.first(length));
    if (range == nullptr) continue;
    const ast::Name& name = parts[length];
    if (!range->absent_because.empty()) return absent_column(binder, *range, name, span);
    const bool is_whole = owner == &scope && length + 1 == parts.size();
    ExprPtr value = column_in(binder, *range, name, is_whole ? span : name.span);
    if (!value && range->find(parts.front().key).count == 1 && length == 1) break;
    if (!value) value = missing_column(binder, range, name);
    if (owner != &scope) value = from_outer(binder, *owner, value);
    return with_fields(binder, std::move(value), parts.subspan(length + 1), span);
  }
  if (parts.back().key == "nextval") return next_value(binder, {{parts.begin(), parts.end() - 1}, {}}, span);
  const bool is_record = binder.catalog->has_variable(parts.front().key);
  if (!is_record) {
    if (ExprPtr value = find_unqualified(binder, scope, parts.front(), binder.facts.struct_fields)) {
      return with_fields(binder, value, parts.subspan(1), span);
    }
  }
  if (!is_record && !binder.catalog->in_routine() && parts.back().key != "currval") {
    binder.invalid(fmt::format("no table here is named {}", parts.front().text), span);
    return make_opaque(to_lower(span.text()), {}, false, span);
  }
  return bind_parameter(binder, {Parameter::Kind::Variable, to_lower(span.text())}, span);
}

}  // namespace

void infer_into(Binder& binder, const StarSource& star_source, const ast::Name& name, bool guessed) {
  for (InferredTable* inferred : star_source) {
    if (inferred->is_open()) binder.inference.add_column(*inferred, name, guessed);
  }
}

ExprPtr missing_column(Binder& binder, const Range* range, const ast::Name& name) {
  InferredTable* inferred =
      range != nullptr && range->star_sources.size() == 1 ? range->star_sources.front().front() : nullptr;
  const bool may_be_hidden = is_pseudo_column(binder.dialect, name.text) || may_name_expression(name.text);
  if (inferred == nullptr) {
    const auto is_templated = [](const Visible& column) { return column.name.find('{') != std::string::npos; };
    const bool certain = !may_be_hidden && (range == nullptr || std::ranges::none_of(range->columns, is_templated));
    Problem& problem = binder.invalid(fmt::format("there is no column {}", name.text), name.span, certain);
    problem.cause = Problem::Cause::NoSuchColumn;
    problem.lacked_column = name.text;
    if (range != nullptr) problem.choices = transformed(range->columns, &Visible::name);
    std::erase(problem.choices, "");
    return unresolved(name);
  }
  const bool certain = !may_be_hidden && !inferred->found->uncertain && binder.expansion_depth == 0;
  binder.inference.contradict(*inferred,
                              {.kind = certain ? Problem::Kind::Invalid : Problem::Kind::MaybeInvalid,
                               .message = fmt::format("{} has no column {}", inferred->found->name, name.text),
                               .span = name.span,
                               .lacking_table = inferred->found,
                               .lacked_column = name.text});
  return infer(binder, *range, name, false);
}

bool is_bare_placeholder(const ast::Name& name) {
  return name.placeholder && !name.quoted && !name.text.empty() && !is_letter(name.text.front()) &&
         name.text.front() != '_';
}

std::pair<const Range*, const Scope*> find_range(Binder& binder, const Scope& scope,
                                                 std::span<const ast::Name> qualifier) {
  // Most qualifiers are a single name, which can be compared without building a path.
  const bool is_plain = qualifier.size() == 1 && !qualifier.front().placeholder;
  const catalog::Path path = is_plain ? catalog::Path() : catalog::path_of({{qualifier.begin(), qualifier.end()}, {}});
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    const Range* found = nullptr;
    // The last exact name wins, else the first partial match. Search from the end, where a join's tables usually are.
    for (const Range& range : std::views::reverse(level->ranges)) {
      const bool fits = is_plain ? !range.name.empty() && range.name.back() == qualifier.front().key
                                 : catalog::may_be_same(path, range.name);
      if (!fits) continue;
      found = &range;
      if (is_plain ? range.name.size() == 1 : range.name == path) break;
    }
    if (found == nullptr) continue;
    if (!found->table_id.empty()) {
      binder.result.table_mentions.push_back({found->table_id, qualifier.front().span.through(qualifier.back().span)});
    }
    return {found, level};
  }
  return {};
}

ExprPtr column_in(Binder& binder, const Range& range, const ast::Name& name, Span span) {
  const Range::Matches found = range.find(name.key);
  if (found.empty()) {
    if (range.exposes_fields) return field(binder, binder.read(range.columns.front().id, name.span), name, name.span);
    return infer(binder, range, name, false, span);
  }
  const Visible& column = range.columns[found.first];
  if (found.count > 1) {
    binder.invalid(fmt::format("{} is ambiguous: its table has it twice", name.text), name.span, !range.is_open());
  }
  if (column.guessed && std::ranges::count_if(range.star_sources, is_open) == 1) {
    for (const StarSource& star_source : range.star_sources) infer_into(binder, star_source, name, false);
  }
  return read_visible(binder, column, span ? span : name.span, found.count > 1);
}

ExprPtr column_in(Binder& binder, const Scope& scope, const ast::Name& name) {
  ExprPtr value = known_column(binder, scope, name);
  return value ? value : inferred_column(binder, scope, name);
}

ExprPtr bind_reference(Binder& binder, const Scope& scope, std::span<const ast::Name> parts, Span span) {
  const ast::Name& first = parts.front();
  if (std::ranges::count(binder.lambda_parameters, first.key) > 0) {
    return make_opaque(to_lower(span.text()), {}, true, span);
  }
  binder.note_placeholders(parts);
  if (parts.size() > 1) return bind_qualified(binder, scope, parts, span);
  if (is_bare_placeholder(first)) return bind_parameter(binder, {Parameter::Kind::Placeholder, first.text}, span);
  if (binder.merge_action && first.key == "merge_action") return binder.read(*binder.merge_action, span);
  ExprPtr value = find_unqualified(binder, scope, first, true);
  return with_fields(binder, value ? std::move(value) : unknown_name(binder, scope, first), {}, span);
}

ExprPtr bind_positional(Binder& binder, const Scope& scope, const ast::Positional& positional, Span span) {
  constexpr int most_columns = 10'000;
  const Range* range = scope.ranges.empty() ? nullptr : &scope.ranges.front();
  const Scope* owner = &scope;
  if (!positional.qualifier.empty()) {
    std::tie(range, owner) = find_range(binder, scope, positional.qualifier);
  } else if (range == nullptr && scope.outer != nullptr && !scope.outer->ranges.empty()) {
    owner = scope.outer;
    range = &owner->ranges.front();
  }
  if (range == nullptr || !binder.facts.positional_columns || positional.position < 1 ||
      positional.position > most_columns) {
    return bind_parameter(binder, {Parameter::Kind::Variable, std::to_string(positional.position)}, span);
  }
  const auto name_at = [&](int position) {
    return ast::Name{.text = fmt::format("c{}", position), .key = fmt::format("${}", position), .span = span};
  };
  ExprPtr value;
  if (range->is_open()) {
    if (range->find(name_at(positional.position).key).empty()) {
      for (int position = 1; position < positional.position; ++position)
        infer(binder, *range, name_at(position), false);
    }
    value = column_in(binder, *range, name_at(positional.position));
  } else if (static_cast<size_t>(positional.position) <= range->columns.size()) {
    value = binder.read(range->columns[static_cast<size_t>(positional.position) - 1].id, span);
  } else {
    value = missing_column(binder, nullptr, {.text = std::string(span.text()), .span = span});
  }
  return owner == &scope ? value : from_outer(binder, *owner, value);
}

ExprPtr bind_parameter(Binder& binder, Parameter parameter, Span span) {
  if (binder.merge_action && equals_ignoring_case(span.text(), "$action")) {
    return binder.read(*binder.merge_action, span);
  }
  if (binder.request.variables != nullptr && parameter.kind == Parameter::Kind::Variable) {
    if (const auto known = binder.request.variables->find(parameter.name); known != binder.request.variables->end())
      return known->second;
  }
  binder.result.parameter_mentions.push_back({parameter.name, parameter.kind, {}, span});
  return make_expr(std::move(parameter), {}, false, span);
}

ExprPtr next_value(Binder& binder, const ast::QualifiedName& sequence, Span span) {
  const catalog::TablePtr found = binder.find(sequence);
  return make_expr(NextValue{found->id, found->sequence.start, found->sequence.step},
                   default_type(binder.dialect, TypeKind::Integer), true, span);
}

}  // namespace mergelint::plan
