#include "transpile/writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/semantics.hpp"
#include "plan/walk.hpp"

namespace mergelint::transpile {
namespace {

std::set<plan::ColumnId> find_null_columns(const plan::Statement& statement) {
  std::map<plan::ColumnId, std::pair<const plan::Rel*, size_t>> makers;
  plan::walk(statement, {.rel = [&](const plan::Rel& rel) {
               if (!rel.as<plan::Project>() && !rel.as<plan::Values>() && !rel.as<plan::SetOperation>() &&
                   !rel.as<plan::Shared>())
                 return;
               for (size_t i = 0; i < rel.columns.size(); ++i) makers[rel.columns[i]] = {&rel, i};
             }});
  // A column is made after those that it reads, so their ids are lower.
  std::set<plan::ColumnId> nulls;
  const auto is_null = [&](const plan::ExprPtr& value) {
    const auto* column = value->as<plan::ColumnRef>();
    return column != nullptr ? nulls.contains(column->id)
                             : value->as<plan::Constant>() != nullptr && value->type.kind == TypeKind::Unknown;
  };
  for (const auto& [id, maker] : makers) {
    const plan::Rel& rel = *maker.first;
    const size_t index = maker.second;
    bool holds = statement.columns[id].type.kind == TypeKind::Unknown;
    if (const auto* project = rel.as<plan::Project>()) {
      holds = holds && is_null(project->values[index]);
    } else if (const auto* values = rel.as<plan::Values>()) {
      holds = holds && std::ranges::all_of(values->rows, [&](const auto& row) { return is_null(row[index]); });
    } else {
      plan::for_each_input(rel, [&](const plan::RelPtr& input) {
        holds = holds && index < input->columns.size() && nulls.contains(input->columns[index]);
      });
    }
    if (holds) nulls.insert(id);
  }
  return nulls;
}

}  // namespace

Writer::Writer(Job& script_job, const plan::Statement& bound, std::span<const plan::FromItem> items,
               const Comments& statement_comments)
    : job(script_job),
      statement(bound),
      comments(statement_comments),
      from(script_job.from),
      to(script_job.to),
      bindings(bound.columns.size()) {
  for (const plan::FromItem& item : items) from_items.emplace(item.rel.get(), item.syntax);
  if (semantics(to).coercion != Coercion::Lenient && semantics(to).untyped_string_literals)
    null_columns = find_null_columns(bound);
}

void Writer::give_up(Span span) const { refuse(fmt::format("no way is known to compute this on {}", engine()), span); }

void Writer::lacks(std::string_view what, Span span) const {
  refuse(fmt::format("{} has no {}", engine(), what), span);
}

}  // namespace mergelint::transpile
