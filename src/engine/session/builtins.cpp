#include "engine/session/builtins.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/clustering.hpp"
#include "engine/context.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "value/variant.hpp"

namespace mergelint::engine {
namespace {

catalog::TablePtr named_table(const SessionState& state, std::string_view name, Span place) {
  const ast::QualifiedName spelled = syntax::parse_name(name, state.dialect, place);
  if (catalog::TablePtr table = spelled.empty() ? nullptr : state.objects.find(spelled)) return table;
  throw SqlError(ErrorCode::Invalid, fmt::format("{} does not exist", name), place);
}

/// The arguments are a table and, unless it has a layout, one column in brackets.
Clustering clustering_of(const SessionState& state, const catalog::TablePtr& table, const TableVersion& rows,
                         Row arguments) {
  if (arguments.size() == 1) {
    if (const auto measured = measure_clustering(rows, table, *state.objects.catalog(), state.dialect))
      return *measured;
    throw SqlError(ErrorCode::Invalid, fmt::format("{} is not clustered: name a column", table->name));
  }
  std::string text = to_text(arguments[1]);
  std::erase_if(text, [](char c) { return c == '(' || c == ')'; });
  const ast::QualifiedName name = syntax::parse_name(trim(text), state.dialect);
  const bool is_one_name = name.parts.size() == 1 && text.find(',') == std::string::npos;
  const auto column = is_one_name ? table->find_column(name.last().key) : std::nullopt;
  if (!column) throw SqlError(ErrorCode::Unsupported, "clustering is measured on one column of the table");
  return measure_clustering(rows, *column);
}

Value hundredths(double number) { return Value::decimal({static_cast<Int128>(std::llround(number * 100)), 2}); }

Value clustering_report(const SessionState& state, Row arguments, bool depth_only, Span place) {
  const catalog::TablePtr table = named_table(state, to_text(arguments[0]), place);
  const VersionPtr stored = state.database.find(table->id);
  const TableVersion rows = stored ? *stored : TableVersion();
  const Clustering clustering = clustering_of(state, table, rows, arguments);
  if (depth_only) return hundredths(clustering.average_depth);
  return Value::text(to_json(make_object({
      {"cluster_by_keys", to_variant(Value::text(fmt::format("LINEAR({})", table->columns[clustering.column].name)))},
      {"total_partition_count", to_variant(Value::integer(std::ssize(rows.partitions)))},
      {"average_overlaps", to_variant(hundredths(clustering.average_overlaps))},
      {"average_depth", to_variant(hundredths(clustering.average_depth))},
  })));
}

}  // namespace

bool stream_has_data(const SessionState& state, std::string_view name, Span place) {
  const VersionPtr changes = state.database.read(*named_table(state, name, place));
  return changes && !changes->partitions.empty();
}

Value call_builtin(const SessionState& state, const plan::Expr& expr, Row arguments) {
  const auto* opaque = expr.as<plan::Opaque>();
  if (!opaque || arguments.empty()) throw unknown_value(expr);
  const std::string name = to_lower(opaque->name);
  if (name == "hash" && opaque->deterministic)
    return Value::integer(static_cast<int64_t>(mix_bits(hash_row(arguments))));
  if (name == "system$stream_has_data") return Value::boolean(stream_has_data(state, to_text(arguments[0]), expr.span));
  const bool depth_only = name == "system$clustering_depth";
  if (!depth_only && name != "system$clustering_information") throw unknown_value(expr);
  return clustering_report(state, arguments, depth_only, expr.span);
}

}  // namespace mergelint::engine
