#include "transpile/merge/change.hpp"

#include <algorithm>
#include <utility>

#include "dialect/binding.hpp"
#include "dialect/definition.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::transpile {
namespace {

ast::ExprPtr where_of(const Writer& writer, const Sql& where) {
  return where.empty() && !writer.offers(Construct::ChangeWithoutWhere) ? truth(writer, true).tree : where.tree;
}

}  // namespace

Destination write_destination(Writer& writer, const plan::Target& target, const ast::QualifiedName& name,
                              const ast::Name* alias, bool alone) {
  require_readable(writer.job, *target.table, name.span);
  Destination destination{&target, writer.job.tables.write(name, target.table)};
  Range& range = destination.range;
  const std::string own_name = TableNames::qualifier(destination.name, name, writer.to);
  range.qualifier = claim_qualifier(writer, alias != nullptr   ? spell(*alias, writer.to)
                                            : own_name.empty() ? destination.name
                                                               : own_name);
  range.sql = table_sql(destination.name, alias != nullptr ? range.qualifier : "");
  range.columns = target.scan->columns;
  for (const plan::ColumnId id : range.columns) {
    const std::string column = name_of(writer, id);
    if (!column.empty()) writer.bindings[id] = {column_sql(range.qualifier, column), column, alone ? writer.depth : -1};
  }
  return destination;
}

Destination write_destination(Writer& writer, const plan::Target& target, const ast::Relation& written,
                              bool may_have_alias, bool alone) {
  // SQL Server names the target again in FROM, and gives it its alias there.
  const auto repeated = writer.from_items.find(target.scan.get());
  const ast::Relation& syntax = repeated != writer.from_items.end() ? *repeated->second : written;
  const auto* reference = std::get_if<ast::TableRef>(&syntax.node);
  if (reference == nullptr) refuse(syntax.span, "writing to a query is not translated");
  return write_destination(writer, target, reference->name, may_have_alias && syntax.alias ? &*syntax.alias : nullptr,
                           alone);
}

std::vector<Setting> write_settings(Writer& writer, const Destination& destination,
                                    std::span<const plan::Assignment> assignments, bool inserts) {
  std::vector<Setting> settings;
  for (const plan::Assignment& assignment : assignments) {
    const catalog::Column& column = destination.table().columns[assignment.column];
    const plan::Expr& given = *assignment.value;
    const auto* unknown = given.as<plan::Opaque>();
    const auto* next = given.as<plan::NextValue>();
    if (inserts && next != nullptr && given.span && definition_syntax(writer.to).next_value.empty() &&
        has_form(writer.to, "identity", 2)) {
      writer.job.differ(Difference::Sequences, given.span,
                        "{} has no sequences, so {} is left out of the INSERT: make it an identity column "
                        "that starts after the last value of {}",
                        writer.to, column.name, next->sequence);
      continue;
    }
    const bool is_default = (next != nullptr && !given.span) || (unknown != nullptr && unknown->name == "default");
    Setting setting{.column = assignment.column, .span = assignment.span, .origin = &given};
    if (setting.span.fragment == given.span.fragment && setting.span.end <= given.span.begin && !inserts)
      setting.span.end = given.span.end;
    setting.implied = inserts && (is_default || (assignment.defaulted && writer.offers(Construct::Defaults)));
    if (column.identity && (is_default ? !has_form(writer.to, "identity", 2) && !writer.offers(Construct::Defaults)
                                       : binding_facts(writer.to).inserts_skip_identity)) {
      refuse(assignment.span, "{} cannot fill the identity column {} in this way", writer.to, column.name);
    }
    if (!is_default) setting.value = stored(writer, given, column.type_known ? column.type : Type{});
    if (is_default && !inserts) setting.value = {"DEFAULT"};
    settings.push_back(std::move(setting));
  }
  return settings;
}

std::vector<Setting> listed(const Writer& writer, const Destination& destination, std::vector<Setting> settings,
                            Span span) {
  const auto spare = std::ranges::find_if(settings, [](const Setting& setting) { return !setting.value.empty(); });
  if (std::ranges::all_of(settings, &Setting::implied) && spare != settings.end()) spare->implied = false;
  const std::vector<catalog::Column>& columns = destination.table().columns;
  std::erase_if(settings, [](const Setting& setting) { return setting.implied; });
  for (size_t i = 0; settings.empty() && i < columns.size() && !destination.table().open; ++i) {
    if (!columns[i].identity && columns[i].computed == nullptr) settings.push_back({i, "NULL"});
  }
  if (settings.empty()) writer.lacks(span, "way to insert a row of defaults into this table");
  return settings;
}

std::vector<ast::Name> column_list(const Writer& writer, const Destination& destination,
                                   std::span<const Setting> settings) {
  std::vector<ast::Name> names;
  for (const Setting& setting : settings) {
    names.push_back(build::verbatim_name(name_of(writer, destination.id_of(setting.column))));
    if (names.back().text.empty()) refuse_star(setting.span);
    names.back().span = setting.span;
  }
  return names;
}

std::vector<ast::Assignment> assignments_of(const Writer& writer, const Destination& destination,
                                            std::span<const Setting> settings) {
  std::vector<ast::Assignment> all;
  for (const ast::Name& name : column_list(writer, destination, settings))
    all.push_back({{object_name(name.text)}, settings[all.size()].value.tree, name.span});
  return all;
}

std::vector<Sql> value_list(std::span<const Setting> settings) {
  return transformed(settings, [&](const Setting& setting) {
    return anchored(setting.origin != nullptr ? setting.origin->span : Span{}, setting.value);
  });
}

ast::Statement insert_statement(const Writer& writer, const Destination& destination, std::span<const Setting> settings,
                                ast::QueryPtr rows) {
  return {ast::Insert{.table = object_name(destination.name),
                      .columns = column_list(writer, destination, settings),
                      .rows = std::move(rows)}};
}

ast::Statement update_statement(const Writer& writer, const Destination& destination, std::span<const Setting> settings,
                                ast::RelationPtr from, const Sql& where) {
  ast::Update update{{},
                     *destination.range.sql,
                     assignments_of(writer, destination, settings),
                     std::move(from),
                     where_of(writer, where)};
  for (ast::Assignment& assignment : update.assignments) {
    std::string& name = assignment.columns.front().parts.front().text;
    if (!writer.offers(Construct::CapitalsInSet)) name = to_lower(name);
  }
  return {std::move(update)};
}

ast::Statement delete_statement(const Writer& writer, const Destination& destination, ast::RelationPtr from,
                                const Sql& where) {
  return {ast::Delete{{}, *destination.range.sql, std::move(from), where_of(writer, where)}};
}

Range write_source(Writer& writer, const plan::Rel& rel) {
  const bool is_table = writer.from_items.contains(&rel) && rel.as<plan::Expand>() == nullptr;
  if (is_table) return write_range(writer, rel, {});
  WithScope scope(writer);
  const std::vector<std::string> qualifiers = std::exchange(writer.qualifiers, {});
  Block block = select_all(writer, rel);
  writer.qualifiers = qualifiers;
  const ast::With with = scope.close();
  for (Range& range : block.ranges) range.exact = false;
  Range range = close(writer, block, "source", {});
  range.query->with = with;
  range.sql = table_sql(range.query, range.qualifier);
  return range;
}

Statements in_transaction(Writer& writer, Statements statements, Span span) {
  if (statements.size() < 2 || writer.job.in_transaction) return statements;
  if (!writer.offers(Construct::Transactions)) {
    writer.job.differ(Difference::Transactions, span,
                      "one statement became {}, and {} has no transaction to hold them together", statements.size(),
                      writer.to);
  }
  if (!has_form(writer.to, "begin")) return statements;
  statements.insert(statements.begin(), ast::Statement{ast::Transaction{ast::Transaction::Kind::Begin}});
  statements.push_back({ast::Transaction{ast::Transaction::Kind::Commit}});
  return statements;
}

bool reads_table(const plan::Rel& rel, const catalog::Table& table) {
  return plan::has_node<plan::Scan>(rel, [&](const plan::Scan& scan) {
    return scan.table->id == table.id || scan.table->kind == catalog::Table::Kind::View;
  });
}

}  // namespace mergelint::transpile
