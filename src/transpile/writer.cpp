#include "transpile/writer.hpp"

#include <algorithm>

#include "dialect/semantics.hpp"
#include "plan/walk.hpp"

namespace mergelint::transpile {
namespace {

constexpr size_t least_allowance = 1'000'000;
constexpr size_t allowance_per_byte = 2;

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

Writer::Writer(Job& script_job, const plan::Statement& bound, std::span<const plan::FromItem> items)
    : job(script_job),
      statement(bound),

      from(script_job.from),
      to(script_job.to),
      bindings(bound.columns.size()),
      allowance(least_allowance + allowance_per_byte * job.found().span.text().size()) {
  plan::walk(bound, {.rel = [&](const plan::Rel& rel) {
               if (rel.as<plan::Scan>() != nullptr) stored_columns.insert(rel.columns.begin(), rel.columns.end());
               if (rel.as<plan::Expand>() != nullptr) expanded_columns.insert(rel.columns.begin(), rel.columns.end());
             }});
  for (const plan::FromItem& item : items) from_items.emplace(item.rel.get(), item.syntax);
  if (semantics(to).coercion != Coercion::Lenient && semantics(to).untyped_string_literals)
    null_columns = find_null_columns(bound);
}

void Writer::give_up(Span span) const { refuse(span, "no way is known to compute this on {}", to); }

void Writer::spend(size_t parts, Span span) const {
  if (parts > allowance) refuse_length(span);
  allowance -= parts;
}

std::string Writer::text(const Sql& sql, ast::Precedence least) const {
  if (sql.empty()) return {};
  std::string printed =
      within_length(job, [&] { return syntax::print(*sql.tree, to, syntax::Lines::One, least, job.most_bytes); });
  constexpr size_t bytes_per_part = 8;
  spend(printed.size() / bytes_per_part, {});
  return printed;
}

void Writer::lacks(Span span, std::string_view what) const { refuse(span, "{} has no {}", to, what); }

}  // namespace mergelint::transpile
