// The nodes above FROM, each put into its clause.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "transpile/query/block.hpp"
#include "value/aggregate.hpp"

namespace mergelint::transpile {
namespace {

using Stage = Block::Stage;

Block block_of(Writer& writer, const plan::Rel& rel, const Demand& demand);

/// Unless it has its items already.
Block showing_all(const Writer& writer, Block block, const plan::Rel& rel) {
  if (block.stage >= Stage::Items) return block;
  for (const plan::ColumnId id : rel.columns) block.items.push_back(item_for(writer, id));
  block.stage = Stage::Items;
  return block;
}

/// Null unless the expression is the column of one of the items.
const Item* item_showing(const Block& block, const plan::Expr& expr) {
  const auto* column = expr.as<plan::ColumnRef>();
  return column == nullptr ? nullptr
                           : find_or_null(block.items, [&](const Item& item) { return item.id == column->id; });
}

/// Whether a clause of this SELECT could take an item's alias for a column.
bool may_read_aliases(const plan::Rel& rel) {
  if (const auto* filter = rel.as<plan::Filter>())
    return filter->input->as<plan::Window>() || filter->input->as<plan::Group>();
  if (const auto* window = rel.as<plan::Window>()) return may_read_aliases(*window->input);
  const auto* group = rel.as<plan::Group>();
  return group != nullptr && !std::ranges::all_of(group->keys, [](const plan::ExprPtr& key) {
           return key->as<plan::ColumnRef>() != nullptr;
         });
}

class NodeWriter {
 public:
  NodeWriter(Writer& writer, const plan::Rel& rel, const Demand& demand)
      : writer_(writer), rel_(rel), demand_(demand), first_qualifier_(writer.qualifiers.size()) {}

  /// Tables, joins and table functions.
  template <class Node>
  Block operator()(const Node& /*node*/) {
    return write_from(writer_, rel_, demand_);
  }

  Block operator()(const plan::Values& node) {
    if (rel_.columns.empty()) return {};
    Block block = combined(writer_, rel_);
    for (const std::vector<plan::ExprPtr>& row : node.rows) {
      std::vector<Sql>& cells = block.rows.emplace_back();
      for (const plan::ExprPtr& cell : row) {
        const Type& type = writer_.column(rel_.columns[cells.size()]).type;
        cells.push_back(anchored(cell->span, typed_null(value(writer_, *cell), type, block.rows.size() == 1)));
      }
    }
    return block;
  }

  Block operator()(const plan::Filter& node) {
    Demand demand = demand_;
    demand.add_reads(node.condition);
    Block block = block_of(writer_, *node.input, demand);
    const bool qualifies = block.stage == Stage::Window || block.stage == Stage::Qualify;
    if (block.stage > Stage::Qualify || (qualifies && !writer_.offers(Construct::Qualify))) {
      block = reopened(block, *node.input, demand, qualifies ? "ranked" : "filtered");
    }
    block.stage = block.stage <= Stage::Where    ? Stage::Where
                  : block.stage <= Stage::Having ? Stage::Having
                                                 : Stage::Qualify;
    Sql& place = block.stage == Stage::Where    ? block.where
                 : block.stage == Stage::Having ? block.having
                                                : block.qualify;
    place = both(place, condition(writer_, node.condition));
    return block;
  }

  Block operator()(const plan::Group& node) {
    Demand demand{.aliases = demand_.aliases};
    plan::for_each_expr(rel_, [&](const plan::ExprPtr& expr) { demand.add_reads(expr); });
    Block block = block_of(writer_, *node.input, demand);
    if (block.stage > Stage::Where) block = reopened(block, *node.input, demand, "ungrouped");
    std::vector<Binding> bindings;
    build::Exprs keys;
    for (const plan::ExprPtr& key : node.keys) {
      const Item item = item_of(*key);
      if (item.sql.empty()) refuse_star(key->span);
      const Sql compared = comparable(writer_, item.sql, key->type, key->span);
      // Of the spellings that fall into one group, any may stand for it.
      const bool is_folded = !writer_.same(compared, item.sql) && node.sets.empty();
      bindings.push_back(is_folded ? Binding{function_call("MIN", {item.sql})} : Binding{item.sql, item.shown_name});
      if (!item.is_constant || !node.sets.empty())
        keys.push_back(anchored(key->span, is_folded ? compared : item.sql).tree);
    }
    for (const plan::AggregateCall& call : node.calls) {
      const bool picks_any = call.function != nullptr && call.function->is(Agg::AnyValue) && !call.filter;
      const auto is_picked = [&](const plan::ExprPtr& each) { return plan::same_expr(*each, *call.arguments.front()); };
      const plan::ExprPtr* key = picks_any && node.sets.empty() ? find_or_null(node.keys, is_picked) : nullptr;
      const auto* column = key != nullptr ? (*key)->as<plan::ColumnRef>() : nullptr;
      bindings.push_back({column != nullptr ? writer_.bindings[column->id].sql
                                            : write_aggregate(writer_, call, type_of_column(bindings.size()))});
    }
    for (size_t i = 0; i < bindings.size(); ++i) writer_.bindings[rel_.columns[i]] = bindings[i];
    if (!keys.empty()) block.group_by = node.sets.empty() ? keys : build::Exprs{grouping_sets(node, keys)};
    // Constant keys make one group of all rows, but none of no rows.
    if (keys.empty() && !node.keys.empty()) block.having = infix(build::call("COUNT", {build::star()}), ">", "0");
    block.stage = Stage::Group;
    return block;
  }

  Block operator()(const plan::Window& node) {
    Demand demand = demand_;
    plan::for_each_expr(rel_, [&](const plan::ExprPtr& expr) { demand.add_reads(expr); });
    Block block = block_of(writer_, *node.input, demand);
    if (block.stage > Stage::Having) block = reopened(block, *node.input, demand, "kept");
    size_t column = node.input->columns.size();
    for (const plan::WindowCall& call : node.calls) {
      writer_.bindings[rel_.columns[column]] = {write_window(writer_, call, type_of_column(column))};
      if (call.kind == plan::WindowCall::Kind::RowNumber) writer_.bindings[rel_.columns[column]].spare_name = "row_num";
      ++column;
    }
    block.stage = Stage::Window;
    return block;
  }

  Block operator()(const plan::Project& node) {
    Demand demand;
    for (size_t i = 0; i < node.values.size(); ++i) {
      demand.add_reads(node.values[i]);
      const auto* column = node.values[i]->as<plan::ColumnRef>();
      const std::string& key = writer_.column(rel_.columns[i]).key;
      const bool renames = column == nullptr || writer_.column(column->id).key != key;
      if (column != nullptr) demand.names.emplace(column->id, name_of(writer_, rel_.columns[i]));
      if (renames && !key.empty() && (demand_.sorted || may_read_aliases(*node.input))) demand.aliases.insert(key);
    }
    Block block = block_of(writer_, *node.input, demand);
    if (block.stage >= Stage::Items && !only_picks(node, block))
      block = reopened(block, *node.input, demand, "selected");
    std::vector<Item> items;
    for (size_t i = 0; i < node.values.size(); ++i) {
      const Item* picked = item_showing(block, *node.values[i]);
      Item item = picked != nullptr ? *picked : item_of(*node.values[i]);
      item.id = rel_.columns[i];
      if (picked == nullptr || !writer_.column(item.id).name.empty()) item.name = name_of(writer_, item.id);
      if (picked == nullptr) item.span = writer_.column(item.id).span;
      if (item.shows && equals_key(item.id, *item.shows)) item.name = item.shown_name;
      items.push_back(std::move(item));
    }
    for (const Item& item : items) writer_.bindings[item.id] = {item.sql};
    block.items = std::move(items);
    block.stage = std::max(block.stage, Stage::Items);
    return block;
  }

  Block operator()(const plan::Distinct& node) {
    Block block = with_items(*node.input, {.sorted = demand_.sorted});
    if (block.stage > Stage::Distinct) block = enclosed(block, *node.input, "repeated");
    block.distinct = true;
    block.stage = Stage::Distinct;
    return block;
  }

  Block operator()(const plan::SetOperation& node) {
    if (node.all && node.op != plan::SetOperation::Op::Union && !writer_.offers(Construct::SetOperationAll))
      writer_.lacks(rel_.span, "EXCEPT ALL or INTERSECT ALL");
    // The plan lists the operators in the order of the syntax.
    return combine(static_cast<ast::SetOperation::Op>(node.op), node.all, node.inputs);
  }

  Block operator()(const plan::Recursion& node) {
    if (!node.all && !writer_.offers(Construct::SetOperationAll))
      writer_.lacks(rel_.span, "recursion with a plain UNION");
    Block block = combine(ast::SetOperation::Op::Union, node.all, std::vector{node.anchor, node.step});
    for (Block& branch : block.branches) pin_types(writer_, branch, rel_, true);
    return block;
  }

  Block operator()(const plan::Sort& node) {
    Block block = with_items(*node.input, {.sorted = true});
    const bool has_top = has_form(writer_.to, "top", 1) && node.limit && !node.offset && !node.with_ties;
    const bool computes = std::ranges::any_of(node.keys, [&](const plan::SortKey& key) {
      const auto* column = key.value->as<plan::ColumnRef>();
      return column == nullptr || Sql(write_sort_key(writer_, "x", key).front().value).atom() != "x";
    });
    if (block.stage == Stage::Order || (block.stage >= Stage::Distinct && computes) ||
        (block.is_combined() && has_top)) {
      block = enclosed(block, *node.input, "unsorted");
    }
    for (const plan::SortKey& key : node.keys) {
      const Item* item = item_showing(block, *key.value);
      if (item == nullptr || !item->is_constant)
        block.order.push_back({item != nullptr ? item->sql : value(writer_, *key.value), key});
    }
    block.limit = limit_of(node, has_top);
    block.stage = Stage::Order;
    return block;
  }

 private:
  const Type& type_of_column(size_t index) const { return writer_.column(rel_.columns[index]).type; }
  bool equals_key(plan::ColumnId a, plan::ColumnId b) const {
    return !writer_.column(a).key.empty() && writer_.column(a).key == writer_.column(b).key &&
           writer_.bindings[b].name == name_of(writer_, b);
  }

  Item item_of(const plan::Expr& expr) {
    const auto* column = expr.as<plan::ColumnRef>();
    if (column == nullptr)
      return {.sql = value(writer_, expr), .is_constant = constant_value(expr, writer_.from).has_value()};
    Item item = item_for(writer_, column->id);
    if (!item.sql.empty()) item.sql = value(writer_, expr);
    if (item.sql.is_null()) return {.sql = item.sql, .is_constant = true};
    return item;
  }

  /// Some engines settle a column's type from its first two branches, and take a bare NULL for a text.
  Sql typed_null(const Sql& sql, const Type& type, bool is_first) const {
    const bool needs_type = is_first && sql.is_null() && type.kind != TypeKind::Unknown &&
                            type.kind != TypeKind::Text && semantics(writer_.to).untyped_string_literals;
    return needs_type ? cast_to(writer_, sql, type, rel_.span) : sql;
  }

  /// Whether the projection can take the place of the block's own items.
  static bool only_picks(const plan::Project& node, const Block& block) {
    const bool must_keep_all = block.distinct || block.is_combined();
    if (must_keep_all && node.values.size() != block.items.size()) return false;
    for (size_t i = 0; i < node.values.size(); ++i) {
      const auto* column = node.values[i]->as<plan::ColumnRef>();
      if (column == nullptr ? block.stage != Stage::Items : must_keep_all && column->id != block.items[i].id)
        return false;
    }
    return true;
  }

  Block with_items(const plan::Rel& input, Demand demand) {
    demand.columns.insert(input.columns.begin(), input.columns.end());
    return showing_all(writer_, block_of(writer_, input, demand), input);
  }

  /// A new block that reads the old one as a table.
  Block reopened(Block block, const plan::Rel& input, const Demand& demand, std::string_view alias) {
    if (block.stage < Stage::Items) {
      for (const plan::ColumnId id : input.columns) {
        if (!demand.columns.contains(id)) continue;
        block.items.push_back(item_for(writer_, id));
        Item& item = block.items.back();
        if (const auto shown = demand.names.find(id); item.name.empty() && shown != demand.names.end())
          item.name = shown->second;
        if (item.name.empty() && !item.sql.empty()) item.name = writer_.bindings[id].spare_name;
      }
      // A `*` would carry the helping columns along.
      for (Range& range : block.ranges) range.exact = false;
    }
    writer_.qualifiers.resize(first_qualifier_);
    Block outer;
    outer.ranges.push_back(close(writer_, block, alias, {.first_neighbour = first_qualifier_, .alone = &demand}));
    outer.from = outer.ranges.front().sql;
    return outer;
  }

  Block enclosed(const Block& block, const plan::Rel& input, std::string_view alias) {
    return showing_all(writer_, reopened(block, input, {}, alias), input);
  }

  /// A NULL under DISTINCT leaves the combined column without a type, though another branch has one.
  const Type& type_among(std::span<const plan::RelPtr> inputs, size_t index) const {
    const Type* type = &type_of_column(index);
    for (const plan::RelPtr& input : inputs) {
      if (type->kind == TypeKind::Unknown && index < input->columns.size())
        type = &writer_.column(input->columns[index]).type;
    }
    return *type;
  }

  Block combine(ast::SetOperation::Op op, bool all, std::span<const plan::RelPtr> inputs) {
    Block block = combined(writer_, rel_);
    block.combiner = {.op = op, .all = all, .keyword = rel_.span};
    for (const plan::RelPtr& input : inputs) {
      Block branch = with_items(*input, {});
      if (branch.stage > Stage::Distinct) branch = enclosed(branch, *input, "branch");
      for (size_t i = 0; i < branch.items.size() && i < rel_.columns.size(); ++i) {
        branch.items[i].sql = typed_null(branch.items[i].sql, type_among(inputs, i),
                                         (&input == inputs.data() && inputs.size() > 2) || branch.distinct);
      }
      block.branches.push_back(std::move(branch));
      writer_.qualifiers.resize(first_qualifier_);
    }
    return block;
  }

  static ast::ExprPtr grouping_sets(const plan::Group& node, const build::Exprs& keys) {
    ast::Operation sets{"grouping sets"};
    for (const std::vector<size_t>& set : node.sets) {
      ast::Operation row{"row"};
      for (const size_t key : set) row.operands.push_back(keys[key]);
      sets.operands.push_back(build::expr(std::move(row)));
    }
    return build::expr(std::move(sets));
  }

  ast::Limit limit_of(const plan::Sort& node, bool has_top) {
    const auto amount = [&](const plan::ExprPtr& given) {
      const auto* constant = given ? given->as<plan::Constant>() : nullptr;
      return !given || (constant != nullptr && constant->value.is_null()) ? nullptr : plain_value(writer_, *given).tree;
    };
    ast::Limit limit{amount(node.limit), amount(node.offset), node.with_ties};
    const size_t amounts = (limit.count ? 1 : 0) + (limit.offset ? 1 : 0);
    const std::string_view plain = amounts == 2 ? "limit and offset" : limit.count ? "limit" : "offset";
    const std::string_view form = has_top ? "top" : node.with_ties ? "limit with ties" : plain;
    if (amounts > 0 && ((node.with_ties && !limit.count) || !has_form(writer_.to, form, amounts)))
      writer_.lacks(rel_.span, "such a limit");
    if (!limit.count && limit.offset && has_form(writer_.to, "no limit"))
      limit.count = build::verbatim(phrase(writer_.to, "no limit"));
    return limit;
  }

  Writer& writer_;
  const plan::Rel& rel_;
  const Demand& demand_;
  size_t first_qualifier_;
};

Block block_of(Writer& writer, const plan::Rel& rel, const Demand& demand) {
  if (writer.from_items.contains(&rel)) return write_from(writer, rel, demand);
  return std::visit(NodeWriter(writer, rel, demand), rel.node);
}

}  // namespace

Block combined(const Writer& writer, const plan::Rel& rel) {
  Block block{.stage = Stage::Combined};
  for (const plan::ColumnId id : rel.columns) {
    const Sql sql = writer.column(id).rest ? Sql() : fmt::format("column{}", block.items.size() + 1);
    block.items.push_back({.id = id, .sql = sql, .name = name_of(writer, id)});
  }
  return block;
}

Block select_all(Writer& writer, const plan::Rel& rel, bool is_from_item) {
  const size_t qualifiers = writer.qualifiers.size();
  const Demand demand{.columns = {rel.columns.begin(), rel.columns.end()}};
  ++writer.depth;
  Block block = is_from_item ? std::visit(NodeWriter(writer, rel, demand), rel.node) : block_of(writer, rel, demand);
  block = showing_all(writer, std::move(block), rel);
  --writer.depth;
  writer.qualifiers.resize(qualifiers);
  return block;
}

ast::QueryPtr write_query(Writer& writer, const plan::Rel& rel, Use use, std::span<const std::string> names) {
  WithScope scope(writer);
  Block block = select_all(writer, rel);
  if (use == Use::Table) pin_types(writer, block.branches.empty() ? block : block.branches.front(), rel, false);
  ast::QueryPtr query = render(writer, block, use, names).query;
  query->with = scope.close();
  return query;
}

}  // namespace mergelint::transpile
