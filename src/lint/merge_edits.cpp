#include "lint/merge_edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lint/new_sql.hpp"
#include "syntax/print/print.hpp"
#include "syntax/print/style.hpp"
#include "text/ranges.hpp"

namespace mergelint::lint {
namespace {

/// The conjuncts of one arm of an OR, as written. `a IS NULL AND b IS NULL` counts as one.
std::vector<Span> units_of(const ast::Expr& arm) {
  const auto* all = arm.as<ast::Logical>();
  if (!all || arm.span.begin < all->operands.front()->span.begin) return {arm.span};
  std::vector<Span> units;
  bool half = false;
  for (const ast::ExprPtr& operand : all->operands) {
    const bool tests_null = operand->as<ast::Is>() != nullptr;
    if (half && tests_null) {
      units.back() = units.back().through(operand->span);
    } else {
      units.push_back(operand->span);
    }
    half = tests_null && !half;
  }
  return units;
}

}  // namespace

std::vector<Replacement> add_to_on(const Context& context, const ast::Expr& condition) {
  return syntax::add_on_conjunct(*context.merge().syntax, condition, context.dialect());
}

std::vector<Replacement> add_to_setting(const syntax::ListSetting& setting, const std::vector<std::string>& items) {
  if (!setting.at) return {};
  std::vector<std::string> strings;
  for (const std::string& item : items) {
    const char other = setting.quote == '"' ? '\'' : '"';
    const char quote = item.find(setting.quote) == std::string::npos ? setting.quote : other;
    if (item.find_first_of(std::string("\\{}") + quote) != std::string::npos) return {};
    strings.push_back(quote + item + quote);
  }
  std::vector<Replacement> edits;
  if (setting.single) edits.push_back({setting.single.start(), "["});
  edits.push_back({setting.at, fmt::format("{}{}{}", setting.before, fmt::join(strings, ", "), setting.after)});
  return edits;
}

bool can_hoist_source(const Context& context) {
  const plan::Merge& merge = context.merge();
  const auto& source = merge.syntax->source.node;
  return (std::holds_alternative<ast::TableRef>(source) || std::holds_alternative<ast::Derived>(source)) &&
         !merge.renames_source_columns && merge.keyword.begin == context.found().span.begin &&
         context.script().parse(context.index()).unparsed.empty();
}

std::vector<Replacement> bracket_ors_in_on(const Context& context) {
  const ast::Expr& on = *context.merge().syntax->on;
  const auto* either = on.as<ast::Logical>();
  if (!either || either->op != ast::Logical::Op::Or) return {};
  std::vector<Replacement> brackets;
  bool regroups = false;
  for (size_t i = 0; i < either->operands.size(); ++i) {
    const std::vector<Span> units = units_of(*either->operands[i]);
    const bool first = i == 0;
    const bool last = i + 1 == either->operands.size();
    const bool splits = units.size() > 1;
    regroups = regroups || splits;
    if (!first && (last || splits)) brackets.push_back({{on.span.fragment, units[0].end, units[0].end}, ")"});
    if (!last && (first || splits)) {
      brackets.push_back({{on.span.fragment, units.back().begin, units.back().begin}, "("});
    }
  }
  return regroups ? brackets : std::vector<Replacement>();
}

std::vector<Replacement> add_source_column(const Context& context, const ast::Expr& column) {
  const auto* derived = std::get_if<ast::Derived>(&context.merge().syntax->source.node);
  const auto* select = derived != nullptr ? std::get_if<ast::Select>(&derived->query->body) : nullptr;
  if (select == nullptr || select->group_by || context.merge().renames_source_columns) return {};
  return syntax::add_select_item(*select, column, context.dialect());
}

std::vector<Replacement> add_assignment(const Context& context, size_t clause, size_t column,
                                        const ast::ExprPtr& value) {
  const ast::MergeClause* written = context.merge().clauses[clause].syntax;
  if (!written || !value || context.found().derived || !copies_file_text(context, *value)) return {};
  const Dialect dialect = context.dialect();
  const std::string sql = syntax::print(*value, dialect, syntax::Lines::One);
  const uint32_t limit = context.found().span.end;
  // The new column takes the qualifier of the one before it.
  const auto named_like = [&](const ast::QualifiedName& model) {
    return std::string(Span{model.span.fragment, model.span.begin, model.last().span.begin}.text()) +
           spell_target_column(context, column);
  };
  if (!written->assignments.empty()) {
    return syntax::add_list_item(transformed(written->assignments, &ast::Assignment::span),
                                 named_like(written->assignments.back().columns.back()) + " = " + sql, limit, dialect);
  }
  if (written->insert_columns.empty() || written->insert_values.empty()) return {};
  std::vector<Replacement> edits =
      syntax::add_list_item(transformed(written->insert_columns, &ast::QualifiedName::span),
                            named_like(written->insert_columns.back()), limit, dialect);
  const std::vector<Span> values =
      transformed(written->insert_values, [](const ast::ExprPtr& each) { return each->span; });
  std::ranges::copy(syntax::add_list_item(values, sql, limit, dialect), std::back_inserter(edits));
  return edits;
}

}  // namespace mergelint::lint
