// Columns, constraints and layout, as CREATE TABLE and ALTER TABLE write them.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/binding.hpp"
#include "dialect/definition.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/fill_in.hpp"
#include "transpile/query/block.hpp"
#include "transpile/statements.hpp"
#include "value/collation.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

constexpr size_t few_cluster_keys = 4;

/// Whether the DDL calls the type INT or the like, and not NUMBER.
bool is_called_integer(const catalog::Column& column) {
  return is_listed("int integer bigint smallint tinyint byteint", column.type_name);
}

bool is_in_key(const catalog::Table& table, const catalog::Column& column, bool only_primary) {
  return std::ranges::any_of(table.keys, [&](const catalog::Key& key) {
    return (key.primary || !only_primary) && std::ranges::count(key.columns, column.key) > 0;
  });
}

}  // namespace

TableWriter::TableWriter(Job& job, const catalog::TablePtr& table)
    : table_(table),
      fill_(plan::bind_fill(table, nullptr, job.catalog_before(job.index), job.from)),
      insert_(*fill_.as<plan::Insert>()),
      writer_(job, fill_, {}) {
  for (const plan::ColumnId id : insert_.target.scan->columns)
    writer_.bindings[id] = {column_sql(name_of(writer_, id))};
}

ast::Name TableWriter::name_at(size_t index) const {
  return build::verbatim_name(name_of(writer_, insert_.target.scan->columns[index]));
}

void TableWriter::drop(std::string_view what, const std::string& sql, Span span, bool was_enforced) {
  if (was_enforced) {
    writer_.job.differ(Difference::Constraints, span, "{} is left as a comment, so {} will not enforce it", what,
                       writer_.to);
  } else {
    writer_.job.note(span, "{} is left as a comment", what);
  }
  writer_.job.comments->add_line(span, sql);
}

std::string TableWriter::type_of(const catalog::Column& column) {
  if (!column.type_known) refuse({column.origin, help::give_ddl}, "the type of {} is not known", column.name);
  Type type = column.type;
  const bool keeps_38_digits = semantics(writer_.to).integer_literal_digits == max_decimal_digits;
  const bool is_wide = type.kind == TypeKind::Integer && type.precision == max_decimal_digits;
  if (!keeps_38_digits &&
      ((is_wide && is_called_integer(column)) || (column.identity && (is_wide || type.kind != TypeKind::Integer)))) {
    type = wide_integer;
    writer_.job.note(column.origin, "{}'s integers have 38 digits; they become {}, where one of over 18 is an error",
                     writer_.from, type_sql(writer_.to, type));
  }
  const std::string longest = phrase(writer_.to, "longest text in a key");
  if (type.kind == TypeKind::Text && type.name.empty() && type.precision < 0 && !longest.empty() &&
      is_in_key(*table_, column, false)) {
    type.precision = std::stoi(longest);
    writer_.job.differ(Difference::Precision, column.origin, "a text in a key has at most {} characters on {}", longest,
                       writer_.to);
  }
  const TextComparison rule = text_comparison(writer_.from, type);
  if (!rule.modelled) refuse(column.origin, "the collation {} is not translated", type.collation);
  if (!type.collation.empty() && rule.ignores_case) {
    writer_.job.differ(Difference::Constraints, column.origin,
                       "the collation {} is kept only in the comparisons of this script", type.collation);
  }
  return column_type(writer_, type, column.origin);
}

void TableWriter::add_counter(const catalog::Column& column, ast::ColumnDef& written, Statements& preparations) {
  const auto [start, step] = *column.identity;
  if (has_form(writer_.to, "identity", 2)) {
    written.identity = {start, step};
    return;
  }
  const std::string_view next = definition_syntax(writer_.to).next_value;
  if (next.empty()) writer_.lacks(column.origin, "identity columns");
  std::string name = to_lower(fmt::format("{}_{}_seq", table_->name, column.name));
  std::ranges::replace_if(name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  preparations.push_back({ast::CreateSequence{object_name(name), {.if_not_exists = true}, start, step}});
  written.default_value = build::verbatim(fill_in(next, name));
}

Sql TableWriter::computed_value(const plan::Expr& expr, const Type& type) {
  if (writer_.offers(Construct::SessionInComputed)) return stored(writer_, expr, type);
  const auto check = [&](const plan::Expr& operand, const Type& result, bool names_zone) {
    const bool is_formatted =
        (is_datetime(operand.type.kind) && result.kind == TypeKind::Text) ||
        (is_datetime(result.kind) && operand.type.kind == TypeKind::Text && !operand.as<plan::Constant>());
    if (is_formatted || names_zone)
      writer_.lacks(expr.span, "computed column that reads or writes a date as text, or names a zone");
  };
  check(expr, type, false);
  plan::walk(expr, {.expr = [&](const plan::Expr& part) {
               const auto* node = part.as<plan::Call>();
               if (node == nullptr && part.as<plan::Cast>() == nullptr) return;
               plan::for_each_operand(part, [&](const plan::ExprPtr& operand) {
                 check(*operand, part.type, node != nullptr && node->function->has(NamesZone));
               });
             }});
  Writer writer = writer_;
  writer.ignores_session = true;
  for (const plan::ColumnId id : plan::columns_read(expr)) {
    Sql& column = writer.bindings[id].sql;
    if (fill_.columns[id].type.zoned) column = call(writer, "wall clock in zone", {column, "'UTC'"}, expr.span);
  }
  const Sql sql = stored(writer, expr, type);
  return type.zoned ? call(writer, "instant in zone", {sql, "'UTC'"}, expr.span) : sql;
}

ast::ColumnDef TableWriter::column(size_t index, Statements& preparations) {
  const catalog::Column& own = table_->columns[index];
  ast::ColumnDef written{name_at(index), build::type(type_of(own))};
  written.name.span = own.origin;
  if (const plan::ExprPtr& computed = insert_.target.computed[index]) {
    written.computed = computed_value(*computed, own.type).tree;
    if (!has_form(writer_.to, "computed", 2)) writer_.lacks(own.origin, "computed columns");
  } else if (own.identity) {
    add_counter(own, written, preparations);
  } else if (const auto given = std::ranges::find(insert_.assignments, index, &plan::Assignment::column);
             given != insert_.assignments.end()) {
    const Sql fallback = stored(writer_, *given->value, own.type);
    if (writer_.offers(Construct::Defaults)) {
      written.default_value = fallback.tree;
    } else if (!fallback.is_null()) {
      writer_.job.note(own.origin, "{} keeps no column defaults, so each INSERT here gives them", writer_.to);
      writer_.job.comments->add(own.origin, "DEFAULT " + writer_.text(fallback, ast::Precedence::Atom));
    }
  }
  const bool is_implied = is_in_key(*table_, own, true) && binding_facts(writer_.to).enforces_keys &&
                          binding_facts(writer_.from).enforces_keys;
  written.not_null = own.not_null == catalog::Trust::Enforced && !is_implied && own.computed == nullptr;
  return written;
}

std::optional<ast::Constraint> TableWriter::key(const catalog::Key& key) {
  ast::Constraint written{.kind = key.primary ? ast::Constraint::Kind::PrimaryKey : ast::Constraint::Kind::Unique,
                          .span = key.origin};
  bool is_nullable = false;
  for (const std::string& column : key.columns) {
    const size_t index = *table_->find_column(column);
    written.columns.push_back(name_at(index));
    is_nullable = is_nullable || !table_->columns[index].not_null;
  }
  const bool was_enforced = key.trust == catalog::Trust::Enforced;
  const bool enforces = binding_facts(writer_.to).enforces_keys;
  // SQL Server's UNIQUE would refuse a second NULL.
  const bool refuses_nulls = key.nulls_repeat && is_nullable && binding_facts(writer_.to).unique_admits_one_null;
  const bool refuses_more = enforces && (refuses_nulls || (!was_enforced && writer_.job.relaxes_keys));
  if (refuses_more || !writer_.offers(key.primary ? Construct::PrimaryKey : Construct::UniqueKey)) {
    drop(key.primary ? "a PRIMARY KEY" : "a UNIQUE constraint", syntax::print(written, writer_.to), key.origin,
         was_enforced);
    return {};
  }
  if (was_enforced != enforces) {
    writer_.job.has_enforced_new_key = writer_.job.has_enforced_new_key || enforces;
    writer_.job.differ(Difference::Constraints, key.origin, "{} enforces keys, and {} does not",
                       enforces ? writer_.to : writer_.from, enforces ? writer_.from : writer_.to);
  }
  written.not_enforced = has_form(writer_.to, "unenforced key");
  return written;
}

std::optional<ast::Constraint> TableWriter::check(size_t index) {
  const catalog::Check& own = table_->checks[index];
  const Span span = own.condition->span;
  if (own.enforced && writer_.offers(Construct::Check)) {
    const auto position = std::ranges::count_if(std::span(table_->checks).first(index), &catalog::Check::enforced);
    const plan::Expr& test = *insert_.target.checks[static_cast<size_t>(position)];
    return ast::Constraint{
        .kind = ast::Constraint::Kind::Check, .check = exact_condition(writer_, test).tree, .span = span};
  }
  drop("a CHECK constraint", fmt::format("CHECK ({})", span.text()), span, own.enforced);
  return {};
}

void TableWriter::add_key(build::Exprs& keys, const Sql& key) const {
  if (std::ranges::none_of(keys, [&](const ast::ExprPtr& known) { return writer_.same(known, key); }))
    keys.push_back(key.tree);
}

build::Exprs TableWriter::layout_keys(size_t index) {
  build::Exprs keys;
  for (const plan::ExprPtr& part : insert_.target.layouts[index]) {
    const std::vector<plan::ColumnId> read = plan::columns_read(*part);
    const bool is_kept = writer_.offers(Construct::ClusterByExpression) && part->as<plan::Opaque>() == nullptr;
    if (!is_kept && read.empty()) continue;
    add_key(keys, is_kept ? value(writer_, *part) : writer_.bindings[read.front()].sql);
  }
  return keys;
}

std::vector<ast::Layout> TableWriter::layouts() {
  std::vector<ast::Layout> written;
  build::Exprs clustered;
  Span origin;
  for (size_t i = 0; i < table_->layouts.size(); ++i) {
    const catalog::Layout& own = table_->layouts[i];
    if (own.kind != catalog::Layout::Kind::Cluster && own.kind != catalog::Layout::Kind::Partition) continue;
    origin = own.origin;
    const build::Exprs keys = layout_keys(i);
    const std::vector<plan::ExprPtr>& parts = insert_.target.layouts[i];
    const bool by_values =
        own.kind == catalog::Layout::Kind::Partition &&
        std::ranges::all_of(parts, [](const plan::ExprPtr& part) { return part->as<plan::ColumnRef>() != nullptr; });
    const bool by_date = parts.size() == 1 && parts[0]->type.kind == TypeKind::Date;
    // Databricks takes either partitions or clustering.
    if (by_values && (has_form(writer_.to, "partition property", 1) ||
                      (table_->layouts.size() == 1 && has_form(writer_.to, "partition", 1)) ||
                      (by_date && has_form(writer_.to, "partition by date", 1)))) {
      written.push_back({ast::Layout::Kind::Partition, keys});
    } else {
      for (const ast::ExprPtr& key : keys) add_key(clustered, key);
    }
  }
  if (!writer_.offers(Construct::ManyClusterKeys)) clustered.resize(std::min(clustered.size(), few_cluster_keys));
  if (clustered.empty()) return written;
  if (has_form(writer_.to, "cluster", 1) || has_form(writer_.to, "cluster property", 1)) {
    written.push_back({ast::Layout::Kind::Cluster, clustered, origin});
    return written;
  }
  writer_.job.note(origin, "the layout of a table is left as a comment: {} keeps none", writer_.to);
  std::string keys;
  for (const ast::ExprPtr& key : clustered) keys += (keys.empty() ? "" : ", ") + writer_.text(key);
  writer_.job.comments->add_heading("Was stored by " + keys + ".");
  return written;
}

}  // namespace mergelint::transpile
