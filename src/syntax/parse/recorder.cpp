#include "syntax/parse/recorder.hpp"

#include <fmt/core.h>

#include "syntax/limits.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

/// A statement's own clauses take the first few levels of a rule.
constexpr size_t deepest_rule = limits::nesting + 2;

/// Each rule that repeats in a chain, and what messages call it.
std::string_view chain_of(Kind parent, Rule item) {
  switch (item) {
    case Rule::Predicate: return "conditions";
    case Rule::Operand: return "operands";
    case Rule::Join: return "joins";
    case Rule::Joined: return "tables";
    case Rule::QueryTerm: return "queries";
    default: return parent == Rule::Merge && item == Rule::MergeClause ? "WHEN clauses" : "";
  }
}

}  // namespace

Recorder::Recorder(ParseTree& tree, Dialect dialect) : tree_(tree), source_(tree.tokens, dialect) {
  tree_.entries.reserve(tree_.tokens.size() * 4);
  tree_.entries.emplace_back();
  constexpr size_t usual_depth = 64;
  frames_.reserve(usual_depth);
  callers_.reserve(usual_depth);
  frames_.emplace_back();
}

inline uint32_t Recorder::append(Kind kind, uint32_t first_token) {
  const auto index = static_cast<uint32_t>(tree_.entries.size());
  Frame& parent = frames_.back();
  if (parent.last_child != 0) {
    tree_.entries[parent.last_child].next = index;
  } else if (parent.entry != 0) {
    tree_.entries[parent.entry].first_child = index;
  }
  parent.last_child = index;
  tree_.entries.emplace_back(kind, first_token, source_.position());
  return index;
}

size_t Recorder::choose(size_t state, size_t decision) {
  const Kind token = peek(state);
  const size_t first = lookahead.first_alternative[decision];
  size_t leaving = 0;
  for (size_t index = 0; first + index < lookahead.first_alternative[decision + 1]; ++index) {
    const Lookahead::Next& next = lookahead.sets[lookahead.alternatives[first + index]];
    if (next.tokens[token.id]) return index + 1;
    if (next.may_end) leaving = index + 1;
  }
  return leaving;
}

void Recorder::consume(size_t state) {
  const Kind kind = peek(state);
  const uint32_t first_token = source_.position();
  source_.advance(*pending_);
  pending_.reset();
  if (kind != "," && kind != ")") append(kind, first_token);
}

void Recorder::enter(Rule rule, size_t calling_state) {
  const uint32_t items = frames_.back().items += rule != Rule::SetOperator ? 1 : 0;
  if (++open_[static_cast<size_t>(rule)] > deepest_rule || items > limits::chain_links + 1) check_limits(rule);
  if (frames_.size() > 1) callers_.push_back(lookahead.resume[calling_state]);
  frames_.emplace_back(append(rule, source_.position()));
}

void Recorder::check_limits(Rule item) const {
  const Span here = tree_.tokens[source_.position()].span;
  if (open_[static_cast<size_t>(item)] > deepest_rule) {
    throw SqlError(ErrorCode::Limit, fmt::format("nested more than {} levels deep", limits::nesting), here);
  }
  const std::string_view chain = chain_of(tree_.entries[frames_.back().entry].kind, item);
  if (chain.empty() && frames_.back().items <= limits::list_items) return;
  throw SqlError(ErrorCode::Limit,
                 chain.empty() ? fmt::format("a list of more than {} items", limits::list_items)
                               : fmt::format("a chain of more than {} {}", limits::chain_links, chain),
                 here);
}

void Recorder::leave() {
  ParseTree::Entry& entry = tree_.entries[frames_.back().entry];
  entry.end_token = source_.position();
  --open_[entry.kind.id - token_count];
  frames_.pop_back();
  if (!callers_.empty()) callers_.pop_back();
}

}  // namespace mergelint::syntax
