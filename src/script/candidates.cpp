#include "script/candidates.hpp"

#include <algorithm>

#include "dialect/binding.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;

std::string squeezed(std::string_view sql) {
  std::string text;
  for (const char c : sql) {
    if (!is_space(c)) text += to_lower(c);
  }
  return text;
}

bool same_column(const catalog::Column& a, const catalog::Column& b) {
  return a.key == b.key && a.type == b.type && a.not_null == b.not_null;
}

bool same_key(const catalog::Key& a, const catalog::Key& b) {
  return a.columns == b.columns && a.nulls_repeat == b.nulls_repeat;
}

bool same_trusted_key(const catalog::Key& a, const catalog::Key& b) { return same_key(a, b) && a.trust == b.trust; }

bool same_check(const catalog::Check& a, const catalog::Check& b) {
  const auto text = [](const catalog::Check& check) {
    return check.condition != nullptr ? squeezed(check.condition->span.text()) : "";
  };
  return a.enforced == b.enforced && text(a) == text(b);
}

bool same_layout(const catalog::Layout& a, const catalog::Layout& b) {
  const auto text = [](const catalog::Layout::Part& part) {
    return part.expression != nullptr ? squeezed(part.expression->span.text()) : part.column;
  };
  return std::ranges::equal(a.parts, b.parts, {}, text, text);
}

bool agree(const Table& a, const Table& b) {
  const auto query = [](const Table& table) {
    return table.contents.query != nullptr ? squeezed(table.contents.query->span.text()) : "";
  };
  return a.kind == b.kind && a.open == b.open && a.append_only == b.append_only && query(a) == query(b) &&
         std::ranges::equal(a.columns, b.columns, same_column) &&
         std::ranges::equal(a.keys, b.keys, same_trusted_key) && std::ranges::equal(a.checks, b.checks, same_check) &&
         std::ranges::equal(a.layouts, b.layouts, same_layout);
}

template <class Item, class Same>
void keep_shared(std::vector<Item>& items, const std::vector<Item>& others, Same same) {
  std::erase_if(items, [&](const Item& item) {
    return std::none_of(others.begin(), others.end(), [&](const Item& other) { return same(item, other); });
  });
}

bool is_default_schema(const std::string& key) {
  const auto has_it = [&](Dialect dialect) { return binding_facts(dialect).default_schema == key; };
  return catalog::is_unknown_part(key) || std::ranges::any_of(all_dialects(), has_it);
}

void intersect(Table& table, const Table& other) {
  if (!table.unreadable) table.unreadable = other.unreadable;
  keep_shared(table.columns, other.columns, [](const auto& a, const auto& b) { return a.key == b.key; });
  keep_shared(table.keys, other.keys, same_key);
  for (catalog::Key& key : table.keys) {
    const auto twin = std::ranges::find_if(other.keys, [&](const catalog::Key& each) { return same_key(key, each); });
    key.trust = std::min(key.trust, twin->trust);
  }
  keep_shared(table.layouts, other.layouts, same_layout);
  for (catalog::Column& column : table.columns) {
    const catalog::Column& twin = other.columns[*other.find_column(column.key)];
    if (column.type.kind != twin.type.kind) column.type = {};
    column.type_known = column.type_known && column.type == twin.type;
    if (!twin.not_null) column.not_null = std::nullopt;
  }
  if (table.kind != other.kind || table.append_only != other.append_only) table.kind = Table::Kind::Table;
  table.checks.clear();
  table.contents = {};
  table.open = true;
  mark_uncertain(table);
}

}  // namespace

size_t closeness(const catalog::Path& defined, const catalog::Path& wanted, Dialect dialect) {
  if (!catalog::may_be_same(defined, wanted)) return 0;
  if (catalog::is_same(defined, wanted, dialect)) return exact_fit;
  size_t equal = 0;
  for (size_t back = 1; back <= std::min(defined.size(), wanted.size()); ++back) {
    if (defined[defined.size() - back] == wanted[wanted.size() - back]) ++equal;
  }
  return equal;
}

void mark_inexact(Table& table, const catalog::Path& defined, const catalog::Path& wanted) {
  table.inexact = true;
  // DDL without a schema is probably not about a table in a schema other than the default one.
  if (defined.size() == 1 && wanted.size() > 1 && !is_default_schema(wanted[wanted.size() - 2])) mark_uncertain(table);
}

Table reconcile(const std::vector<Table>& definitions) {
  Table table = definitions.front();
  for (const Table& other : definitions) {
    if (!agree(definitions.front(), other)) intersect(table, other);
    table.inexact = table.inexact || other.inexact;
    table.unversioned = table.unversioned && other.unversioned;
  }
  return table;
}

std::optional<Table> exported_table(const std::vector<Library::Exported>& exports, const catalog::Path& wanted,
                                    Dialect dialect) {
  const auto is_exact = [&](const Library::Exported& entry) { return catalog::is_same(entry.path, wanted, dialect); };
  const bool has_exact = std::ranges::any_of(exports, is_exact);
  const catalog::Path* fullest = nullptr;
  std::optional<Table> table;
  for (const Library::Exported& entry : exports) {
    if (has_exact && !is_exact(entry) && entry.path.size() > wanted.size()) continue;
    if (fullest != nullptr && !catalog::may_be_same(*fullest, entry.path)) return std::nullopt;
    if (fullest == nullptr || entry.path.size() > fullest->size()) fullest = &entry.path;
    if (!table) {
      table = *entry.table;
      table->inexact = !is_exact(entry);
      continue;
    }
    if (table->open && !entry.table->open) {
      table->columns = entry.table->columns;
      table->open = false;
      table->defined = true;
      table->inexact = !is_exact(entry);
    }
    add_exported_facts(*table, *entry.table);
  }
  return table;
}

void add_exported_facts(Table& table, const Table& exported) {
  if (!exported.layouts.empty()) table.layouts = exported.layouts;
  const catalog::Statistics& known = exported.statistics;
  if (known.rows) table.statistics.rows = known.rows;
  if (known.partitions) table.statistics.partitions = known.partitions;
  if (known.average_depth) table.statistics.average_depth = known.average_depth;
  if (known.origin) table.statistics.origin = known.origin;
}

void mark_uncertain(Table& table) {
  table.uncertain = true;
  for (catalog::Key& key : table.keys) key.trust = catalog::Trust::Unenforced;
  for (catalog::Check& check : table.checks) check.enforced = false;
  for (catalog::Column& column : table.columns) {
    if (column.not_null) column.not_null = catalog::Trust::Unenforced;
  }
}

void keep_only_declared(Table& table) {
  std::erase_if(table.keys, [](const catalog::Key& key) { return key.trust != catalog::Trust::Declared; });
  for (catalog::Column& column : table.columns)
    column.not_null = column.declared_not_null ? std::optional(catalog::Trust::Declared) : std::nullopt;
  table.checks.clear();
  table.contents = {};
  table.uncertain = table.uncertain || table.kind == Table::Kind::Stream;
}

}  // namespace mergelint::script
