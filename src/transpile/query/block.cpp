#include "transpile/query/block.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/semantics.hpp"
#include "text/ascii.hpp"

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
    if (!block_.rows.empty()) {
      add_rows();
    } else if (!block_.branches.empty()) {
      add_branches();
    } else {
      add_select();
    }
    const bool keeps_order = use_ == Use::Result || use_ == Use::Table || !block_.limit.empty() || !block_.top.empty();
    if (keeps_order) add_order();
    if (!block_.limit.empty()) lines_.push_back(block_.limit);
    result_.sql = joined(lines_, "\n");
    writer_.spend(result_.sql.size(), {});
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

  std::string text_of(const Item& item) const {
    const bool is_named = item.name.empty() || (item.shows && item.name == item.shown_name);
    return writer_.comments.anchored(item.span, is_named ? item.sql.text : item.sql.text + " AS " + item.name);
  }

  std::vector<std::string> select_list() {
    std::vector<std::string> list;
    size_t stars = 0;
    for (size_t i = 0; i < items_.size();) {
      const auto range =
          std::ranges::find_if(block_.ranges, [&](const Range& each) { return is_star(each, items_, i); });
      if (range != block_.ranges.end()) {
        list.push_back(range->qualifier + ".*");
        stars += static_cast<size_t>(stars == static_cast<size_t>(range - block_.ranges.begin()));
        i += range->columns.size();
        continue;
      }
      if (!items_[i].sql.empty()) list.push_back(text_of(items_[i]));
      if (items_[i].sql.empty() && (use_ != Use::Named || block_.distinct || writer_.statement.has_guesses)) {
        refuse_star(items_[i].span);
      }
      result_.partial = result_.partial || items_[i].sql.empty();
      ++i;
    }
    if (stars > 0 && stars == list.size() && stars == block_.ranges.size()) return {"*"};
    if (list.empty()) list.emplace_back("1 AS one");
    return list;
  }

  std::string one_row(bool filtered) const {
    const std::string table = phrase(writer_.to, "one row");
    return table.empty() && filtered ? phrase(writer_.to, "one row to filter") : table;
  }

  void add_select() {
    std::string head = block_.distinct ? "SELECT DISTINCT" : "SELECT";
    if (!block_.top.empty()) head += " " + block_.top;
    lines_.push_back(clause(head, select_list()));
    const std::string from = block_.from.empty() ? one_row(!block_.where.empty()) : block_.from;
    if (!from.empty()) lines_.push_back("FROM " + from);
    if (!block_.where.empty()) lines_.push_back(headed("WHERE", block_.where));
    if (!block_.group_by.empty()) lines_.push_back(block_.group_by);
    if (!block_.having.empty()) lines_.push_back(headed("HAVING", block_.having));
    if (!block_.qualify.empty()) lines_.push_back(headed("QUALIFY", block_.qualify));
  }

  void add_rows() {
    const std::string from = one_row(false);
    for (std::vector<std::string> row : block_.rows) {
      for (size_t i = 0; i < row.size() && lines_.empty(); ++i) {
        if (!items_[i].name.empty()) row[i] += " AS " + items_[i].name;
      }
      lines_.push_back(clause(lines_.empty() ? "SELECT" : "UNION ALL SELECT", row) +
                       (from.empty() ? "" : " FROM " + from));
    }
  }

  void add_branches() {
    std::vector<std::string> names;
    names.reserve(items_.size());
    for (const Item& item : items_) names.push_back(item.name);
    for (const Block& branch : block_.branches) {
      const bool is_first = lines_.empty();
      if (!is_first) lines_.push_back(block_.combiner);
      lines_.push_back(
          transpile::render(writer_, branch, Use::Whole, is_first ? names : std::vector<std::string>(names.size()))
              .sql);
    }
  }

  void add_order() {
    std::vector<std::string> keys;
    for (const Block::Key& key : block_.order) {
      std::vector<std::string> written = write_sort_key(writer_, key.sql, key.order);
      const auto same = std::ranges::find(block_.items, key.sql.text, [](const Item& item) { return item.sql.text; });
      const std::string name =
          same == block_.items.end() ? "" : items_[static_cast<size_t>(same - block_.items.begin())].name;
      const bool is_unique =
          std::ranges::count(items_, to_lower(name), [](const Item& item) { return to_lower(item.name); }) == 1;
      if (written.size() == 1 && written[0].starts_with(key.sql.text) && same != block_.items.end()) {
        const std::string ordinal = std::to_string(same - block_.items.begin() + 1);
        if (!name.empty() && is_unique) {
          written[0].replace(0, key.sql.text.size(), name);
        } else if (block_.is_combined()) {
          written[0].replace(0, key.sql.text.size(), ordinal);
        }
      }
      keys.insert(keys.end(), written.begin(), written.end());
    }
    // Where there is TOP, OFFSET needs an order.
    if (keys.empty() && !block_.limit.empty() && !phrase(writer_.to, "top", {"1"}).empty())
      keys.push_back(phrase(writer_.to, "any order"));
    if (!keys.empty()) lines_.push_back(clause("ORDER BY", keys));
  }

  const Writer& writer_;
  const Block& block_;
  Use use_;
  std::vector<Item> items_;
  std::vector<std::string> lines_;
  Written result_;
};

}  // namespace

std::string headed(std::string_view word, const Sql& condition) {
  return std::string(word) + " " + (condition.binds <= Binds::And ? hanging(condition.text) : condition.text);
}

std::string name_of(const Writer& writer, plan::ColumnId id) {
  const plan::Column& column = writer.statement.columns[id];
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
          .sql = binding.bare_at == writer.depth ? Sql{binding.name} : binding.sql,
          .name = binding.name.empty() ? name_of(writer, id) : binding.name,
          .shows = is_column ? std::optional(id) : std::nullopt,
          .shown_name = binding.name};
}

void pin_types(const Writer& writer, Block& block, const plan::Rel& rel, bool texts_too) {
  const auto pinned = [&](const Sql& sql, size_t index, bool is_constant) {
    Type type = writer.statement.columns[rel.columns[index]].type;
    const bool is_wide = type.kind == TypeKind::Integer && type.precision > semantics(writer.to).integer_literal_digits;
    const bool loses_places =
        type.kind == TypeKind::Decimal && type.scale >= 0 && semantics(writer.to).unbounded_decimals;
    const bool needs_cast = (is_wide && is_constant) || loses_places || (texts_too && type.kind == TypeKind::Text);
    if (is_wide) type.precision = 19;
    return needs_cast && !sql.text.starts_with("CAST(") ? cast_to(writer, sql, type, rel.span) : sql;
  };
  for (size_t i = 0; i < std::min(block.items.size(), rel.columns.size()); ++i) {
    Item& item = block.items[i];
    if (!block.rows.empty()) {
      block.rows.front()[i] = pinned({block.rows.front()[i]}, i, true).text;
    } else if (!item.sql.empty() &&
               (!item.shows || (texts_too && writer.statement.columns[rel.columns[i]].type.kind == TypeKind::Text))) {
      item.sql = pinned(item.sql, i, item.is_constant);
      item.shows.reset();
    }
  }
}

Written render(const Writer& writer, const Block& block, Use use, std::span<const std::string> names) {
  return Renderer(writer, block, use, names).render();
}

}  // namespace mergelint::transpile
