#include "analysis/keys/knowledge.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::analysis::keys {
namespace {

using Kind = Term::Kind;
using plan::CompareOp;

bool is_test(const Term& term) {
  return term.kind == Kind::Compare || term.kind == Kind::SpelledOut || term.kind == Kind::And ||
         term.kind == Kind::Or || term.kind == Kind::Not || term.kind == Kind::IsNull ||
         (term.type.kind == TypeKind::Boolean && (term.kind == Kind::Call || term.kind == Kind::Other));
}

bool is_known_integer(const Term& term) { return term.type_known && term.type.kind == TypeKind::Integer; }

/// Whether the cast is one to one: its results compare equal only if its operands do.
bool is_injective(const Term& cast, const Term& operand) {
  const bool keeps_collation =
      cast.exact || operand.type.kind != TypeKind::Text ||
      (cast.type.collation == operand.type.collation && cast.type.padded == operand.type.padded);
  return operand.type_known && keeps_collation && !may_lose_more_than_type(*cast.expr) &&
         is_injective_cast(operand.type, cast.type);
}

}  // namespace

bool Fact::add(const Fact& other) {
  const Fact before = *this;
  alike |= other.alike;
  identical |= other.identical;
  not_null |= other.not_null;
  measured |= other.measured;
  if (value == no_term) value = other.value;
  return *this != before;
}

size_t Knowledge::home_of(TermId id) {
  const Term& term = terms_[id];
  if (term.varies || term.kind == Kind::Guess) return Block::mixed;
  if (term.kind == Kind::Column) {
    const auto found = block_.homes.find(id);
    return found == block_.homes.end() ? nowhere : found->second;
  }
  size_t home = nowhere;
  for (const TermId operand : term.operands) {
    const size_t next = entry(operand).home;
    if (next != nowhere) home = home == nowhere || home == next ? next : Block::mixed;
  }
  return home;
}

Knowledge::Entry& Knowledge::find_or_add(TermId term) {
  const auto [found, is_new] = entries_.try_emplace(term);
  recent_[term % recent_.size()] = &*found;
  if (!is_new) return found->second;
  std::vector<TermId> beneath;
  for (std::vector<TermId> pending = terms_[term].operands; !pending.empty();) {
    const TermId next = pending.back();
    pending.pop_back();
    if (!entries_.try_emplace(next).second) continue;
    beneath.push_back(next);
    pending.insert(pending.end(), terms_[next].operands.begin(), terms_[next].operands.end());
  }
  std::sort(beneath.begin(), beneath.end());
  const auto take_in = [&](TermId id) {
    changeable(id).home = home_of(id);
    derive_from_operands(id);
  };
  std::ranges::for_each(beneath, take_in);
  take_in(term);
  ++version_;
  return found->second;
}

void Knowledge::learn(TermId term, Fact fact) {
  Fact& known = changeable(term).fact;
  if (fact.value != no_term) {
    if (known.value != no_term && known.value != fact.value && terms_.conflict(term, known.value, fact.value))
      impossible_ = true;
    fact.alike = true;
    fact.identical |= fact.value == null_;
    fact.not_null |= fact.value != null_;
  }
  fact.alike |= fact.identical;
  fact.identical |= fact.alike && (terms_[term].exact || mode_ == Mode::Evidence);
  if (known.add(fact)) ++version_;
  if (known.not_null && known.value == null_) impossible_ = true;
}

bool Knowledge::compared(TermId term) {
  const Entry& known = entry(term);
  return known.fact.alike && known.fact.value == no_term && known.home != nowhere;
}

void Knowledge::propagate() {
  // From parents to operands. A step may add entries, but only ones that are still to be visited.
  for (auto next = entries_.end(); next != entries_.begin();) pass_to_operands((--next)->first);
  // Terms without operands are skipped: their facts were derived when they were added.
  for (const auto& [id, known] : entries_) {
    if (!terms_[id].operands.empty()) derive_from_operands(id);
  }
}

void Knowledge::derive_from_operands(TermId id) {
  const Term& term = terms_[id];
  if (term.kind == Kind::Constant) {
    learn(id, {.identical = true, .value = id});
    return;
  }
  if (term.kind == Kind::Column || term.kind == Kind::Guess) {
    if (entry(id).home == nowhere) learn(id, {.identical = true});
    return;
  }
  if (term.varies && mode_ == Mode::Proof) return;

  const auto not_null = [&](TermId operand) { return (*this)[operand].not_null; };
  Fact fact{.identical =
                std::ranges::all_of(term.operands, [&](TermId operand) { return (*this)[operand].identical; })};
  fact.not_null = (term.kind == Kind::Coalesce && std::ranges::any_of(term.operands, not_null)) ||
                  (term.kind == Kind::Compare && std::ranges::all_of(term.operands, not_null));
  if (std::ranges::any_of(term.operands, [&](TermId operand) { return (*this)[operand].value != no_term; })) {
    const std::vector<TermId> values =
        transformed(term.operands, [&](TermId operand) { return (*this)[operand].value; });
    fact.value = terms_.evaluate(term, values);
  }
  if (term.kind == Kind::IsNull && not_null(term.operands[0])) fact.value = false_;
  learn(id, fact);
}

void Knowledge::pass_to_operands(TermId id) {
  const Term& term = terms_[id];
  if (term.operands.empty() && mode_ == Mode::Proof) return;
  const Fact fact = (*this)[id];
  if (mode_ == Mode::Evidence) pass_doubt(id);
  if (term.operands.empty()) return;
  if (fact.not_null && term.is_strict()) {
    for (const TermId operand : term.operands) learn(operand, {.not_null = true});
  }
  if (term.kind == Kind::Case) pass_choice(id);
  if (fact.value == true_ || fact.value == false_) pass_truth(term, fact.value == true_);
  if (term.kind == Kind::Coalesce && (*this)[term.operands[0]].not_null) {
    equate(id, term.operands[0]);
    equate(term.operands[0], id);
  }
  if (fact.alike) pass_agreement(id);
}

void Knowledge::pass_truth(const Term& term, bool truth) {
  if (term.kind == Kind::Compare) {
    pass_comparison(term, truth);
  } else if (term.kind == Kind::Not) {
    learn(term.operands[0], {.value = truth ? false_ : true_});
  } else if (term.kind == Kind::IsNull) {
    learn(term.operands[0], truth ? Fact{.value = null_} : Fact{.not_null = true});
  } else if (truth ? term.kind == Kind::And || term.kind == Kind::SpelledOut : term.kind == Kind::Or) {
    for (const TermId operand : term.operands) learn(operand, {.value = truth ? true_ : false_});
  } else if (term.kind == Kind::Or) {
    pass_disjunction(term);
  }
}

/// For an OR that is true: learns the conjuncts shared by all its arms that are not known to be false.
void Knowledge::pass_disjunction(const Term& term) {
  std::optional<std::vector<TermId>> common;
  for (const TermId operand : term.operands) {
    const TermId value = (*this)[operand].value;
    if (value == false_ || value == null_) continue;
    std::vector<TermId> parts = terms_[operand].kind == Kind::And ? terms_[operand].operands : std::vector{operand};
    if (!common) common = parts;
    std::sort(parts.begin(), parts.end());
    std::erase_if(*common, [&](TermId part) { return !std::binary_search(parts.begin(), parts.end(), part); });
    if (common->empty()) return;
  }
  for (const TermId part : common.value_or(std::vector<TermId>())) hold(part);
}

void Knowledge::pass_comparison(const Term& term, bool truth) {
  const CompareOp op = truth ? term.op : plan::opposite(term.op);
  const TermId left = term.operands[0];
  const TermId right = term.operands[1];
  if (plan::is_equality(op)) {
    equate(left, right);
    equate(right, left);
  } else if (op == CompareOp::Less || op == CompareOp::LessOrEqual) {
    bound_counter(left, right, op == CompareOp::LessOrEqual);
  } else if (op == CompareOp::Greater || op == CompareOp::GreaterOrEqual) {
    bound_counter(right, left, op == CompareOp::GreaterOrEqual);
  }
}

void Knowledge::bound_counter(TermId counter, TermId limit, bool inclusive) {
  const TermId bound = (*this)[limit].value;
  if (bound == no_term || !is_exact(terms_[bound].value.kind()) || std::ranges::count(block_.counters, counter) == 0) {
    return;
  }
  changeable(counter).bounded = true;
  const int order = compare(terms_[bound].value, Value::integer(2));
  if (order < 0 || (order == 0 && !inclusive)) learn(counter, {.value = terms_.constant(Value::integer(1))});
}

void Knowledge::equate(TermId from, TermId to) {
  const Fact known = (*this)[from];
  Fact passed{.not_null = known.not_null};
  if (known.value == null_ || terms_.carries(from, to) || mode_ == Mode::Evidence) {
    passed.alike = known.alike;
    // Under a collation that ignores case, a text that equals 'a' may still be 'A'.
    if (known.value == null_ || terms_.carries(from, to)) passed.value = known.value;
  }
  learn(to, passed);
}

/// The value of a CASE of constants tells which arm was taken.
void Knowledge::pass_choice(TermId id) {
  const std::vector<TermId>& operands = terms_[id].operands;
  const Fact fact = (*this)[id];
  const auto ruled_out = [&](TermId result) {
    if (terms_[result].kind != Kind::Constant) return false;
    return (fact.not_null && result == null_) || (fact.value != no_term && terms_.conflict(id, fact.value, result));
  };
  std::vector<size_t> open;
  for (size_t i = 1; i < operands.size(); i += 2) {
    if (!ruled_out(operands[i])) open.push_back(i);
  }
  if (!ruled_out(operands.back())) open.push_back(operands.size() - 1);
  if (open.size() != 1) return;

  const size_t taken = open.front();
  if (taken % 2 == 1) hold(operands[taken - 1]);
  for (size_t passed_over = 0; passed_over + 1 < taken; passed_over += 2) {
    if ((*this)[operands[passed_over]].not_null) learn(operands[passed_over], {.value = false_});
  }
  equate(id, operands[taken]);
}

void Knowledge::pass_agreement(TermId id) {
  const Term& term = terms_[id];
  if (term.kind == Kind::Cast) {
    const bool may_hide_failure = term.expr->as<plan::Cast>()->null_on_failure && !(*this)[id].not_null;
    if (!may_hide_failure && is_injective(term, terms_[term.operands[0]])) learn(term.operands[0], {.alike = true});
  }
  if (term.kind != Kind::Call || term.operands.size() != 2) return;
  const bool shifts = term.expr->calls(Fn::Add, Fn::Subtract) && (*this)[id].not_null && is_known_integer(term) &&
                      is_known_integer(terms_[term.operands[0]]) && is_known_integer(terms_[term.operands[1]]);
  for (size_t side = 0; shifts && side < 2; ++side) {
    if ((*this)[term.operands[side]].identical) learn(term.operands[1 - side], {.alike = true});
  }
}

/// Evidence mode's assumptions: any function may be one to one, and any join condition may pick a single row.
void Knowledge::pass_doubt(TermId id) {
  const Term& term = terms_[id];
  const Entry known = entry(id);
  if (known.fact.measured) {
    for (const TermId operand : term.operands) learn(operand, {.measured = true});
  }
  if (!known.fact.alike) return;
  if (term.kind == Kind::Guess) learn(terms_.column(term.column), {.alike = true});

  const bool settled = known.fact.value != no_term;
  const bool orders = term.kind == Kind::Compare && tests_order(term.op);
  const bool loose_link = known.home == Block::mixed && (orders || term.kind == Kind::Call || term.kind == Kind::Other);
  const bool subquery = term.expr && term.expr->as<plan::Subquery>();
  const auto is_counter = [&](TermId operand) { return std::ranges::count(block_.counters, operand) > 0; };
  if (is_test(term) && settled && (!(loose_link || subquery) || std::ranges::any_of(term.operands, is_counter))) {
    if (term.kind != Kind::Or || known.fact.value != true_) return;
    // Any arm of the OR may be the one that joins the rows.
    for (const TermId alternative : term.operands) {
      terms_.any_beneath(alternative, [&](TermId part) {
        const Term& test = terms_[part];
        if (test.kind == Kind::Compare && !tests_difference(test.op) && entry(part).home == Block::mixed) {
          for (const TermId operand : test.operands) learn(operand, {.alike = true});
        }
        return false;
      });
    }
    return;
  }
  for (const TermId operand : term.operands) learn(operand, {.alike = true});
}

}  // namespace mergelint::analysis::keys
