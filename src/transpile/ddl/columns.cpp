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

namespace mergelint::transpile {
namespace {

constexpr size_t few_cluster_keys = 4;

/// Whether the DDL calls the type INT or the like, and not NUMBER.
bool is_called_integer(const catalog::Column& column) {
  return is_listed("int integer bigint smallint tinyint byteint", column.type_name);
}

bool is_in_key(const catalog::Table& table, const catalog::Column& column) {
  return std::ranges::any_of(table.keys,
                             [&](const catalog::Key& key) { return std::ranges::count(key.columns, column.key) > 0; });
}

}  // namespace

TableWriter::TableWriter(Job& job, Comments& comments, const catalog::TablePtr& table)
    : comments_(comments),
      table_(table),
      fill_(plan::bind_fill(table, nullptr, job.catalog_before(job.index), job.from)),
      insert_(*fill_.as<plan::Insert>()),
      writer_(job, fill_, {}, comments) {
  comments.expect_more();
  for (const plan::ColumnId id : insert_.target.scan->columns) writer_.bindings[id] = {{name_of(writer_, id)}};
}

void TableWriter::drop(std::string_view what, const std::string& sql, Span span, bool was_enforced) {
  writer_.job.remark(was_enforced ? Remark::Level::Warning : Remark::Level::Note,
                     fmt::format("{} is left as a comment{}", what,
                                 was_enforced ? fmt::format(", so {} will not enforce it", writer_.engine()) : ""),
                     span);
  comments_.add_line(span, unmarked(sql));
}

std::string TableWriter::type_of(const catalog::Column& column) {
  if (!column.type_known)
    refuse(fmt::format("the type of {} is not known", column.name), column.origin, help::give_ddl);
  Type type = column.type;
  const bool keeps_38_digits = semantics(writer_.to).integer_literal_digits == max_decimal_digits;
  const bool is_wide = type.kind == TypeKind::Integer && type.precision == max_decimal_digits;
  if (!keeps_38_digits &&
      ((is_wide && is_called_integer(column)) || (column.identity && (is_wide || type.kind != TypeKind::Integer)))) {
    type = {TypeKind::Integer, 19, 0};
    writer_.job.remark(Remark::Level::Note,
                       fmt::format("{}'s integers have 38 digits; they become {}, where one of over 18 is an error",
                                   engine_name(writer_.from), type_sql(writer_.to, type)),
                       column.origin);
  }
  const std::string longest = phrase(writer_.to, "longest text in a key");
  if (type.kind == TypeKind::Text && type.name.empty() && type.precision < 0 && !longest.empty() &&
      is_in_key(*table_, column)) {
    type.precision = std::stoi(longest);
    writer_.job.remark(Remark::Level::Warning,
                       fmt::format("a text in a key has at most {} characters on {}", longest, writer_.engine()),
                       column.origin);
  }
  if (!text_comparison(writer_.from, type).modelled)
    refuse(fmt::format("the collation {} is not translated", type.collation), column.origin);
  if (!type.collation.empty() && !text_comparison(writer_.from, type).is_exact() &&
      text_comparison(writer_.from, type).ignores_case) {
    writer_.job.remark(Remark::Level::Warning,
                       fmt::format("the collation {} is kept only in the comparisons of this script", type.collation),
                       column.origin);
  }
  return column_type(writer_, type, column.origin);
}

std::string TableWriter::counter(const catalog::Column& column, Statements& preparations) {
  const std::string start = std::to_string(column.identity->start);
  const std::string step = std::to_string(column.identity->step);
  if (std::string own = phrase(writer_.to, "identity", {start, step}); !own.empty()) return own;
  const std::string_view next = definition_syntax(writer_.to).next_value;
  if (next.empty()) writer_.lacks("identity columns", column.origin);
  std::string name = to_lower(fmt::format("{}_{}_seq", table_->name, column.name));
  std::ranges::replace_if(name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  preparations.push_back(
      fmt::format("CREATE SEQUENCE IF NOT EXISTS {} START WITH {} INCREMENT BY {}", name, start, step));
  return "DEFAULT " + fill_in(next, name);
}

std::string TableWriter::column(size_t index, Statements& preparations) {
  const catalog::Column& own = table_->columns[index];
  std::string text = type_of(own);
  if (const plan::ExprPtr& computed = insert_.target.computed[index]) {
    text = phrase(writer_.to, "computed", {text, stored(writer_, *computed, own.type).text});
    if (text.empty()) writer_.lacks("computed columns", own.origin);
  } else if (own.identity) {
    text += " " + counter(own, preparations);
  } else if (const auto given = std::ranges::find(insert_.assignments, index, &plan::Assignment::column);
             given != insert_.assignments.end()) {
    const std::string fallback = "DEFAULT " + operand(stored(writer_, *given->value, own.type), Binds::Atom);
    if (writer_.offers(Construct::Defaults)) {
      text += " " + fallback;
    } else if (fallback != "DEFAULT NULL") {
      writer_.job.remark(Remark::Level::Note,
                         fmt::format("{} keeps no column defaults, so each INSERT here gives them", writer_.engine()),
                         own.origin);
      comments_.add(own.origin, unmarked(fallback));
    }
  }
  const bool is_in_primary_key = std::ranges::any_of(table_->keys, [&](const catalog::Key& key) {
    return key.primary && std::ranges::count(key.columns, own.key) > 0;
  });
  const bool is_implied =
      is_in_primary_key && binding_facts(writer_.to).enforces_keys && binding_facts(writer_.from).enforces_keys;
  if (own.not_null == catalog::Trust::Enforced && !is_implied && own.computed == nullptr) text += " NOT NULL";
  return comments_.anchored(own.origin, writer_.bindings[insert_.target.scan->columns[index]].sql.text + " " + text);
}

std::string TableWriter::key(const catalog::Key& key) {
  std::vector<std::string> names;
  names.reserve(key.columns.size());
  for (const std::string& column : key.columns)
    names.push_back(writer_.bindings[insert_.target.scan->columns[*table_->find_column(column)]].sql.text);
  const std::string plain = (key.primary ? "PRIMARY KEY " : "UNIQUE ") + bracketed(names);
  const bool was_enforced = key.trust == catalog::Trust::Enforced;
  const bool enforces = binding_facts(writer_.to).enforces_keys;
  // SQL Server's UNIQUE would refuse a second NULL.
  const bool refuses_more = enforces && ((!was_enforced && writer_.job.relaxes_keys) ||
                                         (key.nulls_repeat && binding_facts(writer_.to).unique_admits_one_null &&
                                          std::ranges::any_of(key.columns, [&](const std::string& column) {
                                            return !table_->columns[*table_->find_column(column)].not_null;
                                          })));
  if (refuses_more || !writer_.offers(key.primary ? Construct::PrimaryKey : Construct::UniqueKey)) {
    drop(key.primary ? "a PRIMARY KEY" : "a UNIQUE constraint", plain, key.origin, was_enforced);
    return {};
  }
  if (was_enforced != enforces) {
    writer_.job.has_enforced_new_key = writer_.job.has_enforced_new_key || enforces;
    writer_.job.remark(
        Remark::Level::Warning,
        fmt::format("{} enforces keys, and {} does not", engine_name(enforces ? writer_.to : writer_.from),
                    engine_name(enforces ? writer_.from : writer_.to)),
        key.origin);
  }
  return comments_.anchored(key.origin, key.primary ? phrase(writer_.to, "primary key", {bracketed(names)}) : plain);
}

std::string TableWriter::check(size_t index) {
  const catalog::Check& own = table_->checks[index];
  const Span span = own.condition->span;
  if (own.enforced && writer_.offers(Construct::Check)) {
    const auto position =
        std::count_if(table_->checks.begin(), table_->checks.begin() + static_cast<std::ptrdiff_t>(index),
                      [](const catalog::Check& each) { return each.enforced; });
    const plan::Expr& test = *insert_.target.checks[static_cast<size_t>(position)];
    return comments_.anchored(span, "CHECK (" + hanging(exact_condition(writer_, test).text) + ")");
  }
  drop("a CHECK constraint", fmt::format("CHECK ({})", span.text()), span, own.enforced);
  return {};
}

std::vector<std::string> TableWriter::layout_keys(size_t index, bool bare_columns) {
  std::vector<std::string> keys;
  for (const plan::ExprPtr& part : insert_.target.layouts[index]) {
    const std::vector<plan::ColumnId> read = plan::columns_read(*part);
    const bool is_whole = !bare_columns && part->as<plan::Opaque>() == nullptr;
    if (!is_whole && read.empty()) continue;
    const std::string key = is_whole ? value(writer_, *part).text : writer_.bindings[read.front()].sql.text;
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
  }
  return keys;
}

std::string TableWriter::layout() {
  const auto as_property = [&](std::string_view meaning, std::vector<std::string> keys) {
    for (std::string& key : keys) key = text_literal(writer_, key).text;
    return phrase(writer_.to, meaning, {joined(keys, ", ")});
  };
  std::string clauses;
  std::vector<std::string> properties;
  std::vector<std::string> clustered;
  Span origin;
  for (size_t i = 0; i < table_->layouts.size(); ++i) {
    const catalog::Layout& own = table_->layouts[i];
    if (own.kind != catalog::Layout::Kind::Cluster && own.kind != catalog::Layout::Kind::Partition) continue;
    origin = own.origin;
    const std::vector<std::string> keys = layout_keys(i, !writer_.offers(Construct::ClusterByExpression));
    const std::vector<plan::ExprPtr>& parts = insert_.target.layouts[i];
    const bool by_values =
        own.kind == catalog::Layout::Kind::Partition &&
        std::ranges::all_of(parts, [](const plan::ExprPtr& part) { return part->as<plan::ColumnRef>() != nullptr; });
    const std::string property = by_values ? as_property("partition property", keys) : "";
    // Databricks takes either partitions or clustering.
    std::string partition =
        by_values && table_->layouts.size() == 1 ? phrase(writer_.to, "partition", {joined(keys, ", ")}) : "";
    if (by_values && parts.size() == 1 && parts[0]->type.kind == TypeKind::Date && partition.empty())
      partition = phrase(writer_.to, "partition by date", keys);
    if (!property.empty()) properties.push_back(property);
    if (!partition.empty()) clauses += "\n" + partition;
    for (size_t k = 0; k < keys.size() && property.empty() && partition.empty(); ++k) {
      if (std::ranges::count(clustered, keys[k]) == 0) clustered.push_back(keys[k]);
    }
  }
  if (!writer_.offers(Construct::ManyClusterKeys)) clustered.resize(std::min(clustered.size(), few_cluster_keys));
  if (!clustered.empty()) {
    const std::string clause = phrase(writer_.to, "cluster", {joined(clustered, ", ")});
    const std::string property = as_property("cluster property", clustered);
    if (!clause.empty()) clauses += "\n" + comments_.anchored(origin, clause);
    if (!property.empty()) properties.push_back(property);
    if (clause.empty() && property.empty()) {
      writer_.job.remark(Remark::Level::Note,
                         fmt::format("the layout of a table is left as a comment: {} keeps none", writer_.engine()),
                         origin);
      comments_.add_heading("Was stored by " + unmarked(joined(clustered, ", ")) + ".");
    }
  }
  return properties.empty() ? clauses : "\nWITH " + bracketed(properties);
}

}  // namespace mergelint::transpile
