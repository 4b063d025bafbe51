#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "value/value.hpp"

namespace mergelint::verify {

/// A truth or a real number in a Formula. Equal expressions are one node.
using Node = uint32_t;
using Nodes = std::vector<Node>;

/// Builds expressions of linear arithmetic with uninterpreted functions, and writes them in SMT-LIB. It simplifies and
/// orders operands as it goes, so that many a claim is settled without the solver.
class Formula {
 public:
  enum class Sort : uint8_t { Truth, Real, Integer };
  static constexpr Node no = 0;
  static constexpr Node yes = 1;

  Formula();

  /// An Integer is a real that has no fraction.
  Node variable(Sort sort);
  /// Any function of the arguments; the name, which may be any text, says which.
  Node apply(const std::string& name, Sort sort, const Nodes& arguments = {});
  Node number(Decimal value);
  Node number(Int128 value) { return number({value, 0}); }
  Node number(std::string_view digits);

  Node negation(Node truth);
  Node all(Nodes truths) { return connect("and", yes, std::move(truths)); }
  Node any(Nodes truths) { return connect("or", no, std::move(truths)); }
  Node choice(Node condition, Node then, Node otherwise);
  Node equal(Node a, Node b);
  Node unequal(Node a, Node b) { return negation(equal(a, b)); }
  Node less(Node a, Node b);
  Node at_most(Node a, Node b) { return negation(less(b, a)); }

  Node sum(Node a, Node b);
  Node times(Node a, Decimal factor);
  Node over(Node a, Decimal divisor);
  Node floor(Node a);

  /// The axiom holds in every script that has the node.
  void assume(Node about, Node axiom);
  /// Whether it holds an uninterpreted function.
  bool is_abstract(Node node) const { return entries_[node].is_abstract; }

  /// Declares what the claim needs, and asserts it. `variables` gets those that occur in it.
  std::string script(Node claim, Nodes& variables) const;

 private:
  struct Entry {
    std::string head;
    Nodes operands;
    Sort sort{};
    enum class Kind : uint8_t { Operation, Variable, Function } kind{};
    bool is_abstract = false;
    Nodes axioms;
  };

  Node add(Entry entry);
  Node connect(const std::string& head, Node neutral, Nodes truths);
  bool is_number(Node node) const;

  std::vector<Entry> entries_;
  std::map<std::pair<std::string, Nodes>, Node> nodes_;
  std::unordered_map<std::string, size_t> functions_;
};

}  // namespace mergelint::verify
