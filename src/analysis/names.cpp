#include "analysis/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "syntax/outline/outline.hpp"
#include "text/ascii.hpp"
#include "text/one_line.hpp"
#include "text/ranges.hpp"

namespace mergelint::analysis {

std::string name_of(const plan::Statement& statement, const plan::Expr& expr) {
  if (const auto* cast = expr.as<plan::Cast>(); cast && cast->implicit) return name_of(statement, *cast->operand);
  if (const auto* reference = expr.as<plan::ColumnRef>()) {
    const plan::Column& column = statement.columns[reference->id];
    if (column.key.starts_with(syntax::DbtModel::computed_key)) return "unique_key";
    if (!column.name.empty()) return column.name;
  }
  if (!expr.span) return "a value";
  const bool ordinal = !expr.as<plan::Constant>() && std::ranges::all_of(expr.span.text(), is_digit);
  return ordinal ? fmt::format("column {}", expr.span.text()) : on_one_line(expr.span.text());
}

std::vector<std::string> names_of(const plan::Statement& statement, std::span<const plan::ExprPtr> exprs) {
  return transformed(exprs, [&](const plan::ExprPtr& expr) { return name_of(statement, *expr); });
}

std::string listed(std::span<const std::string> names) {
  constexpr size_t longest_list = 5;
  if (names.size() < 2) return names.empty() ? std::string() : names.front();
  if (names.size() <= longest_list) {
    return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
  }
  const size_t shown = longest_list - 1;
  return fmt::format("{} and {} more", fmt::join(names.first(shown), ", "), names.size() - shown);
}

}  // namespace mergelint::analysis
