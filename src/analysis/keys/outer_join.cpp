// Outer joins. Facts about an optional member apply to two rows only if both have that member, or neither does.

#include <algorithm>

#include "analysis/keys/row_pair.hpp"
#include "analysis/keys/solver.hpp"

namespace mergelint::analysis::keys {
namespace {

using Kind = Term::Kind;

/// Null unless the condition is true exactly when two terms are equal.
const Term* equality_in(const Terms& terms, TermId condition) {
  const Term& term = terms[terms[condition].kind == Kind::SpelledOut ? terms[condition].operands[0] : condition];
  const bool equates = plan::is_equality(term.op);
  return term.kind == Kind::Compare && equates ? &term : nullptr;
}

bool is_null_when_missing(const Terms& terms, TermId term) {
  const auto is_column = [&](TermId operand) { return terms[operand].kind == Kind::Column; };
  return is_column(term) ||
         (terms[term].kind == Kind::Coalesce && std::ranges::all_of(terms[term].operands, is_column));
}

}  // namespace

/// Whether both rows surely have the member, rather than NULLs from the outer join.
bool RowPair::is_present(size_t index) {
  const Member& member = block_.members[index];
  return !member.optional ||
         std::ranges::any_of(member.columns, [&](plan::ColumnId id) { return knowledge_[terms_.column(id)].not_null; });
}

/// Whether the member, where present, passed the join condition. In a FULL join it may not have.
bool RowPair::has_partner(size_t index) {
  const Member& member = block_.members[index];
  return !member.full || is_present(member.other_side.begin);
}

bool RowPair::mentions(TermId term, size_t index) {
  return terms_.any_beneath(term, [&](TermId part) { return knowledge_.entry(part).home == index; });
}

/// Whether both rows of the pair match the same rows of the member under this join condition.
bool RowPair::finds_same_partners(size_t index, TermId condition) {
  if (const Term* equality = equality_in(terms_, condition)) {
    for (size_t side = 0; side < 2; ++side) {
      const TermId own = equality->operands[side];
      const TermId other = equality->operands[1 - side];
      if (knowledge_.entry(own).home == index && knowledge_[other].alike && terms_.carries(other, own) &&
          !mentions(other, index)) {
        return true;
      }
    }
  }
  return !terms_.any_beneath(condition, [&](TermId part) {
    const bool other_column = terms_[part].kind == Kind::Column && knowledge_.entry(part).home != index;
    return terms_[part].varies || (other_column && !knowledge_[part].identical);
  });
}

/// What the join's condition says of the member's rows.
Premises RowPair::join_premises(size_t index, bool with_agreement) {
  Premises premises;
  if (!has_partner(index)) return premises;
  // Assume the join condition in a scratch copy, since it does not hold for a row that lacks the member.
  Knowledge supposed(terms_, block_, solver_.mode());
  for (const TermId condition : block_.members[index].conditions) {
    supposed.hold(condition);
    terms_.any_beneath(condition, [&](TermId part) {
      if (with_agreement && knowledge_[part].alike) supposed.learn(part, knowledge_[part]);
      return false;
    });
  }
  for (size_t before = 0; before != supposed.version();) {
    before = supposed.version();
    solver_.spend(supposed.entries().size());
    supposed.propagate();
  }
  for (const auto& [term, known] : supposed.entries()) {
    if (known.home == index && known.fact != Fact{} && terms_[term].depth <= deepest_premise) {
      premises.emplace(term, known.fact);
    }
  }
  return premises;
}

/// In a FULL equi-join, rows that agree on COALESCE(left, right) have the same sides present.
std::optional<Premises> RowPair::coalesced_key(size_t index) {
  const Member& member = block_.members[index];
  Premises premises;
  for (const TermId condition : member.conditions) {
    const Term* equality = equality_in(terms_, condition);
    if (!equality) return std::nullopt;
    TermId own = equality->operands[0];
    TermId other = equality->operands[1];
    if (knowledge_.entry(own).home != index) std::swap(own, other);
    const auto agrees = [&](TermId key) { return knowledge_[key].alike && knowledge_[key].not_null; };
    if (knowledge_.entry(own).home != index || knowledge_.entry(other).home != member.other_side.begin ||
        !is_null_when_missing(terms_, own) || !is_null_when_missing(terms_, other) || !terms_.carries(own, other) ||
        !terms_.carries(other, own) || !(agrees(terms_.coalesce(own, other)) || agrees(terms_.coalesce(other, own)))) {
      return std::nullopt;
    }
    premises[own] = {.alike = true, .not_null = true};
  }
  return premises;
}

/// Whether the rows agree on a column that is NULL only where the member is missing.
bool RowPair::agrees_on_required_column(size_t index) {
  const Member& member = block_.members[index];
  const auto agrees = [&](plan::ColumnId id) { return knowledge_[terms_.column(id)].alike; };
  if (std::ranges::none_of(member.columns, agrees)) return false;
  if (solver_.mode() == Mode::Evidence) return true;
  const Outcome any_row = solve_member(solver_, member, join_premises(index, false));
  for (size_t i = 0; i < member.columns.size(); ++i) {
    if (any_row.impossible || (any_row.columns[i].not_null && agrees(member.columns[i]))) return true;
  }
  return false;
}

std::optional<Premises> RowPair::premises_if_present_together(size_t index) {
  const Member& member = block_.members[index];
  if (std::optional<Premises> key = member.full && !member.conditions.empty() ? coalesced_key(index) : std::nullopt) {
    return key;
  }
  const auto same_partners = [&](TermId condition) { return finds_same_partners(index, condition); };
  const bool together = is_present(index) || same(member.other_side) ||
                        (has_partner(index) && std::ranges::all_of(member.conditions, same_partners)) ||
                        agrees_on_required_column(index);
  if (!together) return std::nullopt;
  return join_premises(index, true);
}

}  // namespace mergelint::analysis::keys
