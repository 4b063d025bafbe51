#include <algorithm>
#include <array>
#include <list>

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

// Satisfiability by the tableau method: conditions break into facts about terms; a branch closes where two clash.
namespace mergelint::analysis {
namespace {

using plan::CompareOp;
using plan::Expr;
using plan::ExprPtr;

/// Bits for how two non-NULL values may compare; a set of them is what is still possible.
constexpr unsigned order_less = 1;
constexpr unsigned order_equal = 2;
constexpr unsigned order_greater = 4;
constexpr unsigned any_order = order_less | order_equal | order_greater;

constexpr int most_search_steps = 4000;
constexpr int deepest_branch = 300;
/// Limits on work, besides the steps: one step may add a claim for each item of a list, or compare with all facts.
constexpr size_t most_claims = 300'000;
constexpr size_t most_comparisons = 2'000'000;
/// A CASE or COALESCE with more arms is treated as an opaque term, since expanding it is quadratic.
constexpr size_t most_alternatives = 200;
/// Only values that both follow the clock are compared, so any time will do.
constexpr int64_t some_clock = 20'000 * micros_per_day;

unsigned mirrored(unsigned orders) {
  return (orders & order_equal) | ((orders & order_less) != 0 ? order_greater : 0) |
         ((orders & order_greater) != 0 ? order_less : 0);
}

unsigned orders_of(CompareOp op) {
  return (plan::satisfies(op, -1) ? order_less : 0) | (plan::satisfies(op, 0) ? order_equal : 0) |
         (plan::satisfies(op, 1) ? order_greater : 0);
}

/// How a can compare with c, given how a compares with b (`first`) and b with c (`second`).
unsigned chained(unsigned first, unsigned second) {
  if (((first & order_less) != 0 && (second & order_greater) != 0) ||
      ((first & order_greater) != 0 && (second & order_less) != 0)) {
    return any_order;
  }
  return ((first | second) & (order_less | order_greater)) | (first & second & order_equal);
}

struct Term {
  ExprPtr expr;
  std::optional<Value> value;
  bool follows_clock = false;
  /// It is volatile, so two copies of it need not be equal.
  bool random = false;
};

bool looks_like_date(std::string_view text) {
  return text.size() == 10 && is_digit(text[0]) && text[4] == '-' && text[7] == '-';
}

bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

/// How two text literals can compare, under any collation and any implicit conversion.
unsigned order_of_texts(std::string_view a, std::string_view b) {
  if (a == b) return order_equal;
  if (looks_like_date(a) && looks_like_date(b)) return a < b ? order_less : order_greater;
  const bool differ = is_plain_word(a) && is_plain_word(b) && !equals_ignoring_case(a, b);
  return differ && !(a.starts_with('0') && a.size() > 1) && !(b.starts_with('0') && b.size() > 1)
             ? order_less | order_greater
             : any_order;
}

unsigned order_of(const Term& a, const Term& b) {
  if (!a.value || !b.value) return !a.random && plan::same_expr(*a.expr, *b.expr) ? order_equal : any_order;
  const TypeKind left = a.value->kind();
  const TypeKind right = b.value->kind();
  if (a.follows_clock != b.follows_clock) return any_order;
  if (left == TypeKind::Text && right == TypeKind::Text) return order_of_texts(a.value->as_text(), b.value->as_text());
  const bool ordered = (is_exact(left) && is_exact(right)) || (is_datetime(left) && is_datetime(right)) ||
                       (left == right && (left == TypeKind::Boolean || left == TypeKind::Float));
  if (!ordered) return any_order;
  const int order = compare(*a.value, *b.value);
  if (order == 0) return order_equal;
  return order < 0 ? order_less : order_greater;
}

bool is_condition(const Expr& expr) {
  return expr.as<plan::Compare>() || expr.as<plan::Logical>() || expr.as<plan::Not>() || expr.as<plan::IsNull>() ||
         expr.as<plan::InList>();
}

const ExprPtr& without_implicit_casts(const ExprPtr& expr) {
  const auto* cast = expr->as<plan::Cast>();
  return cast && cast->implicit ? without_implicit_casts(cast->operand) : expr;
}

/// That a condition has (or, without `has`, does not have) the given truth value.
struct Claim {
  ExprPtr condition;
  bool truth = true;
  bool has = true;
};
using Claims = std::vector<Claim>;
/// Alternatives, of which at least one must hold.
using Choices = std::vector<Claims>;

Claim is_null(const ExprPtr& operand, bool null) { return {null_test(operand, !null)}; }

/// Each value that a CASE or COALESCE can take, with the claims under which it does. Empty for other expressions.
std::vector<std::pair<ExprPtr, Claims>> alternatives(const Expr& expr) {
  std::vector<std::pair<ExprPtr, Claims>> found;
  Claims passed;
  if (const auto* choice = expr.as<plan::Case>(); choice && choice->arms.size() <= most_alternatives) {
    for (const plan::Case::Arm& arm : choice->arms) {
      found.emplace_back(arm.then, passed).second.push_back({arm.when});
      passed.push_back({arm.when, true, false});
    }
    found.emplace_back(choice->otherwise, passed);
  } else if (const auto* coalesce = expr.as<plan::Coalesce>();
             coalesce && coalesce->operands.size() <= most_alternatives) {
    for (const ExprPtr& operand : coalesce->operands) {
      Claims& needed = found.emplace_back(operand, passed).second;
      if (&operand != &coalesce->operands.back()) needed.push_back(is_null(operand, false));
      passed.push_back(is_null(operand, true));
    }
  }
  return found;
}

class Tableau {
 public:
  explicit Tableau(Dialect dialect) : dialect_(dialect) {}

  /// Claims that need no choice go first, so that most branches close at once.
  bool satisfiable(Claims claims, std::vector<const Choices*> deferred, int depth) {
    while (!claims.empty()) {
      if (++steps_ > most_search_steps || claims_made_ > most_claims || comparisons_ > most_comparisons) return true;
      const Claim claim = std::move(claims.back());
      claims.pop_back();
      Choices choices = break_down(claim);
      if (choices.empty()) return false;
      for (const Claims& choice : choices) claims_made_ += choice.size();
      if (choices.size() > 1) {
        deferred.push_back(&choices_.emplace_back(std::move(choices)));
      } else {
        claims.insert(claims.end(), choices[0].begin(), choices[0].end());
      }
    }
    if (deferred.empty() || depth > deepest_branch) return true;
    const auto narrowest = std::ranges::min_element(deferred, {}, [](const Choices* one) { return one->size(); });
    const Choices& choices = **narrowest;
    deferred.erase(narrowest);
    const std::array kept{nulls_.size(), orders_.size()};
    return std::ranges::any_of(choices, [&](const Claims& choice) {
      nulls_.resize(kept[0]);
      orders_.resize(kept[1]);
      return satisfiable(choice, deferred, depth + 1);
    });
  }

 private:
  struct NullFact {
    Term term;
    bool null = false;
  };
  struct OrderFact {
    Term left;
    Term right;
    unsigned orders = any_order;
  };

  static Choices holds_if(bool consistent) { return consistent ? Choices(1) : Choices(); }

  Term term(const ExprPtr& expr) const {
    Term made{without_implicit_casts(expr)};
    plan::FoldingClock clock{some_clock};
    made.value = constant_value(*expr, dialect_, &clock);
    made.follows_clock = clock.was_read;
    const auto is_random = [](const Expr& part) { return part.as<plan::Call>() && varies_by_itself(part); };
    made.random = !made.value && !made.expr->as<plan::ColumnRef>() && plan::any_expr(*made.expr, is_random);
    return made;
  }

  Choices break_down(const Claim& claim) {
    const Expr& condition = *claim.condition;
    if (const auto* negation = condition.as<plan::Not>()) return {{{negation->operand, !claim.truth, claim.has}}};
    if (const auto* logical = condition.as<plan::Logical>()) {
      return of_operands(logical->operands, logical->op == plan::Logical::Op::And, claim);
    }
    if (const auto* list = condition.as<plan::InList>()) {
      const auto equals = [&](const ExprPtr& item) { return compared(CompareOp::Equal, list->operand, item); };
      return of_operands(transformed(list->items, equals), false, claim);
    }
    if (const auto* test = condition.as<plan::IsNull>()) {
      return of_null_test(test->operand, (claim.truth == claim.has) != test->negated);
    }
    if (const auto* compare = condition.as<plan::Compare>()) return of_comparison(*compare, claim);
    return of_comparison({CompareOp::Equal, claim.condition, literal(Value::boolean(true))}, claim);
  }

  static Choices of_operands(const Conditions& operands, bool conjunction, const Claim& claim) {
    const bool all = (conjunction == claim.truth) == claim.has;
    Choices choices(all ? 1 : 0);
    for (const ExprPtr& operand : operands) {
      (all ? choices[0] : choices.emplace_back()).push_back({operand, claim.truth, claim.has});
    }
    return choices;
  }

  Choices of_null_test(const ExprPtr& operand, bool null) {
    const Term tested = term(operand);
    if (tested.value) return holds_if(tested.value->is_null() == null);
    if (is_condition(*tested.expr)) {
      if (null) return {{{tested.expr, true, false}, {tested.expr, false, false}}};
      return {{{tested.expr, true}}, {{tested.expr, false}}};
    }
    Choices choices;
    for (auto& [value, needed] : alternatives(*tested.expr)) {
      choices.emplace_back(std::move(needed)).push_back(is_null(value, null));
    }
    return choices.empty() ? holds_if(add(NullFact{tested, null})) : choices;
  }

  Choices of_comparison(const plan::Compare& compare, const Claim& claim) {
    const Term left = term(compare.left);
    const Term right = term(compare.right);
    for (const Term* side : {&left, &right}) {
      Choices choices;
      for (auto& [value, needed] : alternatives(*side->expr)) {
        const ExprPtr rest =
            compared(compare.op, side == &left ? value : compare.left, side == &left ? compare.right : value);
        choices.emplace_back(std::move(needed)).push_back({rest, claim.truth, claim.has});
      }
      if (!choices.empty()) return choices;
    }
    const bool tests_truth = is_condition(*left.expr) && right.value && right.value->kind() == TypeKind::Boolean;
    const auto left_null = [&] { return is_null(compare.left, true); };
    const auto right_null = [&] { return is_null(compare.right, true); };
    if (plan::is_null_safe(compare.op)) {
      const bool same = (compare.op == CompareOp::NotDistinct) == (claim.truth == claim.has);
      if (tests_truth) return {{{left.expr, right.value->as_boolean(), same}}};
      const ExprPtr equality = compared(CompareOp::Equal, compare.left, compare.right);
      if (same) return {{{equality}}, {left_null(), right_null()}};
      return {{{equality, false}},
              {left_null(), is_null(compare.right, false)},
              {right_null(), is_null(compare.left, false)}};
    }
    if (tests_truth && compare.op == CompareOp::Equal) {
      return {{{left.expr, right.value->as_boolean() == claim.truth, claim.has}}};
    }
    if (!claim.has) {
      Choices choices{{{compared(compare.op, compare.left, compare.right), !claim.truth}}};
      if (!left.value || left.value->is_null()) choices.push_back({left_null()});
      if (!right.value || right.value->is_null()) choices.push_back({right_null()});
      return choices;
    }
    const unsigned orders = claim.truth ? orders_of(compare.op) : any_order & ~orders_of(compare.op);
    return holds_if(add(NullFact{left, false}) && add(NullFact{right, false}) && add(OrderFact{left, right, orders}) &&
                    add(OrderFact{right, left, mirrored(orders)}));
  }

  bool is_same(const Term& a, const Term& b) {
    ++comparisons_;
    return order_of(a, b) == order_equal;
  }

  bool add(NullFact fact) {
    if (fact.term.value) return fact.term.value->is_null() == fact.null;
    for (const NullFact& known : nulls_) {
      if (is_same(known.term, fact.term)) return known.null == fact.null;
    }
    nulls_.push_back(std::move(fact));
    return true;
  }

  bool add(OrderFact fact) {
    if (fact.right.value && fact.right.value->kind() == TypeKind::Boolean) {
      // There are only two booleans: what differs from one equals the other.
      const bool truth = fact.right.value->as_boolean();
      if ((fact.orders & order_equal) == 0) fact.right.value = Value::boolean(!truth);
      fact.orders = (fact.orders & order_equal) == 0 ? order_equal : fact.orders;
    }
    if ((order_of(fact.left, fact.right) & fact.orders) == 0) return false;
    if (fact.left.value) return true;
    for (const OrderFact& known : orders_) {
      // Two bounds on the same side cannot clash, nor can two values that a term differs from.
      if (known.orders == fact.orders && fact.orders != order_equal) continue;
      if (!is_same(known.left, fact.left)) continue;
      const unsigned between = order_of(known.right, fact.right);
      if (between == order_equal) fact.orders &= known.orders;
      if ((chained(known.orders, between) & fact.orders) == 0) return false;
    }
    orders_.push_back(std::move(fact));
    return true;
  }

  Dialect dialect_;
  int steps_ = 0;
  size_t claims_made_ = 0;
  size_t comparisons_ = 0;
  /// Owns the deferred choices, to which several branches point.
  std::list<Choices> choices_;
  std::vector<NullFact> nulls_;
  std::vector<OrderFact> orders_;
};

}  // namespace

bool can_hold(const Conditions& conditions, Dialect dialect) {
  const auto claim_of = [](const ExprPtr& condition) { return Claim{condition}; };
  return Tableau(dialect).satisfiable(transformed(conditions, claim_of), {}, 0);
}

}  // namespace mergelint::analysis
