#include "analysis/change_tests.hpp"

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"

namespace mergelint::analysis {
namespace {

void collect_change_tests(const plan::ExprPtr& condition, bool negated, const plan::Merge& merge,
                          std::vector<ChangeTest>& tests) {
  if (const auto* negation = condition->as<plan::Not>())
    collect_change_tests(negation->operand, !negated, merge, tests);
  if (const auto* logical = condition->as<plan::Logical>()) {
    for (const plan::ExprPtr& operand : logical->operands) collect_change_tests(operand, negated, merge, tests);
  }
  const auto* compare = condition->as<plan::Compare>();
  if (!compare || !tests_difference(negated ? plan::opposite(compare->op) : compare->op)) return;
  const Side left = side_of(*compare->left, merge);
  const Side right = side_of(*compare->right, merge);
  if (left == Side::Target && right == Side::Source) tests.push_back({condition, compare->left, compare->right});
  if (left == Side::Source && right == Side::Target) tests.push_back({condition, compare->right, compare->left});
}

}  // namespace

std::vector<ChangeTest> change_tests(const plan::ExprPtr& condition, const plan::Merge& merge) {
  std::vector<ChangeTest> tests;
  if (condition) collect_change_tests(condition, false, merge, tests);
  return tests;
}

std::optional<size_t> only_target_column(const plan::Expr& expr, const plan::Merge& merge) {
  const std::vector<size_t> columns = target_columns_read(expr, merge);
  return columns.size() == 1 ? std::optional(columns[0]) : std::nullopt;
}

}  // namespace mergelint::analysis
