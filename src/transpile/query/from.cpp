// Tables, subqueries and joins, and the names by which their columns are read.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dialect/merge_syntax.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"
#include "transpile/query/block.hpp"

namespace mergelint::transpile {
namespace {

using JoinKind = plan::Join::Kind;

void bind_columns(Writer& writer, const Range& range, std::span<const std::string> names, const Placement& placement) {
  for (size_t i = 0; i < range.columns.size(); ++i) {
    const plan::ColumnId id = range.columns[i];
    const bool is_bare =
        placement.alone != nullptr && !placement.alone->aliases.contains(writer.statement.columns[id].key);
    writer.bindings[id] = names[i].empty()
                              ? Binding{}
                              : Binding{{range.qualifier + "." + names[i]}, names[i], is_bare ? writer.depth : -1};
  }
}

/// A table or a CTE, whose name `table.sql` holds.
Range named_range(Writer& writer, const plan::Rel& rel, const Written& table, std::string_view own_name,
                  const ast::Relation* syntax, const Placement& placement) {
  const bool has_alias = syntax != nullptr && syntax->alias;
  Range range{.qualifier = claim_qualifier(writer, has_alias          ? spell(*syntax->alias, writer.to)
                                                   : own_name.empty() ? "t"
                                                                      : own_name),
              .columns = rel.columns,
              .exact = !table.partial};
  range.sql = !has_alias && range.qualifier == own_name ? table.sql : aliased(writer, table.sql, range.qualifier);
  bind_columns(writer, range, table.names, placement);
  return range;
}

Range table_range(Writer& writer, const plan::Rel& rel, const ast::Relation* syntax, const Placement& placement) {
  const catalog::TablePtr& table = rel.as<plan::Scan>()->table;
  require_plain(*table, rel.span);
  const auto* reference = syntax != nullptr ? std::get_if<ast::TableRef>(&syntax->node) : nullptr;
  if (reference == nullptr) refuse("this source of rows is not translated", rel.span);
  Written written{writer.job.tables.write(reference->name, table)};
  for (const plan::ColumnId id : rel.columns) written.names.push_back(name_of(writer, id));
  return named_range(writer, rel, written, TableNames::qualifier(written.sql, reference->name, writer.to), syntax,
                     placement);
}

Range subquery_range(Writer& writer, const plan::Rel& rel, const ast::Relation* syntax, const Placement& placement) {
  const auto* shared = rel.as<plan::Shared>();
  // Outside any WITH, a CTE is simply the subquery.
  const bool is_inlined = shared != nullptr && !is_recursive(*shared->definition);
  const auto* renamed = rel.as<plan::Project>();
  if (renamed != nullptr && syntax != nullptr && std::holds_alternative<ast::TableRef>(syntax->node)) {
    writer.from_items.emplace(renamed->input.get(), syntax);
  }
  WithScope scope(writer);
  const std::vector<std::string> neighbours = writer.qualifiers;
  if (!placement.lateral) writer.qualifiers.resize(placement.first_neighbour);
  Block block = is_inlined ? select_all(writer, *shared->definition->query) : select_all(writer, rel, true);
  writer.qualifiers = neighbours;
  const std::string with = scope.close();
  for (size_t i = 0; i < block.items.size(); ++i) block.items[i].id = rel.columns[i];

  std::string alias = shared != nullptr ? spell(shared->definition->name, {}, writer.to) : "subquery";
  if (syntax != nullptr && syntax->alias) alias = spell(*syntax->alias, writer.to);
  Range range = close(writer, block, alias, placement);
  if (with.empty()) return range;
  range.query.insert(0, with);
  range.sql = aliased(writer, nested(range.query), range.qualifier);
  return range;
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
  std::string keep(Range range) { return block_.ranges.emplace_back(std::move(range)).sql; }

  std::string right_side(const plan::Join::Step& step) {
    if (step.right->as<plan::Join>() == nullptr || writer_.from_items.contains(step.right.get())) {
      return keep(write_range(writer_, *step.right, {first_neighbour_, step.lateral}));
    }
    Block inner;
    JoinWriter(writer_, inner).add_first(*step.right);
    if (!inner.where.empty()) refuse("a semi join inside another join is not translated", step.span);
    for (Range& range : inner.ranges) keep(std::move(range));
    return "(\n" + indented(inner.from) + "\n)";
  }

  void add_test(const plan::Join::Step& step) {
    const size_t ranges = block_.ranges.size();
    const std::string from = right_side(step);
    block_.ranges.resize(ranges);
    const Sql test = exists(from, condition(writer_, step.condition));
    block_.where = both(block_.where, step.kind == JoinKind::Semi ? test : negation(test));
    writer_.spend(block_.where.text.size(), step.span);
  }

  void add(const plan::Join::Step& step) {
    if (step.right->as<plan::Expand>() != nullptr) return write_expansion(writer_, *step.right, &step, block_);
    if (step.kind == JoinKind::Semi || step.kind == JoinKind::Anti) return add_test(step);
    const bool keeps_right = step.kind == JoinKind::Right || step.kind == JoinKind::Full;
    if (block_.from.empty() || (keeps_right && !block_.where.empty())) refuse("this join is not translated", step.span);
    if (step.kind == JoinKind::Full && !writer_.offers(Construct::FullJoinOnAnyCondition) && step.condition &&
        !joins_by_equality(step.condition, step.right->columns)) {
      writer_.lacks("FULL JOIN without an = in its condition", step.span);
    }
    constexpr std::string_view words[] = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"};
    const bool is_cross = step.kind == JoinKind::Inner && !step.condition;
    std::string line(is_cross ? "CROSS JOIN" : words[static_cast<size_t>(step.kind)]);
    const bool applies = step.lateral && !writer_.offers(Construct::Lateral);
    if (applies) {
      const auto* constant = step.condition ? step.condition->as<plan::Constant>() : nullptr;
      line = phrase(writer_.to, step.kind == JoinKind::Inner ? "cross apply" : "outer apply");
      if (line.empty() || (step.condition && (constant == nullptr || !constant->value.is_true())))
        writer_.lacks("LATERAL", step.span);
    }
    line += (step.lateral && !applies ? " LATERAL " : " ") + right_side(step);
    if (!is_cross && !applies) {
      const std::string on = "ON " + (step.condition ? condition(writer_, step.condition) : truth(writer_, true)).text;
      line += fits_on_a_line(line.substr(line.rfind('\n') + 1) + on) ? " " + on : "\n" + indented(on);
    }
    block_.from += "\n" + writer_.comments.anchored(step.span, line);
  }

  Writer& writer_;
  Block& block_;
  size_t first_neighbour_;
};

}  // namespace

void require_plain(const catalog::Table& table, Span span) {
  using Kind = catalog::Table::Kind;
  const bool has_stream_columns = std::ranges::any_of(
      table.columns, [](const catalog::Column& column) { return column.key.starts_with("metadata$"); });
  if (table.kind == Kind::Stream || has_stream_columns) {
    refuse(fmt::format("{} is a stream, and no other engine keeps a table's changes so", table.name), span);
  }
  if (table.kind == Kind::Stage) refuse("rows that are read from files cannot be translated", span);
  if (table.kind != Kind::Table && table.kind != Kind::View) refuse("this source of rows is not translated", span);
}

std::string aliased(const Writer& writer, std::string_view table, std::string_view alias) {
  return fmt::format("{}{}{}", table, rejects(writer.to, MergeForm::AliasWithAs) ? " " : " AS ", alias);
}

std::string claim_qualifier(Writer& writer, std::string_view wanted) {
  return writer.qualifiers.emplace_back(unused_name(wanted, writer.qualifiers));
}

bool joins_by_equality(const plan::ExprPtr& on, std::span<const plan::ColumnId> left) {
  // 1 for the left side alone, 2 for the right alone.
  const auto sides = [&](const plan::ExprPtr& expr) {
    unsigned seen = 0;
    for (const plan::ColumnId id : plan::columns_read(*expr))
      seen |= std::ranges::find(left, id) != left.end() ? 1U : 2U;
    return seen;
  };
  return on->as<plan::Constant>() != nullptr || sides(on) == 0 ||
         std::ranges::any_of(plan::conjuncts(on), [&](const plan::ExprPtr& part) {
           const auto* test = part->as<plan::Compare>();
           return test != nullptr && test->op == plan::CompareOp::Equal && sides(test->left) * sides(test->right) == 2;
         });
}

Sql exists(std::string_view from, const Sql& where) {
  return {
      "EXISTS " + nested(fmt::format("SELECT 1\nFROM {}{}", from, where.empty() ? "" : "\n" + headed("WHERE", where))),
      Binds::Predicate};
}

Range close(Writer& writer, const Block& block, std::string_view alias, const Placement& placement) {
  const Written query = render(writer, block, Use::Named);
  Range range{.qualifier = claim_qualifier(writer, alias), .exact = !query.partial, .query = query.sql};
  for (const Item& item : block.items) range.columns.push_back(item.id);
  range.sql = aliased(writer, nested(query.sql), range.qualifier);
  const bool is_list =
      !block.rows.empty() && block.stage == Block::Stage::Combined && writer.offers(Construct::ValuesTable);
  if (is_list && std::ranges::all_of(block.rows, [&](const auto& row) { return fits_in_values(writer, row); })) {
    std::vector<std::string> rows;
    rows.reserve(block.rows.size());
    for (const std::vector<std::string>& row : block.rows) rows.push_back(row_of(row));
    range.sql = aliased(writer, nested(clause("VALUES", rows)), range.qualifier) + " " + bracketed(query.names);
  }
  bind_columns(writer, range, query.names, placement);
  return range;
}

std::string row_of(const std::vector<std::string>& cells) {
  const std::string line = "(" + joined(cells, ", ") + ")";
  return line.find(mark::own_line) == std::string::npos && line.find('\n') == std::string::npos ? line
                                                                                                : bracketed(cells);
}

bool fits_in_values(const Writer& writer, std::span<const std::string> row) {
  return writer.offers(Construct::CallsInValues) || std::ranges::none_of(row, [](const std::string& cell) {
           const std::string text = unmarked(cell);
           return !text.starts_with('\'') && !text.starts_with("CAST(NULL") &&
                  text.find_first_of("([") != std::string::npos;
         });
}

Range write_range(Writer& writer, const plan::Rel& rel, const Placement& placement) {
  const auto found = writer.from_items.find(&rel);
  const ast::Relation* syntax = found != writer.from_items.end() ? found->second : nullptr;
  const auto* shared = rel.as<plan::Shared>();
  Range range;
  if (rel.as<plan::Scan>() != nullptr) {
    range = table_range(writer, rel, syntax, placement);
  } else if (rel.as<plan::Previous>() != nullptr && writer.recursion != nullptr) {
    range = named_range(writer, rel, *writer.recursion, writer.recursion->sql, syntax, placement);
  } else if (shared != nullptr && writer.with != nullptr) {
    const Written& cte = define(writer, *shared->definition);
    range = named_range(writer, rel, cte, cte.sql, syntax, placement);
  } else {
    range = subquery_range(writer, rel, syntax, placement);
  }
  if (syntax != nullptr) range.sql = writer.comments.anchored(syntax->span, range.sql);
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
