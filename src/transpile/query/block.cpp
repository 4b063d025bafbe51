#include "transpile/query/block.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/semantics.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::transpile {
namespace {

bool has_twins(std::span<const Item> items) {
  std::set<std::string> names;
  return !std::ranges::all_of(
      items, [&](const Item& item) { return item.sql.empty() || names.insert(to_lower(item.name)).second; });
}

/// Whether the items from `first` on are what the range's `*` stands for, and were written so.
bool is_star(const Range& range, std::span<const Item> items, size_t first) {
  if (!range.exact || range.columns.empty() || first + range.columns.size() > items.size()) return false;
  const Span span = items[first].span;
  bool is_needed = span && span.text().ends_with('*');
  for (size_t i = 0; i < range.columns.size(); ++i) {
    const Item& item = items[first + i];
    if (item.shows != range.columns[i] || (!item.sql.empty() && !item.name.empty() && item.name != item.shown_name))
      return false;
    is_needed = is_needed || item.sql.empty();
  }
  return is_needed;
}

class Renderer {
 public:
  Renderer(const Writer& writer, const Block& block, Use use, std::span<const std::string> names)
      : writer_(writer), block_(block), use_(use), items_(block.items) {
    for (size_t i = 0; i < std::min(names.size(), items_.size()); ++i) items_[i].name = names[i];
    if (use == Use::Table || use == Use::View || use == Use::Named) name_apart();
  }

  Written render() {
    for (const Item& item : items_) result_.names.push_back(item.sql.empty() && block_.rows.empty() ? "" : item.name);
    result_.query = !block_.rows.empty() ? rows() : !block_.branches.empty() ? branches() : select();
    result_.query->limit = block_.limit;
    if (use_ == Use::Result || use_ == Use::Table || block_.limit.count || block_.limit.offset) add_order();
    writer_.spend(items_.size(), {});
    return std::move(result_);
  }

 private:
  void name_apart() {
    const bool is_open = std::ranges::any_of(items_, [](const Item& item) { return item.sql.empty(); });
    if (is_open && std::ranges::all_of(items_, [](const Item& item) { return item.shows.has_value(); })) return;
    std::vector<std::string> taken;
    const bool twins = has_twins(items_);
    for (size_t i = 0; i < items_.size(); ++i) {
      if (items_[i].sql.empty()) continue;
      if (items_[i].name.empty()) items_[i].name = fmt::format("column{}", i + 1);
      if (twins) taken.push_back(items_[i].name = unused_name(items_[i].name, taken));
    }
  }

  static ast::SelectItem shown(const Item& item) {
    const bool is_named = item.shows && item.name == item.shown_name;
    ast::SelectItem written = select_item(item.sql, is_named ? "" : item.name);
    written.span = item.span;
    return written;
  }

  /// The range's `*`, with what it needs to give just these items, which one `*` of the original gave. Null if the
  /// engine has no such form.
  ast::ExprPtr modified_star(const Range& range, std::span<const Item> items) const {
    ast::Star star{{build::verbatim_name(range.qualifier)}};
    auto item = items.begin();
    for (const plan::ColumnId id : range.columns) {
      const std::string& name = writer_.bindings[id].name;
      const bool is_here = item != items.end() && item->shows == id;
      if (!is_here && name.empty()) return nullptr;
      if (is_here) {
        if (item->name != name && !item->name.empty())
          star.renamed.push_back({build::verbatim_name(name), build::verbatim_name(item->name)});
        ++item;
      } else if (item != items.end() && item->name == name) {
        star.replaced.push_back({item++->sql.tree, build::verbatim_name(name)});
      } else {
        star.excluded.push_back(build::verbatim_name(name));
      }
    }
    // `EXCLUDE (a) RENAME (b AS a)` and `EXCLUDE (b) REPLACE (b AS a)` have one plan, but put the column elsewhere.
    const bool replaces =
        !star.replaced.empty() || to_lower(items.front().span.text()).find("replace") != std::string::npos;
    const bool is_ambiguous = !star.excluded.empty() && replaces && std::ranges::any_of(items, [](const Item& each) {
      return each.shows && !each.sql.empty() && each.name != each.shown_name;
    });
    const bool is_offered = (star.excluded.empty() || writer_.offers(Construct::StarExclude)) &&
                            (star.replaced.empty() || writer_.offers(Construct::StarReplace)) &&
                            (star.renamed.empty() || writer_.offers(Construct::StarRename));
    return item == items.end() && is_offered && !is_ambiguous ? build::expr(std::move(star)) : nullptr;
  }

  /// Where the items from `first` on hold columns that nobody names, adds their `*` and gives their number.
  size_t add_modified_star(std::vector<ast::SelectItem>& list, size_t first) const {
    const std::span<const Item> rest = std::span(items_).subspan(first);
    if (!rest.front().span || (first > 0 && items_[first - 1].span == rest.front().span) ||
        writer_.statement.has_guesses)
      return 0;
    const std::span<const Item> items(
        rest.begin(), std::ranges::find_if(rest, [&](const Item& item) { return item.span != rest.front().span; }));
    if (std::ranges::none_of(items, [](const Item& item) { return item.sql.empty(); })) return 0;
    for (const Range& range : block_.ranges) {
      if (ast::ExprPtr star = range.exact ? modified_star(range, items) : nullptr) {
        list.push_back({std::move(star)});
        return items.size();
      }
    }
    return 0;
  }

  std::vector<ast::SelectItem> select_list() {
    std::vector<ast::SelectItem> list;
    size_t stars = 0;
    for (size_t i = 0; i < items_.size();) {
      const auto range =
          std::ranges::find_if(block_.ranges, [&](const Range& each) { return is_star(each, items_, i); });
      if (range != block_.ranges.end()) {
        list.push_back({build::star({build::verbatim_name(range->qualifier)})});
        stars += static_cast<size_t>(stars == static_cast<size_t>(range - block_.ranges.begin()));
        i += range->columns.size();
        continue;
      }
      if (const size_t count = add_modified_star(list, i); count > 0) {
        i += count;
        continue;
      }
      if (!items_[i].sql.empty()) list.push_back(shown(items_[i]));
      if (items_[i].sql.empty() && (use_ != Use::Named || block_.distinct || writer_.statement.has_guesses)) {
        refuse_star(items_[i].span);
      }
      result_.partial = result_.partial || items_[i].sql.empty();
      ++i;
    }
    if (stars > 0 && stars == list.size() && stars == block_.ranges.size()) return {{build::star()}};
    if (list.empty()) list.push_back(select_item("1", "one"));
    return list;
  }

  /// What a SELECT without tables must read, if anything.
  ast::RelationPtr one_row(bool filtered) const {
    std::string table = phrase(writer_.to, "one row");
    if (table.empty() && filtered) table = phrase(writer_.to, "one row to filter");
    return table.empty() ? nullptr : table_sql(table);
  }

  ast::QueryPtr select() {
    ast::Select node{.distinct = block_.distinct ? std::optional(Span()) : std::nullopt,
                     .items = select_list(),
                     .from = block_.from ? block_.from : one_row(!block_.where.empty()),
                     .where = block_.where.tree,
                     .having = block_.having.tree,
                     .qualify = block_.qualify.tree};
    if (!block_.group_by.empty()) node.group_by = {block_.group_by};
    return build::query(std::move(node));
  }

  ast::QueryPtr rows() const {
    std::vector<ast::QueryPtr> selects;
    for (const std::vector<Sql>& row : block_.rows) {
      std::vector<ast::SelectItem> cells;
      cells.reserve(row.size());
      for (const Sql& cell : row) cells.push_back(select_item(cell, selects.empty() ? items_[cells.size()].name : ""));
      selects.push_back(build::select(std::move(cells), one_row(false)));
    }
    return build::union_all(std::move(selects));
  }

  ast::QueryPtr branches() const {
    std::vector<std::string> names = transformed(items_, &Item::name);
    ast::SetOperation node = block_.combiner;
    for (const Block& branch : block_.branches) {
      node.inputs.push_back(transpile::render(writer_, branch, Use::Whole, names).query);
      names.assign(names.size(), "");
    }
    return build::query(std::move(node));
  }

  void add_order() {
    std::vector<ast::OrderItem>& keys = result_.query->order_by;
    for (const Block::Key& key : block_.order) {
      std::vector<ast::OrderItem> written = write_sort_key(writer_, key.sql, key.order);
      const auto same =
          std::ranges::find_if(block_.items, [&](const Item& item) { return writer_.same(item.sql, key.sql); });
      if (written.size() == 1 && written[0].value == key.sql.tree && same != block_.items.end()) {
        const std::string& name = items_[static_cast<size_t>(same - block_.items.begin())].name;
        const auto lower_name = [](const Item& item) { return to_lower(item.name); };
        if (!name.empty() && std::ranges::count(items_, to_lower(name), lower_name) == 1) {
          written[0].value = column_sql(name).tree;
        } else if (block_.is_combined()) {
          written[0].value = build::number(same - block_.items.begin() + 1);
        }
      }
      keys.insert(keys.end(), written.begin(), written.end());
    }
    // Where there is TOP, OFFSET needs an order.
    if (keys.empty() && block_.limit.offset && has_form(writer_.to, "top", 1))
      keys.push_back({build::verbatim(phrase(writer_.to, "any order"))});
  }

  const Writer& writer_;
  const Block& block_;
  Use use_;
  std::vector<Item> items_;

  Written result_;
};

}  // namespace

std::string name_of(const Writer& writer, plan::ColumnId id) {
  const plan::Column& column = writer.column(id);
  if (column.name.empty() || column.rest) return {};
  const bool has_placeholder =
      column.name.find('{') != std::string::npos && column.span && column.span.text().ends_with(column.name);
  return has_placeholder ? kept_placeholder(column.name, column.span, writer.to)
                         : spell(column.name, column.key, writer.to);
}

Item item_for(const Writer& writer, plan::ColumnId id) {
  const Binding& binding = writer.bindings[id];
  const bool is_column = !binding.name.empty() || binding.sql.empty();
  return {.id = id,
          .sql = binding.bare_at == writer.depth ? column_sql(binding.name) : binding.sql,
          .name = binding.name.empty() ? name_of(writer, id) : binding.name,
          .shows = is_column ? std::optional(id) : std::nullopt,
          .shown_name = binding.name};
}

void pin_types(const Writer& writer, Block& block, const plan::Rel& rel, bool texts_too) {
  const auto pinned = [&](const Sql& sql, size_t index, bool is_constant) {
    Type type = writer.column(rel.columns[index]).type;
    const bool is_wide = type.kind == TypeKind::Integer && type.precision > semantics(writer.to).integer_literal_digits;
    const bool loses_places =
        type.kind == TypeKind::Decimal && type.scale >= 0 && semantics(writer.to).unbounded_decimals;
    const bool needs_cast = (is_wide && is_constant) || loses_places || (texts_too && type.kind == TypeKind::Text);
    if (is_wide) type.precision = 19;
    return needs_cast && !writer.text(sql).starts_with("CAST(") ? cast_to(writer, sql, type, rel.span) : sql;
  };
  for (size_t i = 0; i < std::min(block.items.size(), rel.columns.size()); ++i) {
    Item& item = block.items[i];
    if (!block.rows.empty()) {
      block.rows.front()[i] = pinned(block.rows.front()[i], i, true);
    } else if (!item.sql.empty() &&
               (!item.shows || (texts_too && writer.column(rel.columns[i]).type.kind == TypeKind::Text))) {
      item.sql = pinned(item.sql, i, item.is_constant);
      item.shows.reset();
    }
  }
}

Written render(const Writer& writer, const Block& block, Use use, std::span<const std::string> names) {
  return Renderer(writer, block, use, names).render();
}

}  // namespace mergelint::transpile
