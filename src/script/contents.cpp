#include "script/contents.hpp"

#include <algorithm>

#include "dialect/builtin_names.hpp"
#include "dialect/word_list.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/references.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"

namespace mergelint::script {
namespace {

using syntax::StatementKind;

/// Whether the statement calls a user's function, which may write tables, as in `SELECT refill()`.
bool calls_own_function(const syntax::FoundStatement& found, Dialect dialect) {
  return std::ranges::any_of(syntax::references(found.span, dialect), [&](const syntax::Reference& reference) {
    const std::string name = to_lower(reference.name.last().text);
    return reference.kind == syntax::Reference::Kind::Routine && !is_aggregate_name(name) &&
           !is_unmodelled_deterministic(name) && !is_function_name(name) &&
           !is_listed("and as cast coalesce in on or over not exists nullif", name);
  });
}

bool may_write_any_table(const syntax::FoundStatement& found, Dialect dialect) {
  if (found.kind == StatementKind::Query && calls_own_function(found, dialect)) return true;
  if (found.kind == StatementKind::Call || found.kind == StatementKind::ExecuteTask ||
      found.kind == StatementKind::Other)
    return true;
  const bool writes =
      found.kind != StatementKind::Use && found.kind != StatementKind::Routine && found.kind != StatementKind::Set;
  return writes && std::any_of(found.objects.begin(), found.objects.end(),
                               [](const ast::QualifiedName& name) { return !name.empty() && name.last().placeholder; });
}

/// Whether the statement may write other tables than it names: through a view, or by a trigger.
bool may_write_indirectly(const Script& script, const syntax::FoundStatement& found) {
  if (found.kind > StatementKind::Delete || found.kind == StatementKind::Query || found.objects.empty()) return false;
  const auto is_view = [&](size_t index) { return script.statements()[index].kind == StatementKind::CreateView; };
  return std::ranges::any_of(script.statements_naming(found.objects.front().last().key), is_view) ||
         script.has_trigger();
}

/// The end of the statements that may run between filler and reader, which includes a loop around the reader alone.
size_t end_of_reach(const Script& script, size_t filler, size_t reader) {
  const auto& scopes = script.outline().scopes;
  const auto& statements = script.statements();
  size_t end = reader;
  for (size_t scope = statements[reader].scope; !script.encloses(scope, statements[filler].scope);
       scope = scopes[scope].parent) {
    if (scopes[scope].kind != syntax::Scope::Kind::Loop) continue;
    while (end < statements.size() && script.encloses(scope, statements[end].scope)) ++end;
  }
  return end;
}

bool leaves_empty(const ast::Statement& statement) {
  if (const auto* create = statement.as<ast::CreateTable>()) {
    return !create->mode.if_not_exists && !create->self_filling && create->clone.empty() &&
           (!create->query || create->with_no_data);
  }
  if (const auto* deletion = statement.as<ast::Delete>()) return !deletion->where && !deletion->from;
  return statement.as<ast::Truncate>() != nullptr;
}

bool reads_tables(const ast::Query& query) {
  if (const auto* select = std::get_if<ast::Select>(&query.body)) return select->from != nullptr;
  const auto* operation = std::get_if<ast::SetOperation>(&query.body);
  return operation != nullptr && reads_tables(*operation->inputs.front());
}

std::vector<std::string> all_columns(const catalog::Table& table) {
  return transformed(table.columns, &catalog::Column::key);
}

std::optional<Filling> filling_by_insert(const ast::Insert& insert, const catalog::Table& table) {
  if (!insert.rows || !reads_tables(*insert.rows) || !insert.with.ctes.empty() || insert.by_name ||
      !insert.unmodelled.empty() || table.open) {
    return std::nullopt;
  }
  Filling filling{.query = insert.rows.get(), .columns = transformed(insert.columns, &ast::Name::key)};
  if (filling.columns.empty()) filling.columns = all_columns(table);
  return filling.columns.size() == table.columns.size() ? std::optional(filling) : std::nullopt;
}

}  // namespace

std::optional<Filling> find_filling(const Script& script, std::span<const size_t> naming, const catalog::Table& table,
                                    size_t reader) {
  const auto& statements = script.statements();
  const auto next = std::lower_bound(naming.begin(), naming.end(), reader);
  if (next == naming.begin() || reader >= statements.size()) return std::nullopt;
  const size_t filler = *(next - 1);
  const StatementKind kind = statements[filler].kind;
  if ((kind != StatementKind::CreateTable && kind != StatementKind::Insert) ||
      !script.always_precedes(filler, reader) || statements[filler].one_of_several()) {
    return std::nullopt;
  }
  const ast::Statement* statement = script.try_parse(filler);
  if (statement == nullptr) return std::nullopt;

  std::optional<Filling> filling;
  size_t start = filler;
  if (const auto* create = statement->as<ast::CreateTable>()) {
    if (!create->query || create->mode.if_not_exists || create->self_filling || create->with_no_data)
      return std::nullopt;
    filling = Filling{.query = create->query.get()};
    if (!create->columns.empty()) filling->columns = all_columns(table);
  } else if (const auto* insert = statement->as<ast::Insert>()) {
    if (!insert->overwrite) {
      if (next - 1 == naming.begin()) return std::nullopt;
      start = *(next - 2);
      const ast::Statement* before =
          statements[start].kind == StatementKind::Insert ? nullptr : script.try_parse(start);
      const bool emptied = before != nullptr && leaves_empty(*before) && script.always_precedes(start, filler);
      if (!emptied || end_of_reach(script, start, filler) != filler) return std::nullopt;
    }
    filling = filling_by_insert(*insert, table);
  }

  const size_t end = end_of_reach(script, filler, reader);
  if (!filling || (next != naming.end() && *next < end)) return std::nullopt;
  for (size_t i = start + 1; i < end; ++i) {
    const auto* transaction =
        statements[i].kind == StatementKind::Transaction ? script.try_parse_as<ast::Transaction>(i) : nullptr;
    const bool undoes = transaction != nullptr && transaction->kind == ast::Transaction::Kind::Rollback;
    if (i != filler &&
        (undoes || may_write_any_table(statements[i], script.dialect()) || may_write_indirectly(script, statements[i])))
      return std::nullopt;
  }
  filling->statement = filler;
  filling->emptied_by = start;
  return filling;
}

}  // namespace mergelint::script
