// Tables, subqueries and joins, and the names by which their columns are read.

#include <algorithm>
#include <utility>

#include "dialect/conditions.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/ast.hpp"
#include "transpile/query/block.hpp"

namespace mergelint::transpile {
namespace {

using JoinKind = plan::Join::Kind;

void bind_columns(Writer& writer, const Range& range, std::span<const std::string> names, const Placement& placement) {
  for (size_t i = 0; i < range.columns.size(); ++i) {
    const plan::ColumnId id = range.columns[i];
    const bool is_bare = placement.alone != nullptr && !placement.alone->aliases.contains(writer.column(id).key);
    writer.bindings[id] = names[i].empty()
                              ? Binding{}
                              : Binding{column_sql(range.qualifier, names[i]), names[i], is_bare ? writer.depth : -1};
  }
}

/// A table or a CTE.
Range named_range(Writer& writer, const plan::Rel& rel, const Written& table, std::string_view own_name,
                  const ast::Relation* syntax, const Placement& placement) {
  const bool has_alias = syntax != nullptr && syntax->alias;
  Range range{.qualifier = claim_qualifier(writer, has_alias          ? spell(*syntax->alias, writer.to)
                                                   : own_name.empty() ? "t"
                                                                      : own_name),
              .columns = rel.columns,
              .exact = !table.partial};
  range.sql = table_sql(table.name, !has_alias && range.qualifier == own_name ? "" : range.qualifier);
  bind_columns(writer, range, table.names, placement);
  return range;
}

Range table_range(Writer& writer, const plan::Rel& rel, const ast::Relation* syntax, const Placement& placement) {
  const catalog::TablePtr& table = rel.as<plan::Scan>()->table;
  require_readable(writer.job, *table, rel.span);
  Written written;
  for (const plan::ColumnId id : rel.columns) written.names.push_back(name_of(writer, id));
  if (table->kind == catalog::Table::Kind::Stage) {
    written.name = staged_table(writer, *table, rel.span);
    return named_range(writer, rel, written, written.name, syntax, placement);
  }
  const auto* reference = syntax != nullptr ? std::get_if<ast::TableRef>(&syntax->node) : nullptr;
  if (reference == nullptr) refuse(rel.span, "this source of rows is not translated");
  written.name = writer.job.tables.write(reference->name, table);
  Range range = named_range(writer, rel, written, TableNames::qualifier(written.name, reference->name, writer.to),
                            syntax, placement);
  if (ast::QueryPtr feed = table->stream_of ? change_feed(writer, *table, rel.span) : nullptr)
    range.sql = table_sql(std::move(feed), range.qualifier);
  return range;
}

Range subquery_range(Writer& writer, const plan::Rel& rel, const ast::Relation* syntax, const Placement& placement) {
  const auto* shared = rel.as<plan::Shared>();
  // Outside any WITH, a CTE is simply the subquery.
  const bool is_inlined = shared != nullptr && !is_recursive(*shared->definition);
  if (shared != nullptr && writer.inlines_ctes && (!is_inlined || !is_repeatable(*shared->definition->query)))
    writer.lacks(rel.span, "WITH in a MERGE, and this CTE cannot be written where it is read");
  const auto* renamed = rel.as<plan::Project>();
  if (renamed != nullptr && syntax != nullptr && std::holds_alternative<ast::TableRef>(syntax->node)) {
    writer.from_items.emplace(renamed->input.get(), syntax);
  }
  WithScope scope(writer);
  const std::vector<std::string> neighbours = writer.qualifiers;
  if (!placement.lateral) writer.qualifiers.resize(placement.first_neighbour);
  Block block = is_inlined ? select_all(writer, *shared->definition->query) : select_all(writer, rel, true);
  writer.qualifiers = neighbours;
  const ast::With with = scope.close();
  for (size_t i = 0; i < block.items.size(); ++i) block.items[i].id = rel.columns[i];

  std::string alias = shared != nullptr ? spell(shared->definition->name, {}, writer.to) : "subquery";
  if (syntax != nullptr && syntax->alias) alias = spell(*syntax->alias, writer.to);
  Range range = close(writer, block, alias, placement);
  if (with.ctes.empty()) return range;
  range.query->with = with;
  range.sql = table_sql(range.query, range.qualifier);
  return range;
}

/// 1 if it reads only these columns, 2 if only others, and 3 if both.
unsigned sides_read(const plan::Expr& expr, std::span<const plan::ColumnId> side) {
  unsigned seen = 0;
  for (const plan::ColumnId id : plan::columns_read(expr)) seen |= std::ranges::find(side, id) != side.end() ? 1U : 2U;
  return seen;
}

/// Whether ON has a subquery that can be computed on neither side before they meet.
bool has_pairwise_subquery(const plan::Join::Step& step) {
  const auto sides = [&](const plan::ExprPtr& expr) { return sides_read(*expr, step.right->columns); };
  const unsigned optional = step.kind == JoinKind::Left ? 1 : step.kind == JoinKind::Right ? 2 : 0;
  return step.condition && std::ranges::any_of(plan::conjuncts(step.condition), [&](const plan::ExprPtr& part) {
           const auto* test = part->as<plan::Compare>();
           return plan::has_node<plan::Subquery>(*part) && sides(part) != optional &&
                  (test == nullptr || sides(test->left) * sides(test->right) != 2);
         });
}

class JoinWriter {
 public:
  JoinWriter(Writer& writer, Block& block)
      : writer_(writer), block_(block), first_neighbour_(writer.qualifiers.size()) {}

  void add_first(const plan::Rel& rel) {
    if (const auto* join = rel.as<plan::Join>(); join != nullptr && !writer_.from_items.contains(&rel)) {
      add_first(*join->first);
      for (const plan::Join::Step& step : join->steps) add(step);
    } else if (rel.as<plan::Expand>() != nullptr) {
      write_expansion(writer_, rel, nullptr, block_);
    } else if (!rel.columns.empty() || rel.as<plan::Values>() == nullptr) {
      block_.from = keep(write_range(writer_, rel, {first_neighbour_}));
    }
  }

 private:
  ast::RelationPtr keep(Range range) { return block_.ranges.emplace_back(std::move(range)).sql; }

  ast::RelationPtr right_side(const plan::Join::Step& step) {
    if (step.right->as<plan::Join>() == nullptr || writer_.from_items.contains(step.right.get())) {
      return keep(write_range(writer_, *step.right, {first_neighbour_, step.lateral}));
    }
    Block inner;
    JoinWriter(writer_, inner).add_first(*step.right);
    if (!inner.where.empty()) refuse(step.span, "a semi join inside another join is not translated");
    for (Range& range : inner.ranges) keep(std::move(range));
    return inner.from;
  }

  void add_test(const plan::Join::Step& step) {
    const size_t ranges = block_.ranges.size();
    const ast::RelationPtr from = right_side(step);
    block_.ranges.resize(ranges);
    const Sql test = exists(from, condition(writer_, step.condition));
    block_.where = both(block_.where, step.kind == JoinKind::Semi ? test : negation(test));
  }

  void add(const plan::Join::Step& step) {
    if (step.right->as<plan::Expand>() != nullptr) return write_expansion(writer_, *step.right, &step, block_);
    if (step.kind == JoinKind::Semi || step.kind == JoinKind::Anti) return add_test(step);
    const bool keeps_right = step.kind == JoinKind::Right || step.kind == JoinKind::Full;
    if (!block_.from || (keeps_right && !block_.where.empty())) refuse(step.span, "this join is not translated");
    if (step.kind == JoinKind::Full && !writer_.offers(Construct::FullJoinOnAnyCondition) && step.condition &&
        !joins_by_equality(step.condition, step.right->columns)) {
      writer_.lacks(step.span, "FULL JOIN without an = in its condition");
    }
    if (step.kind != JoinKind::Inner && !condition_facts(writer_.to).subqueries_in_outer_joins &&
        has_pairwise_subquery(step))
      writer_.lacks(step.span, "such subquery in the ON of an outer join");
    const bool applies = step.lateral && !writer_.offers(Construct::Lateral);
    const auto* constant = step.condition ? step.condition->as<plan::Constant>() : nullptr;
    const bool always = !step.condition || (constant != nullptr && constant->value.is_true());
    if (applies && (!always || keeps_right || !has_form(writer_.to, "cross apply")))
      writer_.lacks(step.span, "LATERAL");
    using enum ast::JoinKind;
    constexpr ast::JoinKind kinds[] = {Inner, Left, Right, Full};
    ast::JoinStep written{.kind = kinds[static_cast<size_t>(step.kind)], .right = right_side(step), .span = step.span};
    auto* derived = std::get_if<ast::Derived>(&written.right->node);
    if (derived != nullptr) derived->lateral = step.lateral;
    // The printer writes APPLY for a lateral join that has no ON.
    if (written.kind == Inner && (!step.condition || applies)) {
      written.kind = Cross;
    } else if (!applies || derived == nullptr) {
      written.on = (step.condition ? condition(writer_, step.condition) : truth(writer_, true)).tree;
    }
    add_join(block_, std::move(written));
  }

  Writer& writer_;
  Block& block_;
  size_t first_neighbour_;
};

}  // namespace

void add_join(Block& block, ast::JoinStep step) {
  if (!std::holds_alternative<ast::Joins>(block.from->node))
    block.from = std::make_shared<ast::Relation>(ast::Relation{ast::Joins{block.from}});
  std::get<ast::Joins>(block.from->node).steps.push_back(std::move(step));
}

std::string claim_qualifier(Writer& writer, std::string_view wanted) {
  return writer.qualifiers.emplace_back(unused_name(wanted, writer.qualifiers));
}

bool joins_by_equality(const plan::ExprPtr& on, std::span<const plan::ColumnId> left) {
  const auto sides = [&](const plan::ExprPtr& expr) { return sides_read(*expr, left); };
  return on->as<plan::Constant>() != nullptr || sides(on) == 0 ||
         std::ranges::any_of(plan::conjuncts(on), [&](const plan::ExprPtr& part) {
           const auto* test = part->as<plan::Compare>();
           return test != nullptr && test->op == plan::CompareOp::Equal && sides(test->left) * sides(test->right) == 2;
         });
}

Sql exists(ast::RelationPtr from, const Sql& where) {
  return build::exists(build::select({select_item("1")}, std::move(from), where.tree));
}

Range close(Writer& writer, const Block& block, std::string_view alias, const Placement& placement) {
  const Written query = render(writer, block, Use::Named);
  Range range{.qualifier = claim_qualifier(writer, alias), .exact = !query.partial, .query = query.query};
  for (const Item& item : block.items) range.columns.push_back(item.id);
  const bool is_list =
      !block.rows.empty() && block.stage == Block::Stage::Combined && writer.offers(Construct::ValuesTable);
  const ast::QueryPtr values = is_list ? values_of(writer, block.rows) : nullptr;
  range.sql = table_sql(values ? values : query.query, range.qualifier);
  if (values) range.sql->column_aliases = name_list(query.names);
  bind_columns(writer, range, query.names, placement);
  return range;
}

ast::QueryPtr values_of(const Writer& writer, const std::vector<std::vector<Sql>>& rows) {
  const auto has_call = [&](const Sql& cell) {
    if (const auto* cast = cell.as<ast::Cast>()) return !Sql(cast->operand).is_null();
    // A form or a constant is a text in the tree, where only a bracket shows a call.
    return !cell.atom().starts_with('\'') && writer.text(cell).find_first_of("([") != std::string::npos;
  };
  ast::Values list;
  for (const std::vector<Sql>& row : rows) {
    if (!writer.offers(Construct::CallsInValues) && std::ranges::any_of(row, has_call)) return nullptr;
    list.rows.push_back(trees(row));
  }
  return build::query(std::move(list));
}

Range write_range(Writer& writer, const plan::Rel& rel, const Placement& placement) {
  const auto found = writer.from_items.find(&rel);
  const ast::Relation* syntax = found != writer.from_items.end() ? found->second : nullptr;
  const auto* shared = rel.as<plan::Shared>();
  Range range;
  if (rel.as<plan::Scan>() != nullptr) {
    range = table_range(writer, rel, syntax, placement);
  } else if (rel.as<plan::Previous>() != nullptr && writer.recursion != nullptr) {
    range = named_range(writer, rel, *writer.recursion, writer.recursion->name, syntax, placement);
  } else if (shared != nullptr && writer.with != nullptr && !writer.inlines_ctes) {
    const Written& cte = define(writer, *shared->definition);
    range = named_range(writer, rel, cte, cte.name, syntax, placement);
  } else {
    range = subquery_range(writer, rel, syntax, placement);
  }
  if (syntax != nullptr) range.sql->span = syntax->span;
  return range;
}

Block write_from(Writer& writer, const plan::Rel& rel, const Demand& demand) {
  Block block;
  const bool is_one_row = rel.columns.empty() && rel.as<plan::Values>() != nullptr;
  if (rel.as<plan::Join>() != nullptr || rel.as<plan::Expand>() != nullptr || is_one_row) {
    JoinWriter(writer, block).add_first(rel);
    if (!block.where.empty()) block.stage = Block::Stage::Where;
  } else {
    block.ranges.push_back(write_range(writer, rel, {.first_neighbour = writer.qualifiers.size(), .alone = &demand}));
    block.from = block.ranges.front().sql;
  }
  return block;
}

}  // namespace mergelint::transpile
