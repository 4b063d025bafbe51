#include "lint/script_rows.hpp"

#include <algorithm>

#include "engine/session.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::lint {
namespace {

using syntax::StatementKind;

/// Each MERGE runs the script again from the top, so a long one is left alone.
constexpr size_t most_bytes = 256 * 1024;
constexpr size_t most_merges = 40;

bool is_worth_running(const Context& context) {
  size_t bytes = 0;
  size_t merges = 0;
  bool fills = false;
  for (const syntax::FoundStatement& earlier : std::span(context.script().statements()).first(context.index())) {
    bytes += earlier.span.end - earlier.span.begin;
    merges += earlier.kind == StatementKind::Merge ? 1 : 0;
    fills |= earlier.kind == StatementKind::Insert;
    if (bytes > most_bytes || merges > most_merges) return false;
  }
  return fills && context.script().routine_of(context.index()) == 0 && !context.found().templated;
}

std::vector<const catalog::Table*> tables_read(const plan::Rel& source) {
  std::vector<const catalog::Table*> tables;
  plan::walk(source, {.rel = [&](const plan::Rel& rel) {
               if (const auto* scan = rel.as<plan::Scan>()) tables.push_back(scan->table.get());
             }});
  return tables;
}

}  // namespace

ScriptRows::ScriptRows(const Context& context) : context_(context) {
  const std::vector<const catalog::Table*> tables = tables_read(*context.merge().source);
  const auto is_defined_here = [&](const catalog::Table* table) {
    return table->defined && table->origin && table->origin.place().file == context.found().span.place().file;
  };
  if (tables.empty() || !std::ranges::all_of(tables, is_defined_here) || !is_worth_running(context)) return;

  engine::Session session(context.dialect(), environment_of(context));
  session.run(context.script(), [](const engine::Executed&) { return true; }, 0, context.index());
  if (!std::ranges::all_of(tables, [&](const catalog::Table* table) { return session.knows_rows(*table); })) return;
  database_ = session.database();
  environment_ = session.environment();
  if (!session.knows_rows(*context.merge().target.table)) database_->drop(context.merge().target.table->id);
}

verify::Search ScriptRows::search(const verify::Goal& goal) const {
  return database_ ? verify::search_rows(context_.statement(), goal, *database_, environment_) : verify::Search{};
}

}  // namespace mergelint::lint
