#include <fmt/format.h>

#include <algorithm>

#include "dialect/json_syntax.hpp"
#include "dialect/quirks.hpp"
#include "dialect/word_list.hpp"
#include "plan/binder/json_rows.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"

namespace mergelint::plan {
namespace {

bool unnests_scalars(const ast::Relation& relation) {
  const auto* unnest = std::get_if<ast::TableFunction>(&relation.node);
  const auto* array =
      unnest && unnest->call.arguments.size() == 1 ? unnest->call.arguments[0].value->as<ast::Call>() : nullptr;
  return array && array->name.size() == 1 &&
         is_listed(
             "json_extract_array json_query_array json_extract_string_array json_value_array split "
             "regexp_extract_all generate_array generate_date_array generate_timestamp_array",
             to_lower(array->name[0].text));
}

Join::Kind join_kind(ast::JoinKind kind) {
  switch (kind) {
    case ast::JoinKind::Inner:
    case ast::JoinKind::Cross: break;
    case ast::JoinKind::AsOf:
    case ast::JoinKind::Left: return Join::Kind::Left;
    case ast::JoinKind::Right: return Join::Kind::Right;
    case ast::JoinKind::Full: return Join::Kind::Full;
    case ast::JoinKind::Semi: return Join::Kind::Semi;
    case ast::JoinKind::Anti: return Join::Kind::Anti;
  }
  return Join::Kind::Inner;
}

void absorb(Scope& left, Scope& right) {
  for (Range& range : right.ranges) left.ranges.push_back(std::move(range));
  left.joined.insert(left.joined.end(), right.joined.begin(), right.joined.end());
}

void hide(Scope& scope, const std::string& key) {
  std::erase_if(scope.joined, [&](const Visible& column) { return column.key == key; });
  for (Range& range : scope.ranges) {
    range.for_each_match(key, [&](size_t index) { range.columns[index].hidden = true; });
  }
}

std::vector<ast::Name> common_names(Binder& binder, const Scope& left, const Scope& right, Span span) {
  std::vector<ast::Name> names;
  bool open = false;
  for (const Range& range : left.ranges) {
    for (const Range& other : right.ranges) {
      open = open || range.is_open() || other.is_open();
      for (const Visible& column : range.columns) {
        const bool listed = std::ranges::count(names, column.key, &ast::Name::key) > 0;
        if (listed || column.key == "*" || other.find(column.key).empty()) continue;
        names.push_back({.text = column.name, .key = column.key, .span = span});
      }
    }
  }
  if (open) binder.unmodelled("a NATURAL JOIN of tables without DDL", span, false, Problem::Cause::UnknownColumns);
  return names;
}

/// Makes it a lateral join to the nearest row that passes ON. False if it has another form.
bool lower_asof(const Binder& binder, Join::Step& step) {
  const std::string text = to_lower(step.span.text());
  const std::string_view words = trim(std::string_view(text).substr(0, text.find("join")));
  if (!quirks(binder.dialect).asof_in_on || (words != "asof" && words != "asof left")) return false;
  const auto is_right = [&](const ExprPtr& side) {
    const std::vector<ColumnId> read = columns_read(*side);
    return std::ranges::find_first_of(read, step.right->columns) != read.end();
  };
  std::vector<SortKey> nearest;
  for (const ExprPtr& part : conjuncts(step.condition)) {
    const auto* test = part->as<Compare>();
    if (test == nullptr || is_right(test->left) == is_right(test->right)) return false;
    if (is_equality(test->op)) continue;
    const CompareOp op = is_right(test->left) ? test->op : mirrored(test->op);
    if (satisfies(op, -1) == satisfies(op, 1)) return false;
    nearest.push_back({is_right(test->left) ? test->left : test->right, satisfies(op, -1)});
  }
  if (nearest.size() != 1) return false;
  step.right =
      make_rel(Sort{make_filter(step.right, step.condition), nearest, make_constant(binder, Value::integer(1))},
               step.right->columns, step.span);
  step.condition = make_constant(binder, Value::boolean(true));
  step.kind = words == "asof" ? Join::Kind::Inner : Join::Kind::Left;
  step.lateral = true;
  return true;
}

RelPtr bind_joins(Binder& binder, Scope& scope, const Scope* left, const ast::Joins& syntax, Span span) {
  Join join{.first = bind_relation(binder, scope, left, *syntax.first)};
  std::vector<ColumnId> columns = join.first->columns;
  for (const ast::JoinStep& written : syntax.steps) {
    const size_t mark = binder.outer_reads.size();
    Scope right(scope.outer);
    Join::Step step{.kind = join_kind(written.kind), .span = written.span};
    step.right = bind_relation(binder, right, &scope, *written.right);
    const std::vector<ColumnId> read = binder.outer_reads_since(mark, scope.depth);
    step.lateral = std::find_first_of(read.begin(), read.end(), columns.begin(), columns.end()) != read.end();

    const size_t left_ranges = scope.ranges.size();
    const std::vector<ast::Name> shared =
        written.natural ? common_names(binder, scope, right, written.span) : written.using_columns;
    if (shared.empty()) {
      absorb(scope, right);
      step.condition = bind_condition(binder, scope, written.on);
    } else {
      step.condition = join_using(binder, scope, right, shared, step.kind);
    }
    if (written.kind == ast::JoinKind::AsOf && !lower_asof(binder, step)) binder.unmodelled("ASOF JOIN", written.span);
    if (step.kind == Join::Kind::Semi || step.kind == Join::Kind::Anti) {
      scope.ranges.resize(left_ranges);
    } else {
      columns.insert(columns.end(), step.right->columns.begin(), step.right->columns.end());
    }
    join.steps.push_back(std::move(step));
  }
  return make_rel(std::move(join), std::move(columns), span);
}

/// Whether a name in FROM is a column to unnest, as in `FROM t, t.items`, on engines that have structs.
bool names_a_column(Binder& binder, const Scope* left, const ast::QualifiedName& name) {
  if (!binder.facts.struct_fields || name.parts.size() < 2) return false;
  for (const Scope* level = left; level != nullptr; level = level->outer) {
    for (const Range& range : level->ranges) {
      if (range.table_id.empty() && range.is_named(name.parts.front().key)) return true;
    }
  }
  return false;
}

Bound bind_table_ref(Binder& binder, const Scope* left, const ast::TableRef& ref, Range& naming) {
  const ast::QualifiedName& name = ref.name;
  naming.name = catalog::path_of(name);
  binder.note_placeholders(name.parts);
  if (name.parts.size() == 1) {
    const auto cte = std::find_if(binder.ctes.rbegin(), binder.ctes.rend(),
                                  [&](const Cte& candidate) { return candidate.key == name.last().key; });
    if (cte != binder.ctes.rend()) return read_cte(binder, *cte, name.span);
  }
  if (names_a_column(binder, left, name)) return read_unmodelled(binder, "an array read as a table", name.span);
  const catalog::TablePtr table = binder.find(name);
  if (!table->defined && name.last().key == binder.facts.one_row_table) {
    return {.rel = make_rel(Values{{{}}}, {}, name.span)};
  }
  if (ref.other_version) return read_unmodelled(binder, "another version of a table", name.span);
  if (ref.sampled) return read_unmodelled(binder, "a sample of a table", name.span);
  naming.table_id = table->id;
  return read_table(binder, table, name.span);
}

}  // namespace

catalog::Path path_of(const ast::Name& alias) { return {alias.placeholder ? "?" + alias.key : alias.key}; }

Range make_range(Bound&& bound, catalog::Path name) {
  Range range;
  range.name = std::move(name);
  range.columns = std::move(bound.columns);
  range.star_sources = std::move(bound.star_sources);
  return range;
}

ExprPtr join_using(Binder& binder, Scope& left, Scope& right, std::span<const ast::Name> names, Join::Kind kind) {
  std::vector<ExprPtr> tests;
  std::vector<Visible> joined;
  for (const ast::Name& name : names) {
    const ExprPtr left_value = column_in(binder, left, name);
    const ExprPtr right_value = column_in(binder, right, name);
    if (!left_value || !right_value) {
      binder.invalid(fmt::format("both sides must have a column {}", name.text), name.span, false);
      tests.push_back(make_opaque(name.key, {}, false, name.span));
      continue;
    }
    tests.push_back(make_compare(binder, CompareOp::Equal, left_value, right_value, name.span));
    ExprPtr value = kind == Join::Kind::Right ? right_value : left_value;
    if (kind == Join::Kind::Full) value = make_coalesce(binder, {left_value, right_value}, name.span);
    joined.push_back({.name = name.text, .key = name.key, .value = std::move(value)});
    hide(left, name.key);
    hide(right, name.key);
  }
  absorb(left, right);
  left.joined.insert(left.joined.begin(), joined.begin(), joined.end());
  return make_logical(Logical::Op::And, tests, names.front().span.through(names.back().span));
}

RelPtr bind_relation(Binder& binder, Scope& scope, const Scope* left, const ast::Relation& relation) {
  const auto* joins = std::get_if<ast::Joins>(&relation.node);
  if (joins != nullptr && !relation.alias) return bind_joins(binder, scope, left, *joins, relation.span);
  const Scope* lateral = left != nullptr ? left : scope.outer;
  Range naming;
  Bound bound = std::visit(
      Overloaded{
          [&](const ast::TableRef& ref) {
            const bool is_array = relation.alias && json_syntax(binder.dialect).elements.by_name &&
                                  names_a_column(binder, lateral, ref.name);
            return is_array ? bind_named_array(binder, Scope(lateral), ref.name, *relation.alias)
                            : bind_table_ref(binder, lateral, ref, naming);
          },
          [&](const ast::Stage&) { return read_stage(binder, relation.span); },
          [&](const ast::Derived& derived) {
            return bind_query(binder, derived.lateral ? lateral : scope.outer, *derived.query);
          },
          [&](const ast::TableFunction& function) {
            naming.name = {function.call.name.back().key};
            return bind_table_function(binder, Scope(lateral), function, relation);
          },
          [&](const ast::Joins&) { return read_unmodelled(binder, "a join with an alias", relation.span); },
          [&](const ast::Reshaped& reshaped) { return read_unmodelled(binder, reshaped.construct, relation.span); },
      },
      relation.node);
  if (!std::holds_alternative<ast::TableFunction>(relation.node))
    rename_columns(binder, bound, relation.column_aliases, relation.span);
  RelPtr rel = bound.rel;
  if (binder.request.from_items != nullptr) binder.request.from_items->push_back({rel, &relation});
  const auto* expand = rel->as<Expand>();
  Range range = make_range(std::move(bound), std::move(naming.name));
  range.exposes_fields =
      binder.facts.unnest_exposes_fields && expand != nullptr && expand->kind == Expand::Kind::Unnest;
  range.may_be_struct = range.exposes_fields && !unnests_scalars(relation);
  if (relation.alias) {
    range.name = path_of(*relation.alias);
  } else {
    range.table_id = std::move(naming.table_id);
  }
  scope.ranges.push_back(std::move(range));
  return rel;
}

}  // namespace mergelint::plan
