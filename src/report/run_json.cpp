#include <cmath>

#include "report/json_value.hpp"
#include "report/run.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

std::string_view kind_name(const engine::Executed& executed) {
  using enum syntax::StatementKind;
  switch (executed.statement->kind) {
    case Merge: return executed.nested ? "nested-merge" : "merge";
    case Query: return executed.nested ? "nested-select" : "select";
    case Insert: return "insert";
    case Update: return "update";
    case Delete: return "delete";
    case Truncate: return "truncate";
    case CreateTable:
    case CreateView:
    case CreateStream:
    case CreateSequence: return "create";
    case AlterTable: return "alter";
    case Drop: return "drop";
    case Use: return "use";
    case Set: return "set";
    case Transaction: return "transaction";
    case Routine: return "routine";
    case ExecuteTask:
    case Call: return "call";
    case Load:
    case Harmless:
    case Other: break;
  }
  return "other";
}

double rounded(double number) { return std::round(number * 1000) / 1000; }

Json cell_json(const Value& value) { return value.is_null() ? Json() : Json(to_text(value)); }

Json rows_json(const engine::Rows& rows) {
  Json result = Json::array();
  for (size_t row = 0; row < rows.size(); ++row) result.push_back(transformed(rows[row], cell_json));
  return result;
}

void add_changes(Json& json, const RunStatement& statement) {
  const engine::Result& result = statement.executed.result;
  const engine::StorageCounts& counts = result.storage;
  json["target"] = statement.executed.target->name;
  json["inserted"] = result.inserted;
  json["updated"] = result.updated;
  json["deleted"] = result.deleted;
  json["partitions"] = {{"total", counts.total}, {"scanned", counts.scanned}, {"rewritten", counts.rewritten}};
  json["partitions_written"] = counts.created;
  json["rows_written"] = counts.rows_written;
  json["rows_marked_deleted"] = counts.rows_marked;
  if (const auto& clustering = statement.clustering) {
    json["clustering"] = {{"column", statement.executed.target->columns[clustering->column].name},
                          {"average_depth", rounded(clustering->average_depth)},
                          {"average_overlaps", rounded(clustering->average_overlaps)}};
  }
}

Json statement_json(const RunStatement& statement) {
  const engine::Executed& executed = statement.executed;
  const Place place = executed.statement->span.place();
  Json json = {{"path", place.file->path()}, {"line", place.line}, {"kind", kind_name(executed)}};
  if (const auto& error = executed.result.error) {
    const Place cause = error->span.place();
    json["error"] = {{"code", engine::error_name(error->code)},
                     {"message", error->what()},
                     {"line", cause.line},
                     {"column", cause.column}};
    return json;
  }
  if (executed.target) add_changes(json, statement);
  if (executed.target || !executed.columns.empty()) json["nondeterministic"] = executed.nondeterministic;
  if (!executed.columns.empty()) {
    json["columns"] = executed.columns;
    json["rows"] = rows_json(executed.result.rows);
  }
  if (statement.milliseconds) json["milliseconds"] = rounded(*statement.milliseconds);
  return json;
}

}  // namespace

std::string render_run_json(const std::vector<RunStatement>& statements, Dialect dialect) {
  return json_text(
      {{"version", 1}, {"dialect", dialect_name(dialect)}, {"statements", transformed(statements, statement_json)}});
}

}  // namespace mergelint::report
