#include "transpile/merge/change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dialect/binding.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"

namespace mergelint::transpile {
namespace {

std::string column_name(const Writer& writer, const Destination& destination, const Setting& setting) {
  std::string name = name_of(writer, destination.target->scan->columns[setting.column]);
  if (name.empty()) refuse_star(setting.span);
  return name;
}

std::string where_clause(const Writer& writer, const Sql& where) {
  if (!where.empty()) return "\n" + headed("WHERE", where);
  return writer.offers(Construct::ChangeWithoutWhere) ? "" : "\nWHERE " + truth(writer, true).text;
}

}  // namespace

Destination write_destination(Writer& writer, const plan::Target& target, const ast::QualifiedName& name,
                              const ast::Name* alias, bool alone) {
  require_plain(*target.table, name.span);
  Destination destination{&target, writer.job.tables.write(name, target.table)};
  Range& range = destination.range;
  const std::string own_name = TableNames::qualifier(destination.name, name, writer.to);
  range.qualifier = claim_qualifier(writer, alias != nullptr   ? spell(*alias, writer.to)
                                            : own_name.empty() ? destination.name
                                                               : own_name);
  range.sql = alias != nullptr ? aliased(writer, destination.name, range.qualifier) : destination.name;
  range.columns = target.scan->columns;
  for (const plan::ColumnId id : range.columns) {
    const std::string column = name_of(writer, id);
    if (!column.empty()) writer.bindings[id] = {{range.qualifier + "." + column}, column, alone ? writer.depth : -1};
  }
  return destination;
}

Destination write_destination(Writer& writer, const plan::Target& target, const ast::Relation& written,
                              bool may_have_alias, bool alone) {
  // SQL Server names the target again in FROM, and gives it its alias there.
  const auto repeated = writer.from_items.find(target.scan.get());
  const ast::Relation& syntax = repeated != writer.from_items.end() ? *repeated->second : written;
  const auto* reference = std::get_if<ast::TableRef>(&syntax.node);
  if (reference == nullptr) refuse("writing to a query is not translated", syntax.span);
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
    const bool is_default =
        (given.as<plan::NextValue>() != nullptr && !given.span) || (unknown != nullptr && unknown->name == "default");
    Setting setting{.column = assignment.column, .span = assignment.span, .origin = &given};
    if (setting.span.fragment == given.span.fragment && setting.span.end <= given.span.begin && !inserts)
      setting.span.end = given.span.end;
    setting.implied = inserts && (is_default || (assignment.defaulted && writer.offers(Construct::Defaults)));
    if (column.identity &&
        (is_default ? phrase(writer.to, "identity", {"1", "1"}).empty() && !writer.offers(Construct::Defaults)
                    : binding_facts(writer.to).inserts_skip_identity)) {
      refuse(fmt::format("{} cannot fill the identity column {} in this way", writer.engine(), column.name),
             assignment.span);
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
    if (!columns[i].identity && columns[i].computed == nullptr) settings.push_back({i, {"NULL"}});
  }
  if (settings.empty()) writer.lacks("way to insert a row of defaults into this table", span);
  return settings;
}

std::string set_clause(const Writer& writer, const Destination& destination, std::string_view head,
                       std::span<const Setting> settings) {
  std::vector<std::string> items;
  for (const Setting& setting : settings) {
    std::string name = column_name(writer, destination, setting);
    if (head == "SET" && !writer.offers(Construct::CapitalsInSet)) name = to_lower(name);
    items.push_back(writer.comments.anchored(setting.span, name + " = " + operand(setting.value, Binds::Mixed)));
  }
  return clause(head, items);
}

std::string column_list(const Writer& writer, const Destination& destination, std::span<const Setting> settings) {
  std::vector<std::string> names;
  for (const Setting& setting : settings)
    names.push_back(writer.comments.anchored(setting.span, column_name(writer, destination, setting)));
  return bracketed(names);
}

std::vector<std::string> value_list(const Writer& writer, std::span<const Setting> settings) {
  std::vector<std::string> values;
  for (const Setting& setting : settings) {
    values.push_back(
        writer.comments.anchored(setting.origin != nullptr ? setting.origin->span : Span{}, setting.value.text));
  }
  return values;
}

std::string update_statement(const Writer& writer, const Destination& destination, std::span<const Setting> settings,
                             std::string_view from, const Sql& where) {
  return fmt::format("UPDATE {}\n{}{}{}{}", destination.range.sql, set_clause(writer, destination, "SET", settings),
                     from.empty() ? "" : "\nFROM ", from, where_clause(writer, where));
}

std::string delete_statement(const Writer& writer, const Destination& destination, std::string_view from,
                             const Sql& where) {
  return fmt::format("DELETE FROM {}{}{}{}", destination.range.sql, from.empty() ? "" : "\nUSING ", from,
                     where_clause(writer, where));
}

Range write_source(Writer& writer, const plan::Rel& rel) {
  const bool is_table = writer.from_items.contains(&rel) && rel.as<plan::Expand>() == nullptr;
  if (is_table) return write_range(writer, rel, {});
  WithScope scope(writer);
  const std::vector<std::string> qualifiers = std::exchange(writer.qualifiers, {});
  Block block = select_all(writer, rel);
  writer.qualifiers = qualifiers;
  const std::string with = scope.close();
  for (Range& range : block.ranges) range.exact = false;
  Range range = close(writer, block, "source", {});
  range.query.insert(0, with);
  range.sql = aliased(writer, nested(range.query), range.qualifier);
  return range;
}

Statements with_leading_ctes(Writer& writer, bool leads, const std::function<Statements()>& write) {
  if (!leads && writer.offers(Construct::NestedWith)) return write();
  WithScope scope(writer);
  Statements statements = write();
  const std::string with = scope.close();
  if (with.empty()) return statements;
  if (statements.size() > 1 && writer.offers(Construct::NestedWith)) return write();
  for (std::string& statement : statements) {
    if (statement.find('\n') != std::string::npos) statement.insert(0, with);
  }
  return statements;
}

Statements in_transaction(Writer& writer, Statements statements, Span span) {
  if (statements.size() < 2 || writer.job.in_transaction) return statements;
  if (!writer.offers(Construct::Transactions)) {
    writer.job.remark(Remark::Level::Warning,
                      fmt::format("one statement became {}, and {} has no transaction to hold them together",
                                  statements.size(), writer.engine()),
                      span);
  }
  const std::string begin = phrase(writer.to, "begin");
  if (begin.empty()) return statements;
  statements.insert(statements.begin(), begin);
  statements.push_back(phrase(writer.to, "commit"));
  return statements;
}

bool reads_table(const plan::Rel& rel, const catalog::Table& table) {
  bool reads = false;
  plan::walk(rel, {.rel = [&](const plan::Rel& part) {
               const auto* scan = part.as<plan::Scan>();
               reads = reads || (scan != nullptr &&
                                 (scan->table->id == table.id || scan->table->kind == catalog::Table::Kind::View));
             }});
  return reads;
}

}  // namespace mergelint::transpile
