#include "engine/session/state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "engine/executor.hpp"
#include "engine/session/builtins.hpp"
#include "plan/bind.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::engine {
namespace {

/// The work spent on checking whether a statement is deterministic. Past it, the statement counts as not being so.
constexpr uint64_t most_steps_on_alternatives = 200'000;

bool same_outcome(const plan::Target* target, const Result& a, const Database& after_a, const Result& b,
                  const Database& after_b) {
  if (a.error || b.error) return a.error && b.error;
  return same_rows(a.rows, b.rows) &&
         (!target || same_rows(after_a.rows(target->table->id), after_b.rows(target->table->id)));
}

std::vector<std::string> result_columns(const plan::Statement& statement) {
  return std::visit(
      [&]<class Node>(const Node& node) {
        std::vector<std::string> names;
        if constexpr (std::is_same_v<Node, plan::Query>) {
          for (const plan::ColumnId id : node.rows->columns) {
            const plan::Column& column = statement.columns[id];
            names.emplace_back(column.name.empty() && column.span ? column.span.text() : column.name);
          }
        } else if constexpr (!std::is_same_v<Node, plan::Evaluate>) {
          if (node.returning) names = node.returning->names;
        }
        return names;
      },
      statement.node);
}

void require_modelled(const plan::Statement& statement, const std::vector<SessionState::Attachment>& attachments) {
  if (const auto refused = refusal(statement)) throw SqlError(*refused);
  const plan::Target* target = plan::target_of(statement);
  if (target && target->table->kind != catalog::Table::Kind::Table) {
    throw SqlError(ErrorCode::Unsupported,
                   fmt::format("{} is not a table, so it cannot be written", target->table->name));
  }
  for (const SessionState::Attachment& attachment : attachments) {
    const auto table = std::ranges::find(statement.tables, attachment.table_id, &catalog::Table::id);
    const bool acts_on_reads = attachment.kind >= syntax::Attachment::Kind::Partition;
    if (table == statement.tables.end() || (!acts_on_reads && (!target || target->table->id != attachment.table_id)))
      continue;
    throw SqlError(ErrorCode::Unsupported,
                   fmt::format("{} has a {}, which is not modelled", (*table)->name, attachment_name(attachment.kind)));
  }
}

/// The error, with the target row's values added if it is a multi-match.
SqlError explained(const Result& failed, const plan::Target* target) {
  constexpr size_t most_columns = 6;
  if (failed.error->code != ErrorCode::MultiMatch) return *failed.error;
  const catalog::Table& table = *target->table;
  std::string cells;
  for (size_t i = 0; i < std::min(table.columns.size(), most_columns); ++i) {
    cells += fmt::format("{}{} = {}", i == 0 ? "" : ", ", table.columns[i].name, to_text(failed.rows[0][i]));
  }
  return {ErrorCode::MultiMatch,
          fmt::format("{}: several source rows match the row of {} with {}{}", failed.error->what(), table.name, cells,
                      table.columns.size() > most_columns ? ", ..." : "")};
}

/// Turns an INSERT of defaults into one that reads the given columns from the table `id`.
void read_from(plan::Statement& statement, const std::string& id, std::span<const size_t> columns) {
  auto& insert = std::get<plan::Insert>(statement.node);
  auto source = std::make_shared<catalog::Table>(catalog::Table{.id = id});
  source->columns.resize(columns.size());
  plan::Rel scan{plan::Scan{source}};
  for (const size_t column : columns) {
    const auto read = static_cast<plan::ColumnId>(statement.columns.size());
    statement.columns.emplace_back();
    scan.columns.push_back(read);
    std::erase_if(insert.assignments, [&](const plan::Assignment& assignment) { return assignment.column == column; });
    insert.assignments.push_back({column, std::make_shared<const plan::Expr>(plan::Expr{plan::ColumnRef{read}})});
  }
  insert.rows = std::make_shared<const plan::Rel>(std::move(scan));
}

}  // namespace

Executed SessionState::execute(const plan::Statement& statement) {
  require_modelled(statement, attachments);
  const plan::Target* target = plan::target_of(statement);
  Environment surroundings = environment;
  if (!surroundings.unknown) {
    surroundings.unknown = [this](const plan::Expr& expr, Row arguments) {
      return call_builtin(*this, expr, arguments);
    };
  }
  PreparedStatement prepared(statement);
  Chooser chooser;
  const Database before = database;
  Executed executed{.result = prepared.run(database, surroundings, chooser)};
  if (executed.result.error) throw explained(executed.result, target);

  for (uint64_t spent = executed.result.steps; !executed.nondeterministic && chooser.next();) {
    spent += executed.result.steps + 100;
    Database other = before;
    executed.nondeterministic =
        spent > most_steps_on_alternatives ||
        !same_outcome(target, executed.result, database, prepared.run(other, surroundings, chooser), other);
  }
  executed.nondeterministic = executed.nondeterministic || !chooser.exhaustive();
  environment.seed = Entropy(environment.seed).next() + 1;

  executed.columns = result_columns(statement);
  if (target) {
    executed.target = target->table;
    set_known(target->table->id, knows_inputs(statement) && !executed.nondeterministic);
    const auto* insert = statement.as<plan::Insert>();
    check_foreign_keys(*this, before, target->table->id, insert && !insert->overwrite);
  }
  return executed;
}

Executed SessionState::insert(const catalog::TablePtr& table, std::span<const size_t> columns, const Rows& rows) {
  const std::string staged = " staged rows";
  plan::Statement statement = plan::bind_fill(table, nullptr, *objects.catalog(), dialect);
  read_from(statement, staged, columns);
  database.load(staged, rows);
  Executed executed = execute(statement);
  database.drop(staged);
  return executed;
}

void SessionState::note_side_effects(Span statement) {
  const auto schema = syntax::created_schema(statement, dialect);
  if (schema && !schema->is_database && execution(dialect).enters_created_schema) {
    objects.entered_schema = schema->name.last().key;
  }
  for (const syntax::Attachment& written : syntax::attachments_in(statement, dialect)) {
    const Attachment attachment{written.table.empty() ? "" : objects.id_for(written.table), written.kind,
                                written.name.last().key};
    if (!written.dropped) {
      attachments.push_back(attachment);
      continue;
    }
    std::erase_if(attachments, [&](const Attachment& other) {
      return other.kind == attachment.kind && other.key == attachment.key &&
             (attachment.table_id.empty() || other.table_id == attachment.table_id);
    });
  }
}

catalog::TablePtr SessionState::require(const ast::QualifiedName& name) const {
  if (catalog::TablePtr table = objects.find(name)) return table;
  throw SqlError(ErrorCode::Invalid, fmt::format("{} does not exist", name.span.text()), name.span);
}

bool SessionState::knows_rows(const catalog::Table& table) const {
  return !unknown.contains(table.id) && (!table.stream_of || !unknown.contains(table.stream_of->id));
}

bool SessionState::knows_inputs(const plan::Statement& statement) const {
  return std::ranges::all_of(statement.tables, [&](const auto& table) { return knows_rows(*table); });
}

void SessionState::set_known(const std::string& id, bool known) {
  if (known) {
    unknown.erase(id);
  } else {
    unknown.insert(id);
  }
}

}  // namespace mergelint::engine
