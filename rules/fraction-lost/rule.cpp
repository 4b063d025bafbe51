#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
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

/// Follows a value back through copies and casts, to the step that drops its fraction.
class Trace {
 public:
  explicit Trace(const analysis::Lineage& lineage) : lineage_(lineage) {}

  plan::ExprPtr loss_in(const plan::ExprPtr& value) {
    if (is_bare_cast(*value) || divides_integers(*value)) return value;
    if (const auto* cast = value->as<plan::Cast>())
      return cast->implicit || !is_whole(*value) ? loss_in(cast->operand) : nullptr;
    if (const auto* choice = value->as<plan::Coalesce>()) return loss_in(choice->operands[0]);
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

/// The clause stores a value, and what it comes from is not a whole number, or does not divide.
verify::Goal rounded_goal(const lint::Context& context, const Loss& loss) {
  const std::vector<analysis::Origin> inputs =
      lint::lineage_of(context).table_columns(*loss.cause).value_or(std::vector<analysis::Origin>());
  const bool divides = !loss.cause->as<plan::Cast>();
  const auto had_fraction = [inputs, divides](verify::Trial& trial) {
    std::vector<std::string> cells;
    for (const analysis::Origin& input : inputs) {
      const engine::Rows& rows = trial.table(input.table->id);
      if (rows.size() != 1) return false;
      cells.push_back(to_text(rows[0][input.position]));
    }
    if (divides) return cells.size() == 2 && sorted_unique(cells) == std::vector<std::string>{"2", "3"};
    return cells.size() == 1 && cells[0].starts_with("1.5");
  };
  const plan::ExprPtr value = loss.written->value;
  const std::vector about{value, lint::target_value(context, loss.written->column)};
  const lint::PairTest test = [=](verify::Trial& trial, engine::Row target, engine::Row source) {
    return had_fraction(trial) && !trial.value(*value, target, source).is_null();
  };
  verify::Goal goal =
      context.merge().clauses[loss.clause].action == plan::Action::Insert
          ? lint::inserted_goal(loss.clause, about,
                                [=](verify::Trial& trial, engine::Row row) { return test(trial, {}, row); })
          : lint::matched_goal(loss.clause, about, test);
  goal.values = divides ? std::vector{Value::integer(2), Value::integer(3)}
                        : std::vector{Value::floating(1.5), Value::text("1.5")};
  return goal;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = *merge.target.table;
  std::vector<Loss> losses;
  std::set<size_t> columns;
  for (size_t i = merge.clauses.size(); i-- > 0;) {
    for (const plan::Assignment& written : merge.clauses[i].assignments) {
      const catalog::Column& column = table.columns[written.column];
      if (!column.type_known || !holds_fractions(column.type) || !columns.insert(written.column).second) continue;
      if (plan::ExprPtr cause = Trace(lint::lineage_of(context)).loss_in(written.value))
        losses.push_back({i, &written, std::move(cause)});
    }
  }
  if (losses.empty()) return;
  const Loss& first = losses[0];
  const catalog::Column& column = table.columns[first.written->column];
  const std::string type = type_sql(context.dialect(), column.type);
  const bool is_cast = first.cause->as<plan::Cast>() != nullptr;
  lint::Finding finding{
      .message = fmt::format("{} of {} can hold fractions, and only ever get{} whole numbers",
                             analysis::listed(transformed(
                                 losses, [&](const Loss& loss) { return table.columns[loss.written->column].name; })),
                             lint::target_name(context), losses.size() == 1 ? "s" : ""),
      .help = is_cast ? fmt::format("give the cast its digits, as the column has them: {}", type)
                      : fmt::format("cast an operand to {} before dividing", type)};
  lint::point_at(context, first.cause->span,
                 is_cast
                     ? fmt::format("{} takes this for {}, and rounds", engine_name(context.dialect()),
                                   type_sql(context.dialect(), first.cause->type))
                     : fmt::format("{} drops the remainder when it divides integers", engine_name(context.dialect())),
                 finding);
  finding.notes.push_back({fmt::format("the column is {}", type), column.origin});
  lint::show_rows(context, rounded_goal(context, first), fmt::format("{} loses its fraction.", column.name), finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "fraction-lost",
    .summary = "a cast with no scale, or a division of integers, fills a column that has a scale",
    .check = check,
};

}  // namespace mergelint::rules::fraction_lost
