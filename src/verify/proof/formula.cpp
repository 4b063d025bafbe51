#include "verify/proof/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "text/error.hpp"
#include "value/decimal.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t most_nodes = 300'000;

std::string_view sort_name(Formula::Sort sort) {
  if (sort == Formula::Sort::Truth) return "Bool";
  return sort == Formula::Sort::Real ? "Real" : "Int";
}

}  // namespace

Formula::Formula() {
  add({"false"});
  add({"true"});
}

Node Formula::add(Entry entry) {
  const auto [place, is_new] = nodes_.try_emplace({entry.head, entry.operands}, static_cast<Node>(entries_.size()));
  if (!is_new) return place->second;
  if (entries_.size() > most_nodes) throw SqlError(ErrorCode::Limit, "it is too large to prove");
  entry.is_abstract = entry.kind == Entry::Kind::Function ||
                      std::ranges::any_of(entry.operands, [&](Node each) { return is_abstract(each); });
  entries_.push_back(std::move(entry));
  return place->second;
}

Node Formula::variable(Sort sort) {
  return add({fmt::format("v{}", entries_.size()), {}, sort, Entry::Kind::Variable});
}

Node Formula::apply(const std::string& name, Sort sort, const Nodes& arguments) {
  const std::string signature = fmt::format("{} {} {}", sort_name(sort), arguments.size(), name);
  const size_t index = functions_.try_emplace(signature, functions_.size()).first->second;
  return add({fmt::format("f{}", index), arguments, sort, Entry::Kind::Function});
}

Node Formula::number(Decimal value) { return number(decimal_text(value)); }

Node Formula::number(std::string_view digits) {
  const bool is_negative = digits.starts_with('-');
  std::string text(digits.substr(is_negative ? 1 : 0));
  if (text.find('.') == std::string::npos) text += '.';
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text += '0';
  return add({is_negative && text != "0.0" ? "(- " + text + ")" : text, {}, Sort::Real});
}

bool Formula::is_number(Node node) const {
  const Entry& entry = entries_[node];
  return entry.sort == Sort::Real && entry.kind == Entry::Kind::Operation && entry.operands.empty();
}

Node Formula::negation(Node truth) {
  if (truth <= yes) return truth == yes ? no : yes;
  return entries_[truth].head == "not" ? entries_[truth].operands[0] : add({"not", {truth}});
}

Node Formula::connect(const std::string& head, Node neutral, Nodes truths) {
  std::erase(truths, neutral);
  std::ranges::sort(truths);
  truths.erase(std::unique(truths.begin(), truths.end()), truths.end());
  for (const Node truth : truths) {
    const bool is_opposed = entries_[truth].head == "not" && std::ranges::binary_search(truths, negation(truth));
    if (truth <= yes || is_opposed) return negation(neutral);
  }
  if (truths.size() < 2) return truths.empty() ? neutral : truths[0];
  return add({head, std::move(truths)});
}

Node Formula::choice(Node condition, Node then, Node otherwise) {
  if (condition == yes || then == otherwise) return then;
  if (condition == no) return otherwise;
  if (entries_[condition].head == "not") return choice(negation(condition), otherwise, then);
  if (then == no) return all({negation(condition), otherwise});
  if (otherwise == no) return all({condition, then});
  return add({"ite", {condition, then, otherwise}, entries_[then].sort == Sort::Truth ? Sort::Truth : Sort::Real});
}

Node Formula::equal(Node a, Node b) {
  if (a == b) return yes;
  if (a > b) std::swap(a, b);
  if (a <= yes) return a == yes ? b : negation(b);
  if (is_number(a) && is_number(b)) return no;
  // A truth that was made a number, and is tested again.
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    const Nodes arms = entries_[one].head == "ite" ? entries_[one].operands : Nodes();
    if (arms.empty() || !is_number(other) || !is_number(arms[1]) || !is_number(arms[2])) continue;
    if (arms[1] == other) return arms[0];
    return arms[2] == other ? negation(arms[0]) : no;
  }
  return add({"=", {a, b}});
}

Node Formula::less(Node a, Node b) { return a == b ? no : add({"<", {a, b}}); }

Node Formula::sum(Node a, Node b) { return add({"+", {std::min(a, b), std::max(a, b)}, Sort::Real}); }

Node Formula::times(Node a, Decimal factor) {
  return compare(factor, {1, 0}) == 0 ? a : add({"*", {number(factor), a}, Sort::Real});
}

Node Formula::over(Node a, Decimal divisor) {
  return compare(divisor, {1, 0}) == 0 ? a : add({"/", {a, number(divisor)}, Sort::Real});
}

Node Formula::floor(Node a) { return entries_[a].sort == Sort::Integer ? a : add({"to_int", {a}, Sort::Integer}); }

void Formula::assume(Node about, Node axiom) {
  if (std::ranges::count(entries_[about].axioms, axiom) == 0) entries_[about].axioms.push_back(axiom);
}

std::string Formula::script(Node claim, Nodes& variables) const {
  std::vector<bool> is_needed(entries_.size());
  std::string claims = fmt::format("n{}", claim);
  for (Nodes pending{claim}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (is_needed[node]) continue;
    is_needed[node] = true;
    pending.insert(pending.end(), entries_[node].operands.begin(), entries_[node].operands.end());
    for (const Node axiom : entries_[node].axioms) {
      pending.push_back(axiom);
      claims += fmt::format(" n{}", axiom);
    }
  }

  std::string declarations;
  std::string bindings;
  std::set<std::string_view> declared;
  size_t depth = 0;
  for (Node node = 0; node < entries_.size(); ++node) {
    if (!is_needed[node]) continue;
    const Entry& entry = entries_[node];
    if (entry.kind == Entry::Kind::Variable) variables.push_back(node);
    std::string text = entry.head;
    std::string parameters;
    for (const Node operand : entry.operands) {
      text += fmt::format(" n{}", operand);
      parameters += " Real";
    }
    if (entry.kind != Entry::Kind::Operation && declared.insert(entry.head).second)
      declarations += fmt::format("(declare-fun {} ({}) {})\n", entry.head, parameters, sort_name(entry.sort));
    if (!entry.operands.empty()) text = fmt::format("({})", text);
    if (entry.sort == Sort::Integer) text = fmt::format("(to_real {})", text);
    bindings += fmt::format("(let ((n{} {}))\n", node, text);
    ++depth;
  }
  return fmt::format("{}(assert {}(and true {}){})\n", declarations, bindings, claims, std::string(depth, ')'));
}

}  // namespace mergelint::verify
