#include "syntax/parse/parse_tree.hpp"

#include <fmt/core.h>

#include "syntax/limits.hpp"
#include "syntax/scanner.hpp"
#include "text/error.hpp"
// Last, because ANTLR undefines EOF.
#include "SqlParser.h"

namespace mergelint::syntax {
namespace {

using antlr4::atn::ATNState;

template <class Visit>
void for_each_token(const antlr4::atn::Transition& transition, Visit visit) {
  for (const auto type : transition.label().toList())
    visit(type < 0 ? Kind(Terminal::End) : Kind(static_cast<size_t>(type)));
}

/// Derives the tables from ANTLR's automaton.
class LookaheadBuilder {
 public:
  explicit LookaheadBuilder(const antlr4::atn::ATN& automaton) : known_(automaton.states.size()) {
    tables_.next.resize(automaton.states.size());
    tables_.resume.resize(automaton.states.size());
    tables_.after.resize(token_count);
    for (const ATNState* state : automaton.states) {
      if (state != nullptr) add_state(*state);
    }
    for (const ATNState* decision : automaton.decisionToState) {
      std::vector<uint32_t>& starts = tables_.alternatives.emplace_back();
      for (const auto& transition : decision->transitions) starts.push_back(number(*transition->target));
    }
  }

  Lookahead take() { return std::move(tables_); }

 private:
  static uint32_t number(const ATNState& state) { return static_cast<uint32_t>(state.stateNumber); }

  static void join(Lookahead::Next& into, const Lookahead::Next& more) {
    into.tokens |= more.tokens;
    into.may_end = into.may_end || more.may_end;
  }

  void add_state(const ATNState& state) {
    next(state);
    for (const auto& transition : state.transitions) {
      if (transition->isEpsilon()) continue;
      const Lookahead::Next& sequel = next(*transition->target);
      for_each_token(*transition, [&](Kind kind) { join(tables_.after[kind.id], sequel); });
    }
  }

  /// The recursion ends because no rule is left-recursive or can match nothing.
  const Lookahead::Next& next(const ATNState& state) {
    Lookahead::Next& result = tables_.next[number(state)];
    if (known_[number(state)]) return result;
    known_[number(state)] = true;
    if (typeid(state) == typeid(antlr4::atn::RuleStopState)) {
      result.may_end = true;
      return result;
    }
    for (const auto& owned : state.transitions) {
      const antlr4::atn::Transition& transition = *owned;
      if (typeid(transition) == typeid(antlr4::atn::RuleTransition)) {
        tables_.resume[number(state)] =
            number(*static_cast<const antlr4::atn::RuleTransition&>(transition).followState);
      }
      if (transition.isEpsilon()) {
        join(result, next(*transition.target));
      } else {
        for_each_token(transition, [&](Kind kind) { result.tokens.set(kind.id); });
      }
    }
    return result;
  }

  Lookahead tables_;
  std::vector<bool> known_;
};

std::vector<Token> tokens_within_limits(Span sql, Dialect dialect) {
  const Span start{sql.fragment, sql.begin, sql.begin + 1};
  if (sql.end - sql.begin > limits::statement_bytes) {
    throw SqlError(ErrorCode::Limit, fmt::format("the statement is longer than {} MB", limits::statement_bytes >> 20),
                   start);
  }
  std::vector<Token> tokens = scan(sql, dialect);
  if (tokens.size() > limits::statement_tokens) {
    throw SqlError(ErrorCode::Limit, fmt::format("the statement has more than {} tokens", limits::statement_tokens),
                   start);
  }
  return tokens;
}

}  // namespace

ParseTree parse_tree(Span sql, Dialect dialect, Rule start) {
  ParseTree tree{tokens_within_limits(sql, dialect), {}};
  SqlParser parser(nullptr);
  static const Lookahead lookahead = LookaheadBuilder(parser.getATN()).take();
  Recorder recorder(tree, dialect, lookahead);
  parser.report_to(recorder);
  switch (start) {
    case Rule::WholeExpression: parser.wholeExpression(); break;
    case Rule::WholeKey: parser.wholeKey(); break;
    default: parser.wholeStatement();
  }
  return tree;
}

}  // namespace mergelint::syntax
