// Why a bound statement cannot be run faithfully, as an error for the user.

#include <fmt/format.h>

#include <algorithm>

#include "dialect/implicit_names.hpp"
#include "dialect/word_list.hpp"
#include "engine/executor.hpp"
#include "plan/merge_validity.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::engine {
namespace {

bool is_system_table(const catalog::Table& table) {
  return table.id.starts_with("pg_") || table.id.starts_with("sys.") ||
         table.id.find("information_schema.") != std::string::npos;
}

bool is_system_column(std::string_view reference, Dialect dialect) {
  const std::string_view name = reference.substr(reference.rfind('.') + 1);
  return name.find('$') == std::string_view::npos && is_pseudo_column(dialect, name);
}

}  // namespace

std::optional<SqlError> refusal(const plan::Statement& statement) {
  if (const std::vector<plan::MergeFault> faults = plan::merge_faults(statement); !faults.empty()) {
    return SqlError(ErrorCode::Invalid, faults.front().message, faults.front().span);
  }
  using Kind = catalog::Table::Kind;
  for (const catalog::TablePtr& table : statement.tables) {
    if (table->kind == Kind::Unmodelled || (table->defined && table->kind != Kind::Stage)) continue;
    const Span span = plan::mention_of(statement, *table);
    if (table->kind == Kind::Stage) return SqlError(ErrorCode::Unsupported, "staged files cannot be read", span);
    if (table->name.find_first_of("({") != std::string::npos) {
      return SqlError(ErrorCode::Unsupported, fmt::format("the table that {} names is not known", table->name), span);
    }
    if (is_system_table(*table)) return SqlError(ErrorCode::Unsupported, "system tables are not modelled", span);
    return SqlError(ErrorCode::Invalid, fmt::format("table {} does not exist", table->name), span);
  }
  for (const plan::Problem& problem : statement.problems) {
    if (problem.span && is_system_column(problem.span.text(), statement.dialect)) {
      return SqlError(ErrorCode::Unsupported, "system columns are not modelled", problem.span);
    }
    if (problem.kind == plan::Problem::Kind::Unmodelled) {
      return SqlError(ErrorCode::Unsupported, problem.message, problem.span);
    }
  }
  if (statement.problems.empty()) return std::nullopt;
  return SqlError(ErrorCode::Invalid, statement.problems[0].message, statement.problems[0].span);
}

}  // namespace mergelint::engine
