#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dialect/word_list.hpp"
#include "plan/binder/json_rows.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

using Strength = Inference::Strength;

void add_output(Binder& binder, Bound& bound, const std::string& name, Type type, Span span) {
  const bool known = type.kind != TypeKind::Unknown;
  bound.columns.push_back({name, name, binder.add_column({name, name, std::move(type), known, false, span})});
  bound.placed = bound.columns.size();
}

std::vector<ExprPtr> argument_values(Binder& binder, const Scope& scope, const ast::Call& call) {
  return transformed(call.arguments, [&](const ast::Argument& each) { return bind_expr(binder, scope, *each.value); });
}

std::optional<Bound> flatten(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  constexpr std::array<std::string_view, 5> parameters{"input", "path", "outer", "recursive", "mode"};
  const ExprPtr no = make_constant(binder, Value::boolean(false));
  Expand expand{Expand::Kind::Flatten,
                {nullptr, make_constant(binder, Value::text("")), no, no, make_constant(binder, Value::text("BOTH"))}};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const ast::Argument& argument = call.arguments[i];
    const auto* named = argument.name ? std::ranges::find(parameters, argument.name->key) : nullptr;
    const size_t position = named != nullptr ? static_cast<size_t>(named - parameters.begin()) : i;
    if (position >= parameters.size()) return std::nullopt;
    expand.arguments[position] = bind_expr(binder, scope, *argument.value);
  }
  if (!expand.arguments.front()) return std::nullopt;
  expect_kind(binder, *expand.arguments.front(), TypeKind::Variant, Strength::Strong);
  constexpr std::pair<const char*, TypeKind> outputs[] = {{"seq", TypeKind::Integer},   {"key", TypeKind::Text},
                                                          {"path", TypeKind::Text},     {"index", TypeKind::Integer},
                                                          {"value", TypeKind::Variant}, {"this", TypeKind::Variant}};
  Bound bound;
  for (const auto& [name, kind] : outputs) {
    add_output(binder, bound, name, default_type(binder.dialect, kind), span);
  }
  return with_rel(std::move(bound), std::move(expand), span);
}

/// Binds an UNNEST with two columns, the element and its position. The caller hides the second if it is not wanted.
Bound unnest(Binder& binder, const Scope& scope, const ast::Expr& array, int first_position, Span span) {
  Expand expand{Expand::Kind::Unnest, {bind_expr(binder, scope, array)}, first_position};
  expect_kind(binder, *expand.arguments.front(), TypeKind::Variant, Strength::Strong);
  Bound bound;
  add_output(binder, bound, "unnest",
             {holds_json(array, *expand.arguments.front()) ? TypeKind::Variant : TypeKind::Unknown}, span);
  add_output(binder, bound, first_position == 0 ? "offset" : "ordinality",
             default_type(binder.dialect, TypeKind::Integer), span);
  return with_rel(std::move(bound), std::move(expand), span);
}

Bound series(Binder& binder, const Scope& scope, const ast::Call& call, bool excludes_stop, Span span) {
  std::vector<ExprPtr> arguments = argument_values(binder, scope, call);
  const ExprPtr one = make_constant(binder, Value::integer(1));
  if (arguments.size() == 1) arguments.insert(arguments.begin(), make_constant(binder, Value::integer(0)));
  if (arguments.size() == 2) arguments.push_back(one);
  if (excludes_stop) arguments[1] = make_call(binder, "-", {arguments[1], one}, span);
  const Unified unified = unify(binder, std::array{&arguments[0], &arguments[1]}, Purpose::Combine);
  Type type = unified.type;
  if (arguments[2]->type.kind == TypeKind::Interval) type = default_type(binder.dialect, TypeKind::Timestamp);
  Bound bound;
  add_output(binder, bound, function_name(call), type, span);
  return with_rel(std::move(bound), Expand{Expand::Kind::Series, std::move(arguments)}, span);
}

std::optional<Bound> generator(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  if (call.arguments.size() != 1 || !call.arguments[0].name || call.arguments[0].name->key != "rowcount") {
    return std::nullopt;
  }
  return with_rel({}, Expand{Expand::Kind::Repeat, {bind_expr(binder, scope, *call.arguments[0].value)}}, span);
}

std::optional<Bound> modelled_rows(Binder& binder, const Scope& scope, const ast::Call& call,
                                   ast::TableFunction::Numbering numbering, Span span) {
  using Numbering = ast::TableFunction::Numbering;
  const std::string name = function_name(call);
  const size_t count = call.arguments.size();
  if ((name == "unnest" || name == "explode") && count == 1) {
    return unnest(binder, scope, *call.arguments[0].value, numbering == Numbering::Ordinality ? 1 : 0, span);
  }
  if (const std::string of_items = "array of " + name; find_function(binder.dialect, of_items, count) != nullptr) {
    const std::vector<ExprPtr> arguments = argument_values(binder, scope, call);
    Bound bound;
    add_output(binder, bound, name, {name == "regexp_matches" ? TypeKind::Unknown : TypeKind::Text}, span);
    add_output(binder, bound, "ordinality", default_type(binder.dialect, TypeKind::Integer), span);
    return with_rel(std::move(bound), Expand{Expand::Kind::Unnest, {make_call(binder, of_items, arguments, span)}, 1},
                    span);
  }
  if (numbering != Numbering::None) return std::nullopt;
  if (name == "flatten") return flatten(binder, scope, call, span);
  if (name == "generator") return generator(binder, scope, call, span);
  if (name == "generate_series" && count >= 1 && count <= 3) return series(binder, scope, call, false, span);
  if (name == "range" && (count == 1 || count == 2)) return series(binder, scope, call, true, span);
  return std::nullopt;
}

bool returns_rows(std::string_view name) {
  constexpr std::string_view names =
      "unnest unlist explode explode_outer posexplode posexplode_outer inline inline_outer stack generate_series "
      "generate_subscripts regexp_matches string_to_table regexp_split_to_table variant_explode";
  const bool of_json = name.starts_with("json") && (name.find("_each") != std::string_view::npos ||
                                                    name.find("_array_elements") != std::string_view::npos ||
                                                    name.ends_with("_object_keys") || name.ends_with("_path_query"));
  return of_json || is_listed(names, name);
}

/// Whether the table function reads files or a change feed, so that its rows are an independent input.
bool reads_outside_rows(const ast::Call& call) {
  const std::string name = function_name(call);
  const auto is_constant = [](const ast::Argument& argument) {
    return argument.value->as<ast::Literal>() != nullptr || argument.value->as<ast::Parameter>() != nullptr;
  };
  return (name == "table_changes" || name == "cloud_files" || name.starts_with("read_")) &&
         std::ranges::all_of(call.arguments, is_constant);
}

}  // namespace

Bound bind_table_function(Binder& binder, const Scope& scope, const ast::TableFunction& function,
                          const ast::Relation& relation) {
  const bool numbered = function.numbering != ast::TableFunction::Numbering::None;
  const std::vector<ast::Name>& names = relation.column_aliases;
  std::optional<Bound> of_json;
  if (function.defined_columns.empty()) of_json = bind_json_rows(binder, scope, function.call, numbered, relation.span);
  if (of_json && names.size() <= of_json->columns.size()) {
    for (size_t i = 0; i < names.size(); ++i) of_json->columns[i].rename(names[i]);
    return *of_json;
  }
  std::optional<Bound> modelled = modelled_rows(binder, scope, function.call, function.numbering, relation.span);
  if (names.empty() && reads_outside_rows(function.call)) return read_stage(binder, relation.span);
  const bool is_unnest = modelled && modelled->rel->as<Expand>()->kind == Expand::Kind::Unnest;
  if (is_unnest && !numbered) modelled->columns.pop_back();
  if (!modelled || names.size() > modelled->columns.size()) {
    Bound unknown =
        read_unmodelled(binder, fmt::format("the table function {}", function_name(function.call)), relation.span);
    for (const auto* list : {&names, &function.defined_columns}) {
      for (const ast::Name& name : *list) binder.inference.add_column(*unknown.star_sources[0][0], name, false);
    }
    return unknown;
  }
  const auto rename = [&](size_t index, const ast::Name& name) {
    Visible& column = modelled->columns[index];
    column.name = binder.result.columns[column.id].name = name.text;
    column.key = binder.result.columns[column.id].key = name.key;
  };
  const bool alias_names_value = binder.facts.names_calls || binder.facts.unnest_exposes_fields;
  const bool one_value = is_unnest || modelled->columns.size() == 1;
  if (one_value && relation.alias && alias_names_value) rename(0, *relation.alias);
  if (numbered && function.numbering_alias) rename(1, *function.numbering_alias);
  for (size_t i = 0; i < names.size(); ++i) rename(i, names[i]);
  modelled->placed = modelled->columns.size();
  return *modelled;
}

ExprPtr bind_expansion(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  const std::string name = function_name(call);
  if (scope.select == nullptr || !returns_rows(name)) return nullptr;
  if (find_function(binder.dialect, name, call.arguments.size()) != nullptr) return nullptr;
  std::optional<Bound> rows = modelled_rows(binder, scope, call, ast::TableFunction::Numbering::None, span);
  if (!rows && name != "variant_explode") rows = bind_json_rows(binder, scope, call, false, span);
  if (!rows) rows = read_unmodelled(binder, fmt::format("the set-returning function {}", name), span);
  scope.select->expansions.push_back(rows->rel);
  const Visible& value = rows->columns.front();
  return value.value ? value.value : binder.read(value.id, span);
}

}  // namespace mergelint::plan
