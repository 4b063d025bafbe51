#include <fmt/format.h>

#include <cmath>
#include <set>

#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::fraction_lost {
namespace {

bool holds_fractions(const Type& type) {
  return type.kind == TypeKind::Float || (type.kind == TypeKind::Decimal && type.scale > 0);
}
bool is_whole(const plan::Expr& value) {
  return value.type_known && is_exact(value.type.kind) && value.type.scale <= 0 &&
         (value.type.kind == TypeKind::Integer || value.type.scale == 0);
}

/// A cast to DECIMAL, NUMERIC or NUMBER with no digits given, on an engine where that means a scale of 0.
bool is_bare_cast(const plan::Expr& value) {
  const auto* cast = value.as<plan::Cast>();
  if (!cast || cast->implicit || !is_whole(value) || is_whole(*cast->operand) || !value.span) return false;
  if (cast->operand->calls(Fn::Round, Fn::RoundOrTrunc, Fn::Floor, Fn::Ceil, Fn::Trunc)) return false;
  if (plan::columns_read(value).empty()) return false;
  const std::string text = to_lower(value.span.text());
  const std::string_view type = std::string_view(text).substr(0, text.find_last_not_of(") \t\r\n") + 1);
  return type.ends_with("decimal") || type.ends_with("numeric") || type.ends_with("number");
}

bool divides_integers(const plan::Expr& value) {
  return value.calls(Fn::Divide) && value.type_known && value.type.kind == TypeKind::Integer &&
         !plan::columns_read(value).empty();
}

/// One that is not scaled first, as whole percents are.
bool is_quotient_of_columns(const plan::Expr& value) {
  if (!divides_integers(value)) return false;
  const std::vector<plan::ExprPtr>& operands = value.as<plan::Call>()->arguments;
  return !analysis::without_casts(*operands[0]).calls(Fn::Multiply) && !plan::columns_read(*operands[1]).empty();
}

/// Follows a value back through copies and casts, to the step that drops its fraction.
class Trace {
 public:
  explicit Trace(const analysis::Lineage& lineage) : lineage_(lineage) {}

  plan::ExprPtr loss_in(const plan::ExprPtr& value) {
    if (is_bare_cast(*value) || divides_integers(*value)) return value;
    if (const auto* cast = value->as<plan::Cast>())
      return cast->implicit || !is_whole(*value) ? loss_in(cast->operand) : nullptr;
    if (const auto* choice = value->as<plan::Coalesce>()) return loss_in(choice->operands[0]);
    if (const auto* choice = value->as<plan::Case>()) {
      // This guards a division against zero. A cast in one arm is meant for those rows.
      plan::ExprPtr loss = loss_in(choice->arms[0].then);
      if (!loss) loss = loss_in(choice->otherwise);
      return loss && divides_integers(*loss) ? loss : nullptr;
    }
    if (value->calls(Fn::Round, Fn::Multiply)) {
      // By a constant, this is how a value is put into a bucket.
      const plan::ExprPtr loss = loss_in(value->as<plan::Call>()->arguments[0]);
      return loss && is_quotient_of_columns(*loss) ? loss : nullptr;
    }
    const auto* reference = value->as<plan::ColumnRef>();
    return reference && !reference->guessed ? loss_in(reference->id) : nullptr;
  }

 private:
  plan::ExprPtr loss_in(plan::ColumnId column) {
    if (!seen_.insert(column).second || seen_.size() > analysis::deepest_trace) return nullptr;
    const analysis::Lineage::Copied copied = lineage_.copied_from(column);
    for (const plan::ExprPtr& value : copied.values) {
      if (plan::ExprPtr loss = loss_in(value)) return loss;
    }
    for (const plan::ColumnId id : copied.columns) {
      if (plan::ExprPtr loss = loss_in(id)) return loss;
    }
    return nullptr;
  }

  const analysis::Lineage& lineage_;
  std::set<plan::ColumnId> seen_;
};

struct Loss {
  size_t clause = 0;
  const plan::Assignment* written = nullptr;
  plan::ExprPtr cause;
};

/// What the one row behind an operand has there. NULL unless the operand reads just one column.
Value operand_in(verify::Trial& trial, const analysis::Lineage& lineage, const plan::Expr& operand) {
  const std::vector<plan::ColumnId> read = plan::columns_read(operand);
  if (read.size() != 1) return {};
  const auto [rel, position] = lineage.producer(read[0]);
  const engine::Rows rows = trial.rows(*rel);
  return rows.size() == 1 ? rows[0][position] : Value();
}

/// The clause stores a value, and what it comes from is not a whole number, or does not divide.
verify::Goal rounded_goal(const lint::Context& context, const Loss& loss) {
  const analysis::Lineage& lineage = context.lineage();
  const bool divides = !loss.cause->as<plan::Cast>();
  const auto had_fraction = [&lineage, cause = loss.cause](verify::Trial& trial) {
    if (const auto* cast = cause->as<plan::Cast>())
      return to_text(operand_in(trial, lineage, *cast->operand)).find("1.5") != std::string::npos;
    const Value dividend = operand_in(trial, lineage, *cause->as<plan::Call>()->arguments[0]);
    const Value divisor = operand_in(trial, lineage, *cause->as<plan::Call>()->arguments[1]);
    return is_numeric(dividend.kind()) && is_numeric(divisor.kind()) &&
           std::fmod(dividend.as_double(), divisor.as_double()) > 0;
  };
  const plan::ExprPtr value = loss.written->value;
  const std::vector about{value, lint::target_value(context, loss.written->column)};
  const auto test = [=](const lint::TrialRow& row) { return had_fraction(row.trial) && !row.value(*value).is_null(); };
  verify::Goal goal = context.merge().clauses[loss.clause].action == plan::Action::Insert
                          ? lint::inserted_goal(loss.clause, about, test)
                          : lint::matched_goal(loss.clause, about, test);
  goal.values = divides ? std::vector{Value::integer(2), Value::integer(3)}
                        : std::vector{Value::floating(1.5), Value::text("1.5")};
  return goal;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  std::vector<Loss> losses;
  std::set<size_t> columns;
  for (size_t i = merge.clauses.size(); i-- > 0;) {
    for (const plan::Assignment& written : merge.clauses[i].assignments) {
      const catalog::Column& column = table.columns[written.column];
      const bool is_defined = column.type_known && !context.found().derived;
      if (!(is_defined ? holds_fractions(column.type) : analysis::names_fraction(column.name)) ||
          !columns.insert(written.column).second)
        continue;
      plan::ExprPtr cause = Trace(context.lineage()).loss_in(written.value);
      if (cause && (is_defined || is_quotient_of_columns(*cause))) losses.push_back({i, &written, std::move(cause)});
    }
  }
  if (losses.empty()) return;
  const Loss& first = losses[0];
  const catalog::Column& column = table.columns[first.written->column];
  const bool has_scale = column.type_known && holds_fractions(column.type);
  const std::string type =
      type_sql(context.dialect(), has_scale ? column.type : default_type(context.dialect(), TypeKind::Float));
  const bool is_cast = first.cause->as<plan::Cast>() != nullptr;
  lint::Finding finding{
      .message = fmt::format("a fraction is dropped on the way to {} of {}",
                             analysis::listed(transformed(
                                 losses, [&](const Loss& loss) { return table.columns[loss.written->column].name; })),
                             lint::target_name(context)),
      .help = is_cast ? fmt::format("give the cast its digits, as the column has them: {}", type)
                      : fmt::format("cast an operand to {} before dividing", type)};
  lint::point_at(context, first.cause->span,
                 is_cast ? fmt::format("{} takes this for {}, and rounds", context.engine(),
                                       type_sql(context.dialect(), first.cause->type))
                         : fmt::format("{} drops the remainder when it divides integers", context.engine()),
                 finding);
  if (has_scale) finding.notes.push_back({fmt::format("the column is {}", type), column.origin});
  lint::show_rows(context, rounded_goal(context, first), fmt::format("{} loses its fraction.", column.name), finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "fraction-lost",
    .summary = "a cast with no scale, or a division of integers, fills a column that is meant for fractions",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::fraction_lost
