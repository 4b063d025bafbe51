#include "syntax/parse/recorder.hpp"

#include <fmt/core.h>

#include <utility>

#include "syntax/limits.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

/// A little more than the nesting limit, since a statement's own clauses use the first levels.
constexpr size_t deepest_rule = limits::nesting + 2;
constexpr size_t usual_depth = 64;

/// What an error message calls the items of a long chain of this rule.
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

Recorder::Recorder(ParseTree& tree, Dialect dialect)
    : tree_(tree), source_(tree.tokens, dialect), frames_(usual_depth), callers_(usual_depth) {
  tree_.entries.resize(tree_.tokens.size() * 4);
}

[[gnu::always_inline]] inline uint32_t Recorder::append(Kind kind, uint32_t first_token) {
  const uint32_t index = ++last_entry_;
  if (index == tree_.entries.size()) [[unlikely]]
    make_room();
  tree_.entries[index] = {kind, first_token, source_.position()};
  // A first child is linked from entry 0, a dummy that finish() clears.
  tree_.entries[std::exchange(frames_[depth_].last_child, index)].next = index;
  return index;
}

void Recorder::make_room() {
  if (last_entry_ == tree_.entries.size()) tree_.entries.resize(2 * tree_.entries.size());
  if (depth_ + 1 < frames_.size()) return;
  frames_.resize(2 * frames_.size());
  callers_.resize(frames_.size());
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
  const uint32_t items = frames_[depth_].items += rule != Rule::SetOperator ? 1 : 0;
  if (++open_[static_cast<size_t>(rule)] > deepest_rule || items > limits::chain_links + 1) [[unlikely]]
    check_limits(rule);
  if (depth_ + 1 == frames_.size()) [[unlikely]]
    make_room();
  const uint32_t entry = append(rule, source_.position());
  callers_[depth_] = lookahead.resume[calling_state];
  frames_[++depth_] = {entry};
}

void Recorder::check_limits(Rule item) const {
  const Span here = tree_.tokens[source_.position()].span;
  if (open_[static_cast<size_t>(item)] > deepest_rule) {
    throw SqlError(ErrorCode::Limit, fmt::format("nested more than {} levels deep", limits::nesting), here);
  }
  const std::string_view chain = chain_of(tree_.entries[frames_[depth_].entry].kind, item);
  if (chain.empty() && frames_[depth_].items <= limits::list_items) return;
  throw SqlError(ErrorCode::Limit,
                 chain.empty() ? fmt::format("a list of more than {} items", limits::list_items)
                               : fmt::format("a chain of more than {} {}", limits::chain_links, chain),
                 here);
}

void Recorder::leave() {
  const uint32_t index = frames_[depth_--].entry;
  ParseTree::Entry& entry = tree_.entries[index];
  entry.end_token = source_.position();
  entry.first_child = index < last_entry_ ? index + 1 : 0;
  --open_[entry.kind.id - token_count];
}

void Recorder::finish() {
  tree_.entries.resize(last_entry_ + 1);
  tree_.entries.front() = {};
}

}  // namespace mergelint::syntax
