#include "analysis/keys/node_facts.hpp"

#include <fmt/format.h>

#include "analysis/names.hpp"
#include "value/aggregate.hpp"

namespace mergelint::analysis::keys {
namespace {

using WindowKind = plan::WindowCall::Kind;

/// Whether every row of a partition gets the same value.
bool is_constant_in_partition(const plan::WindowCall& call) {
  const bool whole = !call.frame_start && !call.frame_end;
  if (call.kind == WindowKind::FirstValue && !call.ignore_nulls && !call.frame_start) {
    return call.frame_end.value_or(0) >= 0;
  }
  const bool reads_frame = call.kind == WindowKind::FirstValue || call.kind == WindowKind::LastValue ||
                           (call.kind == WindowKind::Aggregate && call.call.function);
  const bool all_peers = call.by_peers && call.order_by.empty();
  return reads_frame && (whole || all_peers);
}

bool counts_partition(const plan::WindowCall& call) {
  return call.kind == WindowKind::Aggregate && is_constant_in_partition(call) && call.call.function->is(Agg::Count) &&
         call.call.arguments.empty() && !call.call.filter;
}

void add_numbering(Block& block, const plan::Statement& statement, const WindowTerms& window) {
  const plan::WindowCall& call = window.call;
  const bool unique = call.kind == WindowKind::RowNumber;
  const std::string names = listed(names_of(statement, call.partition_by));
  Key key{.kind = unique ? Key::Kind::RowNumber : Key::Kind::Rank,
          .rows = window.rows,
          .terms = window.partition,
          .rel = &window.rel,
          .window = &call,
          .measures = window.order};
  key.fact = {names.empty() ? "ROW_NUMBER gives each number to one row"
                            : fmt::format("ROW_NUMBER gives each number to one row per {}", names),
              call.span};
  key.terms.push_back(window.result);
  if (!unique) block.dependencies.push_back({key.terms, window.order});
  block.keys.push_back(std::move(key));
}

}  // namespace

void add_window_facts(Block& block, const plan::Statement& statement, const WindowTerms& window) {
  const plan::WindowCall& call = window.call;
  const bool ranks = call.kind == WindowKind::Rank || call.kind == WindowKind::DenseRank;
  const bool by_peers = ranks || (call.kind == WindowKind::Aggregate && call.call.function && call.by_peers);
  if (is_constant_in_partition(call)) {
    block.dependencies.push_back({window.partition, {window.result}});
  } else if (by_peers) {
    Dependency peers{window.partition, {window.result}};
    peers.from.insert(peers.from.end(), window.order.begin(), window.order.end());
    block.dependencies.push_back(std::move(peers));
  }
  if (counts_partition(call)) {
    block.keys.push_back({.rows = window.rows,
                          .terms = window.partition,
                          .count = window.result,
                          .fact = {"COUNT(*) finds one row in the partition", call.span}});
  }
  const bool numbers = ranks || call.kind == WindowKind::RowNumber;
  if (numbers) add_numbering(block, statement, window);
  if (numbers || counts_partition(call)) block.counters.push_back(window.result);
}

}  // namespace mergelint::analysis::keys
