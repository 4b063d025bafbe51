#include "analysis/keys/row_pair.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/keys/solver.hpp"

namespace mergelint::analysis::keys {

namespace {

/// Deeper conditions are not passed to a nested block: down a chain of CTEs they would pile up.
constexpr uint32_t deepest_condition = 12;

}  // namespace

RowPair::RowPair(Solver& solver, const Block& block, const Premises& premises)
    : solver_(solver),
      terms_(solver.terms()),
      block_(block),
      knowledge_(terms_, block, solver.mode()),
      members_(block.members.size()) {
  for (const auto& [term, fact] : premises) knowledge_.learn(term, fact);
  for (const TermId condition : block.conditions) knowledge_.hold(condition);
  for (const TermId counter : block.counters) knowledge_.learn(counter, {.not_null = true});
  for (const auto& [term, trust] : block.not_null) {
    if (solver.trusts(trust)) knowledge_.learn(term, {.not_null = true});
  }
  for (const TermId output : block.outputs) knowledge_.entry(output);
  set_same({0, block.subject.begin});
}

bool RowPair::same(Range rows) const {
  return std::ranges::all_of(std::span(members_).subspan(rows.begin, rows.end - rows.begin), &MemberState::same);
}

void RowPair::set_same(Range rows) {
  for (size_t index = rows.begin; index < rows.end; ++index) {
    if (std::exchange(members_[index].same, true)) continue;
    ++same_count_;
    for (const plan::ColumnId id : block_.members[index].columns) {
      knowledge_.learn(terms_.column(id), {.identical = true});
    }
  }
}

const Outcome* RowPair::answer(size_t member) const {
  return members_[member].answer ? &*members_[member].answer : nullptr;
}

void RowPair::settle() {
  const auto progress = [&] { return knowledge_.version() + same_count_; };
  // A block without outputs is asked only whether the two rows are the same, so stop once they are.
  const auto is_answered = [&] { return knowledge_.impossible() || (block_.outputs.empty() && same(block_.subject)); };
  const auto repeat = [&](const auto& step) {
    size_t before = 0;
    do {
      before = progress();
      solver_.spend(knowledge_.entries().size() + members_.size());
      step();
    } while (progress() != before && !is_answered());
  };
  repeat([&] {
    repeat([&] {
      knowledge_.propagate();
      apply_dependencies();
      apply_keys();
    });
    if (!is_answered()) ask_members();
  });
}

Outcome RowPair::outcome() {
  Outcome result = outcome_;
  result.impossible = knowledge_.impossible();
  result.same_row = result.impossible || same(block_.subject);
  result.columns.reserve(block_.outputs.size());
  for (const TermId output : block_.outputs) result.columns.push_back(knowledge_[output]);
  return result;
}

void RowPair::apply_keys() {
  // Try outer keys first, so that a proof cites only the outermost key that is needed.
  for (const Key& key : std::views::reverse(block_.keys)) {
    if (key.kind == Key::Kind::Rank || !solver_.trusts(key.fact.trust) || same(key.rows)) continue;
    if (key.count != no_term && knowledge_[key.count].value != terms_.constant(Value::integer(1))) continue;
    const bool needs_value = key.nulls_repeat && solver_.mode() == Mode::Proof;
    const auto agrees = [&](TermId term) {
      return knowledge_[term].alike && (!needs_value || knowledge_[term].not_null);
    };
    if (!std::ranges::all_of(key.terms, agrees)) continue;
    set_same(key.rows);
    outcome_.add_reason(&key.fact);
  }
}

void RowPair::apply_dependencies() {
  for (const Dependency& dependency : block_.dependencies) {
    if (!std::ranges::all_of(dependency.from, [&](TermId term) { return knowledge_[term].alike; })) continue;
    if (dependency.fact && !solver_.trusts(dependency.fact->trust)) continue;
    const size_t known = knowledge_.version();
    for (const TermId term : dependency.to) knowledge_.learn(term, {.alike = true});
    if (dependency.fact && knowledge_.version() != known) outcome_.add_reason(&*dependency.fact);
  }
  for (const Computed& computed : block_.computed) {
    if (!same(computed.rows)) continue;
    for (const TermId term : computed.terms) knowledge_.learn(term, {.identical = true});
  }
  if (solver_.mode() == Mode::Proof) return;
  for (const Key& key : block_.keys) {
    if (key.window && !knowledge_[key.terms.back()].alike) continue;
    for (const TermId term : key.measures) knowledge_.learn(term, {.measured = true});
    for (size_t i = 0; key.window && i < key.terms.size(); ++i) knowledge_.learn(key.terms[i], {.measured = true});
  }
}

std::map<size_t, Premises> RowPair::premises_by_member() {
  std::map<size_t, Premises> premises;
  for (const auto& [id, known] : knowledge_.entries()) {
    const Term& term = terms_[id];
    if (known.home >= members_.size() || known.fact == Fact{} || term.depth > deepest_premise) continue;
    if (known.fact.value != no_term && term.depth > deepest_condition) continue;
    const auto settled = [&](TermId operand) { return knowledge_[operand].identical; };
    const bool follows_from_operands = term.kind != Term::Kind::Column && known.fact.value == no_term &&
                                       (!known.fact.alike || std::ranges::all_of(term.operands, settled));
    if (!follows_from_operands) premises[known.home].emplace(id, known.fact);
  }
  return premises;
}

void RowPair::ask_members() {
  const auto can_answer = [](const Member& member) {
    return member.kind == Member::Kind::Nested || member.kind == Member::Kind::Literal;
  };
  if (std::ranges::none_of(block_.members, can_answer)) return;
  std::map<size_t, Premises> premises = premises_by_member();
  for (size_t index = 0; index < members_.size(); ++index) {
    const Member& member = block_.members[index];
    if (!can_answer(member)) continue;
    if (member.optional && is_present(index) && has_partner(index)) {
      for (const TermId condition : member.conditions) knowledge_.hold(condition);
    }
    if ((member.lateral && !same(member.other_side)) || (members_[index].same && members_[index].answer)) continue;
    if (member.optional) {
      const std::optional<Premises> more = premises_if_present_together(index);
      if (!more) continue;
      for (const auto& [term, fact] : *more) premises[index][term].add(fact);
    }
    ask(index, premises[index]);
  }
}

void RowPair::ask(size_t index, const Premises& premises) {
  MemberState& state = members_[index];
  bool news = !state.answer;
  for (const auto& [term, fact] : premises) news |= state.shared[term].add(fact);
  if (news) state.answer = solve_member(solver_, block_.members[index], premises);
  take(index, *state.answer);
}

void RowPair::take(size_t index, const Outcome& answer) {
  const Member& member = block_.members[index];
  const bool present = is_present(index);
  if (!members_[index].same) outcome_.add_reasons(answer);
  if (answer.same_row) set_same({index, index + 1});
  if (answer.impossible) {
    if (present) knowledge_.set_impossible();
    return;
  }
  for (size_t i = 0; i < member.columns.size(); ++i) {
    const Fact& fact = answer.columns[i];
    const TermId term = terms_.column(member.columns[i]);
    // An optional member may be missing from both rows: they then still agree, but only on NULL.
    const Fact passed{fact.alike, fact.identical, present && fact.not_null, false, present ? fact.value : no_term};
    if (passed == Fact{}) continue;
    knowledge_.learn(term, passed);
    members_[index].shared[term].add(passed);
  }
}

}  // namespace mergelint::analysis::keys
