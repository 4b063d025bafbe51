#include "lint/script_rows.hpp"

#include <algorithm>

#include "analysis/source_shape.hpp"
#include "engine/session.hpp"
#include "lint/witness.hpp"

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

}  // namespace

bool is_defined_in_file(const Context& context, const catalog::Table& table) {
  return table.defined && table.origin && table.origin.place().file == context.found().span.place().file;
}

ScriptRows::ScriptRows(const Context& context) : context_(context) {
  const std::vector<const plan::Rel*>& scans = context.source_scans();
  const auto is_defined_here = [&](const plan::Rel* scan) {
    return is_defined_in_file(context, analysis::table_of(*scan));
  };
  if (scans.empty() || !std::ranges::all_of(scans, is_defined_here) || !is_worth_running(context)) return;

  engine::Session session(context.dialect(), environment_of(context));
  session.run(context.script(), [](const engine::Executed&) { return true; }, 0, context.index());
  const auto is_known = [&](const plan::Rel* scan) { return session.knows_rows(analysis::table_of(*scan)); };
  if (!std::ranges::all_of(scans, is_known)) return;
  database_ = session.database();
  environment_ = session.environment();
  if (!session.knows_rows(context.target())) database_->drop(context.target().id);
}

verify::Search ScriptRows::search(const verify::Goal& goal) const {
  return database_ ? verify::search_rows(context_.statement(), goal, *database_, environment_) : verify::Search{};
}

}  // namespace mergelint::lint
