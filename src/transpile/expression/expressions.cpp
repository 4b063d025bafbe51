// The nodes of a bound expression.

#include <cmath>
#include <set>

#include "dialect/conditions.hpp"
#include "dialect/definition.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "plan/walk.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/error.hpp"
#include "text/fill_in.hpp"
#include "text/ranges.hpp"
#include "transpile/functions/calendar.hpp"
#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

using plan::CompareOp;

/// The two halves of a BETWEEN share one operand.
bool is_between(const plan::Expr& first, const plan::Expr& second) {
  const auto* low = first.as<plan::Compare>();
  const auto* high = second.as<plan::Compare>();
  return low != nullptr && high != nullptr && low->op == CompareOp::GreaterOrEqual &&
         high->op == CompareOp::LessOrEqual && first.span == second.span && plan::same_expr(*low->left, *high->left);
}

/// The boolean of `flag = 1`, which an engine without booleans turns into a number first.
const plan::Expr* compared_bit(const plan::Compare& node) {
  const auto* cast = node.left->as<plan::Cast>();
  const auto* constant = node.right->as<plan::Constant>();
  const bool is_bit =
      constant != nullptr && (constant->value == Value::integer(0) || constant->value == Value::integer(1));
  return is_bit && cast != nullptr && cast->implicit && cast->operand->type.kind == TypeKind::Boolean
             ? cast->operand.get()
             : nullptr;
}

/// A subquery counts as one, since a CTE that two of them read is computed once.
void gather_draws(const plan::Expr& expr, std::set<const plan::Expr*>& draws) {
  const auto* subquery = expr.as<plan::Subquery>();
  if (is_draw(expr) || (subquery != nullptr && plan::any_expr(*subquery->query, plan::is_draw))) draws.insert(&expr);
  plan::for_each_operand(expr, [&](const plan::ExprPtr& part) { gather_draws(*part, draws); });
}

/// To whole seconds or milliseconds, where the engine's cast would keep more or drop them otherwise; else nullopt.
std::optional<Sql> with_fewer_digits(Writer& writer, const Typed& moment, const Type& to, Span span) {
  const bool rounds = semantics(writer.from).rounds_timestamps;
  const bool is_alike = writer.offers(Construct::NarrowColumns) &&
                        find_type_spelling(writer.to, BaseType::Timestamp)->sized &&
                        rounds == semantics(writer.to).rounds_timestamps;
  const bool narrows = moment.type.precision < 0 || moment.type.precision > to.precision;
  if (is_alike || !narrows || !to.name.empty() || (to.precision != 0 && to.precision != 3)) return std::nullopt;
  const Calendar calendar{{writer, span}};
  const Step half = counted(to.precision == 0 ? DatePart::Millisecond : DatePart::Microsecond, 500);
  const DatePart unit = to.precision == 0 ? DatePart::Second : DatePart::Millisecond;
  const Typed cut = calendar.truncated(unit, rounds ? calendar.shifted(moment, half) : moment);
  return cut.type.zoned == to.zoned ? cut.sql : cast_to(writer, cut.sql, to, span);
}

class ExprWriter {
 public:
  /// `matches_only` says that NULL and false will have the same effect.
  ExprWriter(Writer& writer, const plan::Expr& expr, bool matches_only)
      : writer_(writer), expr_(expr), matches_only_(matches_only) {}

  Sql write() {
    if (const auto found = writer_.moved.find(&expr_); found != writer_.moved.end()) return found->second;
    try {
      std::optional<Sql> sql = lower_json(writer_, expr_);
      if (!sql) sql = std::visit(*this, expr_.node);
      writer_.spend(1, expr_.span);
      return std::move(*sql);
    } catch (SqlError& error) {
      if (!error.span) error.span = expr_.span;
      throw;
    }
  }

  Sql operator()(const plan::Constant& node) {
    if (!node.value.is_null()) account_for_length(node.approximate_type);
    return typed_literal(writer_, node.value, expr_.type, expr_.span);
  }

  Sql operator()(const plan::ColumnRef& node) {
    if (const auto found = writer_.substitutes.find(node.id); found != writer_.substitutes.end()) return found->second;
    if (writer_.null_columns.contains(node.id)) return "NULL";
    const Binding& binding = writer_.bindings[node.id];
    if (binding.sql.empty()) {
      if (writer_.column(node.id).rest) refuse_star(expr_.span);
      refuse(expr_.span, "this column cannot be read at its new place");
    }
    const std::string_view written = expr_.span ? expr_.span.text() : "";
    const bool was_bare = written.find('.') == std::string_view::npos;
    const bool is_bare = !binding.name.empty() && (node.guessed || (was_bare && binding.bare_at == writer_.depth));
    return is_bare ? column_sql(binding.name) : binding.sql;
  }

  Sql operator()(const plan::Parameter& node) { return write_parameter(writer_, node, expr_.span); }

  Sql operator()(const plan::Compare& node) {
    const plan::Expr* bit = compared_bit(node);
    const Sql left = bit != nullptr ? value(writer_, *bit) : compared(*node.left, *node.right);
    Sql right = bit != nullptr
                    ? literal(writer_, Value::boolean(node.right->as<plan::Constant>()->value == Value::integer(1)))
                    : compared(*node.right, *node.left);
    const Type& left_type = node.left->type;
    if (left_type.kind == TypeKind::Timestamp && node.right->type.kind == TypeKind::Timestamp &&
        left_type.zoned != node.right->type.zoned && !writer_.offers(Construct::SizedCast)) {
      right = cast_to(writer_, right, left_type, expr_.span);
    }
    if (plan::is_null_safe(node.op) && !condition_facts(writer_.to).distinct_from) {
      if (!is_repeatable(expr_))
        writer_.lacks(expr_.span, "IS DISTINCT FROM, and its operands cannot be written twice");
      if (!matches_only_) return not_distinct(writer_, left, right, node.op == CompareOp::Distinct);
    }
    return build::compare(writer_.to, left.tree, node.op, right.tree);
  }

  Sql operator()(const plan::Logical& node) {
    const bool is_and = node.op == plan::Logical::Op::And;
    std::vector<Sql> parts;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const plan::Expr& part = *node.operands[i];
      const bool paired = is_and && i + 1 < node.operands.size() && is_between(part, *node.operands[i + 1]);
      parts.push_back(paired ? between(part, *node.operands[++i]) : test(part, matches_only_));
      parts.back() = anchored(part.span, parts.back());
    }
    return is_and ? all_of(parts) : any_of(parts);
  }

  Sql operator()(const plan::Not& node) {
    if (const auto* list = node.operand->as<plan::InList>()) return in_list(*list, true);
    return negation(test(*node.operand, false));
  }

  Sql operator()(const plan::IsNull& node) { return is_null(value(writer_, *node.operand), node.negated); }
  Sql operator()(const plan::InList& node) { return in_list(node, false); }

  Sql operator()(const plan::Case& node) {
    std::vector<Arm> arms;
    // The arms of `CASE x WHEN` and DECODE share one operand.
    std::set<const plan::Expr*> drawn;
    for (const plan::Case::Arm& arm : node.arms) {
      std::set<const plan::Expr*> draws;
      gather_draws(*arm.when, draws);
      for (const plan::Expr* draw : draws) {
        if (!drawn.insert(draw).second) refuse(draw->span, "this value cannot be written twice");
      }
      arms.push_back({anchored(arm.when->span, test(*arm.when, true)), value(writer_, *arm.then)});
    }
    arms.push_back({{}, value(writer_, *node.otherwise)});
    return choice(arms);
  }

  Sql operator()(const plan::Coalesce& node) {
    const std::vector<Sql> parts = values(writer_, node.operands);
    return parts.size() == 1 ? parts.front() : function_call("COALESCE", parts);
  }

  Sql operator()(const plan::Cast& node) {
    // A quotient or a product is a number, whatever its operands are.
    const auto* call = node.operand->as<plan::Call>();
    const bool is_count =
        is_datetime(expr_.type.kind) && call != nullptr && call->function->is(Fn::Multiply, Fn::Divide);
    const Type from =
        is_count && node.operand->type.kind == TypeKind::Unknown ? Type{TypeKind::Float} : node.operand->type;
    account_for_offset(writer_, *node.operand, expr_.type);
    account_for_fraction(writer_, *node.operand, expr_.type);
    account_for_length(node.approximate_type);
    Sql sql = value(writer_, *node.operand);
    if (!node.implicit && expr_.type.kind == TypeKind::Text && semantics(writer_.from).char_keeps_padding)
      sql = with_padding(writer_, sql, *node.operand, true);
    if (from.kind == TypeKind::Timestamp && expr_.type.kind == TypeKind::Timestamp && !node.implicit) {
      if (std::optional<Sql> cut = with_fewer_digits(writer_, {sql, from}, expr_.type, expr_.span)) return *cut;
    }
    const bool widens = is_numeric(from.kind) && is_numeric(expr_.type.kind) && from.kind <= expr_.type.kind;
    return node.implicit && widens ? sql : convert(writer_, sql, from, expr_.type, expr_.span, node.null_on_failure);
  }

  Sql operator()(const plan::Call& /*node*/) { return write_call(writer_, expr_); }
  Sql operator()(const plan::Opaque& node) { return write_unknown(writer_, node.name, node.arguments, expr_.span); }
  Sql operator()(const plan::Subquery& node) { return write_subquery(writer_, node, expr_.span, matches_only_); }

  Sql operator()(const plan::NextValue& node) {
    const std::string_view form = definition_syntax(writer_.to).next_value;
    if (!expr_.span) refuse({}, "an identity column cannot be filled here");
    if (form.empty()) writer_.lacks(expr_.span, "sequences");
    const ast::QualifiedName sequence = syntax::parse_name(node.sequence, writer_.from);
    std::string name = writer_.job.tables.write(sequence, std::make_shared<catalog::Table>());
    if (form.find("'{}'") != std::string_view::npos && name.find('\'') != std::string::npos)
      writer_.lacks(expr_.span, "such name");
    return {fill_in(form, name)};
  }

 private:
  /// The executor heeds no length of a binary type, so no check would find what a cast to one does.
  void account_for_length(std::string_view approximate_type) {
    const bool is_sized =
        expr_.type.precision > 0 || (!approximate_type.empty() && !approximate_type.ends_with("(max)"));
    if (expr_.type.kind != TypeKind::Binary || !is_sized || !semantics(writer_.from).cast_truncates_text ||
        writer_.keeps_engine())
      return;
    writer_.job.differ(Difference::Precision, expr_.span,
                       "{} cuts or pads bytes to the length of this type, and the translation does not", writer_.from);
  }

  Sql test(const plan::Expr& expr, bool matches_only) {
    const auto* constant = expr.as<plan::Constant>();
    if (constant != nullptr && constant->value.kind() == TypeKind::Boolean)
      return truth(writer_, constant->value.as_boolean());
    return as_condition(writer_, ExprWriter(writer_, expr, matches_only).write());
  }

  /// Beside a REAL, an exact number is rounded to one on most engines, and to a double on others.
  bool is_read_otherwise(const plan::Expr& side, const plan::Expr& other) const {
    if (other.type.kind != TypeKind::Float || other.type.precision != 7 || side.type.kind != TypeKind::Float ||
        function_facts(writer_.from).widens_reals == function_facts(writer_.to).widens_reals)
      return false;
    if (const auto* cast = side.as<plan::Cast>()) return cast->implicit;
    const Value known = writer_.constant(side);
    return !known.is_null() && known.as_double() != std::floor(known.as_double());
  }

  Sql compared(const plan::Expr& side, const plan::Expr& other) {
    const bool of_texts = side.type.kind == TypeKind::Text && other.type.kind == TypeKind::Text;
    Sql sql = plain_value(writer_, side);
    if (is_read_otherwise(side, other)) return cast_to(writer_, sql, side.type, side.span);
    if (!of_texts) return sql;
    Type type = *common_type(writer_.from, side.type, other.type);
    const auto pads = [](const plan::Expr& each) { return each.type.padded || each.as<plan::Constant>() != nullptr; };
    type.padded = (side.type.padded || other.type.padded) && pads(side) && pads(other);
    return comparable(writer_, sql, type, expr_.span);
  }

  Sql between(const plan::Expr& first, const plan::Expr& second) {
    const plan::Compare& low = *first.as<plan::Compare>();
    const auto side = [&](const plan::ExprPtr& part) { return compared(*part, *low.left).tree; };
    return build::expr(ast::Between{side(low.left), side(low.right), side(second.as<plan::Compare>()->right)});
  }

  Sql in_list(const plan::InList& node, bool negated) {
    build::Exprs items;
    for (const plan::ExprPtr& item : node.items)
      items.push_back(anchored(item->span, compared(*item, *node.operand)).tree);
    return build::expr(ast::InList{compared(*node.operand, *node.items.front()).tree, std::move(items), negated});
  }

  Writer& writer_;
  const plan::Expr& expr_;
  bool matches_only_;
};

}  // namespace

Sql value(Writer& writer, const plan::Expr& expr) { return as_value(writer, ExprWriter(writer, expr, false).write()); }

std::vector<Sql> values(Writer& writer, std::span<const plan::ExprPtr> exprs) {
  return transformed(exprs, [&](const plan::ExprPtr& expr) { return value(writer, *expr); });
}

Sql plain_value(Writer& writer, const plan::Expr& expr) {
  const auto* constant = expr.as<plan::Constant>();
  const bool is_number = constant != nullptr && is_numeric(constant->value.kind());
  return is_number ? literal(writer, constant->value, expr.type) : value(writer, expr);
}

Sql condition(Writer& writer, const plan::ExprPtr& expr) {
  if (!expr) return {};
  const plan::Logical alone{plan::Logical::Op::And, plan::conjuncts(expr)};
  return ExprWriter(writer, *expr, true)(alone);
}

Sql exact_condition(Writer& writer, const plan::Expr& expr) {
  return as_condition(writer, ExprWriter(writer, expr, false).write());
}

}  // namespace mergelint::transpile
