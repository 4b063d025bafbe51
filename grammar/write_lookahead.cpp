// Runs during the build. It reads the automaton in ANTLR's Sql.interp, and writes the tables of
// syntax/parse/lookahead.hpp as constants, so that the program has nothing to compute when it starts.

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "antlr4-runtime.h"

namespace {

using antlr4::atn::ATN;
using antlr4::atn::ATNState;

struct Next {
  std::set<size_t> tokens;
  bool may_end = false;

  auto operator<=>(const Next&) const = default;

  void join(const Next& more) {
    tokens.insert(more.tokens.begin(), more.tokens.end());
    may_end = may_end || more.may_end;
  }
};

/// The numbers on the line after "atn:".
template <class Number>
std::vector<Number> serialised_automaton(std::istream& description) {
  std::string line;
  while (std::getline(description, line) && !line.starts_with("atn:")) {
  }
  std::getline(description, line);
  std::replace(line.begin(), line.end(), '[', ' ');
  std::replace(line.begin(), line.end(), ',', ' ');
  std::istringstream text(line);
  std::vector<Number> numbers;
  for (int number = 0; text >> number;) numbers.push_back(static_cast<Number>(number));
  return numbers;
}

/// The end of the input is token 0.
Next tokens_of(const antlr4::atn::Transition& transition) {
  Next next;
  for (const auto type : transition.label().toList()) next.tokens.insert(type < 0 ? 0 : static_cast<size_t>(type));
  return next;
}

class Tables {
 public:
  explicit Tables(const ATN& automaton) : automaton_(automaton) {}

  void write(std::ostream& out) {
    std::vector<size_t> in_state(automaton_.states.size());
    std::vector<size_t> resume(automaton_.states.size());
    std::vector<Next> sequels(automaton_.maxTokenType + 1);
    for (const ATNState* state : automaton_.states) {
      if (state == nullptr) continue;
      in_state[number(*state)] = index_of(next(*state));
      for (const auto& transition : state->transitions) {
        if (const auto* call = dynamic_cast<const antlr4::atn::RuleTransition*>(&*transition)) {
          resume[number(*state)] = number(*call->followState);
        }
        if (transition->isEpsilon()) continue;
        for (const size_t token : tokens_of(*transition).tokens) sequels[token].join(next(*transition->target));
      }
    }
    std::vector<size_t> after(sequels.size());
    std::transform(sequels.begin(), sequels.end(), after.begin(), [&](const Next& sequel) { return index_of(sequel); });

    std::vector<size_t> first_alternative{0};
    std::vector<size_t> alternatives;
    for (const ATNState* decision : automaton_.decisionToState) {
      for (const auto& transition : decision->transitions) alternatives.push_back(index_of(next(*transition->target)));
      first_alternative.push_back(alternatives.size());
    }

    out << "// Generated from Sql.g4.\n#include \"syntax/parse/lookahead.hpp\"\n\nnamespace mergelint::syntax {\n\n";
    write_sets(out);
    write_array(out, "in_state", in_state);
    write_array(out, "resume", resume);
    write_array(out, "after", after);
    write_array(out, "first_alternative", first_alternative);
    write_array(out, "alternatives", alternatives);
    out << "constinit const Lookahead lookahead{sets, in_state, resume, after, first_alternative, "
           "alternatives};\n\n}\n";
  }

 private:
  static size_t number(const ATNState& state) { return static_cast<size_t>(state.stateNumber); }

  static void write_array(std::ostream& out, const char* name, const std::vector<size_t>& numbers) {
    out << "constexpr uint16_t " << name << "[] = {";
    for (const size_t value : numbers) out << value << ',';
    out << "};\n\n";
  }

  void write_sets(std::ostream& out) const {
    out << "constexpr Lookahead::Next sets[] = {\n";
    for (const Next* set : sets_) {
      out << "    {{";
      for (const size_t token : set->tokens) out << token << ',';
      out << "}, " << std::boolalpha << set->may_end << "},\n";
    }
    out << "};\n\n";
  }

  size_t index_of(const Next& set) {
    const auto [entry, is_new] = indices_.try_emplace(set, sets_.size());
    if (is_new) sets_.push_back(&entry->first);
    return entry->second;
  }

  /// The recursion ends because no rule is left-recursive or can match nothing.
  const Next& next(const ATNState& state) {
    const auto [entry, is_new] = known_.try_emplace(&state);
    Next& result = entry->second;
    if (!is_new) return result;
    result.may_end = dynamic_cast<const antlr4::atn::RuleStopState*>(&state) != nullptr;
    if (result.may_end) return result;
    for (const auto& transition : state.transitions) {
      result.join(transition->isEpsilon() ? next(*transition->target) : tokens_of(*transition));
    }
    return result;
  }

  const ATN& automaton_;
  std::map<const ATNState*, Next> known_;
  std::map<Next, size_t> indices_;
  std::vector<const Next*> sets_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: write_lookahead Sql.interp OUTPUT\n";
    return 2;
  }
  std::ifstream description(argv[1]);
  std::ofstream out(argv[2]);
#if __has_include("atn/SerializedATNView.h")
  const std::vector<int32_t> numbers = serialised_automaton<int32_t>(description);
  Tables(*antlr4::atn::ATNDeserializer().deserialize(numbers)).write(out);
#else
  Tables(antlr4::atn::ATNDeserializer().deserialize(serialised_automaton<uint16_t>(description))).write(out);
#endif
  return out.flush() ? 0 : 1;
}
