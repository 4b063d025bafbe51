#include "analysis/keys/solver.hpp"

#include <algorithm>

#include "analysis/keys/overlap.hpp"
#include "plan/constants.hpp"
#include "value/collation.hpp"

namespace mergelint::analysis::keys {
namespace {

/// Branches that no constant tells apart are compared pair by pair, up to this many.
constexpr size_t most_compared = 40;

/// One branch of a UNION, or one row of a VALUES, that could supply a row which meets the premises.
struct Branch {
  size_t index = 0;
  /// This branch's constant for each term that the two rows agree on, normalised so that it compares by bytes.
  std::vector<std::optional<Value>> constants;
};

using BranchPair = std::pair<const Branch*, const Branch*>;

bool comparable(const Value& a, const Value& b) {
  return a.is_null() || b.is_null() || a.kind() == b.kind() || (is_exact(a.kind()) && is_exact(b.kind()));
}

bool differ_by_constant(const Branch& a, const Branch& b) {
  for (size_t i = 0; i < a.constants.size(); ++i) {
    const std::optional<Value>& left = a.constants[i];
    const std::optional<Value>& right = b.constants[i];
    if (left && right && comparable(*left, *right) && *left != *right) return true;
  }
  return false;
}

/// Sorts the branches into groups, so that two in different groups differ by a constant.
std::vector<std::vector<const Branch*>> group_by_constants(const std::vector<Branch>& branches) {
  std::vector<uint64_t> hashes(branches.size());
  for (size_t i = 0; i < branches.front().constants.size(); ++i) {
    Value sample;
    const auto usable = [&](const Branch& branch) {
      if (branch.constants[i] && sample.is_null()) sample = *branch.constants[i];
      return branch.constants[i] && comparable(sample, *branch.constants[i]);
    };
    if (!std::ranges::all_of(branches, usable)) continue;
    for (size_t at = 0; at < branches.size(); ++at) hashes[at] = hash_combine(hashes[at], *branches[at].constants[i]);
  }
  std::vector<std::vector<const Branch*>> groups;
  std::unordered_map<uint64_t, size_t> group_of;
  for (size_t at = 0; at < branches.size(); ++at) {
    const auto [found, added] = group_of.try_emplace(hashes[at], groups.size());
    if (added) groups.emplace_back();
    groups[found->second].push_back(&branches[at]);
  }
  return groups;
}

class Question {
 public:
  Question(Solver& solver, const Member& member, const Premises& premises)
      : solver_(solver), terms_(solver.terms()), member_(member), premises_(premises) {
    for (size_t i = 0; i < member.columns.size(); ++i) positions_[member.columns[i]] = i;
    for (const auto& [term, fact] : premises) {
      if (fact.alike && fact.value == no_term) agreed_.push_back(term);
    }
  }

  Outcome ask_inputs() {
    if (member_.inputs.size() == 1) return ask_input(0);
    std::vector<Outcome> answers;
    std::vector<Branch> branches;
    for (size_t index = 0; index < member_.inputs.size(); ++index) {
      Outcome answer = ask_input(index);
      if (answer.impossible) continue;
      branches.push_back({index, constants([&](TermId term) { return constant_in(index, answer, term); })});
      answers.push_back(std::move(answer));
    }
    if (branches.empty()) return impossible();

    const std::optional<BranchPair> overlap = find_overlap(branches);
    Outcome outcome = common_part(answers, !overlap);
    if (!overlap && branches.size() > 1) outcome.add_reason(&member_.fact);
    if (overlap && solver_.mode() == Mode::Evidence && (last_overlap_ == Overlap::Plain || !outcome.evidence)) {
      outcome.evidence = KeyEvidence{.kind = KeyEvidence::Kind::Union, .span = member_.rel->span, .rel = member_.rel};
      outcome.evidence->needs_witness = last_overlap_ == Overlap::Suspected;
      if (last_overlap_ == Overlap::Feeds)
        outcome.evidence->excuse = "the branches read different tables, which are likely to hold different keys";
    }
    return outcome;
  }

  Outcome ask_literal_rows() {
    const std::vector<std::vector<plan::ExprPtr>>& rows = member_.rel->as<plan::Values>()->rows;
    solver_.spend(rows.size());
    std::vector<Branch> branches;
    for (size_t index = 0; index < rows.size(); ++index) {
      const auto in_row = [&](TermId term) { return constant_in_row(rows[index], term); };
      const auto excludes = [&](const auto& premise) { return rules_out(premise.first, premise.second, in_row); };
      if (std::ranges::none_of(premises_, excludes)) branches.push_back({index, constants(in_row)});
    }
    if (branches.empty()) return impossible();

    const std::optional<BranchPair> overlap = find_overlap(branches);
    Outcome outcome{.same_row = !overlap, .columns = std::vector<Fact>(member_.columns.size())};
    if (!overlap) outcome.add_reason(&member_.fact);
    if (overlap && solver_.mode() == Mode::Evidence) {
      const size_t shown = agreed_columns().empty() ? 0 : agreed_columns().front();
      outcome.evidence = KeyEvidence{.kind = KeyEvidence::Kind::LiteralRows, .rel = member_.rel};
      outcome.evidence->span = rows[overlap->second->index][shown]->span;
      outcome.evidence->related = rows[overlap->first->index][shown]->span;
    }
    return outcome;
  }

 private:
  using Evaluate = std::function<TermId(TermId)>;

  static Outcome impossible() { return {.impossible = true, .same_row = true}; }

  /// Whether the UNION compares the column as its branch does. Their collations may differ.
  bool keeps_comparison(size_t index, size_t position) {
    if (!member_.rel->as<plan::SetOperation>()) return true;
    const TermId outer = terms_.column(member_.columns[position]);
    const TermId inner = terms_.column(member_.inputs[index].rel->columns[position]);
    return terms_.carries(outer, inner) && terms_.carries(inner, outer);
  }

  TermId substitute(TermId term, const std::function<TermId(size_t)>& at_position) {
    return terms_.substitute(term, [&](plan::ColumnId id) {
      const auto found = positions_.find(id);
      return found == positions_.end() ? terms_.column(id) : at_position(found->second);
    });
  }

  TermId in_input(size_t index, TermId term) {
    const Block& block = solver_.block(member_.inputs[index]);
    return substitute(term, [&](size_t i) { return keeps_comparison(index, i) ? block.outputs[i] : no_term; });
  }

  Outcome ask_input(size_t index) {
    solver_.spend(premises_.size() + member_.columns.size());
    Premises inner;
    for (const auto& [term, fact] : premises_) {
      if (const TermId same = in_input(index, term); same != no_term) inner[same].add(fact);
    }
    Outcome answer = solver_.solve(solver_.block(member_.inputs[index]), inner);
    for (size_t i = 0; i < answer.columns.size(); ++i) {
      if (!keeps_comparison(index, i)) answer.columns[i] = {.not_null = answer.columns[i].not_null};
    }
    return answer;
  }

  TermId constant_in(size_t index, const Outcome& answer, TermId term) {
    if (terms_[term].kind == Term::Kind::Column) return answer.columns[positions_.at(terms_[term].column)].value;
    return in_input(index, term);
  }

  TermId constant_in_row(const std::vector<plan::ExprPtr>& row, TermId term) {
    return substitute(term, [&](size_t i) {
      const std::optional<Value> value = constant_value(*row[i], terms_.dialect());
      const Type& type = terms_[terms_.column(member_.columns[i])].type;
      const bool plain = terms_[term].kind == Term::Kind::Column || (type.collation.empty() && !type.padded);
      return value && plain ? terms_.constant(*value) : no_term;
    });
  }

  bool is_constant(TermId term) const { return term != no_term && terms_[term].kind == Term::Kind::Constant; }

  bool rules_out(TermId term, const Fact& fact, const Evaluate& evaluate) {
    if (!fact.not_null && fact.value == no_term) return false;
    const TermId value = evaluate(term);
    // A branch that may or may not meet the premises is kept for a proof, and dropped as evidence.
    if (!is_constant(value)) return solver_.mode() == Mode::Evidence;
    if (terms_[value].value.is_null()) return fact.not_null;
    return fact.value != no_term && terms_.conflict(term, fact.value, value);
  }

  std::vector<std::optional<Value>> constants(const Evaluate& evaluate) {
    std::vector<std::optional<Value>> result(agreed_.size());
    for (size_t i = 0; i < agreed_.size(); ++i) {
      const TermId constant = evaluate(agreed_[i]);
      const TextComparison rule = text_comparison(terms_.dialect(), terms_[agreed_[i]].type);
      if (!is_constant(constant) || !rule.modelled) continue;
      const Value& value = terms_[constant].value;
      if (value.kind() != TypeKind::Variant && value.kind() != TypeKind::Interval) {
        result[i] = comparison_key(value, rule);
      }
    }
    return result;
  }

  /// Positions of the plain columns that the two rows agree on, other than those fixed to a constant.
  std::vector<size_t> agreed_columns(bool only_not_null = false) const {
    std::vector<size_t> columns;
    for (const TermId term : agreed_) {
      if (terms_[term].kind == Term::Kind::Column && (!only_not_null || premises_.at(term).not_null)) {
        columns.push_back(positions_.at(terms_[term].column));
      }
    }
    return columns;
  }

  bool may_overlap(const Branch& a, const Branch& b) {
    if (differ_by_constant(a, b)) return false;
    const bool proving = solver_.mode() == Mode::Proof;
    if (member_.kind == Member::Kind::Literal) return proving || same_constants(a, b);

    const plan::Rel& first = *member_.inputs[a.index].rel;
    const plan::Rel& second = *member_.inputs[b.index].rel;
    solver_.spend(member_.columns.size() + most_compared);
    std::vector<size_t> key = agreed_columns(proving);
    if (!proving) {
      const bool same_literal = same_constants(a, b) && !key.empty();
      last_overlap_ = same_literal ? Overlap::Plain : likely_overlap(solver_.lineage(), first, second, key);
      return last_overlap_ != Overlap::Unlikely;
    }
    std::erase_if(key, [&](size_t i) { return !keeps_comparison(a.index, i) || !keeps_comparison(b.index, i); });
    return !exclude_each_other(solver_.statement(), first, second, key);
  }

  static bool same_constants(const Branch& a, const Branch& b) {
    return a.constants == b.constants && std::ranges::count(a.constants, std::optional<Value>()) == 0;
  }

  /// Two branches that may both hold one key. In a search for evidence, two that plainly can.
  std::optional<BranchPair> find_overlap(const std::vector<Branch>& branches) {
    std::optional<BranchPair> feeds;
    for (const std::vector<const Branch*>& group : group_by_constants(branches)) {
      if (group.size() > most_compared && solver_.mode() == Mode::Proof) return BranchPair{group[0], group[1]};
      for (size_t second = 1; second < std::min(group.size(), most_compared); ++second) {
        for (size_t first = 0; first < second; ++first) {
          if (!may_overlap(*group[first], *group[second])) continue;
          if (last_overlap_ != Overlap::Feeds) return BranchPair{group[first], group[second]};
          feeds = BranchPair{group[first], group[second]};
        }
      }
    }
    if (feeds) last_overlap_ = Overlap::Feeds;
    return feeds;
  }

  Outcome common_part(const std::vector<Outcome>& answers, bool same_branch) const {
    Outcome outcome{.same_row = same_branch, .columns = answers.front().columns};
    for (const Outcome& answer : answers) {
      outcome.same_row &= answer.same_row;
      outcome.add_reasons(answer);
      if (!outcome.evidence && answer.evidence && !answer.evidence->is_weak) outcome.evidence = answer.evidence;
      for (size_t i = 0; i < outcome.columns.size(); ++i) {
        Fact& fact = outcome.columns[i];
        fact.alike &= same_branch && answer.columns[i].alike;
        fact.identical &= same_branch && answer.columns[i].identical;
        fact.not_null &= answer.columns[i].not_null;
        if (fact.value != answer.columns[i].value) fact.value = no_term;
      }
    }
    return outcome;
  }

  Solver& solver_;
  Terms& terms_;
  const Member& member_;
  const Premises& premises_;
  std::unordered_map<plan::ColumnId, size_t> positions_;
  /// The terms that the rows agree on and that may tell branches apart.
  std::vector<TermId> agreed_;
  /// Of the pair of branches that was last compared.
  Overlap last_overlap_ = Overlap::Unlikely;
};

}  // namespace

Outcome solve_member(Solver& solver, const Member& member, const Premises& premises) {
  Question question(solver, member, premises);
  return member.kind == Member::Kind::Literal ? question.ask_literal_rows() : question.ask_inputs();
}

}  // namespace mergelint::analysis::keys
