#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_key.hpp"
#include "dialect/semantics.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/script_rows.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/cast.hpp"
#include "value/function.hpp"

namespace mergelint::rules::lossy_key {
namespace {

/// A cast in ON that gives one result for keys that differ.
struct LossyCast {
  enum class Kind { ToFloat, DropsFraction, DropsTime, CutsText, ParsesText } kind{};
  plan::ExprPtr cast;
  plan::ExprPtr operand;
};

/// Two values of varying width that are concatenated without a separator, so that 1 || 11 equals 11 || 1.
struct GluedParts {
  const plan::Expr* concatenation = nullptr;
  plan::ExprPtr first;
  plan::ExprPtr second;
};

using Loss = LossyCast::Kind;

constexpr int single_precision = 7;
constexpr int digits_of_double = 15;

std::optional<Loss> loss_of(const Type& from, const Type& to, bool implicit) {
  const auto exceeds = [](int size, int limit) { return size < 0 || size > limit; };
  if (to.kind == TypeKind::Float && is_exact(from.kind)) {
    const int digits = to.precision == single_precision ? single_precision : digits_of_double;
    if (exceeds(from.precision, digits)) return Loss::ToFloat;
  }
  if (is_exact(to.kind)) {
    const int kept = to.kind == TypeKind::Integer ? 0 : to.scale;
    const bool has_more = from.kind == TypeKind::Float || (from.kind == TypeKind::Decimal && from.scale > kept);
    if (kept >= 0 && has_more) return Loss::DropsFraction;
  }
  if (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Date) return Loss::DropsTime;
  if (from.kind != TypeKind::Text) return std::nullopt;
  if (to.kind == TypeKind::Text && to.precision >= 0 && exceeds(from.precision, to.precision)) return Loss::CutsText;
  // An explicit cast of text to a number is taken to be meant.
  return implicit && is_numeric(to.kind) ? std::optional(Loss::ParsesText) : std::nullopt;
}

/// Adds the operands of a concatenation to `parts`. False if `expr` is not one.
bool add_parts(const lint::Context& context, const plan::Expr& expr, std::vector<plan::ExprPtr>& parts) {
  const auto* call = expr.as<plan::Call>();
  if (!call) return false;
  const bool empty_separator = call->function->is(Fn::ConcatWs, Fn::ConcatWsSkippingNulls) &&
                               plan::constant_value(*call->arguments.front(), context.dialect()) == Value::text("");
  const bool plus = call->function->is(Fn::Add) && expr.type_known && expr.type.kind == TypeKind::Text;
  if (!call->function->is(Fn::ConcatOperator, Fn::Concat, Fn::ConcatSkippingNulls) && !plus && !empty_separator)
    return false;
  for (const plan::ExprPtr& argument : call->arguments) {
    if (!add_parts(context, *argument, parts)) parts.push_back(argument);
  }
  return true;
}

bool is_free_column(const analysis::Origin& origin) {
  if (!origin.table) return false;
  const catalog::Column& column = origin.column();
  if (analysis::names_time(column.name) || analysis::names_fixed_code(column.name)) return false;
  constexpr int longest_code = 3;
  const Type& type = column.type;
  const bool short_code = type.precision >= 0 && type.precision <= longest_code;
  return !column.type_known || is_numeric(type.kind) ||
         (type.kind == TypeKind::Text && !type.padded && type.name.empty() && !short_code);
}

/// Whether the part's text varies in length. True only for a column, perhaps trimmed, cased or defaulted.
bool has_free_width(const lint::Context& context, const plan::Expr& part) {
  const plan::Expr& inner = analysis::without_casts(part);
  if (part.type.padded || plan::constant_value(part, context.dialect())) return false;
  if (const auto* coalesce = inner.as<plan::Coalesce>()) return has_free_width(context, *coalesce->operands.front());
  if (const auto* call = inner.as<plan::Call>()) {
    const bool keeps_width = call->function->is(Fn::Upper, Fn::Lower, Fn::Trim);
    return keeps_width && call->arguments.size() == 1 && has_free_width(context, *call->arguments.front());
  }
  return inner.as<plan::ColumnRef>() && std::ranges::all_of(context.lineage().origins(inner), is_free_column);
}

std::optional<GluedParts> in_concatenation(const lint::Context& context, const plan::Expr& expr) {
  std::vector<plan::ExprPtr> parts;
  if (!add_parts(context, expr, parts)) return std::nullopt;
  plan::ExprPtr open;
  for (const plan::ExprPtr& part : parts) {
    if (plan::constant_value(*part, context.dialect()) == Value::text("")) continue;
    if (!has_free_width(context, *part)) {
      open = nullptr;
    } else if (open) {
      return GluedParts{&expr, open, part};
    } else {
      open = part;
    }
  }
  return std::nullopt;
}

/// Looks into hashes and other functions, and into the source's own expressions.
std::optional<GluedParts> glued_parts_in(const lint::Context& context, const plan::Expr& key) {
  std::vector<const plan::Expr*> pending{&key};
  std::unordered_set<const plan::Expr*> seen;
  while (!pending.empty()) {
    const plan::Expr* next = pending.back();
    pending.pop_back();
    for (const analysis::Origin& origin : context.lineage().origins(*next)) {
      if (origin.kind != analysis::Origin::Kind::Computed || !origin.value || !seen.insert(origin.value).second)
        continue;
      if (std::optional<GluedParts> glued = in_concatenation(context, *origin.value)) return glued;
      plan::for_each_operand(*origin.value, [&](const plan::ExprPtr& operand) { pending.push_back(operand.get()); });
    }
  }
  return std::nullopt;
}

std::optional<LossyCast> lossy_cast_in(const lint::Context& context, const plan::ExprPtr& key) {
  plan::ExprPtr value = key;
  for (;;) {
    const auto* cast = value->as<plan::Cast>();
    const auto* call = value->as<plan::Call>();
    const bool to_date = call && call->function->is(Fn::ToDate) && call->arguments.size() == 1;
    if (!cast && !to_date) return std::nullopt;
    const plan::ExprPtr operand = cast ? cast->operand : call->arguments.front();
    const std::optional<Loss> loss = loss_of(operand->type, value->type, cast && cast->implicit);
    const bool fails_instead = loss == Loss::CutsText && !semantics(context.dialect()).cast_truncates_text;
    if (loss && operand->type_known && !fails_instead) return LossyCast{*loss, value, operand};
    value = operand;
  }
}

std::string_view what_is_lost(Loss loss) {
  switch (loss) {
    case Loss::ToFloat: return "cannot tell large neighbouring numbers apart";
    case Loss::DropsFraction: return "drops the fraction";
    case Loss::DropsTime: return "drops the time of day";
    case Loss::CutsText: return "cuts off the end";
    case Loss::ParsesText: break;
  }
  return "cannot tell '1' from '01'";
}

/// Whether the time of day that a cast drops is part of that side's key. If not, comparing days is likely meant.
bool time_is_in_key(const lint::Context& context, const LossyCast& lossy) {
  const plan::Merge& merge = context.merge();
  const bool of_target = analysis::side_of(*lossy.operand, merge) == analysis::Side::Target;
  std::vector<plan::ExprPtr> key =
      transformed(context.on().keys, of_target ? &analysis::KeyPair::target : &analysis::KeyPair::source);
  const plan::Rel& rows = of_target ? *merge.target.scan : *merge.source;
  if (analysis::is_unique_on(context.lineage(), rows, key)) return false;
  key.push_back(lossy.operand);
  return analysis::is_unique_on(context.lineage(), rows, key);
}

/// Looks for a pair of rows that matches and acts although the cast changed one side's key.
verify::Goal altered_key_goal(const LossyCast& lossy, const analysis::KeyPair& key, Dialect dialect) {
  const auto holds = [lossy, dialect](verify::Trial& trial) {
    return !trial.first().result.error && lint::any_match(trial, [&](const lint::TrialRow& row) {
      return cast(row.value(*lossy.cast), lossy.operand->type, dialect) != row.value(*lossy.operand);
    });
  };
  constexpr int64_t last_exact_double = int64_t{1} << 53U;
  constexpr int64_t last_exact_single = int64_t{1} << 24U;
  return {.holds = holds,
          .about = {key.target, key.source},
          .values = {Value::integer(last_exact_double), Value::integer(last_exact_double + 1),
                     Value::integer(last_exact_single), Value::integer(last_exact_single + 1), Value::text("01"),
                     Value::integer(1)}};
}

/// Whether the text is only another spelling of the number: it is landed into a typed key, or the load wrote it.
bool spells_a_number(const lint::Context& context, const analysis::KeyPair& key, const LossyCast& lossy) {
  const plan::Merge& merge = context.merge();
  const std::optional<size_t> column = analysis::target_column_of(*lossy.operand, merge);
  if (!column) return analysis::side_of(*lossy.operand, merge) == analysis::Side::Source;
  return std::ranges::any_of(analysis::insert_clauses(merge), [&](size_t insert) {
    const plan::Assignment* stored = analysis::assignment_to(merge.clauses[insert], *column);
    return stored && analysis::share_a_column(*stored->value, *key.source);
  });
}

std::optional<lint::Finding> check_cast(const lint::Context& context, const analysis::KeyPair& key,
                                        const plan::ExprPtr& side) {
  const std::optional<LossyCast> lossy = lossy_cast_in(context, side);
  if (!lossy || (lossy->kind == Loss::DropsTime && !time_is_in_key(context, *lossy))) return std::nullopt;
  const std::string name = analysis::name_of(context.statement(), *lossy->operand);
  const std::string type = type_sql(context.dialect(), lossy->cast->type);
  lint::Finding finding{.message = fmt::format("different values of {} match the same row", name),
                        .span = key.condition->span,
                        .label = fmt::format("{} is compared as {}, which {}", name, type, what_is_lost(lossy->kind)),
                        .help = fmt::format("give both sides one type that holds every key, such as {}",
                                            type_sql(context.dialect(), lossy->operand->type))};
  const verify::Goal goal = altered_key_goal(*lossy, key, context.dialect());
  verify::Search search = context.shared<lint::ScriptRows>().search(goal);
  if (!search.found()) {
    if (lossy->kind == Loss::ParsesText && spells_a_number(context, key, *lossy))
      finding.severity = lint::Severity::Info;
    search = lint::find_witness(context, goal);
    if ((lossy->kind == Loss::ParsesText || lossy->kind == Loss::ToFloat) && !search.found())
      finding.severity = lint::Severity::Info;
  }
  finding.witness =
      lint::make_witness(context, search, fmt::format("{} takes the two keys for one.", context.engine()));
  return finding;
}

bool has_one_key(verify::Trial& trial, const plan::Expr& key) {
  const engine::Rows source = trial.rows(*trial.merge().source);
  if (source.empty()) return false;
  const Value first = trial.value(key, {}, source[0]);
  return !first.is_null() && first == trial.value(key, {}, source[source.size() - 1]);
}

/// Shows two keys that concatenate to the same text, by running the MERGE on rows that hold (1, 11) and (11, 1).
verify::Search find_collision(const lint::Context& context, const GluedParts& glued, const plan::ExprPtr& key) {
  const auto first = context.lineage().table_columns(*glued.first);
  const auto second = context.lineage().table_columns(*glued.second);
  if (!first || !second || first->size() != 1 || second->size() != 1 || first->front().rel != second->front().rel)
    return {};
  const std::string& id = first->front().table->id;
  const auto one_key_from = [&](size_t rows) {
    const auto holds = [&, rows](verify::Trial& trial) {
      return trial.table(id).size() == rows && has_one_key(trial, *key);
    };
    return verify::Goal{.holds = holds, .about = {key, glued.first, glued.second}};
  };
  const verify::Search seed = lint::find_witness(context, one_key_from(1));
  if (!seed.found()) return {};

  engine::Database database;
  for (const verify::Example::Table& table : seed.example.tables) database.load(table.table->id, table.rows);
  const verify::Example::Table& table = *seed.example.find(id);
  engine::Rows rows = table.rows;
  rows.add(table.rows[0]);
  for (size_t row = 0; row < 2; ++row) {
    for (const size_t column : {first->front().position, second->front().position}) {
      const bool is_long = (row == 0) == (column == second->front().position);
      const auto value =
          try_cast(Value::integer(is_long ? 11 : 1), table.table->columns[column].type, context.dialect());
      if (!value) return {};
      rows.edit(row)[column] = *value;
    }
  }
  // The two rows must still differ in every unique key of their table.
  const auto is_kept = [&](const catalog::Key& other) {
    return std::ranges::any_of(other.columns, [&](const std::string& name) {
      const std::optional<size_t> column = table.table->find_column(name);
      return column && rows[0][*column] != rows[1][*column];
    });
  };
  if (!std::ranges::all_of(table.table->keys, is_kept)) return {};
  database.load(id, rows);
  return verify::search_rows(context.statement(), one_key_from(2), database, lint::environment_of(context));
}

std::optional<lint::Finding> check_glue(const lint::Context& context, const analysis::KeyPair& key,
                                        const plan::ExprPtr& side) {
  const std::optional<GluedParts> glued = glued_parts_in(context, *side);
  if (!glued) return std::nullopt;
  const std::string first = analysis::name_of(context.statement(), *glued->first);
  const std::string second = analysis::name_of(context.statement(), *glued->second);
  lint::Finding finding{.message = fmt::format("different values of {} and {} make the same key", first, second),
                        .help = "compare the parts one by one, or put between them a character that neither can hold"};
  lint::point_at(context, glued->concatenation->span,
                 "glued with no separator: 1 and 11 give the same text as 11 and 1", finding);
  finding.witness =
      lint::make_witness(context, find_collision(context, *glued, key.source), "The two rows get one key.");
  const auto either = [&](const auto& test) { return test(*glued->first, first) || test(*glued->second, second); };
  const auto is_counter = [](const plan::Expr&, const std::string& name) { return analysis::names_counter(name); };
  // Without DDL, most ids turn out to have a fixed width.
  const auto may_be_fixed = [&](const plan::Expr& part, const std::string& name) {
    return !analysis::without_casts(part).type_known &&
           (!finding.witness || to_lower(name).ends_with("id") || analysis::names_identifier(name));
  };
  if (either(may_be_fixed) && !either(is_counter)) finding.severity = lint::Severity::Info;
  return finding;
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().is_approximate()) return;
  for (const analysis::KeyPair& key : context.on().keys) {
    for (const plan::ExprPtr& side : {key.source, key.target}) {
      std::optional<lint::Finding> finding = check_cast(context, key, side);
      if (!finding) finding = check_glue(context, key, side);
      if (!finding) continue;
      findings.push_back(std::move(*finding));
      break;
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "lossy-key",
    .summary = "keys are compared through a lossy cast, or glued with no separator",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::lossy_key
