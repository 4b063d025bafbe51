#include "syntax/parse/recorder.hpp"

#include <fmt/core.h>

#include "syntax/limits.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

/// Each rule that repeats in a chain, and what messages call it.
std::string_view chain_of(Rule parent, Rule item) {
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
  if (kind != "," && kind != ")") append({kind, first_token, source_.position()});
}

void Recorder::enter(Rule rule, size_t calling_state) {
  // A statement's own clauses take the first few levels of a rule.
  constexpr size_t unbracketed_levels = 2;
  if (++open_[static_cast<size_t>(rule)] > limits::nesting + unbracketed_levels) {
    throw SqlError(ErrorCode::Limit, fmt::format("nested more than {} levels deep", limits::nesting),
                   tree_.tokens[source_.position()].span);
  }
  if (!frames_.empty()) {
    count_item(rule);
    callers_.push_back(lookahead.resume[calling_state]);
  }
  frames_.push_back({rule, source_.position()});
}

void Recorder::count_item(Rule item) {
  if (item == Rule::SetOperator || ++frames_.back().items <= limits::chain_links + 1) return;
  const std::string_view chain = chain_of(frames_.back().rule, item);
  if (chain.empty() && frames_.back().items <= limits::list_items) return;
  throw SqlError(ErrorCode::Limit,
                 chain.empty() ? fmt::format("a list of more than {} items", limits::list_items)
                               : fmt::format("a chain of more than {} {}", limits::chain_links, chain),
                 tree_.tokens[source_.position()].span);
}

void Recorder::leave() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  if (!callers_.empty()) callers_.pop_back();
  --open_[static_cast<size_t>(frame.rule)];
  append({frame.rule, frame.first_token, source_.position(), frame.first_child});
}

void Recorder::append(const ParseTree::Entry& entry) {
  const auto index = static_cast<uint32_t>(tree_.entries.size());
  tree_.entries.push_back(entry);
  if (frames_.empty()) return;
  Frame& parent = frames_.back();
  (parent.last_child == 0 ? parent.first_child : tree_.entries[parent.last_child].next) = index;
  parent.last_child = index;
}

}  // namespace mergelint::syntax
