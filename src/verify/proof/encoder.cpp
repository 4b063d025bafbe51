#include "verify/proof/encoder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "value/functions/families.hpp"

namespace mergelint::verify {
namespace {

using Sort = Formula::Sort;
using plan::CompareOp;

/// Whether the engine may choose among several results of the query.
bool may_choose(const plan::Rel& query) {
  const auto depends_on_order = [](const plan::Group& group) {
    return std::ranges::any_of(group.calls, [](const plan::AggregateCall& call) {
      return !call.function || !call.function->is(Agg::Count, Agg::Min, Agg::Max, Agg::BoolAnd, Agg::BoolOr);
    });
  };
  return plan::has_node<plan::Sort>(query) || plan::has_node<plan::Window>(query) ||
         plan::has_node<plan::Group>(query, depends_on_order);
}

bool are_ordered_alike(const Type& a, const Type& b, Dialect dialect) {
  return is_ordered_type(a, dialect) && is_ordered_type(b, dialect) && family_of(a.kind) == family_of(b.kind) &&
         a.zoned == b.zoned && a.name == b.name && (a == b || (a.kind != TypeKind::Float && b.kind != TypeKind::Float));
}

}  // namespace

bool depends_on_place(const plan::Expr& expr) {
  return plan::any_expr(expr, [](const plan::Expr& part) {
    if (const auto* column = part.as<plan::ColumnRef>()) return column->guessed;
    if (const auto* parameter = part.as<plan::Parameter>())
      return parameter->kind == plan::Parameter::Kind::Placeholder;
    if (const auto* subquery = part.as<plan::Subquery>()) return may_choose(*subquery->query);
    return plan::is_draw(part);
  });
}

Type Encoder::type_of_column(plan::ColumnId id) const {
  return statement_.columns[id].type_known ? statement_.columns[id].type : Type();
}

void Encoder::bind(plan::ColumnId id, Term term) { columns_.insert_or_assign(id, std::move(term)); }

const Term& Encoder::column(plan::ColumnId id) const {
  const auto found = columns_.find(id);
  if (found == columns_.end()) throw SqlError(ErrorCode::Unsupported, "a column is read outside its query");
  return found->second;
}

void Encoder::enter(size_t place) {
  place_ = place;
  terms_.clear();
  draws_.clear();
}

std::string Encoder::own_draw(const std::string& name) {
  return fmt::format("{} at {} #{}", name, place_, draws_[name]++);
}

void Encoder::offer(const Term& term, bool is_stored) {
  if (term.argument) tabulable_.push_back({term, is_stored});
}

const Term& Encoder::term(const plan::ExprPtr& expr) {
  if (const auto known = terms_.find(expr.get()); known != terms_.end()) return known->second;
  Terms operands;
  plan::for_each_operand(*expr, [&](const plan::ExprPtr& operand) { operands.push_back(term(operand)); });
  Term result = encode(*expr, operands);

  if (!operands.empty() && !result.constant) {
    result.spelling = {};
    const bool is_pure = !expr->as<plan::Subquery>() && !plan::is_draw(*expr);
    result.is_fixed = is_pure && std::ranges::all_of(operands, &Term::is_fixed);
    result.argument = std::ranges::max(operands, {}, &Term::argument).argument;
    const auto is_closed = [&](const Term& each) {
      return each.closed && (!each.argument || each.argument == result.argument);
    };
    const auto* call = expr->as<plan::Call>();
    // The executor would not show a failure in an operand that it skips.
    const bool hides_failure = expr->as<plan::Logical>() && result.fails.may != result.fails.must;
    const bool is_computable = is_pure && !hides_failure && !expr->as<plan::Opaque>() && !expr->type.zoned &&
                               expr->type.collation.empty() &&
                               (!call || !call->function->has(ReadsClock | NamesZone | Digests | functions::RunOnly));
    if (is_computable && std::ranges::all_of(operands, is_closed)) {
      result.closed = plan::map_operands(expr, [&](const plan::ExprPtr& operand) { return term(operand).closed; });
    } else {
      result.closed = nullptr;
      result.argument.reset();
      for (const Term& operand : operands) offer(operand);
    }
  }
  // An engine computes what is the same for all rows at a time of its own choosing.
  if (result.is_fixed) result.fails.must = Formula::no;
  return terms_.emplace(expr.get(), std::move(result)).first->second;
}

Term Encoder::encode(const plan::Expr& expr, const Terms& operands) {
  const Type type = expr.type_known ? expr.type : Type();
  const auto fixed = [](Term term) {
    term.is_fixed = true;
    term.fails = {};
    return term;
  };
  const auto in_place = [&](const std::string& name) {
    Term value = unknown(fmt::format("{} at {}", name, place_), {}, {});
    value.fails = {};
    return value;
  };
  const auto failing_as = [](Term term, const Term& operand) {
    term.fails = operand.fails;
    return term;
  };
  return std::visit(
      Overloaded{
          [&](const plan::Constant& constant) {
            Term literal = theory_.literal(constant.value, type, expr.span ? expr.span.text() : "");
            if (constant.approximate_type.empty() || constant.value.is_null()) return literal;
            return unknown("cast to " + constant.approximate_type, type, {literal});
          },
          [&](const plan::ColumnRef& ref) {
            if (ref.guessed) return in_place(fmt::format("guess {}", column(ref.id).identity));
            return column(ref.id);
          },
          [&](const plan::Parameter& parameter) {
            if (parameter.kind == plan::Parameter::Kind::Placeholder) return in_place("placeholder " + parameter.name);
            return fixed(unknown("variable " + parameter.name, type, {}));
          },
          [&](const plan::Compare& test) { return compared(test.op, operands[0], operands[1]); },
          [&](const plan::Logical& logical) { return connected(logical.op == plan::Logical::Op::And, operands); },
          [&](const plan::Not&) {
            return failing_as(theory_.truth(f_.negation(is_true(operands[0])), operands[0].null), operands[0]);
          },
          [&](const plan::IsNull& test) {
            Node null = operands[0].null;
            // A row of NULLs IS NULL, and a row with one NULL is neither.
            if (operands[0].type.kind == TypeKind::Other)
              null = f_.any(
                  {null, f_.apply(fmt::format("is null {}", test.negated), Sort::Truth, {operands[0].identity})});
            return failing_as(theory_.truth(test.negated ? f_.negation(null) : null, Formula::no), operands[0]);
          },
          [&](const plan::InList&) {
            Terms tests;
            for (const Term& item : std::span(operands).subspan(1))
              tests.push_back(compared(CompareOp::Equal, operands[0], item));
            return connected(false, tests);
          },
          [&](const plan::Case& choice) {
            Nodes conditions;
            Terms results;
            Failure fails;
            Node reached = Formula::yes;
            for (const plan::Case::Arm& arm : choice.arms) {
              const Term& when = term(arm.when);
              theory_.add(fails, when.fails, reached);
              conditions.push_back(f_.all({f_.negation(when.null), is_true(when)}));
              reached = f_.all({reached, f_.negation(conditions.back())});
              results.push_back(term(arm.then));
            }
            results.push_back(term(choice.otherwise));
            Term result = chosen(type, conditions, results);
            theory_.add(result.fails, fails);
            return result;
          },
          [&](const plan::Coalesce&) {
            Nodes conditions;
            Failure fails;
            Node reached = Formula::yes;
            for (const Term& operand : std::span(operands).first(operands.size() - 1)) {
              theory_.add(fails, operand.fails, reached);
              conditions.push_back(f_.negation(operand.null));
              reached = f_.all({reached, operand.null});
            }
            Term result = chosen(type, conditions, operands);
            theory_.add(result.fails, fails);
            return result;
          },
          [&](const plan::Cast& conversion) {
            if (conversion.approximate_type.empty()) return cast_of(expr, operands[0]);
            const char* verb = conversion.null_on_failure ? "try cast to " : "cast to ";
            return unknown(verb + conversion.approximate_type, type, operands);
          },
          [&](const plan::Call&) { return called(expr, operands); },
          [&](const plan::Opaque& opaque) { return unknown("function " + opaque.name, {}, operands); },
          [&](const plan::NextValue& next) { return unknown(own_draw("next of " + next.sequence), type, {}); },
          [&](const plan::Subquery& subquery) {
            Terms read = operands;
            for (const plan::ColumnId id : subquery.correlated) read.push_back(column(id));
            const std::string name = fmt::format("subquery {} {} {}", theory_.name_subquery(statement_, subquery),
                                                 static_cast<int>(subquery.kind), static_cast<int>(subquery.op));
            Term result = unknown(depends_on_place(expr) ? own_draw(name) : name, type, read);
            if (subquery.kind == plan::Subquery::Kind::Exists) result.null = Formula::no;
            if (subquery.correlated.empty() && operands.empty()) result.is_fixed = true;
            return result;
          },
      },
      expr.node);
}

Term Encoder::unknown(const std::string& name, const Type& type, const Terms& operands) {
  std::string signature = fmt::format("{} {}", name, type_key(type));
  const bool has_guess =
      std::ranges::any_of(operands, [](const Term& each) { return each.type == Type() && !each.constant; });
  Nodes arguments;
  Term result{.type = type};
  for (const Term& operand : operands) {
    signature += fmt::format("\n{} {}", type_key(operand.type), has_guess ? operand.spelling : "");
    arguments.push_back(f_.choice(operand.null, f_.apply("NULL", Sort::Real), operand.identity));
    theory_.add(result.fails, operand.fails);
  }
  result.null = f_.apply("null " + signature, Sort::Truth, arguments);
  result.identity = f_.apply("identity " + signature, Sort::Real, arguments);
  if (type.kind == TypeKind::Boolean) {
    result.value = theory_.truth(f_.apply(signature, Sort::Truth, arguments), Formula::no).value;
  } else {
    const bool is_whole = type.kind == TypeKind::Integer || type.kind == TypeKind::Date;
    result.value = f_.times(f_.apply(signature, is_whole ? Sort::Integer : Sort::Real, arguments),
                            {type.kind == TypeKind::Date ? micros_per_day : 1, 0});
  }
  const Node fails = f_.apply("fails " + signature, Sort::Truth, arguments);
  theory_.add(result.fails, {fails, fails});
  theory_.guides.push_back(f_.negation(fails));
  return theory_.settled(std::move(result));
}

Node Encoder::is_true(const Term& term) {
  return term.type.kind == TypeKind::Boolean ? f_.equal(term.value, f_.number(1))
                                             : f_.apply("is true", Sort::Truth, {term.identity});
}

Term Encoder::compared(CompareOp op, const Term& left, const Term& right) {
  if (left.identity > right.identity && (left.type.collation.empty() || right.type.collation.empty()))
    return compared(plan::mirrored(op), right, left);
  Node either_null = f_.any({left.null, right.null});
  Node less = f_.less(left.value, right.value);
  Node equal = f_.equal(left.value, right.value);
  Node greater = f_.less(right.value, left.value);

  const bool is_ordered = are_ordered_alike(left.type, right.type, theory_.dialect);
  if (!is_ordered || (left.type.kind == TypeKind::Float && !plan::is_null_safe(op))) {
    // Any answer at all, since NaN is in no order on some engines, and equals itself only under IS NOT DISTINCT FROM.
    const bool has_guess = left.type == Type() || right.type == Type();
    const std::string name = fmt::format("compare {} {}\n{} {}", type_key(left.type), has_guess ? left.spelling : "",
                                         type_key(right.type), has_guess ? right.spelling : "");
    const Nodes identities{left.identity, right.identity};
    const Node order = f_.apply(name, Sort::Real, identities);
    const Node is_open =
        is_ordered
            ? f_.any({f_.apply("is NaN", Sort::Truth, {left.value}), f_.apply("is NaN", Sort::Truth, {right.value})})
            : Formula::yes;
    const auto is = [&](int code) { return f_.equal(order, f_.number(code)); };
    less = f_.choice(is_open, is(-1), less);
    greater = f_.choice(is_open, is(1), greater);
    equal = f_.choice(is_open, plan::is_null_safe(op) ? f_.any({is(0), is(2)}) : is(0), equal);
    // Arrays and rows that hold NULLs compare as NULL.
    if (left.type.kind >= TypeKind::Variant && !plan::is_null_safe(op))
      either_null = f_.any(
          {either_null, f_.apply(fmt::format("null {} {}", static_cast<int>(op), name), Sort::Truth, identities)});
  }

  Term result;
  if (plan::is_null_safe(op)) {
    const Node same = f_.choice(either_null, f_.all({left.null, right.null}), equal);
    result = theory_.truth(op == CompareOp::Distinct ? f_.negation(same) : same, Formula::no);
  } else if (op == CompareOp::NotEqual) {
    result = theory_.truth(f_.negation(equal), either_null);
  } else {
    const auto if_it = [&](int order, Node holds) { return plan::satisfies(op, order) ? holds : Formula::no; };
    result = theory_.truth(f_.any({if_it(-1, less), if_it(0, equal), if_it(1, greater)}), either_null);
  }
  result.fails = left.fails;
  theory_.add(result.fails, right.fails);
  return result;
}

Term Encoder::connected(bool is_and, const Terms& operands) {
  Nodes deciding;
  Nodes nulls;
  Nodes may_fail;
  Nodes must_fail;
  for (const Term& operand : operands) {
    may_fail.push_back(operand.fails.may);
    if (operand.fails.must != Formula::no)
      must_fail.push_back(f_.all({f_.negation(f_.any(deciding)), operand.fails.must}));
    deciding.push_back(f_.all({f_.negation(operand.null), is_and ? f_.negation(is_true(operand)) : is_true(operand)}));
    nulls.push_back(operand.null);
  }
  const Node decided = f_.any(deciding);
  Term result = theory_.truth(is_and ? f_.negation(decided) : decided, f_.all({f_.negation(decided), f_.any(nulls)}));
  result.fails = {f_.any(may_fail), f_.any(must_fail)};
  return result;
}

/// The result of the first condition that holds, else the last result.
Term Encoder::chosen(const Type& type, const Nodes& conditions, const Terms& results) {
  // Where a type is unknown, so is the one that the engine converts all results to.
  std::set<std::string> types;
  for (const Term& each : results) {
    if (each.null == Formula::yes && each.type == Type()) continue;
    types.insert(fmt::format("{} {} {}", type_key(each.type), each.spelling, each.constant ? 0 : each.identity));
  }
  const auto unified = [&](const Term& each) {
    if (type != Type()) return converted(each, type, "common");
    Term result = each;
    result.type = type;
    result.identity = f_.apply(fmt::format("common {}", fmt::join(types, "\n")), Sort::Real, {each.identity});
    return result;
  };
  const Term last = unified(results.back());
  Term result{.type = type, .null = last.null, .value = last.value, .identity = last.identity, .fails = last.fails};
  for (size_t i = conditions.size(); i-- > 0;) {
    const Term arm = unified(results[i]);
    result.null = f_.choice(conditions[i], arm.null, result.null);
    result.value = f_.choice(conditions[i], arm.value, result.value);
    result.identity = f_.choice(conditions[i], arm.identity, result.identity);
    result.fails = {f_.choice(conditions[i], arm.fails.may, result.fails.may),
                    f_.choice(conditions[i], arm.fails.must, result.fails.must)};
  }
  return theory_.settled(std::move(result));
}

Test Encoder::test(const plan::ExprPtr& condition) {
  if (!condition) return {};
  const Term& whole = term(condition);
  offer(whole);
  return {f_.all({f_.negation(whole.null), is_true(whole)}), whole.fails};
}

Test Encoder::join_test(const plan::ExprPtr& condition, const std::vector<plan::ColumnId>& right) {
  // 1 for the left side alone, 2 for the right.
  const auto sides_of = [&](const plan::ExprPtr& expr) {
    unsigned sides = 0;
    for (const plan::ColumnId id : plan::columns_read(*expr)) sides |= plan::find_position(right, id) ? 2U : 1U;
    return sides;
  };
  Nodes key_failures;
  Nodes key_tests;
  Terms others;
  for (const plan::ExprPtr& part : plan::conjuncts(condition)) {
    const auto* key = part->as<plan::Compare>();
    if (key && key->op == CompareOp::Equal && sides_of(key->left) * sides_of(key->right) == 2) {
      key_failures.push_back(term(part).fails.must);
      key_tests.push_back(test(part).holds);
    } else {
      others.push_back(term(part));
    }
  }
  Test whole = test(condition);
  whole.fails.must = f_.any({f_.any(key_failures), f_.all({f_.all(key_tests), connected(true, others).fails.must})});
  return whole;
}

}  // namespace mergelint::verify
