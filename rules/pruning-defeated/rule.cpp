#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "analysis/layout.hpp"
#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "lint/new_sql.hpp"
#include "lint/pruning.hpp"
#include "lint/pruning_fix.hpp"
#include "lint/spelling.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "text/ascii.hpp"
#include "value/cast.hpp"
#include "value/function.hpp"

namespace mergelint::rules::pruning_defeated {
namespace {

using analysis::KeyPair;
using analysis::LayoutKey;

bool is_never_null(const lint::Context& context, const plan::Expr& value) {
  const analysis::Nullness nullness = context.nullability().of(value);
  return nullness.never() && nullness.trust != catalog::Trust::Unenforced;
}

/// Writes a conjunct of ON anew. The brackets of one that is the whole ON stay, as some engines need them.
lint::Proposal rewritten_as(const lint::Context& context, const plan::Expr& condition, ast::ExprPtr tree) {
  if (condition.span == context.merge().on->span && condition.span.text().starts_with('('))
    tree = build::bracketed(tree);
  const std::string sql = syntax::in_case_of(context.merge().keyword, lint::sql_text(context, tree), context.dialect());
  return {"write " + sql, {{condition.span, sql}}};
}

bool holds_comment(const lint::Context& context, Span span) {
  const Place place = span.place();
  return std::ranges::any_of(context.script().outline().comments, [&](Span comment) {
    const Place other = comment.place();
    return other.file == place.file && other.begin >= place.begin && other.end <= place.end;
  });
}

std::optional<lint::Proposal> as_plain_equality(const lint::Context& context, const plan::Expr& condition,
                                                const plan::Expr& target, const plan::Expr& source) {
  const auto left = lint::qualified_sql(context, target);
  const auto right = lint::qualified_sql(context, source);
  if (!left || !right || lint::has_positional_parameter(context, condition)) return std::nullopt;
  return rewritten_as(context, condition, build::equal(left, right));
}

/// Proposes dropping a COALESCE or cast that both sides of the key have, where that changes no match.
std::optional<lint::Proposal> unwrap(const lint::Context& context, const KeyPair& pair) {
  const auto inner = [&](const plan::Expr& side) -> const plan::Expr* {
    if (const auto* coalesce = side.as<plan::Coalesce>()) {
      return is_never_null(context, *coalesce->operands.front()) ? coalesce->operands.front().get() : nullptr;
    }
    const auto* cast = side.as<plan::Cast>();
    const bool lossless = cast != nullptr && cast->operand->type_known && !analysis::may_lose_more_than_type(side) &&
                          is_injective_cast(cast->operand->type, side.type);
    return lossless ? cast->operand.get() : nullptr;
  };
  const plan::Expr* target = inner(*pair.target);
  const plan::Expr* source = inner(*pair.source);
  if (target == nullptr || pair.null_safe) return std::nullopt;
  if (pair.target->as<plan::Coalesce>() != nullptr) {
    return as_plain_equality(context, *pair.condition, *target, source != nullptr ? *source : *pair.source);
  }
  if (source == nullptr || source->type != target->type || pair.source->type != pair.target->type) return std::nullopt;
  return as_plain_equality(context, *pair.condition, *target, *source);
}

/// The first day and the day after the last for `YEAR(c) = 2025` and for `CAST(c AS DATE) = DATE '...'`.
std::optional<std::pair<Value, Value>> days_of(const analysis::Bound& bound, const plan::Expr*& column,
                                               Dialect dialect) {
  const auto value = bound.values.size() == 1 ? plan::constant_value(*bound.values[0], dialect) : std::nullopt;
  if (bound.op != plan::CompareOp::Equal || !value) return std::nullopt;
  const auto* call = bound.subject->as<plan::Call>();
  const auto* cast = bound.subject->as<plan::Cast>();
  column = cast != nullptr                               ? cast->operand.get()
           : call != nullptr && !call->arguments.empty() ? call->arguments.back().get()
                                                         : nullptr;
  if (column == nullptr || column->as<plan::ColumnRef>() == nullptr || !column->type_known ||
      !is_datetime(column->type.kind) || column->type.zoned) {
    return std::nullopt;
  }
  if (value->kind() == TypeKind::Date && bound.subject->type.kind == TypeKind::Date &&
      (cast != nullptr || bound.subject->calls(Fn::ToDate))) {
    return std::pair(*value, Value::date(value->as_days() + 1));
  }
  const auto unit =
      bound.subject->calls(Fn::Extract) ? plan::constant_value(*call->arguments.front(), dialect) : std::nullopt;
  const bool is_year = bound.subject->calls(Fn::Year) || (unit && equals_ignoring_case(to_text(*unit), "year"));
  if (!is_year || value->kind() != TypeKind::Integer || value->as_integer() < 1000 || value->as_integer() > 9998)
    return std::nullopt;
  const auto new_year = [&](int64_t year) {
    return mergelint::cast(Value::text(fmt::format("{}-01-01", year)), {.kind = TypeKind::Date}, dialect);
  };
  return std::pair(new_year(value->as_integer()), new_year(value->as_integer() + 1));
}

std::optional<lint::Proposal> as_range(const lint::Context& context, const plan::Expr& condition) {
  const std::optional<analysis::Bound> bound = analysis::as_bound(condition);
  const plan::Expr* column = nullptr;
  const auto days = bound ? days_of(*bound, column, context.dialect()) : std::nullopt;
  const auto name = days ? lint::qualified_sql(context, *column) : nullptr;
  if (!name) return std::nullopt;
  const auto literal = [&](const Value& day) {
    return build::constant(context.dialect(), cast(day, column->type, context.dialect()), column->type);
  };
  return rewritten_as(context, condition,
                      build::all_of({build::compare(name, ast::CompareOp::GreaterOrEqual, literal(days->first)),
                                     build::compare(name, ast::CompareOp::Less, literal(days->second))}));
}

void report(const lint::Context& context, lint::Finding finding, std::optional<lint::Proposal> proposal,
            bool must_prune, lint::Findings& findings) {
  finding.severity = lint::Severity::Info;
  if (proposal && !holds_comment(context, proposal->replacements.front().span)) {
    if (!lint::add_scan_counts(context, proposal->replacements, finding)) {
      if (must_prune) return;
      finding.partitions.reset();
    }
    lint::add_checked_fix(context, std::move(*proposal), finding);
  }
  findings.push_back(std::move(finding));
}

/// `a = b OR (a IS NULL AND b IS NULL)` leaves no equality to hash or prune on.
void check_spelled_null_safe(const lint::Context& context, const std::vector<LayoutKey>& keys,
                             lint::Findings& findings) {
  const auto is_spelled = [](const KeyPair& pair) { return pair.condition->as<plan::Logical>() != nullptr; };
  if (advice(context.dialect()).reads_spelled_null_safe_join) return;
  const bool all_spelled = std::ranges::all_of(context.on().keys, is_spelled);
  for (const KeyPair& pair : context.on().keys) {
    const auto is_it = [&](const LayoutKey& key) {
      return analysis::reads_target_column(*pair.target, context.merge(), key.column);
    };
    const bool hides_layout = advice(context.dialect()).join_columns && std::ranges::any_of(keys, is_it);
    // If ON has another plain equality, the engine can still hash on that one.
    if (!is_spelled(pair) || (!hides_layout && !all_spelled)) continue;
    const bool needless = is_never_null(context, *pair.target) || is_never_null(context, *pair.source);
    lint::Finding finding{.message = "an OR hides the key from the join",
                          .span = pair.condition->span,
                          .label = "no plain equality is left to hash or prune on",
                          .help = needless
                                      ? "one side is never NULL, so a plain = matches the same rows"
                                      : "if the key is never NULL, declare it NOT NULL and compare it with a plain ="};
    report(context, std::move(finding),
           needless ? as_plain_equality(context, *pair.condition, *pair.target, *pair.source) : std::nullopt, false,
           findings);
    if (!needless) return;
  }
}

/// Whether the engine would prune if the conjunct compared the bare column.
bool bare_form_prunes(const lint::Context& context, const plan::Expr& condition) {
  const analysis::Side side = analysis::side_of(condition, context.merge());
  if (side == analysis::Side::Both) return advice(context.dialect()).join_columns;
  return side == analysis::Side::Target && may_prune(pruning(context.dialect()).constants) &&
         !plan::has_node<plan::Subquery>(condition);
}

void check_layout(const lint::Context& context, const LayoutKey& key, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (analysis::prunes_on(*merge.on, merge, key, context.dialect())) return;
  const std::string column = lint::spell_target_column(context, key.column);
  for (const plan::ExprPtr& condition : plan::conjuncts(merge.on)) {
    if (!analysis::reads_target_column(*condition, merge, key.column) || !bare_form_prunes(context, *condition))
      continue;
    const auto pair = std::ranges::find(context.on().keys, condition, &KeyPair::condition);
    const bool is_or = condition->as<plan::Logical>() != nullptr;
    const auto is_bare = [&](const plan::ExprPtr& side) {
      return analysis::sees_through(*side, merge, key, context.dialect());
    };
    const auto* compare = condition->as<plan::Compare>();
    const bool is_function = compare != nullptr ? !is_bare(compare->left) && !is_bare(compare->right)
                                                : condition->as<plan::InList>() != nullptr;
    if (is_or ? pair != context.on().keys.end() : !is_function) continue;
    lint::Finding finding{
        .message = fmt::format("{}, but {} hides it from pruning", lint::layout_phrase(context, key),
                               is_or ? "an OR" : "a function"),
        .span = condition->span,
        .label = fmt::format("{} cannot skip a partition by this", context.engine()),
        .help = is_or ? fmt::format("make every matching row pass one test on {}, and join that to ON with AND", column)
                      : fmt::format("compare {} itself, and move the function to the other side", column)};
    return report(context, std::move(finding),
                  pair != context.on().keys.end() ? unwrap(context, *pair) : as_range(context, *condition), true,
                  findings);
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!merge.has_on_condition) return;
  const std::vector<LayoutKey> keys = analysis::layout_keys(merge);
  check_spelled_null_safe(context, keys, findings);
  // An OR in an ON that has no key is reported by key-bypassed.
  if (context.on().keys.empty() || analysis::has_clause(merge, plan::Match::NotMatchedBySource)) return;
  for (const LayoutKey& key : keys) {
    if (key.leads) check_layout(context, key, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "pruning-defeated",
    .level = lint::Severity::Info,
    .summary = "a function or an OR hides a layout column, or the key, from the engine",
    .check = check,
    .topic = lint::Topic::Scans,
};

}  // namespace mergelint::rules::pruning_defeated
