#include "script/ddl.hpp"

#include <algorithm>
#include <unordered_set>

#include "dialect/binding.hpp"
#include "plan/bind.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/outline/settings.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"

namespace mergelint::script {
namespace {

using catalog::Table;
using catalog::Trust;

Table named(const ast::QualifiedName& name, const ast::CreateMode& mode, Table::Kind kind, const DdlContext& context) {
  Table table = catalog::undefined_table(name, context.path);
  table.kind = kind;
  table.defined = true;
  table.open = false;
  table.temporary = mode.temporary;
  table.origin = name.span;
  return table;
}

void set_type(catalog::Column& column, const ast::TypeName& type, Dialect dialect) {
  column.type = named_type(dialect, type.name, type.arguments);
  column.type_name = type.name;
  column.type_known = column.type.kind != TypeKind::Unknown;
}

catalog::Column column_of(const ast::ColumnDef& def, Dialect dialect) {
  catalog::Column column{.name = def.name.text,
                         .key = def.name.key,
                         .default_value = def.default_value.get(),
                         .computed = def.computed.get(),
                         .origin = def.name.span};
  if (!def.type.name.empty()) set_type(column, def.type, dialect);
  if (!def.collation.empty()) column.type.collation = to_lower(def.collation);
  if (def.not_null) column.not_null = Trust::Enforced;
  column.not_null_name = def.not_null_name;
  if (def.identity) column.identity = {def.identity->start, def.identity->step};
  return column;
}

/// Adds the columns, skipping any whose name is taken.
void add_columns(Table& table, const std::vector<ast::ColumnDef>& defs, Dialect dialect) {
  std::unordered_set<std::string> keys;
  for (const catalog::Column& column : table.columns) keys.insert(column.key);
  for (const ast::ColumnDef& def : defs) {
    if (keys.insert(def.name.key).second) table.columns.push_back(column_of(def, dialect));
  }
}

std::vector<std::string> keys_of(const std::vector<ast::Name>& names) { return transformed(names, &ast::Name::key); }

void add_constraint(Table& table, const ast::Constraint& constraint, Dialect dialect, bool hybrid) {
  using Kind = ast::Constraint::Kind;
  const BindingFacts& facts = binding_facts(dialect);
  const std::string name = constraint.name ? constraint.name->key : "";
  if (constraint.kind == Kind::Check && constraint.check) {
    table.checks.push_back({constraint.check.get(), facts.enforces_checks && !constraint.not_enforced, name});
  }
  if (constraint.kind == Kind::ForeignKey && !constraint.parent.empty()) {
    for (const ast::Name& column : constraint.columns) {
      if (const auto index = table.find_column(column.key)) table.columns[*index].parent = constraint.parent.last().key;
    }
  }
  if ((constraint.kind != Kind::PrimaryKey && constraint.kind != Kind::Unique) || constraint.columns.empty()) return;
  if (!table.open && !table.find_columns(keys_of(constraint.columns))) return;
  for (const ast::Name& column : constraint.columns) table.infer_column(column.text, column.key);
  const bool primary = constraint.kind == Kind::PrimaryKey;
  const Trust trust = (facts.enforces_keys || hybrid) && !constraint.not_enforced ? Trust::Enforced : Trust::Unenforced;
  table.keys.push_back({.columns = keys_of(constraint.columns),
                        .trust = trust,
                        .primary = primary,
                        .nulls_repeat = !primary && !constraint.nulls_not_distinct && !facts.unique_admits_one_null,
                        .constraint_name = name,
                        .origin = constraint.span});
  if (!primary) return;
  for (const ast::Name& column : constraint.columns) {
    std::optional<Trust>& not_null = table.columns[*table.find_column(column.key)].not_null;
    not_null = std::max(not_null.value_or(trust), trust);
  }
}

void set_layout(Table& table, const ast::Layout& written) {
  using Kind = catalog::Layout::Kind;
  catalog::Layout layout{.kind = written.kind == ast::Layout::Kind::Cluster ? Kind::Cluster : Kind::Partition,
                         .origin = written.span};
  for (const ast::ExprPtr& key : written.keys) layout.parts.push_back({.expression = key.get()});
  // A table that is partitioned by its rows' arrival has columns that no DDL lists.
  for (const std::string_view name : {"_partitiontime", "_partitiondate"})
    table.open = table.open || (written.span && syntax::has_word(written.span.text(), name));
  std::erase_if(table.layouts,
                [&](const catalog::Layout& old) { return old.kind == layout.kind || old.kind == Kind::Ordered; });
  if (layout.parts.empty()) return;
  table.layouts.insert(layout.kind == Kind::Partition ? table.layouts.begin() : table.layouts.end(), std::move(layout));
}

/// The query's columns give the types, and the names, that the table's own list leaves out.
void take_columns(Table& table, const ast::Query& query, const DdlContext& context) {
  const plan::Statement bound = plan::bind_query(query, *context.catalog, context.dialect);
  const std::vector<plan::ColumnId>& ids = bound.as<plan::Query>()->rows->columns;
  const bool open = std::any_of(ids.begin(), ids.end(), [&](plan::ColumnId id) { return bound.columns[id].rest; });
  const size_t listed = table.columns.size();
  if (open && listed > 0) return;
  table.open = table.open || open;
  for (size_t i = 0; i < ids.size(); ++i) {
    const plan::Column& result = bound.columns[ids[i]];
    if (result.rest) continue;
    if (i >= listed) {
      const std::string name = result.key.empty() ? "column" + std::to_string(i + 1) : result.name;
      table.columns.push_back({.name = name, .key = result.key.empty() ? name : result.key, .origin = result.span});
    }
    catalog::Column& column = i < listed ? table.columns[i] : table.columns.back();
    if (column.type_known || !result.type_known) continue;
    column.type = result.type;
    column.type_known = true;
    // Drop the length of a computed text: engines differ on whether it limits the new column, and most are generous.
    if (column.type.kind == TypeKind::Text && !column.type.padded) column.type.precision = -1;
  }
  for (const plan::ParameterMention& mention : bound.parameter_mentions) {
    table.open = table.open || mention.kind == plan::Parameter::Kind::Placeholder;
  }
}

/// Records as the table's layout the leading items of its query's ORDER BY that are plain columns.
void take_order(Table& table, const ast::Query& query) {
  catalog::Layout layout{.kind = catalog::Layout::Kind::Ordered};
  for (const ast::OrderItem& item : query.order_by) {
    const auto* reference = item.value->as<ast::Reference>();
    const auto* literal = item.value->as<ast::Literal>();
    std::string key;
    if (reference != nullptr && table.find_column(reference->parts.back().key)) key = reference->parts.back().key;
    for (size_t i = 0; literal != nullptr && !table.open && i < table.columns.size(); ++i) {
      if (literal->text == std::to_string(i + 1)) key = table.columns[i].key;
    }
    if (key.empty()) break;
    layout.parts.push_back({.column = key});
    layout.origin = query.order_by.front().value->span.through(item.value->span);
  }
  if (!layout.parts.empty()) table.layouts.push_back(std::move(layout));
}

void copy_shape(Table& table, const Table& from, bool with_constraints) {
  table.open = from.open;
  table.uncertain = from.uncertain;
  table.inexact = from.inexact;
  table.unversioned = from.unversioned;
  for (catalog::Column column : from.columns) {
    // Declarations are not copied: they hold only for the table that they name.
    column.immutable = {};
    column.declared_not_null = {};
    if (column.not_null == Trust::Declared) column.not_null = std::nullopt;
    table.columns.push_back(std::move(column));
  }
  if (!with_constraints) return;
  std::copy_if(from.keys.begin(), from.keys.end(), std::back_inserter(table.keys),
               [](const catalog::Key& key) { return key.trust != Trust::Declared; });
  table.checks = from.checks;
  table.layouts = from.layouts;
}

void drop_column(Table& table, const std::string& key) {
  std::erase_if(table.columns, [&](const catalog::Column& column) { return column.key == key; });
  std::erase_if(table.keys, [&](const catalog::Key& unique) { return std::ranges::count(unique.columns, key) > 0; });
}

/// Drops the checks and layouts that may name a dropped or renamed column, since they are kept as written.
void forget_expressions_naming(Table& table, const ast::Name& column) {
  const auto names_it = [&](const ast::Expr* expr) {
    return expr != nullptr && syntax::has_word(expr->span.text(), to_lower(column.text));
  };
  std::erase_if(table.checks, [&](const catalog::Check& check) { return names_it(check.condition); });
  std::erase_if(table.layouts, [&](const catalog::Layout& layout) {
    return std::any_of(layout.parts.begin(), layout.parts.end(),
                       [&](const auto& part) { return part.column == column.key || names_it(part.expression); });
  });
}

void rename_column(Table& table, const ast::AlterTable::RenameColumn& rename) {
  const auto index = table.find_column(rename.from.key);
  if (!index) return;
  table.columns[*index].name = rename.to.text;
  table.columns[*index].key = rename.to.key;
  for (catalog::Key& key : table.keys) std::ranges::replace(key.columns, rename.from.key, rename.to.key);
  for (catalog::Layout& layout : table.layouts) {
    for (catalog::Layout::Part& part : layout.parts) {
      const auto* reference = part.expression != nullptr ? part.expression->as<ast::Reference>() : nullptr;
      const std::string& key = reference != nullptr ? reference->parts.back().key : part.column;
      if (key == rename.from.key) part = {.column = rename.to.key};
    }
  }
  forget_expressions_naming(table, rename.from);
}

void change_column(Table& table, const ast::AlterTable::ChangeColumn& change, Dialect dialect) {
  const auto index = table.find_column(change.name.key);
  if (!index) return;
  catalog::Column& column = table.columns[*index];
  column.altered = change.name.span;
  if (change.type) set_type(column, *change.type, dialect);
  if (change.type && binding_facts(dialect).retyping_drops_not_null) column.not_null.reset();
  if (change.not_null) column.not_null = *change.not_null ? std::optional(Trust::Enforced) : std::nullopt;
  if (change.default_value || change.drop_default) column.default_value = change.default_value.get();
}

void drop_constraint(Table& table, const ast::AlterTable::DropConstraint& drop) {
  if (!drop.name) {
    std::erase_if(table.keys, [&](const catalog::Key& key) {
      if (drop.kind == ast::Constraint::Kind::PrimaryKey) return key.primary;
      return drop.kind == ast::Constraint::Kind::Unique &&
             std::ranges::is_permutation(key.columns, keys_of(drop.columns));
    });
    return;
  }
  const auto is_it = [&](const auto& constraint) { return constraint.constraint_name == drop.name->key; };
  if (std::erase_if(table.keys, is_it) + std::erase_if(table.checks, is_it) > 0) return;
  // An engine-generated name, such as `t_c_not_null` or `SYS_C0042`, may be that of any unnamed constraint.
  const std::string& name = drop.name->key;
  const bool may_be_any_not_null = name.ends_with("_not_null") || name.starts_with("sys_c");
  for (catalog::Column& column : table.columns) {
    if (may_be_any_not_null || column.not_null_name == name) column.not_null.reset();
  }
  if (name.ends_with("_fkey") || name.starts_with("fk")) return;
  if (!name.ends_with("_check")) {
    std::erase_if(table.keys, [](const catalog::Key& key) { return key.constraint_name.empty(); });
  }
  if (!name.ends_with("key")) {
    std::erase_if(table.checks, [](const catalog::Check& check) { return check.constraint_name.empty(); });
  }
}

}  // namespace

Table define(const ast::CreateTable& create, const DdlContext& context) {
  Table table = named(create.name, create.mode, Table::Kind::Table, context);
  table.open = create.incomplete;
  if (!create.clone.empty()) {
    const catalog::TablePtr original = context.catalog->find(create.clone);
    copy_shape(table, *original, true);
    table.statistics = original->statistics;
  } else if (!create.like.empty()) {
    copy_shape(table, *context.catalog->find(create.like), binding_facts(context.dialect).like_copies_constraints);
    std::erase_if(table.layouts, [](const catalog::Layout& layout) {
      return layout.kind == catalog::Layout::Kind::Ordered || layout.kind == catalog::Layout::Kind::Declared;
    });
  }
  add_columns(table, create.columns, context.dialect);
  if (create.query) {
    take_columns(table, *create.query, context);
    if (!create.with_no_data) take_order(table, *create.query);
  }
  for (catalog::Column& column : table.columns) {
    if (column.type.kind == TypeKind::Text && column.type.collation.empty())
      column.type.collation = to_lower(create.collation);
  }
  table.open = table.open || table.columns.empty();
  for (const ast::Constraint& constraint : create.constraints) {
    add_constraint(table, constraint, context.dialect, create.hybrid);
  }
  for (const ast::Layout& layout : create.layouts) set_layout(table, layout);
  return table;
}

Table define(const ast::CreateView& create, const DdlContext& context) {
  Table view = named(create.name, create.mode, Table::Kind::View, context);
  for (const ast::Name& name : create.columns)
    view.columns.push_back({.name = name.text, .key = name.key, .origin = name.span});
  view.open = create.columns.empty();
  view.contents = {create.query.get(), context.catalog, keys_of(create.columns)};
  return view;
}

Table define(const ast::CreateStream& create, const DdlContext& context) {
  Table stream = named(create.name, create.mode, Table::Kind::Stream, context);
  stream.stream_of = context.catalog->find(create.on);
  stream.append_only = create.append_only;
  stream.show_initial_rows = create.show_initial_rows;
  copy_shape(stream, *stream.stream_of, false);
  constexpr std::pair<std::string_view, TypeKind> metadata[] = {{"METADATA$ACTION", TypeKind::Text},
                                                                {"METADATA$ISUPDATE", TypeKind::Boolean},
                                                                {"METADATA$ROW_ID", TypeKind::Text}};
  for (const auto& [name, kind] : metadata) {
    stream.columns.push_back({.name = std::string(name),
                              .key = to_lower(name),
                              .type = default_type(context.dialect, kind),
                              .type_known = true,
                              .not_null = Trust::Enforced,
                              .origin = create.name.span});
  }
  return stream;
}

Table define(const ast::CreateSequence& create, const DdlContext& context) {
  Table sequence = named(create.name, create.mode, Table::Kind::Sequence, context);
  sequence.sequence = {create.start, create.step};
  return sequence;
}

void read_options(Table& table, Span statement, Dialect dialect) {
  constexpr std::string_view name = "require_partition_filter";
  if (!syntax::has_word(statement.text(), name)) return;
  for (const syntax::Setting& option : syntax::settings_in(statement, dialect)) {
    if (option.name == name)
      table.requires_partition_filter = equals_ignoring_case(option.value, "true") ? option.span : Span();
  }
}

void alter(Table& table, const ast::AlterTable::Change& change, Dialect dialect) {
  using Alter = ast::AlterTable;
  std::visit(Overloaded{
                 [&](const ast::ColumnDef& column) {
                   if (!table.find_column(column.name.key)) table.columns.push_back(column_of(column, dialect));
                 },
                 [&](const Alter::DropColumn& drop) {
                   // SQL Server needs no CONSTRAINT before the name, and says it once for a list.
                   const auto is_it = [&](const auto& constraint) {
                     return constraint.constraint_name == drop.name.key;
                   };
                   std::erase_if(table.keys, is_it);
                   std::erase_if(table.checks, is_it);
                   drop_column(table, drop.name.key);
                   forget_expressions_naming(table, drop.name);
                 },
                 [&](const Alter::RenameColumn& rename) { rename_column(table, rename); },
                 [&](const Alter::ChangeColumn& column) { change_column(table, column, dialect); },
                 [&](const ast::Constraint& constraint) { add_constraint(table, constraint, dialect, false); },
                 [&](const Alter::DropConstraint& drop) { drop_constraint(table, drop); },
                 [&](const ast::Layout& layout) { set_layout(table, layout); },
                 [](const Alter::Rename&) {},
                 [](const Alter::Swap&) {},
             },
             change);
}

}  // namespace mergelint::script
