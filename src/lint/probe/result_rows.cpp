#include "lint/probe/result_rows.hpp"

#include <fmt/format.h>

#include <array>

#include "dialect/binding.hpp"
#include "dialect/introspection.hpp"
#include "dialect/type_names.hpp"
#include "text/ascii.hpp"

namespace mergelint::lint {
namespace {

/// Four texts after the id, five counts, and a text that only an engine with clustering reports has.
constexpr std::array<std::string_view, 11> result_headings{
    "probe_id",      "probe_file",  "probe_target",   "measure",   "subject",   "checked_rows",
    "repeated_keys", "most_copies", "differing_rows", "null_rows", "clustering"};
constexpr size_t first_count = 5;
constexpr size_t last_count = 9;

ast::ExprPtr named(std::string_view name) { return build::column(build::name(name)); }

ast::ExprPtr or_zero(std::string_view aggregate, const ast::ExprPtr& value) {
  return build::call("COALESCE", {build::call(aggregate, {value}), build::number(0)});
}

ast::RelationPtr no_table(Dialect dialect) {
  const std::string_view table = binding_facts(dialect).one_row_table;
  return table.empty() ? nullptr : build::table(build::qualified(build::verbatim_name(table)));
}

ast::RelationPtr subquery(ast::QueryPtr rows, const ast::With& with, std::string_view alias) {
  rows->with = with;
  return build::derived(std::move(rows), build::name(alias));
}

/// The one of the values that the column `probed` counts from 1.
ast::ExprPtr chosen(const build::Exprs& values) {
  if (values.size() == 1) return values.front();
  std::vector<ast::Case::Arm> arms;
  for (const ast::ExprPtr& value : values)
    arms.push_back({build::equal(named("probed"), build::number(static_cast<long long>(arms.size()) + 1)), value});
  return build::case_when(std::move(arms));
}

}  // namespace

ast::ExprPtr ResultRows::count(const ast::ExprPtr& condition) const {
  return build::call(introspection(dialect_).count_function,
                     {condition ? build::case_when({{condition, build::number(1)}}) : build::star()});
}

ast::QueryPtr ResultRows::row(catalog::Measure measure, const ast::ExprPtr& subject, const Figures& figures,
                              ast::RelationPtr from) const {
  std::vector<ast::SelectItem> items;
  const auto add = [&](const ast::ExprPtr& value) { items.push_back({value ? value : build::null()}); };
  for (const std::string& text : {label_.id, label_.file, label_.target, std::string(catalog::measure_name(measure))})
    add(build::string(text));
  add(subject);
  for (const ast::ExprPtr& value :
       {figures.rows, figures.repeated_keys, figures.most_copies, figures.differing_rows, figures.null_rows})
    add(value);
  if (!introspection(dialect_).clustering_function.empty()) add(figures.clustering);
  return build::select(std::move(items), std::move(from));
}

ast::QueryPtr ResultRows::size(ast::RelationPtr table) const {
  return row(catalog::Measure::Size, build::string("all rows"), {.rows = count()}, std::move(table));
}

ast::QueryPtr ResultRows::order(catalog::Measure measure, const std::string& subject, const std::string& table,
                                const std::string& column) const {
  const ast::ExprPtr report = build::call(introspection(dialect_).clustering_function,
                                          {build::string(table), build::string("(" + column + ")")});
  return row(measure, build::string(subject), {.clustering = report}, no_table(dialect_));
}

ast::QueryPtr ResultRows::keys(catalog::Measure measure, const std::string& subject, const CountedKey& key) const {
  build::Exprs present;
  for (const ast::ExprPtr& value : key.required) present.push_back(build::is_null(value, true));
  // The names are unusual, since some engines let a select item hide a column in WHERE and GROUP BY.
  const ast::QueryPtr groups = build::query(ast::Select{
      .items = {{count(), build::name("probed_rows")}, {count(build::all_of(present)), build::name("probed_copies")}},
      .from = key.from,
      .where = key.where,
      .group_by = ast::GroupBy{key.values}});
  const ast::ExprPtr rows = named("probed_rows");
  const ast::ExprPtr copies = named("probed_copies");
  return row(measure, build::string(subject),
             {.rows = or_zero("SUM", rows),
              .repeated_keys = count(build::compare(copies, ast::CompareOp::Greater, build::number(1))),
              .most_copies = or_zero("MAX", copies),
              .null_rows = or_zero("SUM", build::infix(rows, "-", copies))},
             subquery(groups, key.with, "probed_keys"));
}

ast::QueryPtr ResultRows::columns(const ComparedTables& tables, const std::vector<ComparedColumn>& compared) const {
  std::vector<ast::SelectItem> of_pairs{{count(), build::name("pairs")}};
  std::vector<ast::SelectItem> of_target;
  std::vector<ast::SelectItem> of_source;
  std::vector<ast::QueryPtr> numbers;
  build::Exprs subjects;
  build::Exprs differing;
  build::Exprs nulls;
  for (const ComparedColumn& column : compared) {
    const size_t number = subjects.size() + 1;
    const auto add = [&](std::vector<ast::SelectItem>& items, std::string_view stem, const ast::ExprPtr& condition) {
      const std::string name = fmt::format("{}_{}", stem, number);
      items.push_back({count(condition), build::name(name)});
      return named(name);
    };
    subjects.push_back(build::string(column.subject));
    differing.push_back(
        add(of_pairs, "differing", build::compare(column.stored, ast::CompareOp::NotEqual, column.incoming)));
    const ast::ExprPtr stored_nulls = add(of_target, "stored_nulls", build::is_null(column.stored));
    nulls.push_back(build::infix(stored_nulls, "+", add(of_source, "incoming_nulls", build::is_null(column.incoming))));
    numbers.push_back(
        build::select({{build::number(static_cast<long long>(number)), build::name("probed")}}, no_table(dialect_)));
  }
  const ast::RelationPtr pairs = build::join(tables.source, ast::JoinKind::Inner, tables.target, tables.on);
  ast::RelationPtr all = subquery(build::select(of_pairs, pairs), tables.with, "probed_pairs");
  const auto cross = [&](ast::RelationPtr other) { all = build::join(all, ast::JoinKind::Cross, std::move(other)); };
  cross(subquery(build::select(of_target, tables.target), {}, "probed_target"));
  cross(subquery(build::select(of_source, tables.source), tables.with, "probed_source"));
  if (compared.size() > 1) cross(subquery(build::union_all(numbers), {}, "probed_columns"));
  return row(catalog::Measure::Column, chosen(subjects),
             {.rows = named("pairs"), .differing_rows = chosen(differing), .null_rows = chosen(nulls)}, all);
}

std::string probe_sql(std::vector<ast::QueryPtr> rows, ast::With with, Dialect dialect) {
  // The first row names the columns, and types them: some engines take a bare NULL for text.
  rows.front() = std::make_shared<ast::Query>(*rows.front());
  std::vector<ast::SelectItem>& items = std::get<ast::Select>(rows.front()->body).items;
  const TypeSpelling* integer = find_type_spelling(dialect, BaseType::Int64);
  for (size_t i = 0; i < items.size(); ++i) {
    items[i].alias = build::name(result_headings.at(i));
    if (i >= first_count && i <= last_count)
      items[i].value = build::cast(items[i].value, build::type(to_upper(integer ? integer->first_name() : "integer")));
  }
  const ast::QueryPtr all = build::union_all(std::move(rows));
  all->with = std::move(with);
  return syntax::print(ast::Statement{all}, dialect);
}

}  // namespace mergelint::lint
